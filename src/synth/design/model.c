#include "synth/design/model.h"

#include "base/heap.h"
#include "synth/bench.h"
#include "synth/design/pace.h"

enum {
    LEAST_ROWS = 16,
    MOST_ROWS = 256,
    MOST_ELECTRON_STEPS = 1000 * 1000 * 1000, // which only large memories reach
    IDLE_GENERATIONS = 100, // that a design with no table runs, beyond its longest path
};

typedef struct {
    size_t from, to; // ports
    uint64_t delay;
    uint64_t carried; // firings so far
} ModelLink;

typedef struct {
    Bench bench;
    ARRAY(ModelLink) links;
    uint64_t shortest; // delay
    Heap pulses;       // ports, by generation
    Error *error;
} Model;

static bool schedule_links(Model *model)
{
    for (size_t i = 0; i < model->links.count; i++) {
        ModelLink *carrier = &model->links.items[i];
        const Trace *trace = sim_trace(model->bench.sim, carrier->from);
        for (; carrier->carried < trace_total(trace); carrier->carried++)
            if (!heap_push(&model->pulses, trace_firing(trace, carrier->carried) + carrier->delay,
                           carrier->to, model->error))
                return false;
    }
    return true;
}

// No firing can have an effect sooner than the shortest delay, so that is how far it may run blind.
static bool run_until(Model *model, uint64_t end)
{
    Sim *sim = model->bench.sim;
    for (;;) {
        const uint64_t now = sim_generation(sim);
        if (!schedule_links(model))
            return false;
        while (model->pulses.count && model->pulses.items[0].key == now)
            if (!bench_pulse(&model->bench, heap_pop(&model->pulses).value, model->error))
                return false;
        if (now == end)
            return true;
        uint64_t next = MIN(now + model->shortest, end);
        if (model->pulses.count)
            next = MIN(next, model->pulses.items[0].key);
        if (!sim_advance(sim, next, model->error))
            return false;
    }
}

static bool fill_rows(Model *model, const Circuit *components, const Vectors *vectors)
{
    const uint64_t period = timing_period(&components->timing);
    const uint64_t latency = components->timing.of[TIMING_LATENCY];
    for (size_t row = 0; row < vectors->count; row++)
        for (size_t port = 0; port < vectors->inputs; port++)
            if (vectors_at(vectors, row)[port] &&
                !heap_push(&model->pulses, row * period, port, model->error))
                return false;
    if (!run_until(model, (vectors->count - 1) * period + latency))
        return false;
    for (size_t row = 0; row < vectors->count; row++) {
        const uint64_t due = row * period + latency;
        for (size_t port = vectors->inputs; port < vectors->inputs + vectors->outputs; port++)
            vectors_at(vectors, row)[port] =
                trace_fired(sim_trace(model->bench.sim, port), due, due);
    }
    return true;
}

static bool run_table(Model *model, const Circuit *components, Check *check)
{
    *check = (Check){CHECK_OF_DESIGN};
    for (size_t i = 0; i < components->ports.count; i++) {
        check->vectors.inputs += components->ports.items[i].direction == PORT_IN;
        check->vectors.outputs += components->ports.items[i].direction == PORT_OUT;
    }
    const bool has_memory = components->timing.of[TIMING_CYCLE];
    const uint64_t steps =
        (circuit_census(components).heads + 1) * timing_period(&components->timing);
    const size_t rows = MIN(MAX(MOST_ELECTRON_STEPS / steps, LEAST_ROWS), MOST_ROWS);
    return vectors_create(&check->vectors, rows, has_memory, model->error) &&
           fill_rows(model, components, &check->vectors);
}

// Without a latency and a spacing there can be no table. All the inputs are then pulsed once.
static bool run_once(Model *model, const Schematic *schematic, Check *check)
{
    const Ports *ports = &sim_layout(model->bench.sim)->ports;
    for (size_t port = 0; port < ports->count; port++)
        if (ports->items[port].direction == PORT_IN &&
            !heap_push(&model->pulses, 0, port, model->error))
            return false;
    int64_t end = 0;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        end = MAX(end, pin_time(schematic, link->from) + link_delay(schematic, link));
    }
    *check = (Check){CHECK_OF_LINKS, .generations = (uint64_t)end + IDLE_GENERATIONS};
    bool ran = run_until(model, check->generations);
    for (size_t i = 0; i < model->links.count && ran; i++) {
        const size_t port = model->links.items[i].to;
        ARRAY_PUSH(check->links, (PortTrace){port});
        ran = trace_append(&ARRAY_LAST(check->links)->trace, sim_trace(model->bench.sim, port),
                           model->error);
    }
    return ran;
}

bool model_run(const Schematic *schematic, const Circuit *components, Check *check, Error *error)
{
    Model model = {.shortest = DESIGN_MOST_DELAY, .error = error};
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        const ModelLink carrier = {
            names_find(&components->port_names, pin_name(schematic, link->from)),
            names_find(&components->port_names, pin_name(schematic, link->to)),
            (uint64_t)link_delay(schematic, link)};
        ARRAY_PUSH(model.links, carrier);
        model.shortest = MIN(model.shortest, carrier.delay);
    }
    const Timing *timing = &components->timing;
    bool sound = bench_open(&model.bench, components, error);
    if (sound && timing->of[TIMING_LATENCY] && timing->of[TIMING_SPACING])
        sound = run_table(&model, components, check);
    else if (sound)
        sound = run_once(&model, schematic, check);
    sound = sound && pace_check(schematic, model.bench.sim, error);
    bench_close(&model.bench);
    ARRAY_FREE(model.links);
    ARRAY_FREE(model.pulses);
    return sound;
}
