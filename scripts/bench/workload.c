// Usage: workload NAME OUTPUT [GENERATION]. Generates a benchmark circuit; see docs/performance.md.
// An electron in a loop moves one cell a generation, so the later states of `idle` and `sparse` are
// known without a simulator. `upright` is the flat circuit on standard input, stood on its edge.
#include "formats/load.h"
#include "formats/save.h"

#include <string.h>

static int32_t generation;

static int32_t random_below(int32_t bound)
{
    static uint64_t state;
    return (int32_t)(hash_mix(++state) % (uint64_t)bound);
}

// The chances are in percent. Cells below `clear` on every axis stay empty.
static Circuit *fill(Vec3 size, int32_t conductors, int32_t electrons, int32_t clear)
{
    Circuit *circuit = circuit_create(size);
    for (int32_t z = 0; z < size.z; z++) {
        for (int32_t y = 0; y < size.y; y++) {
            for (int32_t x = 0; x < size.x; x++) {
                const int32_t roll = random_below(100) - conductors;
                if (roll < 2 * electrons && MAX(MAX(x, y), z) >= clear)
                    circuit_set(circuit, vec3(x, y, z),
                                roll < 0           ? CELL_CONDUCTOR
                                : roll < electrons ? CELL_HEAD
                                                   : CELL_TAIL);
            }
        }
    }
    return circuit;
}

// A rectangle without its corners, in the plane across `normal`, with one electron.
typedef struct {
    Vec3 corner;
    int normal;
    int32_t width, height;
} Loop;

static int32_t loop_length(const Loop *loop)
{
    return 2 * (loop->width + loop->height);
}

static Vec3 loop_cell(const Loop *loop, int32_t index)
{
    const int32_t half = loop_length(loop) / 2, along = index % half;
    int32_t u = along < loop->width ? along + 1 : loop->width + 1,
            v = MAX(along - loop->width + 1, 0);
    if (index >= half) {
        u = loop->width + 1 - u;
        v = loop->height + 1 - v;
    }
    Vec3 at = loop->corner;
    at.on[(loop->normal + 1) % AXES] += u;
    at.on[(loop->normal + 2) % AXES] += v;
    return at;
}

static bool loop_is_clear(const Circuit *circuit, const Loop *loop)
{
    for (int32_t index = 0; index < loop_length(loop); index++)
        for (int32_t i = 0; i < 27; i++)
            if (circuit_get(circuit, vec3_add(loop_cell(loop, index),
                                              vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1))))
                return false;
    return true;
}

static void add_loop(Circuit *circuit, const Loop *loop)
{
    for (int32_t index = 0; index < loop_length(loop); index++)
        circuit_set(circuit, loop_cell(loop, (index + generation) % loop_length(loop)),
                    index == 0   ? CELL_TAIL
                    : index == 1 ? CELL_HEAD
                                 : CELL_CONDUCTOR);
}

static Circuit *scatter_loops(int32_t scale)
{
    enum {
        LOOPS = 250
    };
    const Vec3 size = vec3(2000 * scale, 2000 * scale, 1000 * scale);
    Circuit *circuit = circuit_create(size);
    for (int32_t placed = 0; placed < LOOPS;) {
        Loop loop = {.normal = placed % AXES};
        const int u = (loop.normal + 1) % AXES, v = (loop.normal + 2) % AXES;
        const int32_t shorter = (600 + random_below(390)) * scale,
                      longer = (1875 + placed) * scale - shorter;
        loop.width = u == AXIS_Z ? shorter : longer;
        loop.height = u == AXIS_Z ? longer : shorter;
        loop.corner.on[loop.normal] = random_below(size.on[loop.normal]);
        loop.corner.on[u] = random_below(size.on[u] - loop.width - 1);
        loop.corner.on[v] = random_below(size.on[v] - loop.height - 1);
        if (loop_is_clear(circuit, &loop)) {
            add_loop(circuit, &loop);
            placed++;
        }
    }
    return circuit;
}

static Circuit *stand_upright(const char *path)
{
    Loaded flat;
    Circuit *circuit = NULL;
    if (load_path(path, &(LoadOptions){0}, &flat, &(Error){0})) {
        circuit = circuit_create(vec3(1, flat.circuit->size.x, flat.circuit->size.y));
        for (Cursor cursor = {0}; circuit_next_wire(flat.circuit, &cursor);)
            circuit_set(circuit, vec3(0, cursor.at.x, cursor.at.y), cursor.cell);
    }
    loaded_free(&flat);
    return circuit;
}

static Circuit *generate(const char *name)
{
    const Vec3 soup = vec3(512, 256, 256);
    if (strcmp(name, "soup") == 0)
        return fill(soup, 23, 1, 0);
    if (strcmp(name, "soup10") == 0)
        return fill(vec3(1024, 640, 512), 23, 1, 0);
    if (strcmp(name, "sparse") == 0)
        return scatter_loops(1);
    if (strcmp(name, "sparse10") == 0)
        return scatter_loops(10);
    if (strcmp(name, "corner") == 0) {
        Circuit *circuit = fill(vec3(64, 64, 64), 23, 1, 0);
        circuit->size = vec3(512, 512, 512);
        return circuit;
    }
    if (strcmp(name, "upright") == 0)
        return stand_upright("-");
    if (strcmp(name, "idle") != 0)
        return NULL;
    Circuit *circuit = fill(soup, 25, 0, 8);
    add_loop(circuit, &(Loop){vec3(1, 1, 1), AXIS_Z, 3, 2});
    return circuit;
}

int main(int argc, char **argv)
{
    generation = argc > 3 ? (int32_t)strtol(argv[3], NULL, 10) : 0;
    Circuit *circuit = argc >= 3 ? generate(argv[1]) : NULL;
    Error error = {.message = "usage: workload NAME OUTPUT [GENERATION]"};
    SaveOptions options = {0};
    Strings warnings = {0};
    const bool saved = circuit && save_choose_format(argv[2], NULL, &options, &error) &&
                       save_path(circuit, argv[2], &options, &warnings, &error);
    if (!saved)
        fprintf(stderr, "%s\n", error.message);
    strings_free(&warnings);
    circuit_destroy(circuit);
    return !saved;
}
