#include "engines/hashlife/root_grid.h"

static AxisOrder thinnest_last(const Circuit *circuit)
{
    static const AxisOrder orders[AXES] = {
        {{AXIS_Y, AXIS_Z, AXIS_X}}, {{AXIS_X, AXIS_Z, AXIS_Y}}, {{AXIS_X, AXIS_Y, AXIS_Z}}};
    const Box wire = circuit->size.z > 1 ? circuit_wire_bounds(circuit) : box_empty();
    int thinnest = AXIS_Z;
    for (int axis = AXIS_Y; axis >= AXIS_X && !box_is_empty(wire); axis--)
        if (box_size(wire).on[axis] < box_size(wire).on[thinnest])
            thinnest = axis;
    return orders[thinnest];
}

RootGrid roots_plan(const Circuit *circuit)
{
    RootGrid roots = {thinnest_last(circuit)};
    const Vec3 size = axis_order_apply(roots.order, circuit->size);
    while (MAX(size.x, size.y) > (ROOT_GRID_SIDE * TILE_SIDE) << roots.level)
        roots.level++;
    roots.width = howmany(size.x, TILE_SIDE << roots.level);
    roots.height = howmany(size.y, TILE_SIDE << roots.level);
    return roots;
}

void roots_free(RootGrid *roots)
{
    ARRAY_FREE(roots->slabs);
    free(roots->next_brick);
    roots->next_brick = NULL;
}

// In Morton order, the axis whose coordinates differ in the highest bit decides.
static int compare_slabs(const void *a, const void *b)
{
    const Vec3 first = ((const Slab *)a)->corner, second = ((const Slab *)b)->corner;
    const int32_t in_x = first.x ^ second.x, in_y = first.y ^ second.y;
    if (!in_x && !in_y)
        return second.z - first.z;
    const bool x_decides = in_y < in_x && in_y < (in_x ^ in_y);
    return x_decides ? first.x - second.x : first.y - second.y;
}

static bool gather_slabs(RootGrid *roots, const Circuit *circuit, Map *numbers, Error *error)
{
    uint64_t number = 0; // the last brick's, which the next is likely to share
    for (uint32_t i = 0; i < circuit->bricks.count; i++) {
        const Vec3 at = axis_order_apply(roots->order, circuit->bricks.items[i].origin);
        const Vec3 corner = vec3(at.x & -TILE_SIDE, at.y & -TILE_SIDE, at.z);
        if (!number || !vec3_equal(roots->slabs.items[number - 1].corner, corner))
            number = map_get(numbers, vec3_key(corner));
        if (!number) {
            number = roots->slabs.count + 1;
            if (!ARRAY_TRY_PUSH(roots->slabs, error, (Slab){corner}) ||
                !map_try_put(numbers, vec3_key(corner), number, error))
                return false;
        }
        Slab *slab = &roots->slabs.items[number - 1];
        roots->next_brick[i] = slab->first_brick; // NOLINT(clang-analyzer-core.NullDereference)
        slab->first_brick = i + 1;
    }
    return true;
}

static bool same_square(Vec3 a, Vec3 b, uint32_t level)
{
    return ((a.x ^ b.x) | (a.y ^ b.y)) >> (TILE_SHIFT + level) == 0;
}

// A block, at whatever offset, draws on at most nine of the columns that the circuit begins with.
static size_t find_deepest_column(const RootGrid *roots, int32_t depth)
{
    size_t most = 1;
    for (size_t i = 0, slabs = 0; i < roots->slabs.count; i++) {
        const bool continues =
            i && same_square(roots->slabs.items[i - 1].corner, roots->slabs.items[i].corner, 0);
        slabs = continues ? slabs + 1 : 1;
        most = MAX(most, slabs);
    }
    return MIN(9 * most * BRICK_SIDE, (size_t)depth);
}

bool roots_survey(RootGrid *roots, const Circuit *circuit, Error *error)
{
    roots_free(roots);
    roots->next_brick = memory_try(circuit->bricks.count, sizeof(uint32_t), error);
    Map numbers = {0};
    const bool gathered = roots->next_brick && gather_slabs(roots, circuit, &numbers, error);
    map_free(&numbers);
    ARRAY_SORT(roots->slabs, compare_slabs);
    roots->deepest_column =
        find_deepest_column(roots, axis_order_apply(roots->order, circuit->size).z);
    return gathered;
}

static Vec3 place_in_slab(const RootGrid *roots, const Slab *slab, const Brick *brick)
{
    return vec3_subtract(axis_order_apply(roots->order, brick->origin), slab->corner);
}

INLINE void prefetch_slab(const RootGrid *roots, const Slab *slab, const Circuit *circuit)
{
    for (uint32_t number = slab->first_brick; number; number = roots->next_brick[number - 1])
        brick_prefetch(&circuit->bricks.items[number - 1]);
}

// Puts the slab's layers under the column `above`.
static NodeId build_slab(const RootGrid *roots, const Slab *slab, const Circuit *circuit,
                         Allocator *allocator, NodeId above)
{
    Tile tiles[BRICK_SIDE];
    uint32_t layers = 0;
    const bool is_flat = circuit->size.z == 1; // and so in its own order of axes
    for (uint32_t number = slab->first_brick; number; number = roots->next_brick[number - 1]) {
        const Brick *brick = &circuit->bricks.items[number - 1];
        const Vec3 at = place_in_slab(roots, slab, brick);
        WordPair cube[BRICK_SIDE];
        if (is_flat)
            cube[0] = (WordPair){brick->low[0], brick->high[0]};
        else
            brick_turn(brick, roots->order, cube);
        for (int32_t z = 0; z < (is_flat ? 1 : BRICK_SIDE); z++) {
            const uint64_t low = cube[z][0], high = cube[z][1];
            if (!(low | high))
                continue;
            if (!(layers >> z & 1))
                tiles[z] = (Tile){0};
            layers |= UINT32_C(1) << z;
            tile_put_patch(&tiles[z], at.x, at.y, (TilePatch){low, high});
        }
    }
    for (int32_t z = BRICK_SIDE - 1; z >= 0; z--)
        if (layers >> z & 1)
            above = make_layer(allocator, &tiles[z], (uint32_t)(slab->corner.z + z), above);
    return above;
}

static size_t quarter_of(Vec3 at, uint32_t level)
{
    const uint32_t shift = TILE_SHIFT + level - 1;
    return (size_t)(at.x >> shift & 1) + 2 * (size_t)(at.y >> shift & 1);
}

static size_t grid_index(const RootGrid *roots, Vec3 at)
{
    const uint32_t shift = TILE_SHIFT + roots->level;
    return (size_t)(at.y >> shift) * (size_t)roots->width + (size_t)(at.x >> shift);
}

// Builds the square that holds slab `*next`, and moves on to the first slab beyond it. NO_NODE if
// the store is full.
static NodeId build_square(const RootGrid *roots, const Circuit *circuit, Allocator *allocator,
                           uint32_t level, size_t *next)
{
    const Vec3 inside = roots->slabs.items[*next].corner;
    NodeKey key = {0};
    NodeId column = EMPTY_NODE;
    while (*next < roots->slabs.count &&
           same_square(inside, roots->slabs.items[*next].corner, level)) {
        const Slab *slab = &roots->slabs.items[*next];
        if (level > 0) {
            const NodeId quarter = build_square(roots, circuit, allocator, level - 1, next);
            if (quarter == NO_NODE)
                return NO_NODE;
            key.quarters[quarter_of(slab->corner, level)] = quarter;
        } else if (store_reserve(allocator->store, BRICK_SIDE, BRICK_SIDE)) {
            if (*next + 1 < roots->slabs.count)
                prefetch_slab(roots, slab + 1, circuit);
            column = build_slab(roots, slab, circuit, allocator, column);
            ++*next;
        } else {
            return NO_NODE;
        }
    }
    if (level == 0)
        return column;
    return store_reserve(allocator->store, 1, 0) ? make_node(allocator, key, (uint8_t)level)
                                                 : NO_NODE;
}

bool roots_build(const RootGrid *roots, const Circuit *circuit, Allocator *allocator, NodeId *grid)
{
    memset(grid, 0, ROOT_GRID_NODES * sizeof *grid);
    for (size_t next = 0; next < roots->slabs.count;) {
        const size_t index = grid_index(roots, roots->slabs.items[next].corner);
        const NodeId node = build_square(roots, circuit, allocator, roots->level, &next);
        if (node == NO_NODE)
            return false;
        grid[index] = node;
    }
    return store_reserve(allocator->store, 0, 0);
}

NodeId roots_column(const RootGrid *roots, const Store *store, const NodeId *grid, Vec3 at)
{
    NodeId node = grid[grid_index(roots, at)];
    for (uint32_t level = roots->level; level > 0; level--)
        node = store->nodes.items[node].key.quarters[quarter_of(at, level)];
    return node;
}

// The first layer of a column that is not below `z`.
static NodeId climb(const Store *store, NodeId column, int32_t z)
{
    while (column != EMPTY_NODE && store->nodes.items[column].key.z < (uint32_t)z)
        column = store->nodes.items[column].key.above;
    return column;
}

// The bricks have no electrons yet, and most need none.
static void read_slab(const RootGrid *roots, const Slab *slab, const Store *store, NodeId lowest,
                      Circuit *circuit)
{
    const Tile *tiles[BRICK_SIDE] = {0}; // those with an electron
    bool quiet = true;
    for (NodeId layer = lowest; layer != EMPTY_NODE; layer = store->nodes.items[layer].key.above) {
        const uint32_t z = store->nodes.items[layer].key.z - (uint32_t)slab->corner.z;
        if (z >= BRICK_SIDE)
            break;
        if (tile_has_electrons(store_tile_of(store, layer))) {
            tiles[z] = store_tile_of(store, layer);
            quiet = false;
        }
    }
    if (quiet)
        return;
    for (uint32_t number = slab->first_brick; number; number = roots->next_brick[number - 1]) {
        Brick *brick = &circuit->bricks.items[number - 1];
        const Vec3 at = place_in_slab(roots, slab, brick);
        WordPair cube[BRICK_SIDE] = {0};
        for (int32_t z = 0; z < BRICK_SIDE; z++) {
            if (!tiles[z])
                continue;
            const TilePatch patch = tile_patch(tiles[z], at.x, at.y);
            cube[z] = (WordPair){plane_cells(patch.low, patch.high, PLANE_HEADS),
                                 plane_cells(patch.low, patch.high, PLANE_TAILS)};
        }
        brick_set_turned_electrons(brick, roots->order, cube);
    }
}

void roots_read(const RootGrid *roots, const Store *store, const NodeId *grid, Circuit *circuit)
{
    circuit_clear_electrons(circuit);
    // Backwards, each column's slabs come from the lowest, as its layers do.
    NodeId column = EMPTY_NODE;
    for (size_t i = roots->slabs.count; i > 0; i--) {
        const Slab *slab = &roots->slabs.items[i - 1];
        if (i == roots->slabs.count || !same_square(slab[0].corner, slab[1].corner, 0))
            column = roots_column(roots, store, grid, slab->corner);
        column = climb(store, column, slab->corner.z);
        read_slab(roots, slab, store, column, circuit);
    }
}

Cell roots_cell(const RootGrid *roots, const Store *store, const NodeId *grid, Vec3 at)
{
    const Tile *tile =
        store_tile_of(store, climb(store, roots_column(roots, store, grid, at), at.z));
    return tile_cell(tile, at.x % TILE_SIDE, at.y % TILE_SIDE);
}

// Nodes never change, so the layers below the cell are made again. They are linked upwards, and are
// reversed on the way there through their `partial` fields, which a layer has no other use for.
static NodeId excite_column(Allocator *allocator, NodeId column, Vec3 at)
{
    Node *nodes = allocator->store->nodes.items;
    NodeId below = EMPTY_NODE;
    while (nodes[column].key.z != (uint32_t)at.z) {
        nodes[column].partial = below;
        below = column;
        column = nodes[column].key.above;
    }
    Tile tile = *store_tile_of(allocator->store, column);
    tile_excite(&tile, at.x % TILE_SIDE, at.y % TILE_SIDE);
    column = make_layer(allocator, &tile, (uint32_t)at.z, nodes[column].key.above);
    for (; below != EMPTY_NODE; below = (NodeId)nodes[below].partial) {
        NodeKey key = nodes[below].key;
        key.above = column;
        column = make_node(allocator, key, 0);
    }
    return column;
}

static NodeId excite_square(Allocator *allocator, NodeId node, uint32_t level, Vec3 at)
{
    if (level == 0)
        return excite_column(allocator, node, at);
    NodeKey key = allocator->store->nodes.items[node].key;
    NodeId *quarter = &key.quarters[quarter_of(at, level)];
    *quarter = excite_square(allocator, *quarter, level - 1, at);
    return make_node(allocator, key, (uint8_t)level);
}

bool roots_excite(const RootGrid *roots, Allocator *allocator, NodeId *grid, Vec3 at)
{
    if (!store_reserve(allocator->store, roots->level + roots->deepest_column, 1))
        return false;
    NodeId *node = &grid[grid_index(roots, at)];
    *node = excite_square(allocator, *node, roots->level, at);
    return true;
}
