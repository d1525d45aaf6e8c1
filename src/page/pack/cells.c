#include "page/pack/cells.h"

// A run is its length times AROUND, plus its direction as vec3_around numbers it.
enum {
    PEN_UP = 0
};

// Faces come before edges and corners, so that the pen does not cut a corner and leave it behind.
static bool find_turn(const Circuit *undrawn, Vec3 at, int32_t *direction)
{
    for (int32_t reach = 1; reach <= AXES; reach++) {
        for (*direction = 0; *direction < AROUND; ++*direction) {
            const Vec3 next = vec3_add(at, vec3_around(*direction));
            if (vec3_manhattan(at, next) == reach && circuit_get(undrawn, next) != CELL_EMPTY)
                return true;
        }
    }
    return false;
}

static void pack_stroke(Packer *packer, Circuit *undrawn, Vec3 at)
{
    pack_cell(packer, at);
    circuit_set(undrawn, at, CELL_EMPTY);
    for (int32_t direction; find_turn(undrawn, at, &direction);) {
        const Vec3 step = vec3_around(direction);
        uint64_t length = 0;
        for (; circuit_get(undrawn, vec3_add(at, step)) != CELL_EMPTY; length++) {
            at = vec3_add(at, step);
            circuit_set(undrawn, at, CELL_EMPTY);
        }
        pack_number(packer, length * AROUND + (uint64_t)direction);
    }
    pack_number(packer, PEN_UP);
}

// Returns how many cells it has drawn.
static uint64_t unpack_stroke(Unpacker *unpacker, Circuit *circuit)
{
    Vec3 at = unpack_cell(unpacker);
    circuit_set(circuit, at, CELL_CONDUCTOR);
    uint64_t drawn = 1;
    for (uint64_t run; (run = unpack_number(unpacker)) != PEN_UP; drawn += run / AROUND) {
        const Vec3 step = vec3_around((int32_t)(run % AROUND));
        for (uint64_t i = 0; i < run / AROUND; i++) {
            at = vec3_add(at, step);
            circuit_set(circuit, at, CELL_CONDUCTOR);
        }
    }
    return drawn;
}

static bool pack_wire(Packer *packer, const Circuit *circuit, Error *error)
{
    Circuit *undrawn = circuit_copy(circuit, error);
    if (!undrawn)
        return false;
    // The cursor does not see what the pen has taken from the layer that it is in.
    for (Cursor cursor = {0}; circuit_next_wire(undrawn, &cursor);)
        if (cursor.cell != CELL_EMPTY)
            pack_stroke(packer, undrawn, cursor.at);
    circuit_destroy(undrawn);
    return true;
}

static void pack_electrons(Packer *packer, const Circuit *circuit)
{
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        if (cursor.cell != CELL_CONDUCTOR) {
            pack_cell(packer, cursor.at);
            pack_number(packer, cursor.cell);
        }
    }
}

// A colour is given by how it differs from the one before.
static void pack_scenery(Packer *packer, const Circuit *circuit)
{
    Color color = 0;
    for (Cursor cursor = {0}; circuit->paints.count && circuit_next_voxel(circuit, &cursor);) {
        if (cursor.cell == CELL_EMPTY) {
            pack_cell(packer, cursor.at);
            pack_number(packer, cursor.color ^ color);
            color = cursor.color;
        }
    }
}

bool pack_cells(Packer *packer, const Circuit *circuit, Error *error)
{
    const Census census = circuit_census(circuit);
    pack_number(packer, circuit->bricks.count);
    pack_number(packer, census_wire(census));
    if (!pack_wire(packer, circuit, error))
        return false;
    pack_number(packer, census.heads + census.tails);
    pack_electrons(packer, circuit);
    pack_number(packer, census.scenery);
    pack_scenery(packer, circuit);
    return true;
}

void unpack_cells(Unpacker *unpacker, Circuit *circuit)
{
    circuit_expect_bricks(circuit, unpack_word(unpacker));
    for (uint64_t wire = unpack_number(unpacker); wire;)
        wire -= unpack_stroke(unpacker, circuit);
    for (uint64_t electrons = unpack_number(unpacker); electrons; electrons--) {
        const Vec3 at = unpack_cell(unpacker);
        circuit_set(circuit, at, (Cell)unpack_number(unpacker));
    }
    Color color = 0;
    for (uint64_t scenery = unpack_number(unpacker); scenery; scenery--) {
        const Vec3 at = unpack_cell(unpacker);
        color ^= unpack_word(unpacker);
        circuit_set_color(circuit, at, color);
    }
}
