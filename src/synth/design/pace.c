#include "synth/design/pace.h"

#include "base/heap.h"
#include "base/numbers.h"
#include "synth/bench.h"
#include "synth/cells/library.h"

#include <inttypes.h>

bool pace_may_be_exceeded(const Schematic *schematic)
{
    int64_t fastest = INT64_MAX, slowest = 0;
    for (size_t i = 0; i < schematic->components.count; i++) {
        const Component *component = &schematic->components.items[i];
        slowest = MAX(slowest, component->spacing);
        if (component->cycle)
            fastest = MIN(fastest, component->cycle);
        if (component->closest_firings)
            fastest = MIN(fastest, component->closest_firings);
    }
    for (size_t i = 0; i < schematic->links.count; i++)
        if (schematic->links.items[i].closes_loop)
            return true;
    return fastest < slowest;
}

// One set of a part's inputs.
typedef struct {
    uint64_t in_model, alone; // its generation in the two runs
    uint64_t gap;             // since the set before, in the model
    const Link *link;         // that brings one of them
} Arrival;

typedef struct {
    const Schematic *schematic;
    const Component *part;
    const Sim *model;
    ARRAY(Arrival) arrivals;
    Heap pulses;  // the part's ports, by generation in the run alone
    bool crowded; // some arrivals are closer than the spacing
    Error *error;
} Replay;

static const Trace *trace_in_model(const Replay *replay, uint32_t pin)
{
    const Names *ports = &sim_layout(replay->model)->port_names;
    return sim_trace(replay->model, names_find(ports, pin_name(replay->schematic, pin)));
}

// Fills `firings` with the part's links, by the generation of the set that they belong to.
static bool gather_firings(const Replay *replay, Heap *firings)
{
    const Schematic *schematic = replay->schematic;
    for (size_t i = 0; i < replay->part->links.count; i++) {
        const uint32_t number = replay->part->links.items[i];
        const Link *link = &schematic->links.items[number];
        const Trace *trace = trace_in_model(replay, link->from);
        const uint64_t delay = (uint64_t)(link_delay(schematic, link) - link_skew(schematic, link));
        if (pin_component(schematic, link->to) != replay->part)
            continue;
        for (uint64_t k = 0; k < trace_total(trace); k++)
            if (!heap_push(firings, trace_firing(trace, k) + delay, number, replay->error))
                return false;
    }
    return true;
}

// A set that comes too soon is put off, by whole cycles, and so are all that follow it.
static bool add_arrival(Replay *replay, uint64_t generation, const Link *link)
{
    const Component *part = replay->part;
    Arrival arrival = {generation, part->circuit->generation + generation, UINT64_MAX, link};
    if (replay->arrivals.count) {
        const Arrival *last = ARRAY_LAST(replay->arrivals);
        arrival.gap = generation - last->in_model;
        const uint64_t wait = MAX((uint64_t)part->spacing, arrival.gap) - arrival.gap;
        arrival.alone = last->alone + arrival.gap + roundup(wait, (uint64_t)MAX(part->cycle, 1));
        replay->crowded |= wait != 0;
    }
    return ARRAY_TRY_PUSH(replay->arrivals, replay->error, arrival);
}

static bool plan(Replay *replay)
{
    Heap firings = {0};
    bool planned = gather_firings(replay, &firings);
    while (planned && firings.count) {
        const uint64_t generation = firings.items[0].key;
        const Link *link = &replay->schematic->links.items[heap_pop(&firings).value];
        if (!replay->arrivals.count || ARRAY_LAST(replay->arrivals)->in_model != generation)
            planned = add_arrival(replay, generation, link);
        planned = planned && heap_push(&replay->pulses,
                                       ARRAY_LAST(replay->arrivals)->alone +
                                           (uint64_t)link_skew(replay->schematic, link),
                                       link->to - replay->part->first_pin, replay->error);
    }
    ARRAY_FREE(firings);
    return planned;
}

static bool run_alone(Replay *replay, const Bench *bench)
{
    while (replay->pulses.count)
        if (!sim_advance(bench->sim, replay->pulses.items[0].key, replay->error) ||
            !bench_pulse(bench, heap_pop(&replay->pulses).value, replay->error))
            return false;
    int64_t longest = 0;
    for (size_t port = 0; port < replay->part->circuit->ports.count; port++)
        longest = MAX(longest, replay->schematic->pins.items[replay->part->first_pin + port].lag);
    return sim_advance(bench->sim, sim_generation(bench->sim) + (uint64_t)longest, replay->error);
}

static bool answers_alike(const Replay *replay, const Sim *alone)
{
    for (uint32_t port = 0; port < replay->part->circuit->ports.count; port++) {
        const Pin *pin = &replay->schematic->pins.items[replay->part->first_pin + port];
        if (pin->role != PORT_OUT)
            continue;
        const Trace *trace = trace_in_model(replay, replay->part->first_pin + port);
        for (size_t i = 0; i < replay->arrivals.count; i++) {
            const uint64_t due = replay->arrivals.items[i].in_model + (uint64_t)pin->lag;
            const uint64_t due_alone = replay->arrivals.items[i].alone + (uint64_t)pin->lag;
            if (due <= sim_generation(replay->model) &&
                trace_fired(trace, due, due) !=
                    trace_fired(sim_trace(alone, port), due_alone, due_alone))
                return false;
        }
    }
    return true;
}

// The link that fires most often is the one that a clock drives.
static const Link *find_busiest_link(const Replay *replay)
{
    const Link *busiest = replay->arrivals.items[0].link;
    for (size_t i = 1; i < replay->arrivals.count; i++) {
        const Link *link = replay->arrivals.items[i].link;
        if (trace_total(trace_in_model(replay, link->from)) >
            trace_total(trace_in_model(replay, busiest->from)))
            busiest = link;
    }
    return busiest;
}

static bool fail_too_fast(const Replay *replay)
{
    const Schematic *schematic = replay->schematic;
    uint64_t closest = UINT64_MAX;
    for (size_t i = 0; i < replay->arrivals.count; i++)
        closest = MIN(closest, replay->arrivals.items[i].gap);
    const Link *link = find_busiest_link(replay);
    const Timing *timing = &sim_layout(replay->model)->timing;
    const uint64_t cycle = MAX(timing->of[TIMING_CYCLE], 1), step = cycle % 2 ? 2 * cycle : cycle;
    const uint64_t period = roundup(
        MAX(MAX((uint64_t)replay->part->spacing, timing_period(timing)), LIBRARY_LEAST_RING), step);
    char *remedy = link->closes_loop
                       ? memory_format("give the loop a longer delay")
                       : memory_format("use a slower clock, or pass this link through an 'and' "
                                       "whose other input is a 'clock%" PRIu64 "'",
                                       period);
    error_set(replay->error, ERROR_INPUT,
              "%s -> %s brings electrons %" PRIu64 " generations apart, and %s gives wrong "
              "answers unless its inputs are %" PRId64 " apart; %s",
              LINK_NAMES(schematic, link), closest, replay->part->part->name, replay->part->spacing,
              remedy);
    free(remedy);
    return design_blame(schematic->design, link->line, replay->error);
}

static bool check_part(Replay *replay)
{
    if (!plan(replay))
        return false;
    if (!replay->crowded)
        return true;
    Bench bench;
    const bool sound = bench_open(&bench, replay->part->circuit, replay->error) &&
                       run_alone(replay, &bench) &&
                       (answers_alike(replay, bench.sim) || fail_too_fast(replay));
    bench_close(&bench);
    return sound;
}

bool pace_check(const Schematic *schematic, const Sim *model, Error *error)
{
    bool sound = true;
    for (size_t i = 0; i < schematic->order.count && sound; i++) {
        Replay replay = {schematic, &schematic->components.items[schematic->order.items[i]], model,
                         .error = error};
        sound = !replay.part->part || check_part(&replay);
        ARRAY_FREE(replay.arrivals);
        ARRAY_FREE(replay.pulses);
    }
    return sound;
}
