#include "synth/design/floor.h"

#include "base/map.h"
#include "synth/design/escape.h"

enum {
    MOST_LARGE = 16, // blocks that are left out of the bins
    LEAST_BINNED = 48,
};

static Orientation orientation_of(uint32_t turn)
{
    static const int32_t orders[][AXES] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                           {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const int32_t *order = orders[turn / 8];
    return (Orientation){{order[0], order[1], order[2]}, {turn & 1, turn & 2, turn & 4}};
}

static Vec3 turn_way(Vec3 way, const Orientation *orientation)
{
    Vec3 turned;
    for (int32_t axis = 0; axis < AXES; axis++)
        turned.on[axis] =
            way.on[orientation->source[axis]] * (orientation->reversed[axis] ? -1 : 1);
    return turned;
}

// From the cell that was the component's corner to the one that was opposite.
static Vec3 turn_diagonal(const Floor *floor, uint32_t number, const Orientation *orientation)
{
    const Circuit *circuit = floor->schematic->components.items[number].circuit;
    return turn_way(box_of_size(circuit->size).high, orientation);
}

Box floor_body(const Floor *floor, uint32_t number, Pose pose)
{
    const Orientation orientation = orientation_of(pose.turn);
    const Vec3 diagonal = turn_diagonal(floor, number, &orientation);
    return (Box){pose.at,
                 vec3_add(pose.at, vec3(abs(diagonal.x), abs(diagonal.y), abs(diagonal.z)))};
}

static void pose_block(const Floor *floor, uint32_t number, Pose pose)
{
    Block *block = &floor->blocks[number];
    block->pose = pose;
    block->body = block->extent = floor_body(floor, number, pose);
    const Orientation orientation = orientation_of(pose.turn);
    Vec3 origin = pose.at;
    for (int32_t axis = 0; axis < AXES; axis++)
        if (orientation.reversed[axis])
            origin.on[axis] = block->body.high.on[axis];
    for (Lead *lead = block->leads; lead < block->leads + block->lead_count; lead++) {
        const Pin *pin = &floor->schematic->pins.items[lead->pin];
        const Vec3 port = vec3_add(origin, turn_way(pin->port->at, &orientation));
        lead->facing = lead->reach ? turn_way(pin->facing, &orientation) : vec3(0, 0, 0);
        lead->tip = vec3_add(port, vec3_scale(lead->facing, lead->reach));
        lead->approach = box_of_cell(lead->tip);
        if (pin->echo) {
            const Box prongs =
                box_grow(box_of_cell(vec3_add(port, vec3_scale(lead->facing, 2))), 1);
            lead->approach = box_union(lead->approach, prongs);
        }
        block->extent = box_union(block->extent, lead->approach);
    }
}

Floor floor_create(const Schematic *schematic)
{
    const size_t count = schematic->components.count, pins = schematic->pins.count;
    Floor floor = {schematic, memory_zeroed(count, sizeof(Block)),
                   memory_zeroed(pins + 1, sizeof(Lead)), memory_zeroed(pins + 1, sizeof(Lead *))};
    Lead *next = floor.leads;
    for (uint32_t number = 0; number < count; number++) {
        const Component *component = &schematic->components.items[number];
        floor.blocks[number] = (Block){.leads = next, .is_large = true};
        for (uint32_t i = 0; i < component->circuit->ports.count; i++) {
            const Pin *pin = &schematic->pins.items[component->first_pin + i];
            if (!pin->role)
                continue;
            const int32_t reach = component->kind != COMPONENT_PART ? 0
                                  : pin->echo                       ? ESCAPE_LEAST_DIODE + 1
                                                                    : 1;
            floor.lead_of[component->first_pin + i] = next;
            *next++ = (Lead){component->first_pin + i, .reach = reach};
            floor.blocks[number].lead_count++;
        }
        pose_block(&floor, number, (Pose){component->at});
    }
    for (size_t i = 0; i < schematic->links.count; i++)
        floor.lead_of[schematic->links.items[i].to]->driver = schematic->links.items[i].from + 1;
    return floor;
}

void floor_free(Floor *floor)
{
    free(floor->blocks);
    free(floor->leads);
    free(floor->lead_of);
    free(floor->bins);
    ARRAY_FREE(floor->large);
}

static Vec3 bin_of(const Floor *floor, Vec3 at)
{
    for (int32_t axis = 0; axis < AXES; axis++)
        at.on[axis] = (at.on[axis] + (1 << 29)) / floor->bin_size.on[axis];
    return at;
}

static uint32_t *first_in_bin(const Floor *floor, Vec3 bin)
{
    return &floor->bins[((size_t)bin.x + (size_t)bin.y * 37 + (size_t)bin.z * 1399) &
                        floor->bin_mask];
}

static void enter_bin(const Floor *floor, uint32_t number)
{
    Block *block = &floor->blocks[number];
    block->bin = bin_of(floor, block->extent.low);
    block->next_in_bin = *first_in_bin(floor, block->bin);
    *first_in_bin(floor, block->bin) = number + 1;
}

static void leave_bin(const Floor *floor, uint32_t number)
{
    uint32_t *link = first_in_bin(floor, floor->blocks[number].bin);
    while (*link != number + 1)
        link = &floor->blocks[*link - 1].next_in_bin;
    *link = floor->blocks[number].next_in_bin;
}

static uint32_t longest_side(const Block *block)
{
    return (uint32_t)vec3_distance(block->extent.low, block->extent.high) + 1;
}

// A search must reach as far as the widest block, so the few widest are better kept apart.
static void set_large_apart(Floor *floor)
{
    const uint32_t count = (uint32_t)floor->schematic->components.count;
    ARRAY(uint64_t) sides = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(sides, longest_side(&floor->blocks[i]));
    ARRAY_SORT(sides, compare_uint64);
    const uint64_t most = count < LEAST_BINNED ? 0 : sides.items[count - 1 - MOST_LARGE];
    ARRAY_FREE(sides);
    for (uint32_t i = 0; i < count; i++) {
        Block *block = &floor->blocks[i];
        const bool may_turn = floor->schematic->components.items[i].may_turn;
        block->is_large = longest_side(block) > most;
        if (block->is_large)
            ARRAY_PUSH(floor->large, i);
        for (int32_t axis = 0; axis < AXES && !block->is_large; axis++)
            floor->widest.on[axis] =
                MAX(floor->widest.on[axis],
                    may_turn ? (int32_t)longest_side(block) : box_size(block->extent).on[axis]);
    }
}

void floor_sort_into_bins(Floor *floor, int32_t sight)
{
    const size_t count = floor->schematic->components.count;
    if (!floor->bins) {
        set_large_apart(floor);
        for (floor->bin_mask = 1; floor->bin_mask < 4 * count;)
            floor->bin_mask = 2 * floor->bin_mask + 1;
    }
    free(floor->bins);
    floor->bins = memory_zeroed(floor->bin_mask + 1, sizeof *floor->bins);
    floor->sight = sight;
    for (int32_t axis = 0; axis < AXES; axis++)
        floor->bin_size.on[axis] = floor->widest.on[axis] + sight;
    for (uint32_t i = 0; i < count; i++)
        if (!floor->blocks[i].is_large)
            enter_bin(floor, i);
}

void floor_move(Floor *floor, uint32_t number, Pose pose)
{
    const bool is_binned = !floor->blocks[number].is_large;
    if (is_binned)
        leave_bin(floor, number);
    pose_block(floor, number, pose);
    if (is_binned)
        enter_bin(floor, number);
}

static void list_bin(const Floor *floor, Vec3 bin, Box box, Indices *near)
{
    for (uint32_t next = *first_in_bin(floor, bin); next;) {
        const Block *block = &floor->blocks[next - 1];
        if (boxes_distance(box, block->extent) <= floor->sight && vec3_equal(block->bin, bin))
            near->items[near->count++] = next - 1;
        next = block->next_in_bin;
    }
}

void floor_list_near(const Floor *floor, Box box, Indices *near)
{
    const uint32_t count = (uint32_t)floor->schematic->components.count;
    ARRAY_RESERVE(*near, count);
    near->count = 0;
    const Box seen = box_grow(box, floor->sight);
    const Box bins = {bin_of(floor, vec3_subtract(seen.low, box_of_size(floor->widest).high)),
                      bin_of(floor, seen.high)};
    const bool looks_at_all = floor->large.count == count || box_volume(bins) > count;
    for (uint32_t i = 0; i < (looks_at_all ? count : floor->large.count); i++) {
        const uint32_t number = looks_at_all ? i : floor->large.items[i];
        if (boxes_distance(box, floor->blocks[number].extent) <= floor->sight)
            near->items[near->count++] = number;
    }
    for (int32_t z = bins.low.z; z <= bins.high.z && !looks_at_all; z++)
        for (int32_t y = bins.low.y; y <= bins.high.y; y++)
            for (int32_t x = bins.low.x; x <= bins.high.x; x++)
                list_bin(floor, vec3(x, y, z), box, near);
}

static bool turn_component(const Schematic *schematic, Component *component, uint32_t turn,
                           Error *error)
{
    const Orientation orientation = orientation_of(turn);
    Circuit *turned = circuit_transform(component->circuit, box_of_size(component->circuit->size),
                                        orientation, error);
    if (!turned)
        return false;
    circuit_destroy(component->circuit);
    component->circuit = turned;
    for (size_t i = 0; i < turned->ports.count; i++) {
        Pin *pin = &schematic->pins.items[component->first_pin + i];
        pin->port = &turned->ports.items[i];
        pin->facing = turn_way(pin->facing, &orientation);
    }
    return true;
}

bool floor_commit(const Floor *floor, Error *error)
{
    const Schematic *schematic = floor->schematic;
    for (size_t i = 0; i < schematic->components.count; i++) {
        const Pose pose = floor->blocks[i].pose;
        schematic->components.items[i].at = pose.at;
        if (pose.turn &&
            !turn_component(schematic, &schematic->components.items[i], pose.turn, error))
            return false;
    }
    return true;
}
