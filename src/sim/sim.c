#include "sim/sim.h"

#include "sim/decompose.h"

// Between the pulses of a train, a search for cycles would only cut the run into tiny batches.
enum {
    TRAIN_PATIENCE = 4096
};

struct Sim {
    Partition whole;
    Stimuli stimuli;
    size_t next_stimulus;
    Stimuli trains;         // which are not among the stimuli
    uint64_t trains_due_at; // the generation of their next pulse
    SimObserver *observer;
    void *observer_context;

    // Ports that name the same cell share one probe.
    ARRAY(Vec3) probes;
    Map probe_numbers;     // a cell -> its probe plus one
    uint32_t *port_probes; // by port, and then by tap
};

static uint32_t place_probe(Sim *sim, Vec3 at)
{
    if (!map_get(&sim->probe_numbers, vec3_key(at))) {
        ARRAY_PUSH(sim->probes, at);
        map_put(&sim->probe_numbers, vec3_key(at), sim->probes.count);
    }
    return (uint32_t)map_get(&sim->probe_numbers, vec3_key(at)) - 1;
}

static bool place_probes(Sim *sim, const Ports *ports, const DebugInfo *tapped, Error *error)
{
    const size_t taps = tapped ? tapped->taps.count : 0, most = ports->count + taps;
    sim->port_probes = memory_try(most, sizeof *sim->port_probes, error);
    if (!sim->port_probes || !ARRAY_TRY_RESERVE(sim->probes, most, error) ||
        !map_try_reserve(&sim->probe_numbers, most + 1, error))
        return false;
    for (size_t i = 0; i < ports->count; i++)
        sim->port_probes[i] = place_probe(sim, ports->items[i].at);
    for (size_t i = 0; i < taps; i++)
        if (tap_has_cell(&tapped->taps.items[i]))
            sim->port_probes[ports->count + i] = place_probe(sim, tapped->taps.items[i].at);
    return true;
}

static bool give_stimulus(Sim *sim, const Stimulus *stimulus, Error *error)
{
    if (stimulus->is_edit)
        return sim_edit(sim, stimulus->edit, stimulus->box, error);
    const Vec3 at = sim_layout(sim)->ports.items[stimulus->port].at;
    return circuit_get(sim_layout(sim), at) == CELL_EMPTY || sim_pulse(sim, at, error);
}

static void await_trains(Sim *sim, uint64_t since)
{
    sim->trains_due_at = UINT64_MAX;
    for (size_t i = 0; i < sim->trains.count; i++) {
        const uint64_t next = stimulus_next_of_train(&sim->trains.items[i], since);
        sim->trains_due_at = MIN(sim->trains_due_at, next);
    }
}

static bool give_due_trains(Sim *sim, Error *error)
{
    const uint64_t now = sim_generation(sim);
    if (now < sim->trains_due_at)
        return true;
    for (size_t i = 0; i < sim->trains.count; i++)
        if (stimulus_next_of_train(&sim->trains.items[i], now) == now &&
            !give_stimulus(sim, &sim->trains.items[i], error))
            return false;
    await_trains(sim, now + 1);
    return true;
}

static bool give_due_stimuli(Sim *sim, Error *error)
{
    for (; sim->next_stimulus < sim->stimuli.count; sim->next_stimulus++) {
        const Stimulus *stimulus = &sim->stimuli.items[sim->next_stimulus];
        if (stimulus->generation > sim_generation(sim))
            break;
        if (stimulus->generation == sim_generation(sim) && !give_stimulus(sim, stimulus, error))
            return false;
    }
    return give_due_trains(sim, error);
}

Stimuli sim_pending_stimuli(const Sim *sim)
{
    Stimuli pending = {0};
    for (size_t i = sim->next_stimulus; i < sim->stimuli.count; i++)
        ARRAY_PUSH(pending, sim->stimuli.items[i]);
    for (size_t i = 0; i < sim->trains.count; i++) {
        Stimulus train = sim->trains.items[i];
        train.generation = stimulus_next_of_train(&train, sim_generation(sim) + 1);
        if (train.generation != UINT64_MAX)
            ARRAY_PUSH(pending, train);
    }
    return pending;
}

uint64_t sim_last_stimulus(const Sim *sim)
{
    uint64_t last = sim_generation(sim);
    if (sim->stimuli.count)
        last = MAX(last, ARRAY_LAST(sim->stimuli)->generation);
    for (size_t i = 0; i < sim->trains.count; i++) {
        const Stimulus *train = &sim->trains.items[i];
        last = MAX(last, train->last == STIMULUS_ENDLESS ? train->generation : train->last);
    }
    return last;
}

static bool set_trains_apart(Sim *sim, Error *error)
{
    size_t singles = 0;
    for (size_t i = 0; i < sim->stimuli.count; i++) {
        const Stimulus stimulus = sim->stimuli.items[i];
        if (!stimulus.every)
            sim->stimuli.items[singles++] = stimulus;
        else if (!ARRAY_TRY_PUSH(sim->trains, error, stimulus))
            return false;
    }
    sim->stimuli.count = singles;
    return true;
}

static bool prepare_ports(Sim *sim, const Circuit *circuit, const SimOptions *options, Error *error)
{
    if (options->pulses && !stimuli_parse_pulses(options->pulses, circuit, &sim->stimuli, error))
        return false;
    if (!set_trains_apart(sim, error))
        return false;
    if (options->stimuli && !stimuli_merge(&sim->stimuli, options->stimuli, error))
        return false;
    if (options->probes_ports || sim->stimuli.count || sim->trains.count)
        return place_probes(sim, &circuit->ports, options->tapped, error);
    return true;
}

Sim *sim_create(Circuit *circuit, const SimOptions *options, Error *error)
{
    Sim *sim = NEW(Sim);
    sim->observer = options->observer;
    sim->observer_context = options->observer_context;
    const bool placed = prepare_ports(sim, circuit, options, error);
    RunOptions run = options->run;
    if (sim->trains.count)
        run.cycle_patience = MAX(run.cycle_patience, TRAIN_PATIENCE);
    run.engine_options.probes = sim->probes.items;
    run.engine_options.probe_count = sim->probes.count;
    if (partition_create(&sim->whole, circuit, &run, error) && placed &&
        give_due_stimuli(sim, error))
        return sim;
    sim_destroy(sim);
    return NULL;
}

Sim *sim_create_from_copy(const Circuit *circuit, const SimOptions *options, Error *error)
{
    Circuit *copy = circuit_copy(circuit, error);
    return copy ? sim_create(copy, options, error) : NULL;
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    partition_free(&sim->whole);
    ARRAY_FREE(sim->stimuli);
    ARRAY_FREE(sim->trains);
    ARRAY_FREE(sim->probes);
    map_free(&sim->probe_numbers);
    free(sim->port_probes);
    free(sim);
}

uint64_t sim_generation(const Sim *sim)
{
    return partition_generation(&sim->whole);
}

const Circuit *sim_layout(const Sim *sim)
{
    return sim->whole.driver.circuit;
}

const Circuit *sim_cells(Sim *sim, Error *error)
{
    return driver_read(&sim->whole.driver, error) ? sim_layout(sim) : NULL;
}

static bool find_probe(const Sim *sim, Vec3 at, uint32_t *probe)
{
    const uint64_t number = map_get(&sim->probe_numbers, vec3_key(at));
    *probe = (uint32_t)number - 1;
    return number != 0;
}

bool sim_cell(Sim *sim, Vec3 at, Cell *cell, Error *error)
{
    uint32_t probe;
    if (find_probe(sim, at, &probe))
        return driver_peek(&sim->whole.driver, probe, cell, error);
    if (!sim_cells(sim, error))
        return false;
    *cell = circuit_get(sim_layout(sim), at);
    return true;
}

bool sim_start(Sim *sim, Error *error)
{
    return partition_start(&sim->whole, sim_generation(sim), error);
}

static bool step(Sim *sim, uint64_t target, Error *error)
{
    target = MIN(target, sim->trains_due_at);
    if (sim->next_stimulus < sim->stimuli.count)
        target = MIN(target, sim->stimuli.items[sim->next_stimulus].generation);
    if (!decompose_try(&sim->whole, target, error))
        return false;
    if (sim_generation(sim) < target && !partition_step(&sim->whole, target, error))
        return false;
    return give_due_stimuli(sim, error);
}

bool sim_advance(Sim *sim, uint64_t target, Error *error)
{
    while (sim_generation(sim) < target) {
        if (!step(sim, target, error))
            return false;
        if (sim->observer && !sim->observer(sim->observer_context, sim))
            break;
    }
    return true;
}

// The multiple may be vast, so the check ends as soon as the run has found another period.
bool sim_check_period(Sim *sim, uint64_t multiple, uint64_t *period, Error *error)
{
    const uint64_t *found = &sim->whole.own_cycle.period;
    Driver *driver = &sim->whole.driver;
    PeriodSearch check = {.steps = {1, 1, 1}};
    bool sound = period_search_suspect(&check, driver, multiple, error);
    while (sound && check.anchor && (!*found || *found == multiple))
        sound = sim_advance(sim, check.next, error) && period_search_look(&check, driver, error);
    *period = check.period || *found == multiple ? check.period : *found;
    period_search_free(&check);
    return sound;
}

bool sim_find_period(Sim *sim, uint64_t last, uint64_t *period, Error *error)
{
    PeriodSearch search = {sim_generation(sim) + 1, .steps = {1, 1, 1}};
    bool sound = true;
    while (sound && !search.period && (search.anchor || search.next <= last))
        sound = sim_advance(sim, search.next, error) &&
                period_search_look(&search, &sim->whole.driver, error);
    *period = search.period;
    period_search_free(&search);
    return sound;
}

static bool excite(Sim *sim, Vec3 at, Error *error)
{
    Driver *driver = &sim->whole.driver;
    Cell cell;
    uint32_t probe;
    if (!sim_cell(sim, at, &cell, error))
        return false;
    if (cell == CELL_CONDUCTOR && find_probe(sim, at, &probe))
        return driver_pulse(driver, probe, error);
    if (!driver_read(driver, error))
        return false;
    circuit_excite(driver->circuit, at);
    driver_electrons_changed(driver);
    return true;
}

bool sim_pulse(Sim *sim, Vec3 at, Error *error)
{
    if (!excite(sim, at, error))
        return false;
    partition_forget_cycle(&sim->whole);
    uint32_t probe;
    if (!find_probe(sim, at, &probe))
        return true;
    return recorder_add(&sim->whole.recorder, probe, sim_generation(sim), error);
}

static Circuit *begin_edit(Sim *sim, Error *error)
{
    Driver *driver = &sim->whole.driver;
    if (!driver_read(driver, error))
        return NULL;
    driver_wire_changed(driver);
    partition_forget_cycle(&sim->whole);
    return driver->circuit;
}

bool sim_edit(Sim *sim, Edit edit, Box box, Error *error)
{
    Circuit *circuit = begin_edit(sim, error);
    return circuit && circuit_edit(circuit, edit, box, error);
}

bool sim_write(Sim *sim, Box box, const uint8_t *cells, Error *error)
{
    Circuit *circuit = begin_edit(sim, error);
    return circuit && circuit_write(circuit, box, cells, error);
}

static bool record_if_head(Sim *sim, uint32_t probe, Error *error)
{
    Cell cell;
    if (!driver_peek(&sim->whole.driver, probe, &cell, error))
        return false;
    return cell != CELL_HEAD ||
           recorder_add(&sim->whole.recorder, probe, sim_generation(sim), error);
}

static bool restore_cells(Driver *driver, const Circuit *state, Error *error)
{
    if (driver->circuit->revision == state->revision) {
        circuit_restore_electrons(driver->circuit, state);
        driver_electrons_changed(driver);
        return true;
    }
    Circuit *copy = circuit_copy(state, error);
    if (!copy)
        return false;
    driver_wire_changed(driver);
    // Engines and callers point to the circuit, so the copy takes its place.
    const Circuit edited = *driver->circuit;
    *driver->circuit = *copy;
    *copy = edited;
    circuit_destroy(copy);
    return true;
}

bool sim_restart_traces(Sim *sim, Error *error)
{
    Recorder *recorder = &sim->whole.recorder;
    recorder_clear(recorder);
    for (size_t i = 0; i < recorder->watched.count; i++)
        if (!record_if_head(sim, recorder->watched.items[i], error))
            return false;
    return true;
}

bool sim_resume(Sim *sim, const Circuit *state, Error *error)
{
    if (!restore_cells(&sim->whole.driver, state, error))
        return false;
    partition_forget_cycle(&sim->whole);
    if (!sim_restart_traces(sim, error))
        return false;
    for (sim->next_stimulus = 0; sim->next_stimulus < sim->stimuli.count; sim->next_stimulus++)
        if (sim->stimuli.items[sim->next_stimulus].generation > state->generation)
            break;
    await_trains(sim, state->generation + 1);
    return true;
}

bool sim_restore(Sim *sim, const Circuit *state, Error *error)
{
    if (!sim_resume(sim, state, error))
        return false;
    sim->next_stimulus = 0;
    await_trains(sim, state->generation);
    return give_due_stimuli(sim, error);
}

bool sim_watch(Sim *sim, size_t port, uint64_t since, Error *error)
{
    recorder_watch(&sim->whole.recorder, sim->port_probes[port], since);
    sim->whole.watch_changed = true;
    return record_if_head(sim, sim->port_probes[port], error);
}

bool sim_watch_all(Sim *sim, Error *error)
{
    for (size_t port = 0; port < sim_layout(sim)->ports.count; port++)
        if (!sim_watch(sim, port, 0, error))
            return false;
    return true;
}

void sim_unwatch_all(Sim *sim)
{
    recorder_unwatch_all(&sim->whole.recorder);
    sim->whole.watch_changed = true;
}

const Trace *sim_trace(const Sim *sim, size_t port)
{
    return &sim->whole.recorder.channels[sim->port_probes[port]].trace;
}

void sim_clear_traces(Sim *sim)
{
    recorder_clear(&sim->whole.recorder);
}

SimStatus sim_status(const Sim *sim)
{
    const Driver *driver = &sim->whole.driver;
    SimStatus status = {.period = sim->whole.own_cycle.period,
                        .setup_seconds = driver->setup_seconds,
                        .step_seconds = driver->step_seconds,
                        .computed = driver_computed(driver)};
    if (driver->announced) {
        const size_t main_candidate = driver_main_candidate(driver);
        status.engine = driver->selector.candidates[main_candidate].class->name;
        status.device = driver->devices[main_candidate];
    }
    return status;
}
