#include "synth/design/surroundings.h"

#define ANY_SCENERY UINT32_C(0xff808080)

// Scenery stands in for the wire that will have to reach a port.
static void keep_clear(const Surroundings *surroundings, Vec3 port)
{
    const Box near =
        box_overlap(box_grow(box_of_cell(port), 2), box_of_size(surroundings->parts->size));
    for (uint64_t i = 0; i < box_volume(near); i++)
        if (circuit_get(surroundings->parts, box_cell(near, i)) == CELL_EMPTY)
            circuit_set_color(surroundings->parts, box_cell(near, i), ANY_SCENERY);
}

bool surroundings_create(Surroundings *surroundings, const Design *design, const Circuit *hull,
                         Vec3 at, Error *error)
{
    *surroundings = (Surroundings){design, fitting_strip(hull, at, error)};
    if (!surroundings->hull)
        return false;
    surroundings->parts = circuit_create(surroundings->hull->size);
    for (size_t i = 0; i < design->places.count; i++) {
        keep_clear(surroundings, design->places.items[i].at);
        if (!places_put(&surroundings->ports, design->places.items[i], error))
            return false;
    }
    return true;
}

void surroundings_free(Surroundings *surroundings)
{
    circuit_destroy(surroundings->hull);
    circuit_destroy(surroundings->parts);
    places_free(&surroundings->ports);
    places_free(&surroundings->anchors);
}

bool surroundings_add(Surroundings *surroundings, const char *name, const Circuit *part, Vec3 at,
                      Error *error)
{
    Circuit *parts = surroundings->parts;
    for (Cursor cursor = {0}; circuit_next_voxel(part, &cursor);) {
        const Vec3 place = vec3_add(at, cursor.at);
        if (!box_holds(box_of_size(parts->size), place))
            continue;
        if (cursor.cell == CELL_EMPTY)
            circuit_set_color(parts, place, ANY_SCENERY);
        else
            circuit_set(parts, place, CELL_CONDUCTOR);
    }
    bool added = true;
    for (size_t i = 0; i < part->ports.count && added; i++) {
        const Port *port = &part->ports.items[i];
        PortPlace place = {memory_format("%s.%s", name, port->name), vec3_add(at, port->at)};
        keep_clear(surroundings, place.at);
        added = places_put(&surroundings->ports, place, error);
        free(place.name);
    }
    return added && circuit_check(parts, error);
}

// If `own` is a port of the part, and the other end of its link has a place, it is drawn there.
static bool add_anchor(Surroundings *surroundings, const PartLine *part, char *own,
                       const char *other, Error *error)
{
    const size_t length = strlen(part->name);
    if (strncmp(own, part->name, length) != 0 || own[length] != '.')
        return true;
    const PortPlace *place = places_find(&surroundings->ports, other);
    return !place ||
           places_put(&surroundings->anchors, (PortPlace){own + length + 1, place->at}, error);
}

bool surroundings_fit(Surroundings *surroundings, const PartLine *part, Fitting *fitting,
                      Error *error)
{
    const Design *design = surroundings->design;
    places_free(&surroundings->anchors);
    *fitting =
        (Fitting){surroundings->hull, design->inside, design->within_line ? &design->within : NULL,
                  &surroundings->anchors, .other_parts = surroundings->parts};
    for (size_t i = 0; i < design->links.count; i++) {
        const LinkLine *line = &design->links.items[i];
        for (size_t k = 0; k < line->to.count; k++)
            if (!add_anchor(surroundings, part, line->from, line->to.items[k], error) ||
                !add_anchor(surroundings, part, line->to.items[k], line->from, error))
                return false;
    }
    return true;
}
