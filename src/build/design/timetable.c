#include "build/design/timetable.h"

#include "base/numbers.h"

#include <inttypes.h>

enum {
    WIRE_SPACING = 3, // electrons cannot follow each other more closely
    MOST_PASSES = 256,
};

static uint32_t component_number(const Timetable *timetable, uint32_t pin)
{
    return timetable->schematic->pins.items[pin].component;
}

static uint32_t group_of(const Timetable *timetable, uint32_t pin)
{
    return timetable->group[component_number(timetable, pin)];
}

static int64_t time_of(const Timetable *timetable, uint32_t pin)
{
    const uint32_t number = component_number(timetable, pin);
    return timetable->start[timetable->group[number]] + timetable->offset[number] +
           timetable->schematic->pins.items[pin].lag;
}

// Moves the whole of one group into another, and makes it `shift` later there.
static void merge_groups(const Timetable *timetable, uint32_t from, uint32_t into, int64_t shift)
{
    for (size_t i = 0; i < timetable->schematic->components.count; i++) {
        if (timetable->group[i] == from) {
            timetable->group[i] = into;
            timetable->offset[i] += shift;
        }
    }
}

static void group_terminals(const Timetable *timetable, ComponentKind kind)
{
    const Schematic *schematic = timetable->schematic;
    uint32_t first = UINT32_MAX;
    for (uint32_t i = 0; i < schematic->components.count; i++) {
        if (schematic->components.items[i].kind == kind) {
            first = MIN(first, i);
            timetable->group[i] = first;
        }
    }
}

// Two stated delays may disagree about a part's time, which is how a design asks for a skew. The
// shorter one then decides.
static void tie_stated_links(const Timetable *timetable)
{
    const Schematic *schematic = timetable->schematic;
    for (size_t i = 0; i < timetable->links.count; i++) {
        const Link *link = &schematic->links.items[timetable->links.items[i]];
        const uint32_t from = group_of(timetable, link->from), to = group_of(timetable, link->to);
        if (link->stated_delay && !link->closes_loop && from != to)
            merge_groups(timetable, to, from,
                         time_of(timetable, link->from) + link->stated_delay -
                             time_of(timetable, link->to));
    }
}

static void sort_links(Timetable *timetable)
{
    const Schematic *schematic = timetable->schematic;
    for (size_t i = 0; i < schematic->order.count; i++) {
        const Indices *links = &schematic->components.items[schematic->order.items[i]].links;
        const size_t first = timetable->links.count;
        for (size_t k = 0; k < links->count; k++) {
            const Link *link = &schematic->links.items[links->items[k]];
            if (component_number(timetable, link->to) != schematic->order.items[i])
                continue;
            ARRAY_PUSH(timetable->links, 0);
            uint32_t *slot = ARRAY_LAST(timetable->links);
            for (; slot > timetable->links.items + first &&
                   schematic->links.items[slot[-1]].stated_delay > link->stated_delay;
                 slot--)
                slot[0] = slot[-1];
            *slot = links->items[k];
        }
    }
}

bool timetable_create(Timetable *timetable, Schematic *schematic, Error *error)
{
    const size_t count = schematic->components.count;
    *timetable = (Timetable){schematic,
                             memory_zeroed(count, sizeof(uint32_t)),
                             memory_zeroed(count, sizeof(int64_t)),
                             memory_zeroed(count, sizeof(int64_t)),
                             memory_zeroed(count, sizeof(bool)),
                             .clock = 1};
    for (uint32_t i = 0; i < count; i++) {
        const Component *component = &schematic->components.items[i];
        timetable->group[i] = i;
        timetable->clock =
            (int64_t)common_period((uint64_t)timetable->clock, (uint64_t)MAX(component->cycle, 1));
        if (timetable->clock > DESIGN_MOST_DELAY)
            return design_fail(schematic->design, component->line, error,
                               "with this part's clock, all the clocks are in step only every "
                               "%" PRId64 " generations, which is over the limit of %d",
                               timetable->clock, DESIGN_MOST_DELAY);
    }
    sort_links(timetable);
    group_terminals(timetable, COMPONENT_INPUT);
    group_terminals(timetable, COMPONENT_OUTPUT);
    tie_stated_links(timetable);
    return true;
}

void timetable_free(Timetable *timetable)
{
    free(timetable->group);
    free(timetable->offset);
    free(timetable->start);
    free(timetable->unsettled);
    ARRAY_FREE(timetable->links);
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
static uint32_t pinned_group(const Timetable *timetable)
{
    const Schematic *schematic = timetable->schematic;
    for (size_t i = 0; i < schematic->components.count; i++)
        if (schematic->components.items[i].kind == COMPONENT_INPUT)
            return timetable->group[i];
    return UINT32_MAX;
}

static void postpone(const Timetable *timetable, uint32_t group, int64_t generations)
{
    if (generations <= 0)
        return;
    timetable->start[group] += generations;
    timetable->unsettled[group] = true;
}

// A group keeps in step with one thing: its first clock, or else the first loop that it closes.
// Whatever else it holds is where the stated delays put it.
typedef struct {
    uint32_t clocked; // a component, plus one
    uint32_t looped;  // a link, plus one
} Pacemaker;

static void find_pacemakers(const Timetable *timetable, Pacemaker *pacemakers)
{
    const Schematic *schematic = timetable->schematic;
    for (uint32_t i = (uint32_t)schematic->components.count; i--;)
        if (schematic->components.items[i].cycle)
            pacemakers[timetable->group[i]].clocked = i + 1;
    for (uint32_t i = (uint32_t)schematic->links.count; i--;) {
        const Link *link = &schematic->links.items[i];
        if (link->closes_loop && group_of(timetable, link->from) != group_of(timetable, link->to))
            pacemakers[group_of(timetable, link->from)].looped = i + 1;
    }
    if (pinned_group(timetable) != UINT32_MAX)
        pacemakers[pinned_group(timetable)] = (Pacemaker){0};
}

// How much later a signal comes round than the one that caused it.
static int64_t loop_length(const Timetable *timetable, const Link *link)
{
    return time_of(timetable, link->from) + link->stated_delay - time_of(timetable, link->to);
}

static void keep_in_step(const Timetable *timetable, uint32_t group, Pacemaker pacemaker)
{
    const Schematic *schematic = timetable->schematic;
    if (pacemaker.clocked) {
        const uint32_t number = pacemaker.clocked - 1;
        postpone(timetable, group,
                 until_tick(&schematic->components.items[number],
                            timetable->start[group] + timetable->offset[number]));
    } else if (pacemaker.looped) {
        const Link *link = &schematic->links.items[pacemaker.looped - 1];
        postpone(timetable, group, until_multiple(loop_length(timetable, link), timetable->clock));
    }
}

static bool relax(const Timetable *timetable, const Pacemaker *pacemakers)
{
    const Schematic *schematic = timetable->schematic;
    const size_t count = schematic->components.count;
    memset(timetable->unsettled, 0, count * sizeof *timetable->unsettled);
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = schematic->order.items[i], group = timetable->group[number];
        for (; next < timetable->links.count; next++) {
            const Link *link = &schematic->links.items[timetable->links.items[next]];
            if (component_number(timetable, link->to) != number)
                break;
            if (!link->stated_delay)
                postpone(timetable, group,
                         time_of(timetable, link->from) + link->least_delay -
                             time_of(timetable, link->to));
        }
        keep_in_step(timetable, group, pacemakers[group]);
    }
    return !memchr(timetable->unsettled, true, count);
}

// Lets every stated delay stretch, and names the first that does in a group that would not settle.
static bool fail_too_short(const Timetable *timetable, Error *error)
{
    const Schematic *schematic = timetable->schematic;
    for (size_t i = 0; i < schematic->components.count; i++)
        schematic->components.items[i].time = 0;
    for (size_t i = 0; i < timetable->links.count; i++) {
        const Link *link = &schematic->links.items[timetable->links.items[i]];
        Component *sink = pin_component(schematic, link->to);
        const int64_t delay = link->stated_delay ? link->stated_delay : link->least_delay;
        if (!link->closes_loop)
            sink->time = MAX(sink->time, pin_time(schematic, link->from) + delay);
    }
    const Link *link = schematic->links.items;
    for (size_t i = 0; i < timetable->links.count; i++) {
        const Link *stated = &schematic->links.items[timetable->links.items[i]];
        const int64_t needed = pin_time(schematic, stated->to) - pin_time(schematic, stated->from);
        if (!stated->stated_delay)
            continue;
        link = stated;
        if (!link->closes_loop && needed > link->stated_delay &&
            timetable->unsettled[group_of(timetable, link->to)])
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

static void rewind_groups(const Timetable *timetable)
{
    const Schematic *schematic = timetable->schematic;
    memset(timetable->start, 0, schematic->components.count * sizeof *timetable->start);
    // Nothing happens before time 0.
    for (size_t i = 0; i < schematic->components.count; i++) {
        int64_t *start = &timetable->start[timetable->group[i]];
        *start = MAX(*start, -timetable->offset[i]);
    }
}

bool timetable_solve(Timetable *timetable, Error *error)
{
    const Schematic *schematic = timetable->schematic;
    Pacemaker *pacemakers = memory_zeroed(schematic->components.count, sizeof *pacemakers);
    find_pacemakers(timetable, pacemakers);
    rewind_groups(timetable);
    bool settled = false;
    for (int32_t pass = 0; pass < MOST_PASSES && !settled; pass++)
        settled = relax(timetable, pacemakers);
    free(pacemakers);
    for (size_t i = 0; i < schematic->components.count; i++) {
        Component *component = &schematic->components.items[i];
        component->time = timetable->start[timetable->group[i]] + timetable->offset[i];
        if (component->kind == COMPONENT_INPUT && component->time) {
            timetable->unsettled[timetable->group[i]] = true;
            settled = false;
        }
    }
    return settled || fail_too_short(timetable, error);
}

// A part that records a cycle takes no input off it. Where the clock was only seen to tick, or the
// design asks for one input to come later than another, the designer may know better.
static bool check_step(const Timetable *timetable, const Link *link, Error *error)
{
    const Schematic *schematic = timetable->schematic;
    const Component *sink = pin_component(schematic, link->to);
    const int64_t period = link->closes_loop ? timetable->clock : sink->cycle;
    const int64_t early =
        link->closes_loop
            ? until_multiple(loop_length(timetable, link), period)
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

bool timetable_conclude(const Timetable *timetable, Timing *timing, Error *error)
{
    const Schematic *schematic = timetable->schematic;
    int64_t latency = 0, spacing = WIRE_SPACING, longest_loop = 0;
    bool has_inputs = false, spacing_known = true, loops_agree = true;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        const Component *sink = pin_component(schematic, link->to);
        if (!check_step(timetable, link, error))
            return false;
        has_inputs |= pin_component(schematic, link->from)->kind == COMPONENT_INPUT;
        if (sink->kind == COMPONENT_OUTPUT)
            latency = sink->time;
        else
            spacing_known &= sink->spacing || sink->cycle;
        spacing = MAX(spacing, sink->spacing);
        if (link->closes_loop) {
            loops_agree &= !longest_loop || longest_loop == loop_length(timetable, link);
            longest_loop = MAX(longest_loop, loop_length(timetable, link));
        }
    }
    // A loop is a clock too: what goes round it meets new inputs only at multiples of its length.
    uint64_t cycle = (uint64_t)timetable->clock;
    if (longest_loop && loops_agree)
        cycle = common_period(cycle, (uint64_t)longest_loop);
    *timing = (Timing){.of[TIMING_CYCLE] = cycle > 1 ? cycle : 0};
    if (has_inputs)
        timing->of[TIMING_LATENCY] = (uint64_t)latency;
    if (has_inputs && spacing_known && cycle)
        timing->of[TIMING_SPACING] = roundup((uint64_t)MAX(spacing, longest_loop), cycle);
    return true;
}
