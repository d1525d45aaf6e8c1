#include "synth/design/cost.h"

#include "base/numbers.h"

enum {
    QUARTERS = 4, // lengths are in quarters of a cell
    LINK_WEIGHT = COST_A_CELL / QUARTERS,
    CRITICAL_WEIGHT = 2 * LINK_WEIGHT, // on top of that
    CRITICAL_SLACK = 16,               // with more, a link has none of it
    LATENCY_HASTE = 8,  // times the weight, for a link on which a stated latency hangs
    CROWDING_COST = 48, // times the square of the gap that is missing
    SHORTNESS_COST = 4 * COST_A_CELL,
    LEAST_LENGTH = 3,
    PADDED_LENGTH = 5,
    UNPADDED_DELAY = 8, // a shorter link has no room for a hairpin
    MOST_LEADS = 12,    // with more, a block's whole extent stands for their approaches
};

static int32_t dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Wire that has to go back behind its pin must first get round the part.
static int32_t way_round(const Lead *lead, Vec3 other_tip)
{
    const int32_t behind = dot(lead->facing, vec3_subtract(lead->tip, other_tip));
    return behind <= 0 ? 0 : MIN(behind, 2) + behind / 8;
}

static int32_t link_length(const Floor *floor, const Link *link)
{
    const Lead *from = floor->lead_of[link->from], *to = floor->lead_of[link->to];
    return from->reach + vec3_distance(from->tip, to->tip) + to->reach + way_round(from, to->tip) +
           way_round(to, from->tip);
}

static int64_t link_cost(const Costs *costs, uint32_t number)
{
    const Floor *floor = &costs->floor;
    const Link *link = &floor->schematic->links.items[number];
    const Vec3 from = floor->lead_of[link->from]->tip, to = floor->lead_of[link->to]->tip;
    const LinkTerms *terms = &costs->links[number];
    const int64_t length = link_length(floor, link);
    const int64_t slant = vec3_manhattan(from, to) - vec3_distance(from, to);
    const int64_t cost =
        terms->weight * MAX(QUARTERS * length + slant, QUARTERS * terms->free_length + length / 2) +
        SHORTNESS_COST * MAX(terms->least_length - length, 0);
    if (!link->stated_delay)
        return cost;
    // A longer one is best left a little slack, in case its way is not straight.
    const bool is_short = link->stated_delay < UNPADDED_DELAY;
    const int64_t spare = link->stated_delay - length;
    const int64_t miss = is_short ? llabs(spare) : MAX(link->stated_delay / 8 - spare, 0);
    return cost + miss * costs->clash / 8;
}

static bool leads_are_linked(const Lead *a, const Lead *b)
{
    return a->driver == b->pin + 1 || b->driver == a->pin + 1;
}

// Whether the lead's tip is all the wire between it and a pin of the block.
static bool abuts(const Block *block, const Lead *lead)
{
    for (const Lead *own = block->leads; own < block->leads + block->lead_count; own++)
        if (leads_are_linked(own, lead) && vec3_distance(own->tip, lead->tip) == !own->reach)
            return true;
    return false;
}

static bool touches_lead(const Block *block, const Lead *lead)
{
    for (const Lead *own = block->leads; own < block->leads + block->lead_count; own++)
        if (own->reach && boxes_distance(own->approach, lead->approach) <= 1 &&
            !(leads_are_linked(own, lead) && own->reach + lead->reach == 2))
            return true;
    return false;
}

// How many of one block's pins the other is in the way of.
static int32_t count_blocked_leads(const Costs *costs, uint32_t number, uint32_t other)
{
    const Floor *floor = &costs->floor;
    const Block *block = &floor->blocks[number], *obstacle = &floor->blocks[other];
    int32_t count = 0;
    for (const Lead *lead = block->leads; lead < block->leads + block->lead_count; lead++) {
        if (!lead->reach || boxes_distance(lead->approach, obstacle->extent) > 1)
            continue;
        const int32_t distance = boxes_distance(lead->approach, obstacle->body);
        count += (!costs->room->is_hollow[other] && distance <= 1 && !abuts(obstacle, lead)) ||
                 touches_lead(obstacle, lead);
    }
    return count;
}

static int32_t body_distance(const Costs *costs, uint32_t number, uint32_t other)
{
    if (other == number || costs->room->is_hollow[other])
        return INT32_MAX;
    return boxes_distance(costs->floor.blocks[number].body, costs->floor.blocks[other].body);
}

static int64_t pair_cost(const Costs *costs, uint32_t number, uint32_t other)
{
    const Block *a = &costs->floor.blocks[number], *b = &costs->floor.blocks[other];
    const int64_t distance = body_distance(costs, number, other);
    const int64_t missing = costs->gap - MIN(MAX(distance, 0), costs->gap);
    int64_t cost = CROWDING_COST * missing * missing;
    if (distance < 2)
        return cost + costs->clash * (3 - distance);
    if (boxes_distance(a->extent, b->extent) > 1)
        return cost;
    if (MAX(a->lead_count, b->lead_count) > MOST_LEADS)
        return cost + (distance == INT32_MAX ? 0 : costs->clash / 16);
    return cost + costs->clash / 4 *
                      (count_blocked_leads(costs, number, other) +
                       count_blocked_leads(costs, other, number));
}

static int64_t position_cost(const Costs *costs, uint32_t number)
{
    const Component *component = &costs->floor.schematic->components.items[number];
    const Block *block = &costs->floor.blocks[number];
    const Vec3 middle = box_center(block->body), nearest = box_nearest(costs->cloud, middle);
    int64_t cost = costs->straying * vec3_manhattan(middle, nearest) +
                   vec3_manhattan(middle, box_center(costs->cloud));
    for (const Lead *lead = block->leads; lead < block->leads + block->lead_count; lead++) {
        if (!room_is_free(costs->room, box_of_cell(lead->tip)))
            cost += costs->clash / 4;
        else if (lead->reach &&
                 !room_is_free(costs->room, box_of_cell(vec3_add(lead->tip, lead->facing))))
            cost += COST_A_CELL;
    }
    // A design's link must be able to reach a terminal of its part.
    if (costs->floor.schematic->is_part && component->kind != COMPONENT_PART &&
        !room_is_free(costs->room, box_grow(block->body, 1)))
        cost += costs->clash / 4;
    if (component->has_anchor)
        cost += COST_A_CELL * (int64_t)abs(vec3_distance(block->body.low, component->anchor) -
                                           UNPADDED_DELAY / 2);
    return cost;
}

int64_t cost_of_component(Costs *costs, uint32_t number, int64_t most)
{
    const Indices *links = &costs->floor.schematic->components.items[number].links;
    int64_t cost = position_cost(costs, number);
    for (size_t i = 0; i < links->count; i++)
        cost += link_cost(costs, links->items[i]);
    if (cost > most)
        return cost;
    floor_list_near(&costs->floor, costs->floor.blocks[number].extent, &costs->near);
    for (size_t i = 0; i < costs->near.count && cost <= most; i++)
        if (costs->near.items[i] != number)
            cost += pair_cost(costs, number, costs->near.items[i]);
    return cost;
}

bool cost_has_clash(Costs *costs, uint32_t number)
{
    floor_list_near(&costs->floor, costs->floor.blocks[number].extent, &costs->near);
    for (size_t i = 0; i < costs->near.count; i++)
        if (body_distance(costs, number, costs->near.items[i]) < 2)
            return true;
    return false;
}

// How much longer each link could be before an output or a loop would have to wait for it.
static int64_t *find_slacks(const Balancer *balancer)
{
    const Schematic *schematic = balancer->schematic;
    int64_t *slacks = memory_zeroed(schematic->links.count + 1, sizeof *slacks);
    int64_t *after = memory_zeroed(schematic->components.count, sizeof *after); // plus one
    for (size_t i = balancer->links.count; i--;) {
        const uint32_t number = balancer->links.items[i];
        const Link *link = &schematic->links.items[number];
        slacks[number] = MAX(link_delay(schematic, link) - link->least_delay, 0);
        if (!link->closes_loop)
            slacks[number] += MAX(after[link_sink(schematic, link)] - 1, 0);
        int64_t *least = &after[link_source(schematic, link)];
        *least = *least ? MIN(*least, slacks[number] + 1) : slacks[number] + 1;
    }
    free(after);
    return slacks;
}

// The links of one source share much of their wire, so each of many weighs little.
int64_t cost_weigh_links(const Costs *costs)
{
    Schematic *schematic = costs->balancer->schematic;
    Link *links = schematic->links.items;
    uint32_t *fanouts = memory_zeroed(schematic->pins.count * STRANDS + 1, sizeof *fanouts);
    int64_t *longest = memory_zeroed(schematic->pins.count * STRANDS + 1, sizeof *longest);
    for (size_t i = 0; i < schematic->links.count; i++) {
        links[i].least_delay = MAX(link_length(&costs->floor, &links[i]), DESIGN_LEAST_DELAY);
        fanouts[link_net(&links[i])]++;
    }
    schematic->cycle = 0;
    const bool is_timed = balancer_solve(costs->balancer, &(Error){0});
    int64_t *slacks = find_slacks(costs->balancer), wire = 0;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const size_t net = link_net(&links[i]);
        const int64_t sharing = 1 + MAX((int64_t)square_root_up(fanouts[net]), fanouts[net] / 4);
        const int64_t urgency = CRITICAL_SLACK - MIN(slacks[i], CRITICAL_SLACK);
        const int64_t haste = schematic->design->latency && !slacks[i] ? LATENCY_HASTE : 1;
        const int64_t weight =
            2 * haste * (LINK_WEIGHT + CRITICAL_WEIGHT * urgency / CRITICAL_SLACK) / sharing;
        int32_t *old = &costs->links[i].weight;
        *old = (int32_t)MAX(*old ? (2 * *old + weight + 1) / 3 : weight, 1);
        const int64_t delay = is_timed ? link_delay(schematic, &links[i]) : links[i].least_delay;
        const int64_t least_length = delay > links[i].least_delay ? PADDED_LENGTH
                                     : schematic->design->latency ? DESIGN_LEAST_DELAY
                                                                  : LEAST_LENGTH;
        costs->links[i].least_length =
            (int32_t)(links[i].stated_delay ? MIN(delay, PADDED_LENGTH) : least_length);
        costs->links[i].free_length = (int32_t)(delay / 2);
        wire += MAX(delay - longest[net], 0) +
                (longest[net] ? links[i].least_delay / cube_root_up(fanouts[net]) : 0);
        longest[net] = MAX(longest[net], delay);
    }
    free(slacks);
    free(longest);
    free(fanouts);
    return wire;
}
