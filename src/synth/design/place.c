#include "synth/design/place.h"

#include "base/heap.h"
#include "synth/design/escape.h"

enum {
    ROUNDS = 3,
    MOST_CANDIDATES = 1500,     // for one component, before it slides out of the crowd
    MOST_CONFINED = 200 * 1000, // the same where it may not be able to
    URGENT_DELAY = 64,          // a link that must be shorter pulls harder
};

typedef struct {
    Box extent; // from the component's own corner: its box, and the room in front of its pins
    bool placed;
    bool hollow; // others may go inside its box
} Footprint;

typedef struct {
    Schematic *schematic;
    Footprint *footprints;
    int32_t looseness;
    Vec3 center;
    bool terminals_count; // as obstacles; until the parts have settled they only pull

    // The search for one component's place.
    uint32_t number;
    Box allowed; // for its corner
    Path candidates;
    Map seen;
    Heap open;
    Error *error;
} Placer;

static int32_t escape_length(const Pin *pin)
{
    return pin->echo ? ESCAPE_LEAST_DIODE : 0;
}

static Box pin_room(const Placer *placer, const Pin *pin)
{
    const int32_t reach = escape_length(pin) + placer->looseness;
    Box room = box_of_cell(pin->port->at);
    box_include(&room, vec3_add(pin->port->at, vec3_scale(pin->facing, reach)));
    return pin->echo ? box_grow(room, 1) : room;
}

static Footprint measure_footprint(const Placer *placer, const Component *component)
{
    Footprint footprint = {box_of_size(component->circuit->size), component->is_fixed};
    const bool is_casing = circuit_census(component->circuit).scenery &&
                           !component->circuit->debug.panel.displays.count;
    footprint.hollow = footprint.placed && (placer->schematic->design->within_line || is_casing);
    const Pin *pins = placer->schematic->pins.items + component->first_pin;
    for (size_t i = 0; i < component->circuit->ports.count; i++)
        if (pins[i].role)
            footprint.extent = box_union(footprint.extent, pin_room(placer, &pins[i]));
    return footprint;
}

static uint32_t far_component(const Placer *placer, const Link *link)
{
    const Pin *pins = placer->schematic->pins.items;
    const uint32_t source = pins[link->from].component;
    return source == placer->number ? pins[link->to].component : source;
}

// NULL unless the link joins the component being placed to another that has a place.
static const Link *anchored_link(const Placer *placer, size_t index)
{
    const Schematic *schematic = placer->schematic;
    const Link *link =
        &schematic->links.items[schematic->components.items[placer->number].links.items[index]];
    const uint32_t other = far_component(placer, link);
    return other != placer->number && placer->footprints[other].placed ? link : NULL;
}

static int32_t separation(const Placer *placer)
{
    return MAX(3 * placer->looseness + 2, 3);
}

// How far the link's end is from where its start would like it: straight ahead, and facing back.
static Vec3 link_strain(const Placer *placer, const Link *link)
{
    const Schematic *schematic = placer->schematic;
    const Pin *from = &schematic->pins.items[link->from], *to = &schematic->pins.items[link->to];
    int32_t length = separation(placer) + escape_length(to);
    if (link->stated_delay)
        length = (int32_t)MIN(length, link->stated_delay);
    const Vec3 start =
        vec3_add(pin_position(schematic, link->from), vec3_scale(from->facing, length / 2));
    const Vec3 end =
        vec3_add(pin_position(schematic, link->to), vec3_scale(to->facing, length - length / 2));
    return vec3_subtract(end, start);
}

static uint64_t placement_cost(const Placer *placer)
{
    const Schematic *schematic = placer->schematic;
    const Component *component = &schematic->components.items[placer->number];
    const Vec3 zero = vec3(0, 0, 0);
    int64_t cost = 0;
    for (size_t i = 0; i < component->links.count; i++) {
        const Link *link = anchored_link(placer, i);
        if (!link)
            continue;
        const Vec3 strain = link_strain(placer, link);
        const int64_t length =
            3 * (int64_t)vec3_distance(strain, zero) + vec3_manhattan(strain, zero);
        cost += link->stated_delay && link->stated_delay < URGENT_DELAY ? 8 * length : length;
    }
    const Vec3 middle = box_center(component_box(component));
    return (uint64_t)(4 * cost + vec3_manhattan(middle, placer->center));
}

static bool consider(Placer *placer, Vec3 corner)
{
    corner = box_nearest(placer->allowed, corner);
    if (map_get(&placer->seen, vec3_wrapped_key(corner)))
        return true;
    placer->schematic->components.items[placer->number].at = corner;
    return map_try_put(&placer->seen, vec3_wrapped_key(corner), true, placer->error) &&
           ARRAY_TRY_PUSH(placer->candidates, placer->error, corner) &&
           heap_push(&placer->open, placement_cost(placer), placer->candidates.count - 1,
                     placer->error);
}

// Parts that a short delay joins must be as close as it needs.
static bool is_tightly_linked(const Placer *placer, uint32_t other)
{
    const Component *component = &placer->schematic->components.items[placer->number];
    for (size_t i = 0; i < component->links.count; i++) {
        const Link *link = anchored_link(placer, i);
        if (link && link->stated_delay && far_component(placer, link) == other &&
            link->stated_delay < separation(placer) + ESCAPE_LEAST_DIODE)
            return true;
    }
    return false;
}

// `mine` is the component's room, and `theirs` what it must keep out of.
typedef struct {
    Box mine, theirs;
    bool hollow;
} Clash;

static bool meets_contents(const Placer *placer, const Component *other, Box room)
{
    room = box_move(room, vec3_scale(other->at, -1));
    const Box near = box_grow(room, 1);
    const Pin *pins = placer->schematic->pins.items + other->first_pin;
    for (size_t i = 0; i < other->circuit->ports.count; i++)
        if (pins[i].role && boxes_meet(near, pin_room(placer, &pins[i])))
            return true;
    const Box shared = box_overlap(near, box_of_size(other->circuit->size));
    for (uint64_t i = 0; !box_is_empty(shared) && i < vec3_volume(box_size(shared)); i++) {
        const Vec3 at = box_cell(shared, i);
        if (box_holds(room, at) ? circuit_color(other->circuit, at) != 0
                                : circuit_get(other->circuit, at) != CELL_EMPTY)
            return true;
    }
    return false;
}

static bool find_clash(const Placer *placer, Vec3 corner, Clash *clash)
{
    const Component *components = placer->schematic->components.items;
    const Box room = box_move(placer->footprints[placer->number].extent, corner);
    for (uint32_t i = 0; i < placer->schematic->components.count; i++) {
        const Footprint *other = &placer->footprints[i];
        if (!other->placed || i == placer->number ||
            (!components[i].part && !placer->terminals_count))
            continue;
        const Box theirs = box_move(other->extent, components[i].at);
        *clash = (Clash){room, box_grow(theirs, 1 + placer->looseness), other->hollow};
        if (!boxes_meet(clash->mine, clash->theirs))
            continue;
        if (is_tightly_linked(placer, i)) {
            clash->mine = box_move(box_of_size(components[placer->number].circuit->size), corner);
            clash->theirs = box_grow(component_box(&components[i]), 1);
        }
        if (other->hollow ? meets_contents(placer, &components[i], clash->mine)
                          : boxes_meet(clash->mine, clash->theirs))
            return true;
    }
    return false;
}

// Pushes the component out of the obstacle through one of its six faces. Inside a hollow one it
// only creeps.
static Vec3 escape(Vec3 corner, const Clash *clash, int32_t face, bool creeps)
{
    const int32_t axis = face / 2;
    if (face % 2)
        corner.on[axis] += creeps ? 1 : clash->theirs.high.on[axis] + 1 - clash->mine.low.on[axis];
    else
        corner.on[axis] -= creeps ? 1 : clash->mine.high.on[axis] + 1 - clash->theirs.low.on[axis];
    return corner;
}

// The places that would suit each link best, their mean, and the middle of everything.
static bool consider_ideal_spots(Placer *placer)
{
    Component *component = &placer->schematic->components.items[placer->number];
    if (placer->footprints[placer->number].placed && !consider(placer, component->at))
        return false;
    int64_t sum[AXES] = {0}, count = 0;
    for (size_t i = 0; i < component->links.count; i++) {
        const Link *link = anchored_link(placer, i);
        if (!link)
            continue;
        const bool feeds = placer->schematic->pins.items[link->from].component == placer->number;
        const Vec3 ideal =
            vec3_add(component->at, vec3_scale(link_strain(placer, link), feeds ? 1 : -1));
        for (int32_t axis = 0; axis < AXES; axis++)
            sum[axis] += ideal.on[axis];
        count++;
        if (!consider(placer, ideal))
            return false;
    }
    Vec3 mean = vec3_subtract(placer->center, box_center(box_of_size(component->circuit->size)));
    for (int32_t axis = 0; axis < AXES && count; axis++)
        mean.on[axis] = (int32_t)(sum[axis] / count);
    return consider(placer, mean);
}

// Best first, from the ideal spots outwards.
static bool find_cheapest(Placer *placer, size_t most_candidates, bool *found)
{
    Component *component = &placer->schematic->components.items[placer->number];
    const bool is_ghost = !component->part && !placer->terminals_count;
    while (placer->open.count && placer->candidates.count < most_candidates) {
        const Vec3 corner = placer->candidates.items[heap_pop(&placer->open).value];
        Clash clash;
        if (is_ghost || !find_clash(placer, corner, &clash)) {
            component->at = corner;
            *found = true;
            return true;
        }
        for (int32_t face = 0; face < 2 * AXES; face++)
            if (!consider(placer, escape(corner, &clash, face, clash.hollow)))
                return false;
    }
    return true;
}

// Leaves as candidates only the first free place in each direction from each of `starts`.
static bool slide_out(Placer *placer, const Vec3 starts[2])
{
    placer->candidates.count = placer->open.count = 0;
    map_free(&placer->seen);
    for (int32_t i = 0; i < 2 * 2 * AXES; i++) {
        Vec3 corner = starts[i % 2];
        Clash clash;
        while (box_holds(placer->allowed, corner) && find_clash(placer, corner, &clash))
            corner = escape(corner, &clash, i / 2, false);
        if (box_holds(placer->allowed, corner) && !consider(placer, corner))
            return false;
    }
    return true;
}

static bool find_place(Placer *placer, bool *found)
{
    if (!consider_ideal_spots(placer))
        return false;
    const Vec3 starts[2] = {placer->candidates.items[0], *ARRAY_LAST(placer->candidates)};
    const bool is_confined = placer->schematic->design->within_line;
    if (!find_cheapest(placer, is_confined ? MOST_CONFINED : MOST_CANDIDATES, found))
        return false;
    return *found || (slide_out(placer, starts) && find_cheapest(placer, SIZE_MAX, found));
}

// The room in front of its pins stays inside too, along each axis on which it can.
static Box allowed_corners(const Placer *placer, Box bounds)
{
    const Circuit *circuit = placer->schematic->components.items[placer->number].circuit;
    const Box body = box_of_size(circuit->size);
    Box room = placer->footprints[placer->number].extent;
    for (int32_t axis = 0; axis < AXES; axis++) {
        if (box_size(room).on[axis] > box_size(bounds).on[axis]) {
            room.low.on[axis] = body.low.on[axis];
            room.high.on[axis] = body.high.on[axis];
        }
    }
    return (Box){vec3_subtract(bounds.low, room.low), vec3_subtract(bounds.high, room.high)};
}

static bool place_one(Placer *placer, uint32_t number, Box allowed)
{
    const Schematic *schematic = placer->schematic;
    const Component *component = &schematic->components.items[number];
    placer->allowed = allowed;
    placer->candidates.count = placer->open.count = 0;
    map_free(&placer->seen);
    bool found = false;
    if (!box_is_empty(allowed) && !find_place(placer, &found))
        return false;
    placer->footprints[number].placed = true;
    if (found)
        return true;
    return design_fail(schematic->design, component->line, placer->error,
                       "there is no room for %s, which is %dx%dx%d; make 'within' larger",
                       component->part ? component->part->name
                                       : pin_name(schematic, component->first_pin),
                       XYZ(component->circuit->size));
}

static bool place_parts(Placer *placer, Box bounds)
{
    const Schematic *schematic = placer->schematic;
    for (size_t i = 0; i < ROUNDS * schematic->order.count; i++) {
        placer->number = schematic->order.items[i % schematic->order.count];
        if (!schematic->components.items[placer->number].is_fixed &&
            !place_one(placer, placer->number, allowed_corners(placer, bounds)))
            return false;
    }
    return true;
}

static bool has_stated_link(const Schematic *schematic, const Component *component)
{
    for (size_t i = 0; i < component->links.count; i++)
        if (schematic->links.items[component->links.items[i]].stated_delay)
            return true;
    return false;
}

// Inputs go on the low face in x and outputs on the high one, where a larger design can reach them.
static bool place_terminals(Placer *placer, Box bounds)
{
    const Schematic *schematic = placer->schematic;
    const size_t parts = schematic->design->parts.count;
    Box all = box_of_cell(placer->center);
    for (size_t i = 0; i < parts; i++)
        all = box_union(all,
                        box_move(placer->footprints[i].extent, schematic->components.items[i].at));
    all = box_grow(all, separation(placer) - placer->looseness);
    placer->terminals_count = true;
    for (size_t i = parts; i < schematic->components.count; i++)
        placer->footprints[i].placed = false;
    for (size_t i = parts; i < schematic->components.count; i++) {
        const Component *terminal = &schematic->components.items[i];
        placer->number = (uint32_t)i;
        Box allowed = allowed_corners(placer, bounds);
        const int32_t face = terminal->kind == COMPONENT_INPUT ? all.low.x : all.high.x;
        if (!schematic->design->within_line && face >= allowed.low.x &&
            !has_stated_link(schematic, terminal))
            allowed.low.x = allowed.high.x = face;
        if (!place_one(placer, placer->number, allowed))
            return false;
    }
    return true;
}

bool place_components(Schematic *schematic, const Placing *placing, Error *error)
{
    const Box bounds = placing->bounds;
    const size_t count = schematic->components.count;
    Placer placer = {schematic, memory_zeroed(count, sizeof(Footprint)), placing->looseness,
                     .error = error};
    Box fixed = box_empty();
    for (size_t i = 0; i < count; i++) {
        const Component *component = &schematic->components.items[i];
        placer.footprints[i] = measure_footprint(&placer, component);
        if (component->is_fixed)
            fixed = box_union(fixed, component_box(component));
    }
    if (placing->variant)
        placer.center =
            box_cell(bounds, hash_mix(placing->variant) % vec3_volume(box_size(bounds)));
    else if (schematic->design->within_line)
        placer.center = box_center(bounds);
    else if (!box_is_empty(fixed))
        placer.center = box_center(fixed);
    const bool placed = place_parts(&placer, bounds) && place_terminals(&placer, bounds);
    free(placer.footprints);
    ARRAY_FREE(placer.candidates);
    map_free(&placer.seen);
    ARRAY_FREE(placer.open);
    return placed;
}
