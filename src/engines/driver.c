#include "engines/driver.h"

#include "os/clock.h"

#define FIRST_FORECAST_RENEWAL 0.02 // seconds

static bool is_candidate(const Driver *driver, const EngineClass *class, bool on_device)
{
    if (on_device)
        return class->uses_gl;
    return class->forecast && !(class->uses_gl && driver->choice.cpu_only) &&
           !(class->memoizes && driver->choice.no_skip);
}

void driver_create(Driver *driver, Circuit *circuit, const EngineChoice *choice,
                   const EngineOptions *options)
{
    *driver = (Driver){circuit, CELLS_IN_CIRCUIT, *choice, *options,
                       .next_forecast = FIRST_FORECAST_RENEWAL};
    Selector *selector = &driver->selector;
    if (choice->named) {
        selector_enter(selector, choice->named);
        snprintf(selector->reason, sizeof selector->reason, "--engine names it");
        return;
    }
    const bool on_device = options->device != GL_ANY_DEVICE && !choice->cpu_only;
    const EngineClass *const *class = choice->candidates ? choice->candidates : engine_classes;
    for (; *class; class ++)
        if (is_candidate(driver, *class, on_device))
            selector_enter(selector, *class);
    // Software GL is slower than the CPU engines that it would compete with.
    driver->measures = driver->options.hardware_only = !on_device;
    if (on_device)
        snprintf(selector->reason, sizeof selector->reason,
                 "it is the best that runs on --device %d", options->device);
}

static void close_engine(Driver *driver, size_t candidate)
{
    if (driver->engine == driver->engines[candidate])
        driver->engine = NULL;
    engine_destroy(driver->engines[candidate]);
    driver->engines[candidate] = NULL;
}

void driver_destroy(Driver *driver)
{
    for (size_t i = 0; i < driver->selector.count; i++)
        close_engine(driver, i);
    circuit_destroy(driver->circuit);
}

// Transfers count against an engine as its steps do: a test may spend most of its time on them.
static void charge(Driver *driver, double *account, uint64_t generations, double start)
{
    const double seconds = clock_seconds() - start;
    *account += seconds;
    selector_record(&driver->selector, generations, seconds);
}

static bool read_back(Driver *driver, Error *error)
{
    if (driver->place == CELLS_IN_ENGINE) {
        if (!engine_read(driver->engine, error))
            return false;
        driver->place = CELLS_IN_BOTH;
    }
    return true;
}

bool driver_read(Driver *driver, Error *error)
{
    if (driver->place & CELLS_IN_CIRCUIT)
        return true;
    const double start = clock_seconds();
    const bool read = read_back(driver, error);
    charge(driver, &driver->setup_seconds, 0, start);
    return read;
}

bool driver_close_engines(Driver *driver, Error *error)
{
    if (!driver_read(driver, error))
        return false;
    for (size_t i = 0; i < driver->selector.count; i++)
        close_engine(driver, i);
    driver->place = CELLS_IN_CIRCUIT;
    return true;
}

void driver_electrons_changed(Driver *driver)
{
    driver->place = CELLS_IN_CIRCUIT;
}

void driver_wire_changed(Driver *driver)
{
    for (size_t i = 0; i < driver->selector.count; i++)
        if (!driver->selector.candidates[i].class->writes_wire)
            close_engine(driver, i);
    driver->place = CELLS_IN_CIRCUIT;
}

bool driver_peek(Driver *driver, uint32_t probe, Cell *cell, Error *error)
{
    *cell = circuit_get(driver->circuit, driver->options.probes[probe]);
    if (*cell == CELL_EMPTY || driver->place & CELLS_IN_CIRCUIT)
        return true;
    return engine_peek(driver->engine, probe, cell, error);
}

bool driver_pulse(Driver *driver, uint32_t probe, Error *error)
{
    if (driver->place & CELLS_IN_CIRCUIT)
        circuit_excite(driver->circuit, driver->options.probes[probe]);
    if (driver->place & CELLS_IN_ENGINE)
        return engine_pulse(driver->engine, probe, error);
    return true;
}

bool driver_watch(Driver *driver, WatchList watched, Error *error)
{
    driver->watched = watched;
    return !driver->engine || engine_watch(driver->engine, watched, error);
}

static void forecast(Driver *driver)
{
    const Workload workload = {driver->circuit, circuit_census(driver->circuit),
                               pool_threads(driver->options.pool)};
    selector_forecast(&driver->selector, &workload);
}

// Hands the circuit's cells to the candidate that is to run.
static bool open_engine(Driver *driver, Error *error)
{
    const size_t running = driver->selector.running;
    Engine **engine = &driver->engines[running];
    if (!*engine)
        *engine = engine_create(driver->selector.candidates[running].class, driver->circuit,
                                &driver->options, error);
    else if (!engine_write(*engine, error))
        close_engine(driver, running);
    if (!*engine || !engine_watch(*engine, driver->watched, error))
        return false;
    driver->engine = *engine;
    driver->live = running;
    memcpy(driver->devices[running], (*engine)->device, sizeof(*engine)->device);
    driver->place = CELLS_IN_BOTH;
    return true;
}

static bool pass_over_running(Driver *driver, uint64_t remaining)
{
    Selector *selector = &driver->selector;
    close_engine(driver, selector->running);
    driver->place = CELLS_IN_CIRCUIT;
    if (driver->measures)
        return selector_exclude(selector, remaining);
    if (selector->running + 1 == selector->count)
        return false;
    selector->leader = ++selector->running;
    return true;
}

// The error is that of the first choice.
static bool open_any_engine(Driver *driver, uint64_t remaining, Error *error)
{
    Error refusal = {0};
    if (open_engine(driver, &refusal))
        return true;
    while (pass_over_running(driver, remaining))
        if (open_engine(driver, &(Error){0}))
            return true;
    *error = refusal;
    return false;
}

// Only an engine that has learned something is worth its memory while it waits.
static void close_losers(Driver *driver)
{
    const Selector *selector = &driver->selector;
    for (size_t i = 0; i < selector->count; i++)
        if (i != selector->running && i != selector->leader &&
            !selector->candidates[i].class->memoizes)
            close_engine(driver, i);
}

static bool change_engine(Driver *driver, uint64_t remaining, Error *error)
{
    const double start = clock_seconds();
    if (!read_back(driver, error))
        return false;
    if (driver->measures && !driver->announced) {
        forecast(driver);
        selector_open(&driver->selector, remaining);
    }
    const size_t wanted = driver->selector.running;
    if (!open_any_engine(driver, remaining, error))
        return false;
    close_losers(driver);
    const double seconds = clock_seconds() - start;
    driver->setup_seconds += seconds;
    selector_record_switch(&driver->selector, wanted, seconds);

    const EngineChoice *choice = &driver->choice;
    if (choice->listener && driver->engine->class != driver->announced)
        choice->listener(choice->listener_context, driver->engine, driver->selector.reason);
    driver->announced = driver->engine->class;
    return true;
}

// One electron can flood a grid, and a flood can die out, so the forecasts are renewed at doubling
// times.
static bool review(Driver *driver, uint64_t remaining, Error *error)
{
    Selector *selector = &driver->selector;
    const double read_seconds = selector->candidates[selector->running].setup_seconds / 2;
    if (selector->elapsed > MAX(driver->next_forecast, 32 * read_seconds)) {
        driver->next_forecast = 2 * selector->elapsed;
        if (!read_back(driver, error))
            return false;
        forecast(driver);
    }
    selector_review(selector, remaining);
    return true;
}

// How long the present engine must go on before the chosen one can start well.
static uint64_t time_to_switch(const Driver *driver)
{
    const Candidate *chosen = &driver->selector.candidates[driver->selector.running];
    const uint64_t multiple = chosen->forecast.starts_at;
    if (!multiple || !(driver->place & CELLS_IN_ENGINE) || driver->engine->class == chosen->class)
        return 0;
    return (multiple - driver->circuit->generation % multiple) % multiple;
}

bool driver_start(Driver *driver, uint64_t remaining, Error *error)
{
    const Selector *selector = &driver->selector;
    const bool is_running = selector->candidates[selector->running].class == driver->announced;
    if (driver->measures && is_running && !review(driver, remaining, error))
        return false;
    if (time_to_switch(driver))
        return true;
    if (selector->candidates[selector->running].class != driver->announced)
        return change_engine(driver, remaining, error);
    if (driver->place & CELLS_IN_ENGINE)
        return true;
    const double start = clock_seconds();
    const bool opened = open_any_engine(driver, remaining, error);
    charge(driver, &driver->setup_seconds, 0, start);
    return opened;
}

// A CPU engine that has run out of memory can still hand the state to another.
static bool hand_over(Driver *driver, uint64_t remaining, const Error *cause, Error *error)
{
    if (driver->measures && !driver->engine->class->uses_gl) {
        if (!read_back(driver, error))
            return false;
        driver->selector.running = driver->live;
        if (pass_over_running(driver, remaining))
            return change_engine(driver, remaining, error);
    }
    *error = *cause;
    return false;
}

bool driver_advance(Driver *driver, Batch *batch, uint64_t remaining, Error *error)
{
    Selector *selector = &driver->selector;
    const double start = clock_seconds();
    batch->deadline = start + (driver->measures ? selector_slice(selector) : LONGEST_SLICE);
    if (time_to_switch(driver))
        batch->generations = MIN(batch->generations, time_to_switch(driver));
    Error failure = {0};
    const bool advanced = engine_advance(driver->engine, batch, &failure);
    if (batch->done)
        driver->place = CELLS_IN_ENGINE;
    driver->circuit->generation += batch->done;
    driver->computed[driver->live] += batch->done;
    charge(driver, &driver->step_seconds, batch->done, start);
    if (batch->has_set_up)
        selector_discard_slice(selector);
    return advanced || hand_over(driver, remaining, &failure, error);
}

bool driver_fingerprint(Driver *driver, uint64_t *fingerprint, Error *error)
{
    if (!(driver->place & CELLS_IN_ENGINE) || !driver->engine->class->fingerprint) {
        const bool read = driver_read(driver, error);
        *fingerprint = circuit_fingerprint(driver->circuit);
        return read;
    }
    const double start = clock_seconds();
    const bool taken = engine_fingerprint(driver->engine, fingerprint, error);
    charge(driver, &driver->step_seconds, 0, start);
    return taken;
}

uint64_t driver_computed(const Driver *driver)
{
    uint64_t generations = 0;
    for (size_t i = 0; i < driver->selector.count; i++)
        generations += driver->computed[i];
    return generations;
}

size_t driver_main_candidate(const Driver *driver)
{
    size_t most = driver->selector.running;
    for (size_t i = 0; i < driver->selector.count; i++)
        if (driver->computed[i] > driver->computed[most])
            most = i;
    return most;
}
