#include "build/design/model.h"

#include "base/heap.h"
#include "build/design/bench.h"
#include "build/design/pace.h"
#include "build/product.h"
#include "build/rows_write.h"

#include <inttypes.h>

enum {
    MOST_ROWS = 256,
    IDLE_GENERATIONS = 100, // that a design with no table runs, beyond its longest path
    MOST_LISTED = 40,       // firings in one expectation
};

typedef struct {
    size_t from, to; // ports
    uint64_t delay;
    uint64_t carried; // firings so far
} Relay;

typedef struct {
    Bench bench;
    ARRAY(Relay) relays;
    uint64_t shortest; // delay
    Heap pulses;       // ports, by generation
    Error *error;
} Model;

static bool schedule_links(Model *model)
{
    for (size_t i = 0; i < model->relays.count; i++) {
        Relay *relay = &model->relays.items[i];
        const Trace *trace = sim_trace(model->bench.sim, relay->from);
        for (; relay->carried < trace_total(trace); relay->carried++)
            if (!heap_push(&model->pulses, trace_firing(trace, relay->carried) + relay->delay,
                           relay->to, model->error))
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

static bool fill_rows(Model *model, const Circuit *components, const Rows *rows)
{
    const uint64_t period = timing_period(&components->timing);
    const uint64_t latency = components->timing.of[TIMING_LATENCY];
    for (size_t row = 0; row < rows->count; row++)
        for (size_t port = 0; port < rows->inputs; port++)
            if (rows_at(rows, row)[port] &&
                !heap_push(&model->pulses, row * period, port, model->error))
                return false;
    if (!run_until(model, (rows->count - 1) * period + latency))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        const uint64_t due = row * period + latency;
        for (size_t port = rows->inputs; port < rows->inputs + rows->outputs; port++)
            rows_at(rows, row)[port] = trace_fired(sim_trace(model->bench.sim, port), due, due);
    }
    return true;
}

static bool write_table(Model *model, const Circuit *components, FILE *tests)
{
    Rows rows = {0};
    for (size_t i = 0; i < components->ports.count; i++) {
        rows.inputs += components->ports.items[i].direction == PORT_IN;
        rows.outputs += components->ports.items[i].direction == PORT_OUT;
    }
    const bool has_memory = components->timing.of[TIMING_CYCLE];
    const bool written = rows_create(&rows, MOST_ROWS, has_memory, model->error) &&
                         fill_rows(model, components, &rows) &&
                         rows_write(components, &rows, TITLE_OF_DESIGN, tests, model->error);
    rows_free(&rows);
    return written;
}

static void write_firings(const Trace *trace, const char *name, FILE *tests)
{
    fputs("  expect ", tests);
    text_write_word(tests, name);
    const uint64_t total = trace_total(trace);
    if (!total || total > MOST_LISTED) {
        fprintf(tests, " fires %" PRIu64 " times\n", total);
        return;
    }
    fputs(" fires at", tests);
    for (uint64_t i = 0; i < total; i++)
        fprintf(tests, " %" PRIu64, trace_firing(trace, i));
    fputc('\n', tests);
}

// Without a latency and a spacing there can be no table. All the inputs are then pulsed once.
static bool write_one_run(Model *model, const Schematic *schematic, FILE *tests)
{
    const Circuit *circuit = sim_layout(model->bench.sim);
    fprintf(tests, "\ntest " TITLE_OF_LINKS "\n  expect heads %" PRIu64 "\n",
            circuit_census(circuit).heads);
    for (size_t port = 0; port < circuit->ports.count; port++) {
        if (circuit->ports.items[port].direction != PORT_IN)
            continue;
        fputs("  pulse ", tests);
        text_write_word(tests, circuit->ports.items[port].name);
        fputc('\n', tests);
        if (!heap_push(&model->pulses, 0, port, model->error))
            return false;
    }
    int64_t end = 0;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        end = MAX(end, pin_time(schematic, link->from) + link_delay(schematic, link));
    }
    end += IDLE_GENERATIONS;
    if (!run_until(model, (uint64_t)end))
        return false;
    fprintf(tests, "  run %" PRId64 "\n", end);
    for (size_t i = 0; i < model->relays.count; i++) {
        const size_t port = model->relays.items[i].to;
        write_firings(sim_trace(model->bench.sim, port), circuit->ports.items[port].name, tests);
    }
    return true;
}

static bool run_model(const Schematic *schematic, const Circuit *components, FILE *tests,
                      Error *error)
{
    Model model = {.shortest = DESIGN_MOST_DELAY, .error = error};
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        const Relay relay = {names_find(&components->port_names, pin_name(schematic, link->from)),
                             names_find(&components->port_names, pin_name(schematic, link->to)),
                             (uint64_t)link_delay(schematic, link)};
        ARRAY_PUSH(model.relays, relay);
        model.shortest = MIN(model.shortest, relay.delay);
    }
    const Timing *timing = &components->timing;
    bool written = bench_open(&model.bench, components, error);
    if (written && timing->of[TIMING_LATENCY] && timing->of[TIMING_SPACING])
        written = write_table(&model, components, tests);
    else if (written)
        written = write_one_run(&model, schematic, tests);
    written = written && pace_check(schematic, model.bench.sim, error);
    bench_close(&model.bench);
    ARRAY_FREE(model.relays);
    ARRAY_FREE(model.pulses);
    return written;
}

bool model_check(const Schematic *schematic, const Circuit *components, FILE *tests, Error *error)
{
    if (tests)
        return run_model(schematic, components, tests, error);
    if (!pace_may_be_exceeded(schematic))
        return true;
    TextStream unwanted;
    const bool sound = run_model(schematic, components, text_stream_open(&unwanted), error);
    free(text_stream_close(&unwanted));
    return sound;
}
