#include "synth/fit/cells.h"

enum {
    MOST_LAYERS = 6
};

// Each layer is rows of cells. `o` is the output. The fail-safe ones are the smallest that a random
// search found.
static const struct {
    uint64_t latency;
    const char *layers[MOST_LAYERS];
} drawings[FIT_KINDS] = {
    [FIT_AND_NOT] = {2, {"..... ..o#b ...#.", "...#. a#.#. ....."}},
    [FIT_OR] = {1, {"... o## .b.", ".a. ..# ..."}},
    [FIT_XOR] = {2, {"... .#. .## .#. .b.", ".a. ... o#. .#. ..."}},
    [FIT_AND] = {5,
                 {"... a.b ...", "#.. #.# #..", "..# .## ..#", ".## ... .##", "... #.. ...",
                  "... .o. ..."}},
    [FIT_DIODE] = {3, {".##. a#.o .##."}},
    [FIT_GUARD] = {5, {".##... o.#... .##...", "...... ...##b ....#.", "....#. .a#.#. ......"}},
    [FIT_REGISTER] = {1, {"ao"}},
    [FIT_SET_REGISTER] = {1, {"ao"}},
};

static char symbol_at(FitKind kind, Vec3 size, Vec3 at)
{
    return drawings[kind].layers[at.z][at.y * (size.x + 1) + at.x];
}

static bool add_port(Circuit *circuit, FitKind kind, const char *name, Error *error)
{
    const Box box = box_of_size(circuit->size);
    for (uint64_t i = 0; i < vec3_volume(circuit->size); i++) {
        const Port port = {name, box_cell(box, i), *name == 'o' ? PORT_OUT : PORT_IN};
        if (symbol_at(kind, circuit->size, port.at) != *name)
            continue;
        if (kind == FIT_SET_REGISTER)
            circuit_set(circuit, port.at, port.direction == PORT_OUT ? CELL_HEAD : CELL_TAIL);
        return circuit_append_port(circuit, port, error);
    }
    return true;
}

Circuit *fit_cell_draw(FitKind kind, Error *error)
{
    const char *const *layers = drawings[kind].layers;
    Vec3 size = vec3((int32_t)strcspn(layers[0], " "), 0, 0);
    size.y = ((int32_t)strlen(layers[0]) + 1) / (size.x + 1);
    while (size.z < MOST_LAYERS && layers[size.z])
        size.z++;
    Circuit *circuit = circuit_create(size);
    circuit->timing.of[TIMING_LATENCY] = drawings[kind].latency;
    for (uint64_t i = 0; i < vec3_volume(size); i++)
        if (symbol_at(kind, size, box_cell(box_of_size(size), i)) != '.')
            circuit_set(circuit, box_cell(box_of_size(size), i), CELL_CONDUCTOR);
    if (add_port(circuit, kind, "a", error) && add_port(circuit, kind, "b", error) &&
        add_port(circuit, kind, "out", error) && circuit_check(circuit, error))
        return circuit;
    circuit_destroy(circuit);
    return NULL;
}
