#include "synth/design/order.h"

// Kahn's topological sort. The components that are ready form a stack, so that those that belong
// together come out together.
typedef struct {
    Schematic *schematic;
    uint32_t *waiting; // for each component, its links in from components that are not sorted
    bool *sorted, *reached;
    Indices ready;
} Sorter;

static void settle_link(Sorter *sorter, const Link *link)
{
    const uint32_t sink = link_sink(sorter->schematic, link);
    if (!--sorter->waiting[sink])
        ARRAY_PUSH(sorter->ready, sink);
}

static void take_ready(Sorter *sorter)
{
    Schematic *schematic = sorter->schematic;
    const uint32_t number = sorter->ready.items[--sorter->ready.count];
    sorter->sorted[number] = true;
    ARRAY_PUSH(schematic->order, number);
    const Indices *links = &schematic->components.items[number].links;
    for (size_t i = links->count; i--;) {
        const Link *link = &schematic->links.items[links->items[i]];
        if (link_source(schematic, link) == number && !link->closes_loop)
            settle_link(sorter, link);
    }
}

static void mark_downstream(const Sorter *sorter, uint32_t number)
{
    const Schematic *schematic = sorter->schematic;
    sorter->reached[number] = true;
    const Indices *links = &schematic->components.items[number].links;
    for (size_t i = 0; i < links->count; i++) {
        const Link *link = &schematic->links.items[links->items[i]];
        if (link_source(schematic, link) == number && !link->closes_loop &&
            !sorter->reached[link_sink(schematic, link)])
            mark_downstream(sorter, link_sink(schematic, link));
    }
}

static bool is_in_loop(const Sorter *sorter, const Link *link)
{
    const Schematic *schematic = sorter->schematic;
    if (link->closes_loop || sorter->sorted[link_source(schematic, link)])
        return false;
    memset(sorter->reached, 0, schematic->components.count * sizeof *sorter->reached);
    mark_downstream(sorter, link_sink(schematic, link));
    return sorter->reached[link_source(schematic, link)];
}

static bool is_entered(const Sorter *sorter, uint32_t number)
{
    const Schematic *schematic = sorter->schematic;
    const Indices *links = &schematic->components.items[number].links;
    for (size_t i = 0; i < links->count; i++)
        if (sorter->sorted[link_source(schematic, &schematic->links.items[links->items[i]])])
            return true;
    return false;
}

// A loop is best opened where a signal enters it, since that says when its first part runs.
static bool open_loop(Sorter *sorter, Error *error)
{
    const Schematic *schematic = sorter->schematic;
    for (int32_t must_be_entered = 1; must_be_entered >= 0; must_be_entered--) {
        for (size_t i = 0; i < schematic->links.count; i++) {
            Link *link = &schematic->links.items[i];
            if (!link->stated_delay ||
                (must_be_entered && !is_entered(sorter, link_sink(schematic, link))) ||
                !is_in_loop(sorter, link))
                continue;
            link->closes_loop = true;
            settle_link(sorter, link);
            return true;
        }
    }
    const Link *link = ARRAY_LAST(schematic->links);
    while (!is_in_loop(sorter, link))
        link--;
    return design_fail(schematic->design, link->line, error,
                       "%s -> %s closes a loop, and a loop needs a 'delay' on one of its links",
                       LINK_NAMES(schematic, link));
}

bool order_components(Schematic *schematic, Error *error)
{
    const size_t count = schematic->components.count;
    Sorter sorter = {schematic, memory_zeroed(count, sizeof(uint32_t)),
                     memory_zeroed(count, sizeof(bool)), memory_zeroed(count, sizeof(bool))};
    for (size_t i = 0; i < schematic->links.count; i++)
        sorter.waiting[link_sink(schematic, &schematic->links.items[i])]++;
    for (uint32_t number = (uint32_t)count; number--;)
        if (!sorter.waiting[number])
            ARRAY_PUSH(sorter.ready, number);
    bool ordered = true;
    while (ordered && schematic->order.count < count) {
        if (sorter.ready.count)
            take_ready(&sorter);
        else
            ordered = open_loop(&sorter, error);
    }
    ARRAY_FREE(sorter.ready);
    free(sorter.reached);
    free(sorter.sorted);
    free(sorter.waiting);
    return ordered;
}
