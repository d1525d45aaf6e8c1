#include "synth/design/balance.h"

#include "base/numbers.h"

#include <inttypes.h>

enum {
    WIRE_SPACING = 3, // electrons cannot follow each other more closely
    MOST_PASSES = 256,
    MOST_SHARERS = 32, // a larger net is hard to lay unless each link is as short as it can be
    CYCLE_PASSES = 12, // with which a cycle must settle
};

static uint32_t component_number(const Balancer *balancer, uint32_t pin)
{
    return balancer->schematic->pins.items[pin].component;
}

static uint32_t group_of(const Balancer *balancer, uint32_t pin)
{
    return balancer->group[component_number(balancer, pin)];
}

static int64_t time_of(const Balancer *balancer, uint32_t pin)
{
    const uint32_t number = component_number(balancer, pin);
    return balancer->start[balancer->group[number]] + balancer->offset[number] +
           balancer->schematic->pins.items[pin].lag;
}

// Moves the whole of one group into another, and makes it `shift` later there.
static void merge_groups(const Balancer *balancer, uint32_t from, uint32_t into, int64_t shift)
{
    for (size_t i = 0; i < balancer->schematic->components.count; i++) {
        if (balancer->group[i] == from) {
            balancer->group[i] = into;
            balancer->offset[i] += shift;
        }
    }
}

static void group_terminals(const Balancer *balancer, ComponentKind kind)
{
    const Schematic *schematic = balancer->schematic;
    uint32_t first = UINT32_MAX;
    for (uint32_t i = 0; i < schematic->components.count; i++) {
        if (schematic->components.items[i].kind == kind) {
            first = MIN(first, i);
            balancer->group[i] = first;
        }
    }
}

// Two stated delays may disagree about a part's time, which is how a design asks for a skew. The
// shorter one then decides.
static void tie_stated_links(const Balancer *balancer)
{
    const Schematic *schematic = balancer->schematic;
    for (size_t i = 0; i < balancer->links.count; i++) {
        const Link *link = &schematic->links.items[balancer->links.items[i]];
        const uint32_t from = group_of(balancer, link->from), to = group_of(balancer, link->to);
        if (link->stated_delay && !link->closes_loop && from != to)
            merge_groups(balancer, to, from,
                         time_of(balancer, link->from) + link->stated_delay -
                             time_of(balancer, link->to));
    }
}

static void sort_links(Balancer *balancer)
{
    const Schematic *schematic = balancer->schematic;
    for (size_t i = 0; i < schematic->order.count; i++) {
        const Indices *links = &schematic->components.items[schematic->order.items[i]].links;
        const size_t first = balancer->links.count;
        for (size_t k = 0; k < links->count; k++) {
            const Link *link = &schematic->links.items[links->items[k]];
            if (component_number(balancer, link->to) != schematic->order.items[i])
                continue;
            ARRAY_PUSH(balancer->links, 0);
            uint32_t *slot = ARRAY_LAST(balancer->links);
            for (; slot > balancer->links.items + first &&
                   schematic->links.items[slot[-1]].stated_delay > link->stated_delay;
                 slot--)
                slot[0] = slot[-1];
            *slot = links->items[k];
        }
    }
}

bool balancer_create(Balancer *balancer, Schematic *schematic, Error *error)
{
    const size_t count = schematic->components.count;
    *balancer = (Balancer){schematic,
                           memory_zeroed(count, sizeof(uint32_t)),
                           memory_zeroed(count, sizeof(int64_t)),
                           memory_zeroed(count, sizeof(int64_t)),
                           memory_zeroed(count, sizeof(bool)),
                           .clock = 1};
    for (uint32_t i = 0; i < count; i++) {
        const Component *component = &schematic->components.items[i];
        balancer->group[i] = i;
        balancer->clock =
            (int64_t)common_period((uint64_t)balancer->clock, (uint64_t)MAX(component->cycle, 1));
        if (balancer->clock > DESIGN_MOST_DELAY)
            return design_fail(schematic->design, component->line, error,
                               "with this part's clock, all the clocks are in step only every "
                               "%" PRId64 " generations, which is over the limit of %d",
                               balancer->clock, DESIGN_MOST_DELAY);
    }
    sort_links(balancer);
    group_terminals(balancer, COMPONENT_INPUT);
    group_terminals(balancer, COMPONENT_OUTPUT);
    tie_stated_links(balancer);
    return true;
}

void balancer_free(Balancer *balancer)
{
    free(balancer->group);
    free(balancer->offset);
    free(balancer->start);
    free(balancer->unsettled);
    ARRAY_FREE(balancer->links);
}

static int64_t until_multiple(int64_t time, int64_t period)
{
    return (period - time % period) % period;
}

static int64_t until_tick(const Component *component, int64_t time)
{
    const uint64_t period = (uint64_t)MAX(component->cycle, 1);
    return until_multiple(time + (int64_t)(component->circuit->generation % period),
                          (int64_t)period);
}

// The group of the design's inputs, which cannot move; or UINT32_MAX.
static uint32_t pinned_group(const Balancer *balancer)
{
    const Schematic *schematic = balancer->schematic;
    for (size_t i = 0; i < schematic->components.count; i++)
        if (schematic->components.items[i].kind == COMPONENT_INPUT)
            return balancer->group[i];
    return UINT32_MAX;
}

static void postpone(const Balancer *balancer, uint32_t group, int64_t generations)
{
    if (generations <= 0)
        return;
    balancer->start[group] += generations;
    balancer->unsettled[group] = true;
}

// A group keeps in step with one thing: its first clock, or else the first loop that it closes.
// Whatever else it holds is where the stated delays put it.
typedef struct {
    uint32_t clocked; // a component, plus one
    uint32_t looped;  // a link, plus one
} Pacemaker;

static void find_pacemakers(const Balancer *balancer, Pacemaker *pacemakers)
{
    const Schematic *schematic = balancer->schematic;
    for (uint32_t i = (uint32_t)schematic->components.count; i--;)
        if (schematic->components.items[i].cycle)
            pacemakers[balancer->group[i]].clocked = i + 1;
    for (uint32_t i = (uint32_t)schematic->links.count; i--;) {
        const Link *link = &schematic->links.items[i];
        if (link->closes_loop && group_of(balancer, link->from) != group_of(balancer, link->to))
            pacemakers[group_of(balancer, link->from)].looped = i + 1;
    }
    if (pinned_group(balancer) != UINT32_MAX)
        pacemakers[pinned_group(balancer)] = (Pacemaker){0};
}

// How much later a signal comes round than the one that caused it.
static int64_t loop_length(const Balancer *balancer, const Link *link)
{
    return time_of(balancer, link->from) + link->stated_delay - time_of(balancer, link->to);
}

static void keep_in_step(const Balancer *balancer, uint32_t group, Pacemaker pacemaker)
{
    const Schematic *schematic = balancer->schematic;
    if (pacemaker.clocked) {
        const uint32_t number = pacemaker.clocked - 1;
        postpone(balancer, group,
                 until_tick(&schematic->components.items[number],
                            balancer->start[group] + balancer->offset[number]));
    } else if (pacemaker.looped) {
        const Link *link = &schematic->links.items[pacemaker.looped - 1];
        postpone(balancer, group, until_multiple(loop_length(balancer, link), balancer->clock));
    }
}

static bool relax(const Balancer *balancer, const Pacemaker *pacemakers)
{
    const Schematic *schematic = balancer->schematic;
    const size_t count = schematic->components.count;
    memset(balancer->unsettled, 0, count * sizeof *balancer->unsettled);
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = schematic->order.items[i], group = balancer->group[number];
        for (; next < balancer->links.count; next++) {
            const Link *link = &schematic->links.items[balancer->links.items[next]];
            if (component_number(balancer, link->to) != number)
                break;
            if (!link->stated_delay)
                postpone(balancer, group,
                         time_of(balancer, link->from) + link->least_delay -
                             time_of(balancer, link->to) -
                             (link->is_stored ? schematic->cycle : 0));
        }
        keep_in_step(balancer, group, pacemakers[group]);
    }
    return !memchr(balancer->unsettled, true, count);
}

// Lets every stated delay stretch, and names the first that does in a group that would not settle.
static bool fail_too_short(const Balancer *balancer, Error *error)
{
    const Schematic *schematic = balancer->schematic;
    for (size_t i = 0; i < schematic->components.count; i++)
        schematic->components.items[i].time = 0;
    for (size_t i = 0; i < balancer->links.count; i++) {
        const Link *link = &schematic->links.items[balancer->links.items[i]];
        Component *sink = pin_component(schematic, link->to);
        const int64_t delay = link->stated_delay ? link->stated_delay : link->least_delay;
        if (!link->closes_loop)
            sink->time = MAX(sink->time, pin_time(schematic, link->from) + delay);
    }
    const Link *link = schematic->links.items;
    for (size_t i = 0; i < balancer->links.count; i++) {
        const Link *stated = &schematic->links.items[balancer->links.items[i]];
        const int64_t needed = pin_time(schematic, stated->to) - pin_time(schematic, stated->from);
        if (!stated->stated_delay)
            continue;
        link = stated;
        if (!link->closes_loop && needed > link->stated_delay &&
            balancer->unsettled[group_of(balancer, link->to)])
            return design_fail(schematic->design, link->line, error,
                               "%s -> %s: a delay of %" PRId64
                               " cannot be met, since the part's other inputs come later; the "
                               "least that can is %" PRId64,
                               LINK_NAMES(schematic, link), link->stated_delay, needed);
    }
    return design_fail(schematic->design, link->line, error,
                       "%s -> %s: the stated delays and the clocks contradict each other",
                       LINK_NAMES(schematic, link));
}

static void rewind_groups(const Balancer *balancer)
{
    const Schematic *schematic = balancer->schematic;
    memset(balancer->start, 0, schematic->components.count * sizeof *balancer->start);
    // Nothing happens before time 0, and no output fires before the latency that is asked for.
    for (size_t i = 0; i < schematic->components.count; i++) {
        int64_t *start = &balancer->start[balancer->group[i]];
        const bool is_output = schematic->components.items[i].kind == COMPONENT_OUTPUT;
        *start = MAX(*start, (is_output ? schematic->design->latency : 0) - balancer->offset[i]);
    }
}

static bool check_latency(const Schematic *schematic, Error *error)
{
    const Design *design = schematic->design;
    const Component *last = ARRAY_LAST(schematic->components); // an output
    if (!design->latency || last->time == design->latency)
        return true;
    return design_fail(design, design->latency_line, error,
                       "a latency of %d cannot be met; one of %" PRId64 " can", design->latency,
                       last->time);
}

// Returns whether it has settled, with all that must be at time 0 still there.
static bool find_earliest_times(const Balancer *balancer, const Pacemaker *pacemakers,
                                int32_t passes)
{
    const Schematic *schematic = balancer->schematic;
    rewind_groups(balancer);
    bool settled = false;
    for (int32_t pass = 0; pass < passes && !settled; pass++)
        settled = relax(balancer, pacemakers);
    for (size_t i = 0; i < schematic->components.count; i++) {
        Component *component = &schematic->components.items[i];
        component->time = balancer->start[balancer->group[i]] + balancer->offset[i];
        if ((component->kind == COMPONENT_INPUT || component->starts_at_zero) && component->time) {
            balancer->unsettled[balancer->group[i]] = true;
            settled = false;
        }
    }
    return settled;
}

// A longer cycle is never harder to keep, so the least is found by bisection. It does not shrink,
// which would change the delays of links that have been laid.
static void choose_cycle(const Balancer *balancer, const Pacemaker *pacemakers)
{
    Schematic *schematic = balancer->schematic;
    const int64_t step = schematic->cycle_step;
    int64_t low = howmany(MAX(schematic->cycle, schematic_return_time(schematic)), step);
    int64_t high = low = MAX(low, 1);
    schematic->cycle = high * step;
    for (int64_t stride = 1; !find_earliest_times(balancer, pacemakers, CYCLE_PASSES);
         stride *= 2) {
        low = high + 1;
        high += stride;
        schematic->cycle = high * step;
    }
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        schematic->cycle = middle * step;
        if (find_earliest_times(balancer, pacemakers, CYCLE_PASSES))
            high = middle;
        else
            low = middle + 1;
    }
    schematic->cycle = high * step;
}

// How much later a part with one input and no clock could be, at no cost to any other.
static int64_t find_leeway(const Schematic *schematic, const Component *part)
{
    int64_t leeway = INT64_MAX;
    size_t inputs = 0;
    bool must_be_late = false;
    for (size_t i = 0; i < part->links.count; i++) {
        const Link *link = &schematic->links.items[part->links.items[i]];
        const bool is_input = pin_component(schematic, link->to) == part;
        if (link->stated_delay || link->closes_loop)
            return 0;
        must_be_late |= link->return_time != 0;
        if (is_input)
            inputs += pin_component(schematic, link->from)->links.count > MOST_SHARERS ? 2 : 1;
        else
            leeway = MIN(leeway, link_delay(schematic, link) - link->least_delay);
    }
    return (inputs == 1 || must_be_late) && leeway != INT64_MAX && !part->cycle ? leeway : 0;
}

// Waiting is cheaper before such a part than after it, since its input may share wire with others.
// A link along which an electron may return must not wait at all.
static void defer_relays(const Schematic *schematic)
{
    for (size_t i = schematic->order.count; i--;) {
        Component *part = &schematic->components.items[schematic->order.items[i]];
        if (part->kind == COMPONENT_PART)
            part->time += find_leeway(schematic, part);
    }
}

bool balancer_solve(Balancer *balancer, Error *error)
{
    const Schematic *schematic = balancer->schematic;
    Pacemaker *pacemakers = memory_zeroed(schematic->components.count, sizeof *pacemakers);
    find_pacemakers(balancer, pacemakers);
    if (schematic->cycle_step)
        choose_cycle(balancer, pacemakers);
    const bool settled = find_earliest_times(balancer, pacemakers, MOST_PASSES);
    free(pacemakers);
    if (!settled)
        return fail_too_short(balancer, error);
    defer_relays(schematic);
    return check_latency(schematic, error);
}

// A part that records a cycle takes no input off it. Where the clock was only seen to tick, or the
// design asks for one input to come later than another, the designer may know better.
static bool check_step(const Balancer *balancer, const Link *link, Error *error)
{
    const Schematic *schematic = balancer->schematic;
    const Component *sink = pin_component(schematic, link->to);
    const int64_t period = link->closes_loop ? balancer->clock : sink->cycle;
    const int64_t early =
        link->closes_loop
            ? until_multiple(loop_length(balancer, link), period)
            : until_tick(sink, pin_time(schematic, link->from) + link_delay(schematic, link));
    if (!early)
        return true;
    char *message =
        memory_format("%s -> %s arrives out of step with a clock of period %" PRId64
                      "; a delay of %" PRId64 " would be in step",
                      LINK_NAMES(schematic, link), period, link_delay(schematic, link) + early);
    const bool is_lost = sink->circuit->timing.of[TIMING_CYCLE] && !link_skew(schematic, link);
    if (is_lost)
        (void)design_fail(schematic->design, link->line, error, "%s", message);
    else
        schematic_warn(schematic, link->line, "%s", message);
    free(message);
    return !is_lost;
}

bool balancer_conclude(const Balancer *balancer, Timing *timing, Error *error)
{
    const Schematic *schematic = balancer->schematic;
    int64_t latency = 0, spacing = WIRE_SPACING, longest_loop = 0;
    bool has_rows = false, spacing_known = true, loops_agree = true;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        const Component *sink = pin_component(schematic, link->to);
        if (!check_step(balancer, link, error))
            return false;
        // Signals are read row by row, so a part that has any gives rows to a design with no input.
        const Component *source = pin_component(schematic, link->from);
        has_rows |= source->kind == COMPONENT_INPUT || source->circuit->debug.signals.count;
        if (sink->kind == COMPONENT_OUTPUT)
            latency = sink->time;
        else
            spacing_known &= sink->spacing || sink->cycle;
        spacing = MAX(spacing, sink->spacing);
        if (link->closes_loop) {
            loops_agree &= !longest_loop || longest_loop == loop_length(balancer, link);
            longest_loop = MAX(longest_loop, loop_length(balancer, link));
        }
    }
    // A loop is a clock too: what goes round it meets new inputs only at multiples of its length.
    uint64_t cycle = (uint64_t)balancer->clock;
    if (longest_loop && loops_agree)
        cycle = common_period(cycle, (uint64_t)longest_loop);
    *timing = (Timing){.of[TIMING_CYCLE] = cycle > 1 ? cycle : 0};
    if (has_rows)
        timing->of[TIMING_LATENCY] = (uint64_t)latency;
    if (has_rows && spacing_known && cycle)
        timing->of[TIMING_SPACING] = roundup((uint64_t)MAX(spacing, longest_loop), cycle);
    return true;
}
