#include "build/design/probe.h"

#include "base/random.h"
#include "build/design/bench.h"

#include <inttypes.h>

enum {
    SETTLING = 64,       // generations beyond the longest path, for echoes to show
    MOST_STEPPED = 2048, // generations that are looked at one by one
    MOST_STEPPED_CELLS = 1 << 18,
    MOST_LONE_INPUTS = 32,
    MIXED_PATTERNS = 16,
};

typedef struct {
    Schematic *schematic;
    Component *component;
    Pin *pins;
    Indices inputs, outputs; // ports that have links
    Bench bench;
    uint64_t horizon;
    uint64_t start; // the first generation at which inputs may enter
    Trace *idle;    // of each output, with no input
    Error *error;
} Probe;

static const Circuit *circuit_of(const Probe *probe)
{
    return probe->component->circuit;
}

static bool is_small(const Probe *probe)
{
    return census_wire(circuit_census(circuit_of(probe))) <= MOST_STEPPED_CELLS;
}

static const Circuit *step_once(const Probe *probe)
{
    Sim *sim = probe->bench.sim;
    if (!sim_advance(sim, sim_generation(sim) + 1, probe->error))
        return NULL;
    return sim_cells(sim, probe->error);
}

// A part that ticks by itself has a clock, whether it says so or not.
static bool measure_cycle(Probe *probe)
{
    Sim *sim = probe->bench.sim;
    if (!sim_advance(sim, sim_generation(sim) + probe->horizon, probe->error))
        return false;
    const Circuit *now = sim_cells(sim, probe->error);
    Circuit *anchor = now ? circuit_copy(now, probe->error) : NULL;
    if (!anchor)
        return false;
    for (int64_t period = 1; now && period <= MOST_STEPPED; period++) {
        now = step_once(probe);
        if (now && circuit_same_cells(now, anchor)) {
            probe->component->cycle = period > 1 ? period : 0;
            break;
        }
    }
    circuit_destroy(anchor);
    return now != NULL;
}

// Pattern 0 is no input and pattern 1 all of them. Then each comes alone, and then some together.
static size_t count_patterns(const Probe *probe)
{
    const size_t inputs = probe->inputs.count;
    if (inputs < 2)
        return 1 + inputs;
    return 2 + MIN(inputs, MOST_LONE_INPUTS) + (inputs > 2 ? MIXED_PATTERNS : 0);
}

static bool is_pulsed(const Probe *probe, size_t pattern, size_t input)
{
    if (pattern < 2)
        return pattern;
    if (pattern < 2 + MIN(probe->inputs.count, MOST_LONE_INPUTS))
        return input == pattern - 2;
    return random_next(&(Random){pattern << 32 | input}) & 1;
}

static bool enter_pattern(const Probe *probe, size_t pattern)
{
    Sim *sim = probe->bench.sim;
    if (!sim_restore(sim, circuit_of(probe), probe->error) ||
        !sim_advance(sim, probe->start, probe->error))
        return false;
    for (size_t i = 0; i < probe->inputs.count; i++)
        if (is_pulsed(probe, pattern, i) &&
            !bench_pulse(&probe->bench, probe->inputs.items[i], probe->error))
            return false;
    return true;
}

// The next inputs are safe once the last have died out.
static bool measure_spacing(const Probe *probe, size_t pattern)
{
    for (int64_t elapsed = 1; elapsed <= MIN((int64_t)probe->horizon, MOST_STEPPED); elapsed++) {
        const Circuit *now = step_once(probe);
        if (!now)
            return false;
        if (!circuit_census(now).heads) {
            probe->component->spacing = MAX(probe->component->spacing, elapsed + 1);
            break;
        }
    }
    return true;
}

static void note_echoes(const Probe *probe, size_t pattern)
{
    for (size_t i = 0; i < probe->inputs.count; i++) {
        const Trace *trace = sim_trace(probe->bench.sim, probe->inputs.items[i]);
        const uint64_t total = trace_total(trace);
        Pin *pin = &probe->pins[probe->inputs.items[i]];
        if (total <= is_pulsed(probe, pattern, i))
            continue;
        // An echo that never ends cannot be waited for.
        const uint64_t last = MAX(trace_firing(trace, total - 1), probe->start + 1) - probe->start;
        pin->echo = MAX(pin->echo, last < probe->horizon - SETTLING / 2 ? (int64_t)last : 1);
    }
}

static uint64_t first_difference(const Trace *a, const Trace *b)
{
    uint64_t number = 0;
    while (number < trace_total(a) && trace_firing(a, number) == trace_firing(b, number))
        number++;
    return MIN(trace_firing(a, number), trace_firing(b, number));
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
static bool note_answers(const Probe *probe, size_t pattern)
{
    for (size_t i = 0; i < probe->outputs.count; i++) {
        const Trace *trace = sim_trace(probe->bench.sim, probe->outputs.items[i]);
        Pin *pin = &probe->pins[probe->outputs.items[i]];
        note_closest_firings(probe->component, trace);
        if (!pattern && !trace_append(&probe->idle[i], trace, probe->error))
            return false;
        const uint64_t answer = probe->inputs.count ? first_difference(trace, &probe->idle[i])
                                                    : trace_next(trace, probe->start);
        const int64_t lag = (int64_t)(answer - probe->start);
        if (answer != UINT64_MAX && (!pin->lag || lag < pin->lag))
            pin->lag = lag;
    }
    return true;
}

static bool run_patterns(const Probe *probe)
{
    const bool measures_spacing =
        !probe->component->spacing && is_small(probe) && !circuit_census(circuit_of(probe)).heads;
    for (size_t pattern = 0; pattern < count_patterns(probe); pattern++) {
        if (!enter_pattern(probe, pattern))
            return false;
        if (pattern && measures_spacing && !measure_spacing(probe, pattern))
            return false;
        if (!sim_advance(probe->bench.sim, probe->start + probe->horizon, probe->error) ||
            !note_answers(probe, pattern))
            return false;
        note_echoes(probe, pattern);
    }
    return true;
}

static int64_t known_latency(const Component *component)
{
    if (component->part->latency)
        return component->part->latency;
    return (int64_t)component->circuit->timing.of[TIMING_LATENCY];
}

static bool settle_lags(const Probe *probe)
{
    const int64_t latency = known_latency(probe->component);
    for (size_t i = 0; i < probe->outputs.count; i++) {
        Pin *pin = &probe->pins[probe->outputs.items[i]];
        if (latency && (probe->inputs.count || !pin->lag))
            pin->lag = latency;
        if (!pin->lag && probe->inputs.count)
            return fail_input(probe->error,
                              "%s records no latency, and its port %s did not answer its inputs; "
                              "add 'latency N'",
                              probe->component->part->label, pin->port->name);
    }
    return true;
}

static bool measure(Probe *probe)
{
    Component *component = probe->component;
    const Circuit *circuit = component->circuit;
    const Census census = circuit_census(circuit);
    const uint64_t latency = (uint64_t)known_latency(component);
    const uint64_t longest_path = latency ? latency : MIN(census_wire(census), DESIGN_MOST_DELAY);
    probe->horizon = 2 * longest_path + (uint64_t)component->cycle + SETTLING;
    if (!bench_open(&probe->bench, circuit, probe->error))
        return false;
    if (!component->cycle && census.heads && is_small(probe) && !measure_cycle(probe))
        return false;
    probe->start = roundup(circuit->generation, (uint64_t)MAX(component->cycle, 1));
    return run_patterns(probe) && settle_lags(probe);
}

static bool probe_part(Schematic *schematic, Component *component, Error *error)
{
    Probe probe = {schematic, component, schematic->pins.items + component->first_pin,
                   .error = error};
    const Timing *timing = &component->circuit->timing;
    for (TimingFigure figure = TIMING_LATENCY; figure < TIMING_FIGURES; figure++)
        if (timing->of[figure] > DESIGN_MOST_DELAY)
            return fail_input(error, "the %s of %s is over the limit of %d", timing_names[figure],
                              component->part->label, DESIGN_MOST_DELAY);
    component->spacing = (int64_t)timing->of[TIMING_SPACING];
    component->cycle = (int64_t)timing->of[TIMING_CYCLE];
    for (uint32_t port = 0; port < component->circuit->ports.count; port++) {
        if (probe.pins[port].role == PORT_IN)
            ARRAY_PUSH(probe.inputs, port);
        if (probe.pins[port].role == PORT_OUT)
            ARRAY_PUSH(probe.outputs, port);
    }
    probe.idle = memory_zeroed(probe.outputs.count + 1, sizeof *probe.idle);
    const bool measured = measure(&probe);
    for (size_t i = 0; i < probe.outputs.count; i++)
        trace_free(&probe.idle[i]);
    free(probe.idle);
    bench_close(&probe.bench);
    ARRAY_FREE(probe.inputs);
    ARRAY_FREE(probe.outputs);
    return measured;
}

static bool behave_alike(const Schematic *schematic, const Component *a, const Component *b)
{
    if (!a->links.count || strcmp(a->part->key, b->part->key) != 0 || a->part->cropped ||
        b->part->cropped || a->part->quiet != b->part->quiet ||
        a->part->latency != b->part->latency)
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

bool probe_parts(Schematic *schematic, Error *error)
{
    for (size_t i = 0; i < schematic->design->parts.count; i++) {
        Component *component = &schematic->components.items[i];
        if (!component->links.count)
            continue;
        const Component *twin = schematic->components.items;
        while (twin != component && !behave_alike(schematic, twin, component))
            twin++;
        if (twin != component)
            copy_behavior(schematic, twin, component);
        else if (!probe_part(schematic, component, error))
            return design_blame(schematic->design, component->line, error);
    }
    return true;
}
