#include "engines/logic/logic.h"

#include "circuit/wiring.h"
#include "engines/logic/model.h"
#include "engines/table.h"
#include "extract/period.h"
#include "os/clock.h"

#include <math.h>

enum {
    USUAL_PERIOD = 6,    // of a drawn circuit
    BYTES_A_CELL = 100,  // for both engines
    PATIENCE = 10,       // times the forecast, after which an extraction is given up
    FIRST_WAIT = 2,      // frames
    LASTING_FRAMES = 64, // after which the logic has been worth coming back to
};

typedef struct {
    Engine base;
    Model *model;  // NULL until the logic has been extracted
    Engine *graph; // NULL until it is needed
    bool is_evaluating;
    Error obstacle; // why the latest extraction gave no model

    uint64_t period; // 0 while it is not known
    // Generations. Frames are taken to start where they did when the model was last loaded, since a
    // drawn circuit's clock may have any phase.
    uint64_t now, next_retry, loaded_at;
    uint64_t wait; // the frames that `graph` will run before the model is tried again
    // Another extraction is due when `graph` has run for `next_extraction` seconds in all.
    double graph_seconds, next_extraction;
} LogicEngine;

// A bank costs the logic next to nothing.
static Census outside_banks(const Circuit *circuit, Census census)
{
    for (size_t i = 0; i < circuit->debug.banks.count; i++) {
        const Census bank = bank_census(&circuit->debug.banks.items[i], circuit);
        census.heads -= MIN(bank.heads, census.heads);
        census.tails -= MIN(bank.tails, census.tails);
        census.conductors -= MIN(bank.conductors, census.conductors);
    }
    return census;
}

// In a frame each junction takes about one operation, where the graph engine takes one for each of
// its firings. So the logic gains most where frames are long.
static Forecast forecast(const Workload *workload)
{
    // Seconds, rounded from the workloads of docs/performance.md.
    const double fixed_frame = 15e-9, electron_frame = 100e-9;
    const uint64_t recorded = frames_recorded_period(workload->circuit);
    const Workload outside = {.census = outside_banks(workload->circuit, workload->census)};
    const double busy_heads = workload_heads(&outside) * wiring_sample_junctions(workload->circuit);
    return (Forecast){frames_expected_seconds(workload->circuit, census_wire(outside.census)),
                      (fixed_frame + busy_heads * electron_frame) /
                          (double)(recorded ? recorded : USUAL_PERIOD),
                      .is_guess = recorded < FRAME_LONG_PERIOD, recorded};
}

static bool create(Engine *engine, Error *error)
{
    snprintf(engine->device, sizeof engine->device, "CPU (1 thread)");
    ((LogicEngine *)engine)->period = frames_recorded_period(engine->circuit);
    return engine_require_memory(
        engine, census_wire(circuit_census(engine->circuit)) * BYTES_A_CELL, error);
}

static void destroy(Engine *engine)
{
    model_destroy(((LogicEngine *)engine)->model);
    engine_destroy(((LogicEngine *)engine)->graph);
}

static bool load_graph(LogicEngine *logic, Error *error)
{
    Engine *engine = &logic->base;
    if (logic->graph)
        return engine_write(logic->graph, error);
    logic->graph = engine_create(&engine_graph, engine->circuit, &engine->options, error);
    return logic->graph;
}

// The circuit has the present electrons.
static bool hand_to_graph(LogicEngine *logic, Error *error)
{
    if (!load_graph(logic, error))
        return false;
    logic->is_evaluating = false;
    return engine_watch(logic->graph, logic->base.watched, error);
}

// Gives the circuit the model's electrons.
static bool draw_model(LogicEngine *logic, Error *error)
{
    Batch batch = {model_write_cells(logic->model, logic->base.circuit), INFINITY};
    if (!batch.generations)
        return true;
    bool drawn = load_graph(logic, error);
    for (; drawn && batch.generations; batch.generations -= batch.done)
        drawn = engine_advance(logic->graph, &batch, error);
    ARRAY_FREE(batch.firings);
    return drawn && engine_read(logic->graph, error);
}

// A pulse that is off the frames may have others after it, so each wait is longer.
static void delay_retry(LogicEngine *logic)
{
    const uint64_t period = logic->period ? logic->period : SYMBOLIC_LONGEST_CHAIN;
    const uint64_t phase = (logic->now + period - logic->loaded_at % period) % period;
    logic->next_retry = logic->now - phase + logic->wait * period;
    logic->wait = MIN(2 * logic->wait, UINT32_MAX);
}

static Model *create_model(LogicEngine *logic)
{
    const Circuit *circuit = logic->base.circuit;
    // Patience grows with each failure, or a busy machine might never get to the logic.
    const double expected = frames_expected_seconds(circuit, census_wire(circuit_census(circuit)));
    const double deadline = clock_seconds() + 1 + PATIENCE * expected + logic->graph_seconds;
    if (!frames_recorded_period(circuit)) {
        logic->loaded_at = logic->now;
        if (!frames_guess_period(circuit, &logic->period, &logic->obstacle))
            return NULL;
    }
    if (logic->period)
        return model_create(&logic->base, logic->period, deadline, &logic->obstacle);
    error_set(&logic->obstacle, ERROR_INPUT, "it follows no clock");
    return NULL;
}

// A logic graph grows by allocations that cannot fail. If memory runs out all the same, the program
// exits. In the library `graph` still runs the circuit, and no other extraction is tried.
static void extract(LogicEngine *logic)
{
    const double start = clock_seconds();
    model_destroy(logic->model);
    logic->model = NULL;
    Rescue rescue __attribute__((cleanup(rescue_leave)));
    rescue_enter(&rescue);
    if (setjmp(rescue.place)) {
        error_set(&logic->obstacle, ERROR_SYSTEM, "its logic does not fit in memory");
        logic->next_extraction = INFINITY;
    } else {
        logic->model = create_model(logic);
        logic->next_extraction = 4 * (logic->graph_seconds + clock_seconds() - start);
    }
    if (!logic->model)
        error_prefix(&logic->obstacle, "graph for now, since ");
    logic->base.route = logic->model ? NULL : logic->obstacle.message;
}

// The circuit has the present electrons, and a frame is about to start.
static bool try_model(LogicEngine *logic)
{
    const Circuit *circuit = logic->base.circuit;
    logic->is_evaluating = logic->model && model_load(logic->model, circuit);
    if (!logic->is_evaluating && logic->graph_seconds >= logic->next_extraction) {
        extract(logic);
        logic->is_evaluating = logic->model && model_load(logic->model, circuit);
    }
    if (logic->is_evaluating)
        logic->loaded_at = logic->now;
    else
        delay_retry(logic);
    return logic->is_evaluating;
}

static bool leave_model(LogicEngine *logic, Error *error)
{
    if (logic->now - logic->loaded_at >= LASTING_FRAMES * logic->period)
        logic->wait = FIRST_WAIT;
    delay_retry(logic);
    return draw_model(logic, error) && hand_to_graph(logic, error);
}

static bool write_electrons(Engine *engine, Error *error)
{
    LogicEngine *logic = (LogicEngine *)engine;
    const uint64_t recorded = frames_recorded_period(engine->circuit);
    logic->now = engine->circuit->generation;
    logic->wait = 1;
    const bool is_within_frame = recorded && logic->now % recorded;
    if (is_within_frame)
        delay_retry(logic);
    return (!is_within_frame && try_model(logic)) || hand_to_graph(logic, error);
}

static bool read_electrons(Engine *engine, Error *error)
{
    LogicEngine *logic = (LogicEngine *)engine;
    return logic->is_evaluating ? draw_model(logic, error) : engine_read(logic->graph, error);
}

static Cell peek(Engine *engine, uint32_t probe)
{
    const LogicEngine *logic = (LogicEngine *)engine;
    return logic->is_evaluating ? model_peek(logic->model, probe)
                                : engine_graph.peek(logic->graph, probe);
}

// The driver may have put the pulse in the circuit already, and counts on its being there.
static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    LogicEngine *logic = (LogicEngine *)engine;
    if (logic->is_evaluating && model_pulse(logic->model, probe))
        return true;
    if (logic->is_evaluating && !leave_model(logic, error))
        return false;
    circuit_excite(engine->circuit, engine->options.probes[probe]);
    return engine_pulse(logic->graph, probe, error);
}

static bool watch(Engine *engine, Error *error)
{
    const LogicEngine *logic = (LogicEngine *)engine;
    if (logic->model)
        model_watch(logic->model, engine->watched);
    return !logic->graph || engine_watch(logic->graph, engine->watched, error);
}

static bool advance_graph(LogicEngine *logic, Batch *batch, Error *error)
{
    const double start = clock_seconds();
    const uint64_t wanted = batch->generations;
    batch->generations = MIN(wanted, logic->next_retry - logic->now);
    const bool advanced = engine_advance(logic->graph, batch, error);
    batch->generations = wanted;
    logic->now += batch->done;
    logic->graph_seconds += clock_seconds() - start;
    if (!advanced || logic->now < logic->next_retry)
        return advanced;
    if (!engine_read(logic->graph, error))
        return false;
    const double next_extraction = logic->next_extraction;
    batch->has_set_up = try_model(logic) && logic->next_extraction != next_extraction;
    return true;
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    LogicEngine *logic = (LogicEngine *)engine;
    if (!logic->is_evaluating)
        return advance_graph(logic, batch, error);
    const bool holds = model_advance(logic->model, batch);
    logic->now += batch->done;
    return holds || leave_model(logic, error);
}

static uint64_t fingerprint(Engine *engine)
{
    const LogicEngine *logic = (LogicEngine *)engine;
    return logic->is_evaluating ? model_fingerprint(logic->model)
                                : engine_graph.fingerprint(logic->graph);
}

bool logic_engine_is_evaluating(const Engine *engine)
{
    return ((const LogicEngine *)engine)->is_evaluating;
}

const EngineClass engine_logic = {
    .name = "logic",
    .summary = "CPU, as the logic that the cells compute",
    .size = sizeof(LogicEngine),
    .forecast = forecast,
    .create = create,
    .destroy = destroy,
    .write = write_electrons,
    .read = read_electrons,
    .peek = peek,
    .pulse = pulse,
    .watch = watch,
    .advance = advance,
    .fingerprint = fingerprint,
};
