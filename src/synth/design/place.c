#include "synth/design/place.h"

#include "base/random.h"
#include "synth/design/cost.h"

// All arithmetic is in integers, so that every machine finds the same.
enum {
    STAGES = 40,
    FACE_STAGE = 30,         // from which the terminals stand on their faces
    HIGH_TEMPERATURE = 4096, // above which it cools faster
    LAST_TEMPERATURE = 12,
    FIRST_CLASH = 16 * COST_A_CELL,
    ROUNDS_A_STAGE = 3, // at the least effort
    MOVES_A_TURN = 6,
    LEAST_GAP = 3,
    FACE_DISTANCE = 2,       // from the parts
    CLOUD_MARGIN = 3,        // around each component
    MOST_SWAPPED_LINKS = 32, // with more, finding the cost would take too long
    SCATTER_TRIES = 64,
};

typedef struct {
    Costs costs;
    const Schematic *schematic;
    Indices movable;
    Random random;
    int64_t temperature;
    int64_t cost;   // of the component whose turn it is
    int32_t range;  // of a step
    Box allowed;    // for the parts
    bool has_faces; // so the terminals keep their x
    int64_t steps, steps_taken;
    Indices near;
} Placer;

static int32_t random_within(Placer *placer, int32_t low, int32_t high)
{
    return low + (int32_t)((random_next(&placer->random) >> 32) * (uint64_t)(high - low + 1) >> 32);
}

static Vec3 random_cell(Placer *placer, Box box)
{
    Vec3 at;
    for (int32_t axis = 0; axis < AXES; axis++)
        at.on[axis] = random_within(placer, box.low.on[axis], box.high.on[axis]);
    return at;
}

static uint32_t random_turn(Placer *placer, uint32_t number)
{
    const bool may_turn = placer->schematic->components.items[number].may_turn;
    return may_turn ? (uint32_t)random_within(placer, 0, ORIENTATIONS - 1) : 0;
}

static bool stands_on_face(const Placer *placer, uint32_t number)
{
    const Component *component = &placer->schematic->components.items[number];
    if (component->kind == COMPONENT_PART || component->is_fixed)
        return false;
    for (size_t i = 0; i < component->links.count; i++)
        if (placer->schematic->links.items[component->links.items[i]].stated_delay)
            return false;
    return true;
}

// The pose in which a component's middle is nearest to `middle`.
static Pose pose_around(const Placer *placer, uint32_t number, Vec3 middle, uint32_t turn)
{
    const Box body = floor_body(&placer->costs.floor, number, (Pose){.turn = turn});
    const Box corners = {placer->allowed.low, vec3_subtract(placer->allowed.high, body.high)};
    Pose pose = {box_nearest(corners, vec3_subtract(middle, box_center(body))), turn};
    if (placer->has_faces && stands_on_face(placer, number))
        pose.at.x = placer->costs.floor.blocks[number].pose.at.x;
    return pose;
}

static bool fits(const Placer *placer, uint32_t number, Pose pose)
{
    return room_is_free(placer->costs.room, floor_body(&placer->costs.floor, number, pose));
}

// Looks at every place, for a part that fits in few.
static bool find_any_pose(const Placer *placer, uint32_t number, Pose *pose)
{
    const Room *room = placer->costs.room;
    const Box box = box_overlap(room->bounds, box_grow(room->mapped, !room->hull));
    const bool may_turn = placer->schematic->components.items[number].may_turn;
    for (uint32_t turn = 0; turn < (may_turn ? ORIENTATIONS : 1) && room->sums; turn += 8) {
        for (uint64_t i = 0; i < box_volume(box); i++) {
            *pose = (Pose){box_cell(box, i), turn};
            if (fits(placer, number, *pose))
                return true;
        }
    }
    return false;
}

static bool scatter_one(Placer *placer, uint32_t number, Box cloud)
{
    const Box bounds = placer->costs.room->bounds;
    Pose pose;
    bool found = false;
    for (int32_t margin = 0; !found && margin < 2 * vec3_distance(bounds.low, bounds.high) + 2;
         margin = 2 * margin + 1) {
        const Box box = box_overlap(box_grow(cloud, margin), bounds);
        for (int32_t i = 0; i < SCATTER_TRIES && !found; i++) {
            pose =
                pose_around(placer, number, random_cell(placer, box), random_turn(placer, number));
            found = fits(placer, number, pose);
        }
    }
    if (!found && !find_any_pose(placer, number, &pose))
        return false;
    floor_move(&placer->costs.floor, number, pose);
    return true;
}

// The fixed pins, or else the middle of all that is fixed, or else that of the room.
static Box choose_nucleus(const Placer *placer)
{
    const Schematic *schematic = placer->schematic;
    const Room *room = placer->costs.room;
    Box pins = box_empty(), parts = box_empty();
    for (uint32_t i = 0; i < schematic->components.count; i++) {
        const Component *component = &schematic->components.items[i];
        const Block *block = &placer->costs.floor.blocks[i];
        if (component->has_anchor)
            box_include(&pins, component->anchor);
        if (!component->is_fixed)
            continue;
        parts = box_union(parts, block->body);
        for (uint32_t k = 0; k < block->lead_count; k++)
            box_include(&pins, block->leads[k].tip);
    }
    if (box_is_empty(pins))
        pins = box_of_cell(
            box_center(room->is_confined || box_is_empty(parts) ? room->bounds : parts));
    return (Box){box_nearest(room->bounds, pins.low), box_nearest(room->bounds, pins.high)};
}

// A box that holds all the components loosely, if the room has one.
static Box choose_cloud(const Placer *placer)
{
    const Box bounds = placer->costs.room->bounds;
    uint64_t volume = 0;
    for (size_t i = 0; i < placer->schematic->components.count; i++)
        if (!placer->costs.room->is_hollow[i])
            volume += box_volume(box_grow(placer->costs.floor.blocks[i].body, CLOUD_MARGIN));
    volume = MIN(volume, box_volume(bounds));
    Box cloud = choose_nucleus(placer);
    while (box_volume(cloud) < volume)
        cloud = box_overlap(box_grow(cloud, 1), bounds);
    return cloud;
}

static bool fail_no_room(const Placer *placer, uint32_t number, Error *error)
{
    const Component *component = &placer->schematic->components.items[number];
    return design_fail(placer->schematic->design, component->line, error,
                       "there is no room for %s, which is %dx%dx%d",
                       component_name(placer->schematic, component), XYZ(component->circuit->size));
}

static bool scatter(Placer *placer, Error *error)
{
    const Box cloud = placer->costs.cloud = choose_cloud(placer);
    placer->range = vec3_distance(cloud.low, cloud.high) + 1;
    for (size_t i = 0; i < placer->movable.count; i++)
        if (!scatter_one(placer, placer->movable.items[i], cloud))
            return fail_no_room(placer, placer->movable.items[i], error);
    return true;
}

// The most that a move may cost: the temperature, times minus the logarithm of a random fraction.
static int64_t draw_allowance(Placer *placer)
{
    const uint64_t bits = random_next(&placer->random);
    const int64_t sixteenths = 16 * __builtin_clzll(bits | 1) + (int64_t)(bits % 16);
    return placer->temperature * sixteenths / 23;
}

static bool try_move(Placer *placer, uint32_t number, Pose pose)
{
    Costs *costs = &placer->costs;
    const Pose old = costs->floor.blocks[number].pose;
    if (!fits(placer, number, pose) || (vec3_equal(pose.at, old.at) && pose.turn == old.turn))
        return false;
    const int64_t most = placer->cost + draw_allowance(placer);
    floor_move(&costs->floor, number, pose);
    const int64_t cost = cost_of_component(costs, number, most);
    if (cost <= most)
        placer->cost = cost;
    else
        floor_move(&costs->floor, number, old);
    return cost <= most;
}

static void try_swap(Placer *placer, uint32_t a, Vec3 target)
{
    Costs *costs = &placer->costs;
    const Block *blocks = costs->floor.blocks;
    floor_list_near(&costs->floor, box_of_cell(target), &placer->near);
    if (!placer->near.count)
        return;
    const uint32_t b =
        placer->near.items[random_within(placer, 0, (int32_t)placer->near.count - 1)];
    const Pose old_a = blocks[a].pose, old_b = blocks[b].pose;
    const Pose new_a = pose_around(placer, a, box_center(blocks[b].body), old_a.turn);
    const Pose new_b = pose_around(placer, b, box_center(blocks[a].body), old_b.turn);
    const Component *other = &placer->schematic->components.items[b];
    if (a == b || other->is_fixed || other->links.count > MOST_SWAPPED_LINKS ||
        !fits(placer, a, new_a) || !fits(placer, b, new_b))
        return;
    const int64_t most =
        placer->cost + cost_of_component(costs, b, INT64_MAX) + draw_allowance(placer);
    floor_move(&costs->floor, a, new_a);
    floor_move(&costs->floor, b, new_b);
    const int64_t cost = cost_of_component(costs, a, most);
    if (cost <= most && cost + cost_of_component(costs, b, most - cost) <= most) {
        placer->cost = cost;
        return;
    }
    floor_move(&costs->floor, a, old_a);
    floor_move(&costs->floor, b, old_b);
}

// Where the component's middle would be if one of its links had no length.
static Vec3 middle_at_neighbor(Placer *placer, uint32_t number)
{
    const Schematic *schematic = placer->schematic;
    const Floor *floor = &placer->costs.floor;
    const Indices *links = &schematic->components.items[number].links;
    const Vec3 middle = box_center(floor->blocks[number].body);
    if (!links->count)
        return middle;
    const Link *link =
        &schematic->links.items[links->items[random_within(placer, 0, (int32_t)links->count - 1)]];
    const Vec3 along =
        vec3_subtract(floor->lead_of[link->to]->tip, floor->lead_of[link->from]->tip);
    return (link_source(schematic, link) == number ? vec3_add : vec3_subtract)(middle, along);
}

static Vec3 random_near(Placer *placer, Vec3 at, int32_t range)
{
    return random_cell(placer, box_grow(box_of_cell(at), range));
}

static void try_any_move(Placer *placer, uint32_t number)
{
    const Block *block = &placer->costs.floor.blocks[number];
    const Vec3 middle = box_center(block->body);
    const uint32_t turn = block->pose.turn;
    const int32_t choice = random_within(placer, 0, 7);
    if (choice < 2 && placer->schematic->components.items[number].may_turn) {
        try_move(placer, number,
                 pose_around(placer, number, random_near(placer, middle, choice),
                             random_turn(placer, number)));
    } else if (choice == 2) {
        const int32_t range = random_within(placer, 0, 2 * placer->costs.gap);
        const Vec3 target = random_near(placer, middle_at_neighbor(placer, number), range);
        try_move(placer, number, pose_around(placer, number, target, turn));
    } else if (choice == 3) {
        try_swap(placer, number, middle_at_neighbor(placer, number));
    } else if (choice == 4) {
        Vec3 target = middle;
        const int32_t range = 1 << random_within(placer, 0, 3);
        target.on[random_within(placer, 0, AXES - 1)] += random_within(placer, -range, range);
        try_move(placer, number, pose_around(placer, number, target, turn));
    } else {
        placer->steps++;
        placer->steps_taken +=
            try_move(placer, number,
                     pose_around(placer, number, random_near(placer, middle, placer->range), turn));
    }
}

static void take_turn(Placer *placer, uint32_t number)
{
    placer->cost = cost_of_component(&placer->costs, number, INT64_MAX);
    for (int32_t i = 0; i < MOVES_A_TURN; i++)
        try_any_move(placer, number);
}

// Inputs go on the low face in x and outputs on the high one, where a larger design can reach them.
static void put_terminals_on_faces(Placer *placer)
{
    const Schematic *schematic = placer->schematic;
    Floor *floor = &placer->costs.floor;
    Box parts = box_empty();
    for (uint32_t i = 0; i < schematic->components.count; i++)
        if (!stands_on_face(placer, i))
            parts = box_union(parts, floor->blocks[i].extent);
    if (box_is_empty(parts))
        return;
    placer->has_faces = true;
    const Box faces =
        box_overlap(box_grow(parts, MAX(placer->costs.gap / 2, FACE_DISTANCE)), placer->allowed);
    placer->allowed.low.x = MAX(parts.low.x, faces.low.x);
    placer->allowed.high.x = parts.high.x;
    for (uint32_t i = 0; i < schematic->components.count; i++) {
        Pose pose = floor->blocks[i].pose;
        pose.at.x =
            schematic->components.items[i].kind == COMPONENT_INPUT ? faces.low.x : faces.high.x;
        if (stands_on_face(placer, i) && fits(placer, i, pose))
            floor_move(floor, i, pose);
    }
}

// Wire that only waits needs room too. Beside a few parts it finds that outside them, and among
// many it must find it between them.
static int32_t choose_gap(const Placer *placer, int64_t wire, int32_t looseness)
{
    const int64_t count = (int64_t)placer->schematic->components.count;
    const int64_t share = cube_root_up(2 * ROOM_A_WIRE_CELL * wire / count);
    return (int32_t)MAX(MIN(share - 2, cube_root_up(8 * count)), LEAST_GAP) + looseness;
}

static void anneal(Placer *placer, Placing placing, int64_t *wire)
{
    Costs *costs = &placer->costs;
    const int64_t first_temperature = COST_A_CELL * (int64_t)placer->range / 2;
    placer->temperature = first_temperature;
    for (int32_t stage = 0; stage < STAGES; stage++) {
        *wire = cost_weigh_links(costs);
        costs->gap = choose_gap(placer, *wire, placing.looseness);
        costs->clash = (int64_t)FIRST_CLASH << MAX(stage / 2 - 8, 0);
        costs->straying = placer->temperature / 2;
        floor_sort_into_bins(&costs->floor, costs->gap - 1);
        if (stage == FACE_STAGE && costs->room->has_faces)
            put_terminals_on_faces(placer);
        placer->steps = placer->steps_taken = 0;
        for (int32_t round = 0; round < ROUNDS_A_STAGE * placing.effort; round++)
            for (size_t i = 0; i < placer->movable.count; i++)
                take_turn(placer, placer->movable.items[i]);
        // Steps are best so long that about one in four is taken.
        if (4 * placer->steps_taken < placer->steps)
            placer->range -= howmany(placer->range - 1, 4);
        const int64_t eighths = placer->temperature > HIGH_TEMPERATURE ? 5 : 7;
        placer->temperature = MAX(placer->temperature * eighths / 8, LAST_TEMPERATURE);
    }
    *wire = cost_weigh_links(costs);
}

static bool check_clearance(Placer *placer, Error *error)
{
    for (size_t i = 0; i < placer->movable.count; i++)
        if (cost_has_clash(&placer->costs, placer->movable.items[i]))
            return fail_no_room(placer, placer->movable.items[i], error);
    return true;
}

bool place_components(Balancer *balancer, const Room *room, Placing placing, int64_t *wire,
                      Error *error)
{
    const Schematic *schematic = balancer->schematic;
    Placer placer = {{floor_create(schematic), room, balancer,
                      memory_zeroed(schematic->links.count + 1, sizeof(LinkTerms))},
                     schematic,
                     .random = {hash_mix(placing.seed)},
                     .allowed = room->bounds};
    for (uint32_t i = 0; i < schematic->components.count; i++)
        if (!schematic->components.items[i].is_fixed)
            ARRAY_PUSH(placer.movable, i);
    bool placed = scatter(&placer, error);
    if (placed)
        anneal(&placer, placing, wire);
    placed = placed && check_clearance(&placer, error) && floor_commit(&placer.costs.floor, error);
    floor_free(&placer.costs.floor);
    free(placer.costs.links);
    ARRAY_FREE(placer.costs.near);
    ARRAY_FREE(placer.movable);
    ARRAY_FREE(placer.near);
    return placed;
}
