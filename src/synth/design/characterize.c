#include "synth/design/characterize.h"

#include "sim/miter.h"
#include "synth/bench.h"

#include <inttypes.h>

enum {
    SETTLING = 64,       // generations beyond the longest path, for echoes to show
    MOST_STEPPED = 2048, // generations that are looked at one by one
    MOST_STEPPED_CELLS = 1 << 18,
    PERIOD_SEARCH = 10000, // generations, which find any period up to MOST_STEPPED
    MIXED_PATTERNS = 16,
    LARGE_PATTERNS = 3, // for a large part whose latency is known
};

typedef struct {
    const Schematic *schematic;
    Component *component;
    Pin *pins;
    Indices inputs, outputs; // ports that have links
    Indices pulsed;          // in the present pattern
    Miter miter;
    uint64_t horizon;
    Error *error;
} Measurement;

static bool is_small(const Component *part)
{
    return census_wire(circuit_census(part->circuit)) <= MOST_STEPPED_CELLS;
}

static int64_t known_latency(const Component *component)
{
    if (component->part->latency)
        return component->part->latency;
    return (int64_t)component->circuit->timing.of[TIMING_LATENCY];
}

// A part that ticks by itself has a clock, whether it says so or not.
static bool measure_cycle(const Measurement *measurement)
{
    Component *part = measurement->component;
    const uint64_t settled = part->circuit->generation + measurement->horizon;
    Bench bench;
    uint64_t period = 0;
    const bool measured =
        bench_open(&bench, part->circuit, measurement->error) &&
        sim_advance(bench.sim, settled, measurement->error) &&
        sim_find_period(bench.sim, settled + PERIOD_SEARCH, &period, measurement->error);
    bench_close(&bench);
    part->cycle = period > 1 ? (int64_t)period : 0;
    if (measured && !period && measurement->inputs.count)
        schematic_warn(measurement->schematic, part->line,
                       "%s runs by itself and does not soon repeat, so its inputs may come at any "
                       "time; if they must keep to a clock, add --timing cycle=N",
                       part->part->name);
    return measured;
}

static size_t count_patterns(size_t inputs)
{
    if (inputs < 2)
        return 1 + inputs;
    return 2 + MIN(inputs, BENCH_LONE_INPUTS) + (inputs > 2 ? MIXED_PATTERNS : 0);
}

// An input that is a head or a tail at the start cannot be pulsed.
static bool enter_pattern(Measurement *measurement, size_t pattern)
{
    const Circuit *start = measurement->miter.start;
    const Indices *inputs = &measurement->inputs;
    measurement->pulsed.count = 0;
    for (size_t i = 0; i < inputs->count; i++)
        if (bench_pattern_has(inputs->count, pattern, i) &&
            circuit_get(start, start->ports.items[inputs->items[i]].at) == CELL_CONDUCTOR)
            ARRAY_PUSH(measurement->pulsed, inputs->items[i]);
    return miter_pulse(&measurement->miter, measurement->pulsed.items, measurement->pulsed.count,
                       measurement->error);
}

// The next inputs are safe once the last have died out.
static bool measure_spacing(const Measurement *measurement)
{
    Sim *sim = measurement->miter.pulsed;
    Component *part = measurement->component;
    for (int64_t elapsed = 1; elapsed <= MIN((int64_t)measurement->horizon, MOST_STEPPED);
         elapsed++) {
        if (!sim_advance(sim, sim_generation(sim) + 1, measurement->error) ||
            !sim_cells(sim, measurement->error))
            return false;
        if (!circuit_census(sim_layout(sim)).heads) {
            part->spacing = MAX(part->spacing, elapsed + 1);
            break;
        }
    }
    return true;
}

static void note_echoes(const Measurement *measurement, size_t pattern)
{
    const Indices *inputs = &measurement->inputs;
    const uint64_t start = measurement->miter.start->generation;
    for (size_t i = 0; i < inputs->count; i++) {
        const Trace *trace = sim_trace(measurement->miter.pulsed, inputs->items[i]);
        const uint64_t total = trace_total(trace);
        Pin *pin = &measurement->pins[inputs->items[i]];
        if (total <= bench_pattern_has(inputs->count, pattern, i))
            continue;
        // An echo that never ends cannot be waited for.
        const uint64_t last = MAX(trace_firing(trace, total - 1), start + 1) - start;
        pin->echo = MAX(pin->echo, last < measurement->horizon - SETTLING / 2 ? (int64_t)last : 1);
    }
}

static void note_closest_firings(Component *component, const Trace *trace)
{
    for (uint64_t i = 1; i < trace_total(trace); i++) {
        const int64_t gap = (int64_t)(trace_firing(trace, i) - trace_firing(trace, i - 1));
        if (!component->closest_firings || gap < component->closest_firings)
            component->closest_firings = gap;
    }
}

// An output's lag is its first answer to an input, or with no inputs its first firing.
static void note_answers(const Measurement *measurement)
{
    const Miter *miter = &measurement->miter;
    const uint64_t start = miter->start->generation;
    for (size_t i = 0; i < measurement->outputs.count; i++) {
        const uint32_t port = measurement->outputs.items[i];
        const Trace *trace = sim_trace(miter->pulsed, port);
        Pin *pin = &measurement->pins[port];
        note_closest_firings(measurement->component, trace);
        const uint64_t answer =
            measurement->inputs.count ? miter_first_change(miter, port) : trace_next(trace, start);
        const int64_t lag = (int64_t)(answer - start);
        if (answer != UINT64_MAX && (!pin->lag || lag < pin->lag))
            pin->lag = lag;
    }
}

static bool run_patterns(Measurement *measurement)
{
    const Component *part = measurement->component;
    const Miter *miter = &measurement->miter;
    const uint64_t end = miter->start->generation + measurement->horizon;
    const bool measures_spacing =
        !part->spacing && is_small(part) && !circuit_census(part->circuit).heads;
    const size_t patterns = MIN(count_patterns(measurement->inputs.count),
                                is_small(part) || !known_latency(part) ? SIZE_MAX : LARGE_PATTERNS);
    if (!sim_advance(miter->resting, end, measurement->error))
        return false;
    for (size_t pattern = 0; pattern < patterns; pattern++) {
        if (!enter_pattern(measurement, pattern) ||
            (pattern && measures_spacing && !measure_spacing(measurement)) ||
            !sim_advance(miter->pulsed, end, measurement->error))
            return false;
        note_answers(measurement);
        note_echoes(measurement, pattern);
    }
    return true;
}

static bool settle_lags(const Measurement *measurement)
{
    const int64_t latency = known_latency(measurement->component);
    for (size_t i = 0; i < measurement->outputs.count; i++) {
        Pin *pin = &measurement->pins[measurement->outputs.items[i]];
        // An output that first fires in a later cycle is not slower than the others for that.
        const int64_t cycle = measurement->component->cycle;
        const bool is_on_time = cycle && pin->lag >= latency && (pin->lag - latency) % cycle == 0;
        if (latency && (measurement->inputs.count || !pin->lag || is_on_time))
            pin->lag = latency;
        if (!pin->lag && measurement->inputs.count)
            return fail_input(measurement->error,
                              "%s records no latency, and its port %s did not answer its inputs; "
                              "add 'latency N'",
                              measurement->component->part->label, pin->port->name);
    }
    return true;
}

static bool measure(Measurement *measurement, Pool *pool)
{
    Component *component = measurement->component;
    const Circuit *circuit = component->circuit;
    const Census census = circuit_census(circuit);
    const uint64_t latency = (uint64_t)known_latency(component);
    const uint64_t longest_path = latency ? latency : MIN(census_wire(census), DESIGN_MOST_DELAY);
    measurement->horizon = 2 * longest_path + (uint64_t)component->cycle + SETTLING;
    if (!component->cycle && census.heads && is_small(component) && !measure_cycle(measurement))
        return false;
    Circuit *copy = circuit_copy(circuit, measurement->error);
    return copy &&
           miter_create(&measurement->miter, copy, (uint64_t)component->cycle, bench_options(pool),
                        measurement->error) &&
           run_patterns(measurement) && settle_lags(measurement);
}

static bool characterize_part(Schematic *schematic, Component *component, Error *error)
{
    Measurement measurement = {schematic, component, schematic->pins.items + component->first_pin,
                               .error = error};
    const Timing *timing = &component->circuit->timing;
    for (TimingFigure figure = TIMING_LATENCY; figure < TIMING_FIGURES; figure++)
        if (timing->of[figure] > DESIGN_MOST_DELAY)
            return fail_input(error, "the %s of %s is over the limit of %d", timing_names[figure],
                              component->part->label, DESIGN_MOST_DELAY);
    component->spacing = (int64_t)timing->of[TIMING_SPACING];
    component->cycle = (int64_t)timing->of[TIMING_CYCLE];
    for (uint32_t port = 0; port < component->circuit->ports.count; port++) {
        if (measurement.pins[port].role == PORT_IN)
            ARRAY_PUSH(measurement.inputs, port);
        if (measurement.pins[port].role == PORT_OUT)
            ARRAY_PUSH(measurement.outputs, port);
    }
    Pool *pool = pool_create(1);
    // What is built from Verilog has no echo, and does just as its timing says.
    const bool measured = part_is_verilog(component->part) && !component->part->cropped
                              ? settle_lags(&measurement)
                              : measure(&measurement, pool);
    miter_free(&measurement.miter);
    pool_destroy(pool);
    ARRAY_FREE(measurement.pulsed);
    ARRAY_FREE(measurement.inputs);
    ARRAY_FREE(measurement.outputs);
    return measured;
}

static bool behave_alike(const Schematic *schematic, const Component *a, const Component *b)
{
    if (!a->links.count || a->part->is_display || strcmp(a->part->key, b->part->key) != 0 ||
        a->part->cropped || b->part->cropped || a->part->quiet != b->part->quiet ||
        known_latency(a) != known_latency(b) ||
        timing_period(&a->circuit->timing) != timing_period(&b->circuit->timing))
        return false;
    const Pin *pins = schematic->pins.items;
    for (size_t port = 0; port < a->circuit->ports.count; port++)
        if (pins[a->first_pin + port].role != pins[b->first_pin + port].role)
            return false;
    return true;
}

static void copy_behavior(Schematic *schematic, const Component *twin, Component *component)
{
    component->spacing = twin->spacing;
    component->cycle = twin->cycle;
    component->closest_firings = twin->closest_firings;
    Pin *pins = schematic->pins.items;
    for (size_t port = 0; port < twin->circuit->ports.count; port++) {
        pins[component->first_pin + port].lag = pins[twin->first_pin + port].lag;
        pins[component->first_pin + port].echo = pins[twin->first_pin + port].echo;
    }
}

bool characterize_parts(Schematic *schematic, Error *error)
{
    for (size_t i = 0; i < schematic->design->parts.count; i++) {
        Component *component = &schematic->components.items[i];
        // Words are read at the start of the design's cycle, so even a part with no link counts.
        const DebugInfo *debug = &component->circuit->debug;
        if (!component->links.count && debug->memories.count + debug->banks.count)
            component->cycle = (int64_t)component->circuit->timing.of[TIMING_CYCLE];
        if (!component->links.count)
            continue;
        const Component *twin = schematic->components.items;
        while (twin != component && !behave_alike(schematic, twin, component))
            twin++;
        if (twin != component)
            copy_behavior(schematic, twin, component);
        else if (!characterize_part(schematic, component, error))
            return design_blame(schematic->design, component->line, error);
    }
    return true;
}
