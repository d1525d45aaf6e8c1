#include "synth/design/fitting.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "circuit/transform.h"

PortPlace *places_find(const PortPlaces *places, const char *name)
{
    for (size_t i = 0; i < places->count; i++)
        if (strcmp(places->items[i].name, name) == 0)
            return &places->items[i];
    return NULL;
}

bool places_put(PortPlaces *places, PortPlace place, Error *error)
{
    PortPlace *old = places_find(places, place.name);
    if (old) {
        *old = (PortPlace){old->name, place.at, place.line};
        return true;
    }
    if (!ARRAY_TRY_PUSH(*places, error, place))
        return false;
    ARRAY_LAST(*places)->name = text_copy(place.name);
    return true;
}

bool places_parse(PortPlaces *places, const char *text, Error *error)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return fail_input(error, "'%s' is not PORT=X,Y,Z", text);
    PortPlace place = {span_copy(span_trim((Span){text, (size_t)(equals - text)}))};
    const bool parsed =
        parse_position(span_of(equals + 1), &place.at, error) &&
        limits_check_position(place.at, error) &&
        (!places_find(places, place.name) || fail_input(error, "%s is given twice", place.name)) &&
        places_put(places, place, error);
    free(place.name);
    return parsed;
}

void places_free(PortPlaces *places)
{
    for (size_t i = 0; i < places->count; i++)
        free(places->items[i].name);
    ARRAY_FREE(*places);
}

void confines_free(Confines *confines)
{
    places_free(&confines->places);
    circuit_destroy(confines->hull);
}

Circuit *fitting_strip(const Circuit *circuit, Vec3 at, Error *error)
{
    Circuit *bare = circuit_create(vec3_add(at, circuit->size));
    bare->scheme = circuit->scheme;
    for (Cursor cursor = {0}; circuit_next_voxel(circuit, &cursor);)
        if (cursor.cell == CELL_EMPTY)
            circuit_set_color(bare, vec3_add(at, cursor.at), cursor.color);
    if (circuit_check(bare, error))
        return bare;
    circuit_destroy(bare);
    return NULL;
}
