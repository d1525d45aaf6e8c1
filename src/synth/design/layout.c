#include "synth/design/layout.h"

#include "circuit/limits.h"
#include "circuit/topology.h"
#include "synth/design/displays.h"
#include "synth/design/place.h"
#include "synth/design/planar.h"

#include <inttypes.h>

enum {
    GATES_A_LOOSENESS = 300,
    MOST_FIRST_LOOSENESS = 5,
    TINY_LINKS = 16,
    SMALL_LINKS = 100,
    MOST_ON_FACES = 128,    // the links of more terminals would crowd each other there
    TERMINAL_CLEARANCE = 2, // where they are not on faces
    LEAST_ROOM_A_CELL = 3,  // of wire; with less it is not worth routing
};

typedef struct {
    Balancer *balancer;
    Schematic *schematic;
    Room room;
    Wires *wires;
    int64_t least_wire; // that any placement has seemed to need, or 0
} Layout;

static uint64_t room_line(const Schematic *schematic)
{
    return schematic->hull ? schematic->design->inside_line : schematic->design->within_line;
}

// In the open, more room between the parts cures whatever a second try does not. In a tight room
// much depends on where the parts happen to land, so a small schematic gets many tries.
static size_t count_attempts(const Layout *layout)
{
    const Schematic *schematic = layout->schematic;
    size_t movable = 0;
    for (size_t i = 0; i < schematic->components.count; i++)
        movable += !schematic->components.items[i].is_fixed;
    if (!movable)
        return 2;
    if (!layout->room.is_confined || schematic->links.count > SMALL_LINKS)
        return 6;
    return schematic->links.count > TINY_LINKS ? 24 : 96;
}

static Placing plan_placing(const Layout *layout, size_t attempt)
{
    static const int32_t open[] = {0, 1, 2, 4, 7, 12}, confined[] = {0, 1, 2, 0, 4, 1, 7, 2};
    const bool is_small = layout->schematic->links.count <= SMALL_LINKS;
    // Many gates press on those in their middle, and a try that fails there takes long to do so.
    const size_t gates = layout->schematic->parts - layout->schematic->design->parts.count;
    const int32_t least = (int32_t)MIN(gates / GATES_A_LOOSENESS, MOST_FIRST_LOOSENESS);
    if (!layout->room.is_confined)
        return (Placing){least + open[attempt], is_small ? 2 : 1, attempt};
    return (Placing){least + confined[attempt % COUNT_OF(confined)], is_small ? 4 : 2, attempt};
}

static int32_t plan_clearance(const Layout *layout, size_t attempt)
{
    if (layout->room.has_faces)
        return INT32_MAX;
    return layout->schematic->is_part || (!attempt && !layout->room.hull) ? TERMINAL_CLEARANCE : 0;
}

static uint64_t count_placed_wire(const Schematic *schematic)
{
    uint64_t cells = 0;
    for (size_t i = 0; i < schematic->components.count; i++)
        if (!schematic->components.items[i].is_fixed)
            cells += census_wire(circuit_census(schematic->components.items[i].circuit));
    return cells;
}

static uint64_t estimate_cells(const Layout *layout)
{
    return count_placed_wire(layout->schematic) + (uint64_t)layout->least_wire;
}

static bool is_hopeless(const Layout *layout)
{
    return layout->room.is_confined &&
           LEAST_ROOM_A_CELL * estimate_cells(layout) > room_free_cells(&layout->room) &&
           estimate_cells(layout) > SMALL_LINKS * 4;
}

static void explain_shortage(const Layout *layout, Error *error)
{
    const Room *room = &layout->room;
    const uint64_t cells = estimate_cells(layout), free_cells = room_free_cells(room);
    const char *name = room->hull ? "the hull" : "'within'";
    if (ROOM_A_WIRE_CELL * cells > free_cells)
        error_append(error,
                     "; about %" PRIu64 " cells of wire need about %" PRIu64
                     " free cells to keep apart, and %s has %" PRIu64 ", in %dx%dx%d",
                     cells, ROOM_A_WIRE_CELL * cells, name, free_cells,
                     XYZ(box_size(room->bounds)));
    else
        error_append(error,
                     "; %s has %" PRIu64 " free cells, in %dx%dx%d, and about %" PRIu64
                     " would do, so it is too narrow there",
                     name, free_cells, XYZ(box_size(room->bounds)), ROOM_A_WIRE_CELL * cells);
}

static bool try_once(Layout *layout, size_t attempt, Setback *setback, Error *error)
{
    int64_t wire = -1;
    const bool is_placed = place_components(layout->balancer, &layout->room,
                                            plan_placing(layout, attempt), &wire, error);
    if (wire >= 0 && (!layout->least_wire || wire < layout->least_wire))
        layout->least_wire = wire;
    *setback = SETBACK_UNPLACED;
    if (is_hopeless(layout))
        return design_fail(layout->schematic->design, room_line(layout->schematic), error,
                           "there is no room");
    wires_free(layout->wires);
    return is_placed && route_links(layout->balancer, &layout->room,
                                    plan_clearance(layout, attempt), layout->wires, setback, error);
}

// A delay that cannot be met says most about what is wrong, and then the attempt that came nearest.
static bool try_all(Layout *layout, Error *error)
{
    Error reported = {0};
    Setback nearest = SETBACK_NONE;
    for (size_t attempt = 0; attempt < count_attempts(layout); attempt++) {
        Error refusal = {0};
        Setback setback;
        if (try_once(layout, attempt, &setback, &refusal))
            return true;
        if (refusal.kind == ERROR_SYSTEM) {
            *error = refusal;
            return false;
        }
        if (!attempt || (nearest && (setback > nearest || !setback))) {
            reported = refusal;
            nearest = setback;
        }
        if (is_hopeless(layout))
            break;
    }
    *error = reported;
    if (nearest == SETBACK_BLOCKED && layout->room.hull && layout->room.hull->compartments > 1)
        error_append(error, "; the ports are in different compartments of the hull, so make an "
                            "opening between them");
    else if (layout->room.is_confined && nearest &&
             !(nearest == SETBACK_CROWDED && room_is_flat(&layout->room)))
        explain_shortage(layout, error);
    return false;
}

static bool check_terminal(const Layout *layout, const Component *terminal, Error *error)
{
    const Schematic *schematic = layout->schematic;
    bool is_reachable = false;
    for (int32_t i = 0; i < AROUND; i++)
        is_reachable |= room_holds(&layout->room, vec3_add(terminal->at, vec3_around(i)));
    if (is_reachable)
        return true;
    const Box bounds = layout->room.bounds;
    return design_fail(schematic->design, terminal->line, error,
                       "%s is at %d,%d,%d, which is not %s; that spans %d,%d,%d..%d,%d,%d",
                       component_name(schematic, terminal), XYZ(terminal->at),
                       layout->room.hull ? "inside the hull" : "within the box", XYZ(bounds.low),
                       XYZ(bounds.high));
}

// Other wire might pass between the pieces of a part, or over what of it is outside the room.
static bool is_solid_in(const Room *room, const Component *component)
{
    const Box box = component_box(component);
    if (component->is_fixed &&
        !(box_holds(room->bounds, box.low) && box_holds(room->bounds, box.high)))
        return false;
    Topology topology;
    const bool is_whole =
        topology_survey(&topology, component->circuit, 0, &(Error){0}) && topology.pieces == 1;
    topology_free(&topology);
    return is_whole;
}

// The graph has a vertex for each net, and for each component that no wire can pass through.
static bool check_flatness(const Layout *layout, Error *error)
{
    const Schematic *schematic = layout->schematic;
    const uint32_t count = (uint32_t)schematic->components.count;
    Indices ends = {0};
    for (uint32_t number = 0; number < count; number++) {
        const Component *component = &schematic->components.items[number];
        const bool is_solid = component->links.count && is_solid_in(&layout->room, component);
        for (size_t i = 0; i < component->links.count && is_solid; i++) {
            ARRAY_PUSH(ends, number);
            ARRAY_PUSH(ends, count + (uint32_t)link_net(
                                         &schematic->links.items[component->links.items[i]]));
        }
    }
    const bool is_planar = graph_is_planar(count + schematic->pins.count * STRANDS, &ends);
    ARRAY_FREE(ends);
    return is_planar || design_fail(schematic->design, room_line(schematic), error,
                                    "the wires must cross however the parts are placed, and they "
                                    "cannot in a space of %dx%dx%d; make it at least 3 cells thick",
                                    XYZ(box_size(layout->room.bounds)));
}

static bool lay_out_in(Balancer *balancer, Room room, Wires *wires, Error *error)
{
    Layout layout = {balancer, balancer->schematic, room, wires};
    const size_t terminals = layout.schematic->components.count - layout.schematic->parts;
    layout.room.has_faces =
        !room.is_confined && terminals <= MOST_ON_FACES && !schematic_return_time(layout.schematic);
    bool done = !room_is_flat(&room) || check_flatness(&layout, error);
    for (size_t i = 0; i < layout.schematic->components.count && done; i++) {
        const Component *component = &layout.schematic->components.items[i];
        if (component->kind != COMPONENT_PART && component->is_fixed)
            done = check_terminal(&layout, component, error);
    }
    done = done && room_map(&layout.room, layout.schematic, error) && try_all(&layout, error);
    room_free(&layout.room);
    return done;
}

static bool has_fixed_terminal(const Schematic *schematic)
{
    for (size_t i = 0; i < schematic->components.count; i++)
        if (schematic->components.items[i].kind != COMPONENT_PART &&
            schematic->components.items[i].is_fixed)
            return true;
    return false;
}

// Coordinates that the design gives can be kept only if nothing needs a negative one. A part may
// be moved for that, but a port is where it is asked for.
static bool lay_out_behind(Balancer *balancer, int32_t least_y, Wires *wires, Error *error)
{
    Box bounds = box_grow(box_of_cell(vec3(0, 0, 0)), LIMIT_SIDE);
    bounds.low.y = MAX(bounds.low.y, least_y);
    const Room positive = {{vec3(0, MAX(least_y, 0), 0), bounds.high}};
    if (has_fixed_terminal(balancer->schematic))
        return lay_out_in(balancer, positive, wires, error);
    if (balancer->schematic->has_coordinates && lay_out_in(balancer, positive, wires, &(Error){0}))
        return true;
    return lay_out_in(balancer, (Room){bounds}, wires, error);
}

static bool lay_out_in_hull(Balancer *balancer, Wires *wires, Error *error)
{
    const Schematic *schematic = balancer->schematic;
    const Design *design = schematic->design;
    const Component *part = &schematic->components.items[schematic->hull - 1];
    Path seeds = {0};
    for (uint32_t pin = 0; pin < schematic->pins.count; pin++) {
        const Component *component = pin_component(schematic, pin);
        if (component->is_fixed && schematic->pins.items[pin].role)
            ARRAY_PUSH(seeds, pin_position(schematic, pin));
        if (component->has_anchor)
            ARRAY_PUSH(seeds, component->anchor);
    }
    Hull hull;
    bool done = hull_create(&hull, part->circuit, part->at, &seeds, error);
    if (!done) {
        error_prefix(error, "%s: ", schematic->hull_name);
        design_locate(design, room_line(schematic), error);
    }
    const Box bounds = schematic->within ? box_overlap(hull.inner, *schematic->within) : hull.inner;
    if (done && box_is_empty(bounds))
        done = design_fail(design, design->within_line, error,
                           "nothing inside %s is within this box", schematic->hull_name);
    done = done && lay_out_in(balancer, (Room){bounds, &hull, true}, wires, error);
    hull_free(&hull);
    ARRAY_FREE(seeds);
    return done;
}

bool layout_schematic(Balancer *balancer, Wires *wires, Error *error)
{
    const Box *within = balancer->schematic->within;
    if (balancer->schematic->hull)
        return lay_out_in_hull(balancer, wires, error);
    if (within)
        return lay_out_in(balancer, (Room){*within, .is_confined = true}, wires, error);
    int32_t least_y;
    if (displays_find_backstage(balancer->schematic, &least_y) &&
        lay_out_behind(balancer, least_y, wires, &(Error){0}))
        return true;
    return lay_out_behind(balancer, INT32_MIN, wires, error);
}
