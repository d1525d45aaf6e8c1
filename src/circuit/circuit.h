// The circuit in memory. It costs what it holds, not its bounding box: cells live in bricks of
// 8x8x8, made on demand and found through an index. A brick keeps the two bits of each state in two
// planes, so counting and comparing take 64 cells at a time.
#pragma once

#include "base/inline.h"
#include "base/names.h"
#include "circuit/brick_index.h"
#include "circuit/colors.h"
#include "circuit/debug_info.h"
#include "circuit/geometry.h"
#include "circuit/timing.h"

enum {
    BRICK_SIDE = 8,
    BRICK_AREA = BRICK_SIDE * BRICK_SIDE,
};

typedef struct {
    uint64_t low[BRICK_SIDE], high[BRICK_SIDE]; // a word a layer; bit y * 8 + x
    Vec3 origin;
    uint32_t coat; // 1-based in Circuit.coats; 0 if no layer has paint
} Brick;

// The paint on one layer of a brick. On an empty cell, paint is scenery. On wire, it is a colour
// of the scheme other than a state's first, and shows while the cell is in that state.
typedef struct {
    Color of[BRICK_AREA];
} Paint;

// The paint on a brick. Most have none, so this is kept out of the way of every pass over them.
typedef struct {
    uint32_t of[BRICK_SIDE]; // by layer: 1-based in Circuit.paints, or 0
} Coat;

typedef struct {
    const char *name; // valid UTF-8, and owned by the circuit
    Vec3 at;
    PortDirection direction;
    bool is_tap; // a test has added it to read an inner signal, and it is never saved
} Port;

typedef ARRAY(Port) Ports;

// The ports NAME[left] to NAME[right], as in a Verilog declaration: the left is most significant.
// See bus.h.
typedef struct {
    const char *name;
    int32_t left, right;
    bool is_bare; // its ports are NAME0, NAME1, ...; such a bus is never recorded
} Bus;

typedef struct Circuit {
    Vec3 size;
    uint64_t generation;
    Neighborhood neighborhood;
    Scheme scheme;
    Palette palette;                    // of the .vox that it came from
    uint8_t state_numbers[CELL_STATES]; // that an array holds for each state
    Ports ports;
    Names port_names; // in the ports' order
    ARRAY(Bus) buses; // those that it records
    Names bus_names;  // in their order
    Timing timing;
    DebugInfo debug;

    ARRAY(Brick) bricks;
    ARRAY(Coat) coats;
    ARRAY(Paint) paints;
    BrickIndex index;
    size_t recent;     // the brick last written, where the next write most likely falls
    uint64_t revision; // copies share it until one is edited
    ErrorKind refusal; // why cells could not be stored; the circuit must then not be used
} Circuit;

// Empty, at generation 0, with 26 neighbours and the default colours.
Circuit *circuit_create(Vec3 size) NEVER_NULL;
// NULL if memory is out.
Circuit *circuit_copy(const Circuit *circuit, Error *error);
void circuit_destroy(Circuit *circuit);
// It copies the name, which must be new. See ports.h for the checked way.
bool circuit_append_port(Circuit *circuit, Port port, Error *error);
// The same for a bus; see bus.h.
bool circuit_append_bus(Circuit *circuit, Bus bus, Error *error);
bool circuit_copy_buses(Circuit *copy, const Circuit *circuit, Error *error);

// Reading is allowed anywhere: outside the grid is empty.
const Brick *circuit_find_brick(const Circuit *circuit, Vec3 at);
Cell circuit_get(const Circuit *circuit, Vec3 at);
// The wire among the 27 cells around one, itself included.
uint32_t circuit_count_around(const Circuit *circuit, Vec3 at);
// What a picture shows there, or 0.
Color circuit_color(const Circuit *circuit, Vec3 at);

// Writing must be inside the grid, and replaces any paint. A write that finds no room is dropped,
// and remembered until circuit_check reports it.
bool circuit_check(const Circuit *circuit, Error *error);
void circuit_set(Circuit *circuit, Vec3 at, Cell cell);
// The brick that holds a cell, made if need be; NULL if there is no room. Other bricks may move.
Brick *circuit_make_brick(Circuit *circuit, Vec3 at);
// Sets the cells of a brick's layer whose bits are set in `cells`.
void circuit_set_cells(Circuit *circuit, Brick *brick, int32_t layer, uint64_t cells, Cell cell);
// Makes room for so many bricks, if it can. A reader that knows about how many saves their moving.
void circuit_expect_bricks(Circuit *circuit, size_t bricks);
// Makes a wire cell a head. It keeps its paint.
void circuit_excite(Circuit *circuit, Vec3 at);
// A run along x, in cells that are still empty and unpainted.
void circuit_set_run(Circuit *circuit, Vec3 at, int32_t length, Cell cell);
// Wire or scenery, as the scheme has it. Returns the colour that was there, or 0.
Color circuit_set_color(Circuit *circuit, Vec3 at, Color color);

typedef struct Census {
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
// A hash of its cells, which serves to compare the states of one circuit.
uint64_t circuit_fingerprint(const Circuit *circuit);
// Takes the electrons and generation of a copy that has the same revision.
void circuit_restore_electrons(Circuit *circuit, const Circuit *copy);
// Makes all wire conductor.
void circuit_clear_electrons(Circuit *circuit);

// How many bits are set in each byte.
static inline uint64_t count_in_bytes(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
}

// Compilers know this form, and use the instruction where they may assume it. Where they may not,
// gcc's builtin is a call that costs several times as much.
static inline uint64_t popcount(uint64_t bits)
{
    return count_in_bytes(bits) * UINT64_C(0x0101010101010101) >> 56;
}

static inline uint64_t census_wire(Census census)
{
    return census.heads + census.tails + census.conductors;
}

// Whether it is unlike any circuit that people draw: it has no conductor, or mostly heads or tails.
static inline bool census_is_odd(Census census)
{
    enum {
        LEAST_EVIDENCE = 4 // fewer cells may be anything
    };
    const uint64_t most = MAX(census.heads, census.tails);
    return most &&
           (!census.conductors || (most >= LEAST_EVIDENCE && 2 * most > census_wire(census)));
}

static inline uint64_t brick_wire(const Brick *brick, int32_t layer)
{
    return brick->low[layer] | brick->high[layer];
}

static inline uint64_t brick_heads(const Brick *brick, int32_t layer)
{
    return brick->low[layer] & ~brick->high[layer];
}

static inline uint64_t brick_tails(const Brick *brick, int32_t layer)
{
    return brick->high[layer] & ~brick->low[layer];
}

// NULL if the layer has none.
static inline Paint *brick_paint(const Circuit *circuit, const Brick *brick, int32_t layer)
{
    const uint32_t number = brick->coat ? circuit->coats.items[brick->coat - 1].of[layer] : 0;
    return number ? &circuit->paints.items[number - 1] : NULL;
}

// Adds cells to a layer, by their two planes. It does nothing, and fails, if one of them is wire
// already or the layer has paint.
static inline bool brick_fill_layer(const Circuit *circuit, Brick *brick, int32_t layer,
                                    uint64_t low, uint64_t high)
{
    if (brick_paint(circuit, brick, layer) || brick_wire(brick, layer) & (low | high))
        return false;
    brick->low[layer] |= low;
    brick->high[layer] |= high;
    return true;
}

// Replaces the electrons of a layer. Both sets must be wire.
static inline void brick_set_electrons(Brick *brick, int32_t layer, uint64_t heads, uint64_t tails)
{
    const uint64_t wire = brick_wire(brick, layer);
    brick->low[layer] = wire & ~tails;
    brick->high[layer] = wire & ~heads;
}

INLINE void brick_prefetch(const Brick *brick)
{
    __builtin_prefetch(brick->low);
    __builtin_prefetch(brick->high);
    __builtin_prefetch(&brick->origin);
    __builtin_prefetch(&brick->coat);
}

static inline bool brick_has_electrons(const Brick *brick)
{
    uint64_t electrons = 0;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        electrons |= brick->low[layer] ^ brick->high[layer];
    return electrons != 0;
}

// A brick that has none is only read, which halves the traffic to memory.
static inline void brick_clear_electrons(Brick *brick)
{
    if (!brick_has_electrons(brick))
        return;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        brick_set_electrons(brick, layer, 0, 0);
}

// Makes conductors of a layer heads, or tails.
static inline void brick_add_electrons(Brick *brick, int32_t layer, uint64_t cells, Cell cell)
{
    uint64_t *plane = cell == CELL_HEAD ? brick->high : brick->low;
    plane[layer] &= ~cells;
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
    const Paint *on_layer = brick_paint(circuit, brick, layer);
    const Color paint = on_layer ? on_layer->of[bit] : 0;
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
