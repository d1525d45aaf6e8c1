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
    HALO_SIDE = BRICK_SIDE + 2
};

// A brick and the shell of cells around it. Index 0 is one cell before the brick.
typedef struct {
    uint16_t wire[HALO_SIDE][HALO_SIDE];            // [z][y], a bit for each x
    uint32_t node[HALO_SIDE][HALO_SIDE][HALO_SIDE]; // valid where there is wire
} Halo;

// In a layer of the brick that lies `dx`, `dy` from another, the cells that touch that other.
static uint64_t facing_cells(int32_t dx, int32_t dy)
{
    static const uint64_t columns[] = {0x8080808080808080, UINT64_MAX, 0x0101010101010101};
    static const uint64_t rows[] = {0xff00000000000000, UINT64_MAX, 0xff};
    return columns[dx + 1] & rows[dy + 1];
}

static void halo_add(Halo *halo, const Wiring *wiring, const Brick *centre, Vec3 side)
{
    const int32_t first = side.z < 0 ? BRICK_SIDE - 1 : 0, last = side.z > 0 ? 0 : BRICK_SIDE - 1;
    // Thin wire touches few sides, and the others need no look-up.
    uint64_t touching = 0;
    for (int32_t layer = first; layer <= last; layer++)
        touching |= brick_wire(centre, BRICK_SIDE - 1 - layer) & facing_cells(-side.x, -side.y);
    const Vec3 shift = vec3(side.x * BRICK_SIDE, side.y * BRICK_SIDE, side.z * BRICK_SIDE);
    const Brick *brick =
        touching ? circuit_find_brick(wiring->circuit, vec3_add(centre->origin, shift)) : NULL;

    for (int32_t layer = first; brick && layer <= last; layer++) {
        for (uint64_t bits = brick_wire(brick, layer) & facing_cells(side.x, side.y); bits;
             bits &= bits - 1) {
            const int32_t bit = __builtin_ctzll(bits);
            const Vec3 at = vec3_subtract(brick_position(brick, layer, bit), centre->origin);
            halo->wire[at.z + 1][at.y + 1] |= (uint16_t)(1 << (at.x + 1));
            halo->node[at.z + 1][at.y + 1][at.x + 1] = wiring_node_in(wiring, brick, layer, bit);
        }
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

static uint32_t halo_neighbors(const Halo *halo, Vec3 local, uint32_t mask, uint32_t *neighbors)
{
    uint32_t around = 0, count = 0;
    for (int32_t z = 0; z < 3; z++)
        for (int32_t y = 0; y < 3; y++)
            around |= (uint32_t)(halo->wire[local.z + z][local.y + y] >> local.x & 7)
                      << (z * 9 + y * 3);
    for (around &= mask; around; around &= around - 1) {
        const int32_t i = __builtin_ctz(around);
        neighbors[count++] = halo->node[local.z + i / 9][local.y + i / 3 % 3][local.x + i % 3];
    }
    return count;
}

bool wiring_visit(const Wiring *wiring, WiringVisitor *visit, void *context)
{
    const uint32_t mask = neighbor_mask(wiring->circuit->neighborhood);
    const Brick *current = NULL;
    Halo halo = {0};
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(wiring->circuit, &cursor); node++) {
        if (!current || cursor.brick != current) {
            current = cursor.brick;
            memset(halo.wire, 0, sizeof halo.wire);
            for (int32_t i = 0; i < 27; i++)
                halo_add(&halo, wiring, current, vec3_around(i));
        }
        uint32_t neighbors[NEIGHBORS_26];
        const Vec3 local = vec3_subtract(cursor.at, cursor.brick->origin);
        const uint32_t count = halo_neighbors(&halo, local, mask, neighbors);
        if (!visit(context, node, cursor.at, neighbors, count))
            return false;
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
    if (!wiring->first_edge)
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
