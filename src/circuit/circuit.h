// The circuit in memory. It costs what it holds, not its bounding box: cells live in bricks of
// 8x8x8, made on demand and found through a hash map. A brick keeps the two bits of each state in
// two planes, so counting and comparing take 64 cells at a time.
#pragma once

#include "base/map.h"
#include "circuit/colors.h"
#include "circuit/geometry.h"

enum {
    BRICK_SIDE = 8,
    BRICK_AREA = BRICK_SIDE * BRICK_SIDE,
};

typedef struct {
    uint64_t low[BRICK_SIDE], high[BRICK_SIDE]; // a word a layer; bit y * 8 + x
    uint32_t sheet[BRICK_SIDE];                 // 1-based in Circuit.sheets; 0 if there is no paint
    Vec3 origin;
} Brick;

// The paint on one layer of a brick. On an empty cell, paint is scenery. On wire, it is a colour
// of the scheme other than a state's first, and shows while the cell is in that state.
typedef struct {
    Color paint[BRICK_AREA];
} Sheet;

typedef struct {
    char *name; // valid UTF-8
    Vec3 at;
} Port;

typedef ARRAY(Port) Ports;

typedef struct {
    Vec3 size;
    uint64_t generation;
    Neighborhood neighborhood;
    Scheme scheme;
    Ports ports;

    ARRAY(Brick) bricks;
    ARRAY(Sheet) sheets;
    Map index;     // a brick's origin -> its 1-based number
    size_t recent; // the brick last written, where the next write most likely falls
    bool overfull; // cells were refused for LIMIT_BRICKS; the circuit must not be used
} Circuit;

// Empty, at generation 0, with 26 neighbours and the default colours.
Circuit *circuit_create(Vec3 size) NEVER_NULL;
Circuit *circuit_copy(const Circuit *circuit) NEVER_NULL;
void circuit_destroy(Circuit *circuit);

// Reading is allowed anywhere: outside the grid is empty.
const Brick *circuit_find_brick(const Circuit *circuit, Vec3 at);
Cell circuit_get(const Circuit *circuit, Vec3 at);
// What a picture shows there, or 0.
Color circuit_color(const Circuit *circuit, Vec3 at);

// Writing must be inside the grid, and replaces any paint.
void circuit_set(Circuit *circuit, Vec3 at, Cell cell);
// A run along x, in cells that are still empty and unpainted.
void circuit_set_run(Circuit *circuit, Vec3 at, int32_t length, Cell cell);
// Wire or scenery, as the scheme has it. Returns the colour that was there, or 0.
Color circuit_set_color(Circuit *circuit, Vec3 at, Color color);

typedef struct {
    uint64_t heads, tails, conductors, scenery;
} Census;

Census circuit_census(const Circuit *circuit);
// Empty if there is no wire.
Box circuit_wire_bounds(const Circuit *circuit);
// Of wire and scenery.
Box circuit_voxel_bounds(const Circuit *circuit);
// Fails if there is no wire.
bool circuit_nearest_wire(const Circuit *circuit, Vec3 at, Vec3 *nearest);
// Whether every cell has the same state in both.
bool circuit_same_cells(const Circuit *a, const Circuit *b);
// Takes the electrons and generation of an earlier copy. Gives up halfway if the wire differs.
bool circuit_restore_electrons(Circuit *circuit, const Circuit *earlier);

static inline uint64_t census_wire(Census census)
{
    return census.heads + census.tails + census.conductors;
}

static inline uint64_t brick_wire(const Brick *brick, int32_t layer)
{
    return brick->low[layer] | brick->high[layer];
}

static inline int32_t brick_layer(Vec3 at)
{
    return at.z & (BRICK_SIDE - 1);
}

static inline int32_t brick_bit(Vec3 at)
{
    return (at.y & (BRICK_SIDE - 1)) * BRICK_SIDE + (at.x & (BRICK_SIDE - 1));
}

static inline Vec3 brick_position(const Brick *brick, int32_t layer, int32_t bit)
{
    return vec3_add(brick->origin, vec3(bit & (BRICK_SIDE - 1), bit >> 3, layer));
}

static inline Cell brick_cell(const Brick *brick, int32_t layer, int32_t bit)
{
    return (Cell)((brick->low[layer] >> bit & 1) | (brick->high[layer] >> bit & 1) << 1);
}

static inline Color brick_color(const Circuit *circuit, const Brick *brick, int32_t layer,
                                int32_t bit)
{
    const Cell cell = brick_cell(brick, layer, bit);
    const uint32_t sheet = brick->sheet[layer];
    const Color paint = sheet ? circuit->sheets.items[sheet - 1].paint[bit] : 0;
    if (cell == CELL_EMPTY || (paint && color_list_holds(&circuit->scheme.of[cell], paint)))
        return paint;
    return circuit->scheme.of[cell].items[0];
}

// The cells of a layer that are wire or scenery.
uint64_t brick_voxels(const Circuit *circuit, const Brick *brick, int32_t layer);
// Empty if the brick holds nothing of the kind.
Box brick_bounds(const Circuit *circuit, const Brick *brick, bool with_scenery);

// Walks the cells brick by brick: `for (Cursor c = {0}; circuit_next_wire(circuit, &c);)`.
typedef struct {
    Vec3 at;
    Cell cell;
    Color color; // only from circuit_next_voxel

    const Brick *brick;
    int32_t layer, bit;
    size_t layers_entered;
    uint64_t remaining;
} Cursor;

static inline bool cursor_advance(const Circuit *circuit, Cursor *cursor, bool with_scenery)
{
    while (!cursor->remaining) {
        if (cursor->layers_entered == circuit->bricks.count * BRICK_SIDE)
            return false;
        cursor->brick = &circuit->bricks.items[cursor->layers_entered / BRICK_SIDE];
        cursor->layer = (int32_t)(cursor->layers_entered++ % BRICK_SIDE);
        cursor->remaining = with_scenery ? brick_voxels(circuit, cursor->brick, cursor->layer)
                                         : brick_wire(cursor->brick, cursor->layer);
    }
    cursor->bit = __builtin_ctzll(cursor->remaining);
    cursor->remaining &= cursor->remaining - 1;
    cursor->at = brick_position(cursor->brick, cursor->layer, cursor->bit);
    cursor->cell = brick_cell(cursor->brick, cursor->layer, cursor->bit);
    return true;
}

static inline bool circuit_next_wire(const Circuit *circuit, Cursor *cursor)
{
    return cursor_advance(circuit, cursor, false);
}

static inline bool circuit_next_voxel(const Circuit *circuit, Cursor *cursor)
{
    if (!cursor_advance(circuit, cursor, true))
        return false;
    cursor->color = brick_color(circuit, cursor->brick, cursor->layer, cursor->bit);
    return true;
}
