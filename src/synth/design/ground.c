#include "synth/design/ground.h"

enum {
    BUSY_RADIUS = 2, // in front of a pin, where padding would wall it in
    LEAST_MARGIN = 12,
    ROOM_A_CELL = 40, // of padding, in cells of space
};

static bool sum_padding(const Schematic *schematic, uint64_t *padding, Error *error)
{
    *padding = 0;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        *padding += (uint64_t)MAX(link_delay(schematic, link) - link->least_delay, 0);
        if (*padding > DESIGN_MOST_PADDING)
            return design_fail(schematic->design, link->line, error,
                               "with %s -> %s, the delays are over the limit of %d cells of wire",
                               LINK_NAMES(schematic, link), DESIGN_MOST_PADDING);
    }
    return true;
}

// The room outside the components grows with the wire that will be needed only to waste time.
static Box choose_box(const Schematic *schematic, const Room *room, uint64_t padding)
{
    if (room->hull)
        return room->bounds;
    const Box core = schematic_bounds(schematic);
    const Box near = {box_nearest(room->bounds, core.low), box_nearest(room->bounds, core.high)};
    const uint64_t wanted = MIN(box_volume(near) + ROOM_A_CELL * padding, box_volume(room->bounds));
    Box box = near;
    while (box_volume(box) < wanted)
        box = box_overlap(box_grow(box, 1), room->bounds);
    return box_overlap(box_grow(box, LEAST_MARGIN * (room_is_flat(room) ? 3 : 1)), room->bounds);
}

static bool is_in_room(const void *room, Vec3 at)
{
    return room_holds(room, at);
}

static bool create_space(Space *space, const Schematic *schematic, const Room *room, Error *error)
{
    uint64_t padding;
    if (!sum_padding(schematic, &padding, error))
        return false;
    const Box box = choose_box(schematic, room, padding);
    if (!space_create(space, box, error))
        return design_blame(schematic->design, schematic->links.items[0].line, error);
    space->is_open = room->hull ? is_in_room : NULL;
    space->context = room;
    for (size_t i = 0; i < schematic->components.count; i++)
        space_add_circuit(space, schematic->components.items[i].circuit,
                          schematic->components.items[i].at);
    return true;
}

static bool create_escapes(Space *space, const Schematic *schematic, Escape *escapes, Error *error)
{
    bool *has_escape = memory_zeroed(schematic->pins.count, sizeof *has_escape);
    bool created = true;
    for (size_t i = 0; i < 2 * schematic->links.count && created; i++) {
        const Link *link = &schematic->links.items[i / 2];
        const uint32_t pin = i % 2 ? link->from : link->to;
        created = has_escape[pin] || escape_create(&escapes[pin], schematic, pin, space, error);
        has_escape[pin] = true;
        if (!created) {
            error_prefix(error, "%s -> %s: ", LINK_NAMES(schematic, link));
            design_locate(schematic->design, link->line, error);
        }
    }
    free(has_escape);
    return created;
}

// How far wire could run along a line, touch nothing but the cell before, and leave a way to
// whatever lies ahead.
static int32_t measure_ray(Space *space, Vec3 from, Vec3 way, int32_t most)
{
    int32_t length = 0;
    for (Vec3 at = vec3_add(from, way); length < most; at = vec3_add(at, way), length++)
        if (space_fixed_around(space, at) != (length == 0) ||
            space_fixed_around(space, vec3_add(at, way)) % SPACE_SOLID)
            break;
    return length;
}

// Off the faces a terminal may have its links on any side. Its back is then the side that has room,
// and is furthest from them.
static Vec3 find_back(Space *space, const Schematic *schematic, const Component *terminal,
                      int32_t clearance)
{
    Vec3 linked = terminal->at, best = vec3(0, 0, 0);
    if (terminal->links.count) {
        const Link *link = &schematic->links.items[terminal->links.items[0]];
        linked = pin_position(schematic, link->from == terminal->first_pin ? link->to : link->from);
    }
    int64_t best_score = INT64_MIN;
    for (int32_t side = 0; side < 2 * AXES; side++) {
        Vec3 way = vec3(0, 0, 0);
        way.on[side / 2] = side % 2 ? 1 : -1;
        const int64_t score =
            (int64_t)measure_ray(space, terminal->at, way, clearance) * INT32_MAX +
            way.on[side / 2] * (terminal->at.on[side / 2] - linked.on[side / 2]);
        if (score > best_score) {
            best = way;
            best_score = score;
        }
    }
    return best;
}

static void keep_pins_open(Space *space, const Schematic *schematic, const Room *room,
                           int32_t clearance, const Escape *escapes)
{
    for (uint32_t pin = 0; pin < schematic->pins.count; pin++) {
        const Component *component = pin_component(schematic, pin);
        const Vec3 tip = vec3_add(escapes[pin].end, escapes[pin].facing);
        if (schematic->pins.items[pin].role)
            space_mark_busy(space, box_grow(box_of_cell(tip), BUSY_RADIUS));
        if (component->kind == COMPONENT_PART || component->is_fixed)
            continue;
        const Vec3 back = room->has_faces ? vec3_scale(schematic->pins.items[pin].facing, -1)
                                          : find_back(space, schematic, component, clearance);
        for (int32_t i = measure_ray(space, component->at, back, clearance); i > 0; i--)
            space_add_wire(space, WIRE_FIXED, vec3_add(component->at, vec3_scale(back, i)));
    }
}

static void add_routes(Routes *routes, const Schematic *schematic, const Escape *escapes)
{
    uint32_t *nets = memory_zeroed(schematic->pins.count * STRANDS, sizeof *nets); // plus one
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        uint32_t *net = &nets[link_net(link)];
        if (!*net)
            *net = (uint32_t)routes->nets.count + 1;
        routes_add(routes, *net - 1, (RouteEnd){link->from, escapes[link->from].end},
                   (RouteEnd){link->to, escapes[link->to].end});
    }
    free(nets);
}

bool ground_prepare(Routes *routes, const Schematic *schematic, const Room *room, int32_t clearance,
                    Escape *escapes, Error *error)
{
    *routes = routes_create(schematic->pins.count);
    if (!create_space(&routes->space, schematic, room, error) ||
        !create_escapes(&routes->space, schematic, escapes, error))
        return false;
    keep_pins_open(&routes->space, schematic, room, clearance, escapes);
    add_routes(routes, schematic, escapes);
    return true;
}
