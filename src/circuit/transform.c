#include "circuit/transform.h"

void orientation_turn(Orientation *orientation, int32_t axis)
{
    const Orientation old = *orientation;
    const int32_t first = (axis + 1) % AXES, second = (axis + 2) % AXES;
    orientation->source[first] = old.source[second];
    orientation->reversed[first] = !old.reversed[second];
    orientation->source[second] = old.source[first];
    orientation->reversed[second] = old.reversed[first];
}

void orientation_mirror(Orientation *orientation, int32_t axis)
{
    orientation->reversed[axis] = !orientation->reversed[axis];
}

static Vec3 reorient(Vec3 at, Box box, Orientation orientation)
{
    Vec3 moved;
    for (int32_t axis = 0; axis < AXES; axis++) {
        const int32_t old = orientation.source[axis];
        moved.on[axis] = orientation.reversed[axis] ? box.high.on[old] - at.on[old]
                                                    : at.on[old] - box.low.on[old];
    }
    return moved;
}

typedef struct {
    Box box;
    Orientation orientation;
} Move;

static bool move_cell(const void *context, Vec3 *at)
{
    const Move *move = context;
    if (!box_holds(move->box, *at))
        return false;
    *at = reorient(*at, move->box, move->orientation);
    return true;
}

static bool copy_contents(Circuit *copy, const Circuit *circuit, Box box, Orientation orientation,
                          Error *error)
{
    const Move move = {box, orientation};
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);)
        if (box_holds(box, cursor.at))
            circuit_set_color(copy, reorient(cursor.at, box, orientation), cursor.color);
    for (size_t i = 0; i < circuit->ports.count; i++) {
        Port port = circuit->ports.items[i];
        if (move_cell(&move, &port.at) && !circuit_append_port(copy, port, error))
            return false;
    }
    return circuit_copy_buses(copy, circuit, error) &&
           debug_append(&copy->debug, &circuit->debug, &(DebugMove){move_cell, &move}, error) &&
           circuit_check(copy, error);
}

Circuit *circuit_transform(const Circuit *circuit, Box box, Orientation orientation, Error *error)
{
    Vec3 size;
    for (int32_t axis = 0; axis < AXES; axis++)
        size.on[axis] = box_size(box).on[orientation.source[axis]];
    Circuit *copy = circuit_create(size);
    copy->generation = circuit->generation;
    copy->neighborhood = circuit->neighborhood;
    copy->scheme = circuit->scheme;
    copy->timing = circuit->timing;
    if (copy_contents(copy, circuit, box, orientation, error))
        return copy;
    circuit_destroy(copy);
    return NULL;
}

// Scenery must stay scenery, even where its colour means wire in the new circuit.
static Color adopt_scenery(Scheme *scheme, const Scheme *old_scheme, Color color)
{
    const Color original = color;
    for (Color change = 1; scheme_state(scheme, color) != CELL_EMPTY; change++)
        color = original ^ change;
    ColorList *declared = &scheme->of[CELL_EMPTY];
    const bool may_look_like_wire =
        color != original || color_list_holds(&old_scheme->of[CELL_EMPTY], color);
    if (may_look_like_wire && !color_list_holds(declared, color))
        color_list_add(declared, color, &(Error){0});
    return color;
}

bool circuit_paste(Circuit *circuit, const Circuit *part, Vec3 at, Error *error)
{
    for (Cursor cursor = {0}; circuit_next_voxel(part, &cursor);) {
        const Vec3 place = vec3_add(at, cursor.at);
        if (cursor.cell != CELL_EMPTY)
            circuit_set(circuit, place, cursor.cell);
        else
            circuit_set_color(circuit, place,
                              adopt_scenery(&circuit->scheme, &part->scheme, cursor.color));
    }
    return circuit_check(circuit, error);
}
