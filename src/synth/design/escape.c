#include "synth/design/escape.h"

enum {
    SIGHT = 6, // how far a pin looks for free room
    LONGEST_STEM = ESCAPE_MOST_CELLS - 6,
};

static int32_t free_run(const Circuit *circuit, Vec3 port, Vec3 way)
{
    int32_t run = 0;
    for (Vec3 at = vec3_add(port, way); run < SIGHT; at = vec3_add(at, way), run++)
        if (circuit_color(circuit, at) || circuit_count_around(circuit, at) != (run == 0))
            break;
    return run;
}

Vec3 escape_choose_facing(const Circuit *circuit, Vec3 port)
{
    Vec3 best = vec3(0, 0, 0);
    int32_t best_score = 0;
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 way = vec3_around(i);
        const int32_t run = free_run(circuit, port, way);
        const bool continues_wire = circuit_get(circuit, vec3_subtract(port, way)) != CELL_EMPTY;
        const int32_t score = 4 * run - 3 * vec3_manhattan(way, vec3(0, 0, 0)) + continues_wire + 9;
        if (run && score > best_score) {
            best = way;
            best_score = score;
        }
    }
    return best;
}

void escapes_face_terminals(Schematic *schematic)
{
    for (size_t i = schematic->parts; i < schematic->components.count; i++) {
        const Component *terminal = &schematic->components.items[i];
        schematic->pins.items[terminal->first_pin].facing =
            vec3(terminal->kind == COMPONENT_INPUT ? 1 : -1, 0, 0);
    }
}

void escapes_face_pins(Schematic *schematic)
{
    for (uint32_t i = 0; i < schematic->pins.count; i++) {
        Pin *pin = &schematic->pins.items[i];
        if (pin->role)
            pin->facing = escape_choose_facing(pin_component(schematic, i)->circuit, pin->port->at);
    }
    escapes_face_terminals(schematic);
}

// With the port on the left and a stem of one cell:   . . # # .
//                                                     P # . # #  <- the end
//                                                     . . # # .
static Escape shape_diode(Vec3 port, Vec3 way, Vec3 side, int32_t stem)
{
    Escape escape = {vec3_add(port, vec3_scale(way, stem + 3)), way, stem + 3};
    for (int32_t along = 1; along <= stem + 3; along++) {
        const Vec3 middle = vec3_add(port, vec3_scale(way, along));
        if (along != stem + 1)
            escape.cells[escape.count++] = middle;
        if (along == stem + 1 || along == stem + 2) {
            escape.cells[escape.count++] = vec3_add(middle, side);
            escape.cells[escape.count++] = vec3_subtract(middle, side);
        }
    }
    return escape;
}

static bool diode_fits(const Escape *escape, Space *space)
{
    for (int32_t i = 0; i < escape->count; i++)
        if (space_fixed_around(space, escape->cells[i]) != (i == 0))
            return false;
    return space_fixed_around(space, vec3_add(escape->end, escape->facing)) <= 1;
}

// Its prongs stand out of a flat part's plane if they can, and so leave room for the next port's.
static bool find_diode(Escape *escape, Vec3 port, Vec3 part_size, Space *space)
{
    for (int32_t stem = 1; stem <= LONGEST_STEM; stem++) {
        for (int32_t i = 0; i < 2 * AXES * (AXES - 1); i++) {
            const int32_t axis = i / 4;
            Vec3 way = vec3(0, 0, 0), side = way;
            way.on[axis] = i & 2 ? 1 : -1;
            const int32_t first = (axis + 1) % AXES, second = (axis + 2) % AXES;
            side.on[(part_size.on[first] <= part_size.on[second]) == (i & 1) ? second : first] = 1;
            *escape = shape_diode(port, way, side, stem);
            if (diode_fits(escape, space))
                return true;
        }
    }
    return false;
}

static bool touches_alike(const Circuit *circuit, Vec3 port, Vec3 twin)
{
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 at = vec3_add(port, vec3_around(i));
        if (circuit_get(circuit, at) != CELL_EMPTY && vec3_distance(at, twin) != 1)
            return false;
    }
    return true;
}

static bool find_tap(Escape *escape, const Component *component, Vec3 port, Space *space)
{
    const uint32_t touched = circuit_count_around(component->circuit, port);
    for (int32_t i = 0; i < AROUND && touched <= 3; i++) {
        const Vec3 way = vec3_around(i), twin = vec3_add(port, way);
        const Vec3 end = vec3_add(component->at, twin);
        if (space_fixed_around(space, end) == touched &&
            !space_fixed_around(space, vec3_add(end, way)) &&
            touches_alike(component->circuit, port, twin)) {
            *escape = (Escape){end, way, .is_tap = true, .cells = {end}, .count = 1};
            return true;
        }
    }
    return false;
}

bool escape_create(Escape *escape, const Schematic *schematic, uint32_t pin, Space *space,
                   Error *error)
{
    const Pin *details = &schematic->pins.items[pin];
    const Component *component = pin_component(schematic, pin);
    *escape = (Escape){pin_position(schematic, pin), details->facing};
    if (vec3_equal(details->facing, vec3(0, 0, 0)) &&
        (details->role == PORT_IN || !find_tap(escape, component, details->port->at, space)))
        return fail_input(error,
                          "no wire can reach %s without touching the part's other wire or its "
                          "scenery; put the port at the end of a wire",
                          pin_name(schematic, pin));
    if (details->echo && !find_diode(escape, escape->end, component->circuit->size, space))
        return fail_input(error, "%s echoes, and there is no room beside it for a diode",
                          pin_name(schematic, pin));
    for (int32_t i = 0; i < escape->count; i++)
        space_add_wire(space, WIRE_FIXED, escape->cells[i]);
    return true;
}
