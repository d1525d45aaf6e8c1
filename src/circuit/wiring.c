#include "circuit/wiring.h"

#include <assert.h>
#include <string.h>

bool wiring_create(Wiring *wiring, const Circuit *circuit, Error *error)
{
    *wiring = (Wiring){circuit};
    wiring->first_node = memory_try(circuit->bricks.count * BRICK_SIDE, sizeof(uint32_t), error);
    if (!wiring->first_node)
        return false;
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            wiring->first_node[i * BRICK_SIDE + (size_t)layer] = wiring->nodes;
            wiring->nodes += (uint32_t)popcount(brick_wire(&circuit->bricks.items[i], layer));
        }
    }
    return true;
}

void wiring_free(Wiring *wiring)
{
    free(wiring->first_node);
    free(wiring->first_edge);
    ARRAY_FREE(wiring->edges);
    *wiring = (Wiring){0};
}

uint32_t wiring_node_in(const Wiring *wiring, const Brick *brick, int32_t layer, int32_t bit)
{
    const uint64_t before = brick_wire(brick, layer) & ((UINT64_C(1) << bit) - 1);
    return wiring->first_node[(brick - wiring->circuit->bricks.items) * BRICK_SIDE + layer] +
           (uint32_t)popcount(before);
}

uint32_t wiring_node(const Wiring *wiring, Vec3 at)
{
    const Brick *brick = circuit_find_brick(wiring->circuit, at);
    assert(brick);
    return wiring_node_in(wiring, brick, brick_layer(at), brick_bit(at));
}

Vec3 wiring_position(const Wiring *wiring, uint32_t node)
{
    size_t low = 0, high = wiring->circuit->bricks.count * BRICK_SIDE;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (wiring->first_node[middle] <= node)
            low = middle;
        else
            high = middle;
    }
    const Brick *brick = &wiring->circuit->bricks.items[low / BRICK_SIDE];
    const int32_t layer = (int32_t)(low % BRICK_SIDE);
    uint64_t cells = brick_wire(brick, layer);
    for (uint32_t earlier = wiring->first_node[low]; earlier < node; earlier++)
        cells &= cells - 1;
    return brick_position(brick, layer, __builtin_ctzll(cells));
}

enum {
    HALO_SIDE = BRICK_SIDE + 2,
    HALO_AREA = HALO_SIDE * HALO_SIDE,
};

// A brick and the shell of cells around it. Index 0 is one cell before the brick.
typedef struct {
    uint16_t wire[HALO_AREA + 1];         // [z][y], a bit for each x; four rows are read at once
    uint32_t node[HALO_SIDE * HALO_AREA]; // [z][y][x]; valid where there is wire
} Halo;

// In a layer of the brick that lies `dx`, `dy` from another, the cells that touch that other.
static uint64_t facing_cells(int32_t dx, int32_t dy)
{
    static const uint64_t columns[] = {0x8080808080808080, UINT64_MAX, 0x0101010101010101};
    static const uint64_t rows[] = {0xff00000000000000, UINT64_MAX, 0xff};
    return columns[dx + 1] & rows[dy + 1];
}

// Bit z says whether layer z has any of these cells.
static uint32_t layers_with_wire(const Brick *brick, uint64_t cells)
{
    uint32_t layers = 0;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        layers |= (uint32_t)((brick_wire(brick, layer) & cells) != 0) << layer;
    return layers;
}

// Takes in the brick on that side of the centre.
static void halo_add(Halo *halo, const Wiring *wiring, const Brick *brick, Vec3 side)
{
    static const uint32_t facing_layers[] = {0x80, 0xff, 0x01};
    const uint64_t facing = facing_cells(side.x, side.y);
    for (uint32_t layers = layers_with_wire(brick, facing) & facing_layers[side.z + 1]; layers;
         layers &= layers - 1) {
        const int32_t layer = __builtin_ctz(layers);
        const int32_t first_row =
            (side.z * BRICK_SIDE + layer + 1) * HALO_SIDE + side.y * BRICK_SIDE + 1;
        for (uint64_t bits = brick_wire(brick, layer) & facing; bits; bits &= bits - 1) {
            const int32_t bit = __builtin_ctzll(bits);
            const int32_t row = first_row + (bit >> 3), x = side.x * BRICK_SIDE + (bit & 7) + 1;
            halo->wire[row] |= (uint16_t)(1 << x);
            halo->node[row * HALO_SIDE + x] = wiring_node_in(wiring, brick, layer, bit);
        }
    }
}

// The centre's nodes are numbered in order, from `node`.
static void halo_begin(Halo *halo, const Brick *centre, uint32_t node)
{
    memset(halo->wire, 0, sizeof halo->wire);
    for (uint32_t layers = layers_with_wire(centre, UINT64_MAX); layers; layers &= layers - 1) {
        const int32_t layer = __builtin_ctz(layers);
        for (uint64_t bits = brick_wire(centre, layer); bits; bits &= bits - 1) {
            const int32_t bit = __builtin_ctzll(bits);
            const int32_t row = (layer + 1) * HALO_SIDE + (bit >> 3) + 1, x = (bit & 7) + 1;
            halo->wire[row] |= (uint16_t)(1 << x);
            halo->node[row * HALO_SIDE + x] = node++;
        }
    }
}

// Thin wire touches few sides of its brick, and the others need no look-up.
static void halo_fill(Halo *halo, const Wiring *wiring, const Brick *centre)
{
    uint64_t shadows[3] = {brick_wire(centre, 0), 0, brick_wire(centre, BRICK_SIDE - 1)};
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        shadows[1] |= brick_wire(centre, layer);
    uint32_t sides = 0;
    for (int32_t z = 0; z < 3; z++)
        for (int32_t y = 0; y < 3; y++)
            for (int32_t x = 0; x < 3; x++)
                sides |= (uint32_t)((shadows[z] & facing_cells(1 - x, 1 - y)) != 0)
                         << (9 * z + 3 * y + x);

    for (sides &= ~(UINT32_C(1) << AROUND / 2); sides; sides &= sides - 1) {
        const Vec3 side = vec3_around(__builtin_ctz(sides));
        const Vec3 shift = vec3(side.x * BRICK_SIDE, side.y * BRICK_SIDE, side.z * BRICK_SIDE);
        const Brick *brick = circuit_find_brick(wiring->circuit, vec3_add(centre->origin, shift));
        if (brick)
            halo_add(halo, wiring, brick, side);
    }
}

// Of the cells that vec3_around numbers, those that are its neighbours.
static uint32_t neighbor_mask(Neighborhood neighborhood)
{
    uint32_t mask = 0;
    for (int32_t i = 0; i < 27; i++) {
        const int32_t axes = (i % 3 != 1) + (i / 3 % 3 != 1) + (i / 9 != 1);
        mask |= (uint32_t)(axes > 0 && axes <= neighborhood_reach(neighborhood)) << i;
    }
    return mask;
}

// The three cells from `x` in each of three rows, as nine bits.
static inline uint32_t halo_square(const Halo *halo, int32_t row, int32_t x)
{
    uint64_t rows;
    memcpy(&rows, halo->wire + row, sizeof rows);
    rows >>= x;
    return (uint32_t)((rows & 07) | (rows >> 13 & 070) | (rows >> 26 & 0700));
}

typedef struct {
    uint32_t mask;
    int32_t offsets[AROUND]; // among a halo's nodes, from the first cell around
} Stencil;

static Stencil make_stencil(Neighborhood neighborhood)
{
    Stencil stencil = {neighbor_mask(neighborhood)};
    for (int32_t i = 0; i < AROUND; i++)
        stencil.offsets[i] = i / 9 * HALO_AREA + i / 3 % 3 * HALO_SIDE + i % 3;
    return stencil;
}

static inline uint32_t halo_neighbors(const Halo *halo, const Stencil *stencil, int32_t layer,
                                      int32_t bit, uint32_t *neighbors)
{
    const int32_t row = layer * HALO_SIDE + (bit >> 3), x = bit & 7;
    uint32_t around = halo_square(halo, row, x) | halo_square(halo, row + HALO_SIDE, x) << 9 |
                      halo_square(halo, row + 2 * HALO_SIDE, x) << 18;
    uint32_t count = 0;
    for (around &= stencil->mask; around; around &= around - 1)
        neighbors[count++] =
            halo->node[row * HALO_SIDE + x + stencil->offsets[__builtin_ctz(around)]];
    return count;
}

bool wiring_visit(const Wiring *wiring, WiringVisitor *visit, void *context)
{
    const Circuit *circuit = wiring->circuit;
    const Stencil stencil = make_stencil(circuit->neighborhood);
    Halo halo = {0};
    uint32_t node = 0;
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        halo_begin(&halo, brick, node);
        halo_fill(&halo, wiring, brick);
        for (uint32_t layers = layers_with_wire(brick, UINT64_MAX); layers; layers &= layers - 1) {
            const int32_t layer = __builtin_ctz(layers);
            for (uint64_t bits = brick_wire(brick, layer); bits; bits &= bits - 1) {
                const int32_t bit = __builtin_ctzll(bits);
                uint32_t neighbors[NEIGHBORS_26];
                const uint32_t count = halo_neighbors(&halo, &stencil, layer, bit, neighbors);
                if (!visit(context, node++, brick_position(brick, layer, bit), neighbors, count))
                    return false;
            }
        }
    }
    return true;
}

typedef struct {
    Wiring *wiring;
    Error *error;
} EdgeCollector;

static bool add_edges(void *context, uint32_t node, Vec3 at, const uint32_t *neighbors,
                      uint32_t count)
{
    const EdgeCollector *collector = context;
    Wiring *wiring = collector->wiring;
    if (!ARRAY_TRY_RESERVE(wiring->edges, wiring->edges.count + count, collector->error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        wiring->edges.items[wiring->edges.count++] = neighbors[i];
    wiring->first_edge[node + 1] = (uint32_t)wiring->edges.count;
    return true;
}

bool wiring_connect(Wiring *wiring, Error *error)
{
    const uint32_t most_nodes = UINT32_MAX / wiring->circuit->neighborhood;
    if (wiring->nodes > most_nodes)
        return fail_system(error, "the circuit has %u wire cells, and the limit is %u",
                           wiring->nodes, most_nodes);
    wiring->first_edge = memory_try(wiring->nodes + 1, sizeof(uint32_t), error);
    // Most cells have two neighbours.
    if (!wiring->first_edge ||
        !ARRAY_TRY_RESERVE(wiring->edges, (size_t)wiring->nodes * 5 / 2, error))
        return false;
    return wiring_visit(wiring, add_edges, &(EdgeCollector){wiring, error});
}

static uint32_t count_neighbors(const Circuit *circuit, Vec3 at, uint32_t mask)
{
    uint32_t count = 0;
    for (; mask; mask &= mask - 1) {
        const int32_t i = __builtin_ctz(mask);
        count += circuit_get(circuit, vec3_add(at, vec3_around(i))) != CELL_EMPTY;
    }
    return count;
}

// Each sample is one cell of a brick, and stands for all the cells of that brick.
double wiring_sample_junctions(const Circuit *circuit)
{
    enum {
        SAMPLES = 200
    };
    const uint32_t mask = neighbor_mask(circuit->neighborhood);
    uint64_t all = 1, junctions = 0;
    for (uint64_t sample = 0; sample < MIN(SAMPLES, 4 * circuit->bricks.count); sample++) {
        const uint64_t random = hash_mix(sample + 1);
        const Brick *brick = &circuit->bricks.items[(random >> 16) % circuit->bricks.count];
        uint64_t cells = 0;
        Vec3 chosen = brick->origin;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
            for (uint64_t bits = brick_wire(brick, layer); bits; bits &= bits - 1)
                if (++cells == 1 || hash_mix(random + cells) % cells == 0)
                    chosen = brick_position(brick, layer, __builtin_ctzll(bits));
        all += cells;
        junctions += count_neighbors(circuit, chosen, mask) == 2 ? 0 : cells;
    }
    return (double)junctions / (double)all;
}
