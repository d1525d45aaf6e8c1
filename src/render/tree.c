#include "render/tree.h"

#include <string.h>

enum {
    CHILDREN = 64,
    LEAVES_A_BRICK = 8,
};

typedef ARRAY(uint64_t) Keys;

static uint64_t morton_key(Vec3 at)
{
    uint64_t key = 0;
    for (int32_t bit = 0; (at.x | at.y | at.z) >> bit; bit++)
        for (int axis = 0; axis < AXES; axis++)
            key |= (uint64_t)(at.on[axis] >> bit & 1) << (AXES * bit + axis);
    return key;
}

// morton_key within a brick, where it is needed for every cell.
static uint32_t place_in_brick(int32_t layer, int32_t bit)
{
    static const uint32_t spread[BRICK_SIDE] = {0, 1, 8, 9, 64, 65, 72, 73};
    return spread[bit % BRICK_SIDE] | spread[bit / BRICK_SIDE] << 1 | spread[layer] << 2;
}

static void scatter_layer(uint64_t cells, int32_t layer, uint64_t masks[LEAVES_A_BRICK])
{
    for (; cells; cells &= cells - 1) {
        const uint32_t place = place_in_brick(layer, __builtin_ctzll(cells));
        masks[place / CHILDREN] |= UINT64_C(1) << place % CHILDREN;
    }
}

static int compare_bricks(const void *a, const void *b)
{
    return compare_numbers(((const TreeBrick *)a)->key, ((const TreeBrick *)b)->key);
}

static void place_bricks(Trees *trees, const Circuit *circuit)
{
    trees->wire_bounds = circuit_wire_bounds(circuit);
    trees->bounds = circuit_voxel_bounds(circuit);
    if (box_is_empty(trees->bounds))
        trees->bounds = box_of_size(vec3(1, 1, 1));
    for (int axis = 0; axis < AXES; axis++) {
        trees->origin.on[axis] = trees->bounds.low.on[axis] / BRICK_SIDE * BRICK_SIDE;
        const int32_t last = MAX(trees->bounds.high.on[axis] - trees->origin.on[axis], BRICK_SIDE);
        while (last >> trees->root_shift >= 4)
            trees->root_shift += 2;
    }
    for (uint32_t number = 0; number < circuit->bricks.count; number++) {
        const Vec3 at = vec3_subtract(circuit->bricks.items[number].origin, trees->origin);
        // A brick out there was emptied after it was made.
        if (at.x >= 0 && at.y >= 0 && at.z >= 0)
            ARRAY_PUSH(trees->bricks, (TreeBrick){morton_key(at) / CHILDREN, number, 0});
    }
    qsort(trees->bricks.items, trees->bricks.count, sizeof(TreeBrick), compare_bricks);
}

static void add_wire_leaves(Trees *trees, Keys *keys, TreeBrick *placed, const Brick *brick)
{
    uint64_t masks[LEAVES_A_BRICK] = {0};
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        scatter_layer(brick_wire(brick, layer), layer, masks);
    for (uint32_t leaf = 0; leaf < LEAVES_A_BRICK; leaf++) {
        if (!masks[leaf])
            continue;
        placed->leaves |= (uint8_t)(1 << leaf);
        ARRAY_PUSH(trees->wire, (TreeNode){.mask = masks[leaf]});
        ARRAY_PUSH(*keys, placed->key + leaf);
    }
}

static TreeNode scenery_leaf(Trees *trees, const Color colors[CHILDREN])
{
    if (memcmp(colors, colors + 1, (CHILDREN - 1) * sizeof *colors) == 0)
        return (TreeNode){.first = colors[0]};
    TreeNode leaf = {.first = (uint32_t)trees->colors.count};
    for (int32_t child = 0; child < CHILDREN; child++) {
        if (colors[child]) {
            leaf.mask |= UINT64_C(1) << child;
            ARRAY_PUSH(trees->colors, colors[child]);
        }
    }
    return leaf;
}

static void add_scenery_leaves(Trees *trees, Keys *keys, uint64_t key, const Circuit *circuit,
                               const Brick *brick)
{
    Color colors[LEAVES_A_BRICK * CHILDREN] = {0};
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        uint64_t cells = brick_voxels(circuit, brick, layer) & ~brick_wire(brick, layer);
        for (; cells; cells &= cells - 1) {
            const int32_t bit = __builtin_ctzll(cells);
            colors[place_in_brick(layer, bit)] = brick_color(circuit, brick, layer, bit);
        }
    }
    for (size_t leaf = 0; leaf < LEAVES_A_BRICK; leaf++) {
        const TreeNode node = scenery_leaf(trees, colors + leaf * CHILDREN);
        if (node.mask || node.first) {
            ARRAY_PUSH(trees->scenery, node);
            ARRAY_PUSH(*keys, key + leaf);
        }
    }
}

static TreeNode merged_if_solid(const TreeNodes *nodes, TreeNode node)
{
    const TreeNode *children = &nodes->items[node.first];
    bool solid = node.mask == UINT64_MAX;
    for (int32_t child = 0; child < CHILDREN && solid; child++)
        solid = !children[child].mask && children[child].first == children[0].first;
    return solid ? (TreeNode){.first = children[0].first} : node;
}

static bool reserve_nodes(TreeNodes *nodes, Keys *keys, size_t more, Error *error)
{
    if (!ARRAY_TRY_RESERVE(*nodes, nodes->count + more, error))
        return false;
    return ARRAY_TRY_RESERVE(*keys, nodes->count + more, error);
}

// `keys` has a key for each node, in rising order within a level.
static bool add_upper_levels(TreeNodes *nodes, Keys *keys, int32_t root_shift, Error *error)
{
    size_t child = 0;
    if (!reserve_nodes(nodes, keys, 0, error))
        return false;
    for (int32_t shift = 2; shift <= root_shift; shift += 2) {
        for (const size_t level_end = nodes->count; child < level_end;) {
            const uint64_t key = keys->items[child] / CHILDREN;
            TreeNode parent = {.first = (uint32_t)child};
            for (; child < level_end && keys->items[child] / CHILDREN == key; child++) {
                parent.mask |= UINT64_C(1) << keys->items[child] % CHILDREN;
                nodes->items[child].parent = (uint32_t)nodes->count;
            }
            parent = merged_if_solid(nodes, parent);
            if (!reserve_nodes(nodes, keys, 1, error))
                return false;
            ARRAY_PUSH(*nodes, parent);
            ARRAY_PUSH(*keys, key);
        }
    }
    return true;
}

static bool build_wire(Trees *trees, const Circuit *circuit, Keys *keys, Error *error)
{
    for (size_t i = 0; i < trees->bricks.count; i++) {
        TreeBrick *placed = &trees->bricks.items[i];
        if (!reserve_nodes(&trees->wire, keys, LEAVES_A_BRICK, error))
            return false;
        add_wire_leaves(trees, keys, placed, &circuit->bricks.items[placed->number]);
    }
    const size_t leaves = trees->wire.count;
    if (!add_upper_levels(&trees->wire, keys, trees->root_shift, error))
        return false;
    uint32_t tint = (uint32_t)trees->wire.count;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        trees->wire.items[leaf].first = tint;
        tint += (uint32_t)popcount(trees->wire.items[leaf].mask);
    }
    trees->wire_cells = tint - trees->wire.count;
    trees->electrons = memory_try(trees->wire.count + 1, sizeof *trees->electrons, error);
    return trees->electrons != NULL;
}

static bool build_scenery(Trees *trees, const Circuit *circuit, Keys *keys, Error *error)
{
    for (size_t i = 0; i < trees->bricks.count && circuit->paints.count; i++) {
        const TreeBrick *placed = &trees->bricks.items[i];
        if (!reserve_nodes(&trees->scenery, keys, LEAVES_A_BRICK, error))
            return false;
        if (!ARRAY_TRY_RESERVE(trees->colors, trees->colors.count + LEAVES_A_BRICK * CHILDREN,
                               error))
            return false;
        add_scenery_leaves(trees, keys, placed->key, circuit,
                           &circuit->bricks.items[placed->number]);
    }
    return add_upper_levels(&trees->scenery, keys, trees->root_shift, error);
}

bool trees_build(Trees *trees, const Circuit *circuit, Error *error)
{
    *trees = (Trees){0};
    if (!ARRAY_TRY_RESERVE(trees->bricks, circuit->bricks.count, error))
        return false;
    place_bricks(trees, circuit);
    Keys wire_keys = {0}, scenery_keys = {0};
    const bool built = build_wire(trees, circuit, &wire_keys, error) &&
                       build_scenery(trees, circuit, &scenery_keys, error);
    ARRAY_FREE(wire_keys);
    ARRAY_FREE(scenery_keys);
    return built;
}

static TreeElectrons gather_electrons(const TreeNode *node, const TreeElectrons *electrons)
{
    TreeElectrons gathered = {0};
    const TreeElectrons *child = &electrons[node->first];
    for (uint64_t rest = node->mask; rest; rest &= rest - 1, child++) {
        gathered.heads |= child->heads ? rest & -rest : 0;
        gathered.tails |= child->tails ? rest & -rest : 0;
    }
    return gathered;
}

void trees_read_electrons(Trees *trees, const Circuit *circuit)
{
    size_t node = 0;
    for (size_t i = 0; i < trees->bricks.count; i++) {
        const TreeBrick *placed = &trees->bricks.items[i];
        const Brick *brick = &circuit->bricks.items[placed->number];
        uint64_t heads[LEAVES_A_BRICK] = {0}, tails[LEAVES_A_BRICK] = {0};
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            scatter_layer(brick_heads(brick, layer), layer, heads);
            scatter_layer(brick_tails(brick, layer), layer, tails);
        }
        for (int32_t leaf = 0; leaf < LEAVES_A_BRICK; leaf++)
            if (placed->leaves >> leaf & 1)
                trees->electrons[node++] = (TreeElectrons){heads[leaf], tails[leaf]};
    }
    for (; node < trees->wire.count; node++)
        trees->electrons[node] = gather_electrons(&trees->wire.items[node], trees->electrons);
}

// The brightest, if any glows, so that activity shows from any distance; or else their mean.
static Color merge_tints(const Color *tints, uint32_t count)
{
    Color brightest = 0;
    uint32_t sums[AXES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        brightest = MAX(brightest, tints[i]);
        for (uint32_t channel = 0; channel < AXES; channel++)
            sums[channel] += tints[i] >> 8 * channel & UINT8_MAX;
    }
    if (color_alpha(brightest) || !count)
        return brightest;
    return sums[0] / count | sums[1] / count << 8 | sums[2] / count << 16;
}

// `leaf` is the brick's first.
static void place_tints(const Trees *trees, const TreeBrick *placed, size_t leaf,
                        const Brick *brick, const Color *tints, Color *arranged)
{
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        for (uint64_t cells = brick_wire(brick, layer); cells; cells &= cells - 1) {
            const uint32_t place = place_in_brick(layer, __builtin_ctzll(cells));
            const TreeNode *node =
                &trees->wire
                     .items[leaf + popcount(placed->leaves & ((1U << place / CHILDREN) - 1))];
            arranged[node->first + popcount(node->mask & ((UINT64_C(1) << place % CHILDREN) - 1))] =
                *tints++;
        }
    }
}

bool trees_arrange_tints(const Trees *trees, const Circuit *circuit, const Color *by_cell,
                         Tints *arranged, Error *error)
{
    Wiring wiring;
    const bool ready = wiring_create(&wiring, circuit, error) &&
                       ARRAY_TRY_RESERVE(*arranged, trees_count_tints(trees), error);
    for (size_t i = 0, leaf = 0; i < trees->bricks.count && ready; i++) {
        const TreeBrick *placed = &trees->bricks.items[i];
        place_tints(trees, placed, leaf, &circuit->bricks.items[placed->number],
                    by_cell + wiring.first_node[placed->number * BRICK_SIDE], arranged->items);
        leaf += popcount(placed->leaves);
    }
    for (size_t i = 0; i < trees->wire.count && ready; i++) {
        const TreeNode *node = &trees->wire.items[i];
        arranged->items[i] =
            merge_tints(arranged->items + node->first, (uint32_t)popcount(node->mask));
    }
    arranged->count = ready ? trees_count_tints(trees) : 0;
    wiring_free(&wiring);
    return ready;
}

void trees_retint(const Trees *trees, Vec3 at, Color tint, Color *arranged)
{
    if (!box_holds(trees->wire_bounds, at))
        return;
    const uint64_t key = morton_key(vec3_subtract(at, trees->origin));
    const uint32_t root = (uint32_t)trees->wire.count - 1;
    uint32_t parent = root, index = root;
    for (int32_t shift = trees->root_shift; shift >= 0; shift -= 2) {
        const TreeNode *node = &trees->wire.items[parent = index];
        const uint64_t child = UINT64_C(1) << (key >> AXES * shift) % CHILDREN;
        if (!(node->mask & child))
            return;
        index = node->first + (uint32_t)popcount(node->mask & (child - 1));
    }
    // Once a tint stays as it was, so do all above it.
    for (; arranged[index] != tint; index = parent, parent = trees->wire.items[parent].parent) {
        arranged[index] = tint;
        if (index == root)
            break;
        const TreeNode *node = &trees->wire.items[parent];
        tint = merge_tints(arranged + node->first, (uint32_t)popcount(node->mask));
    }
}

size_t trees_count_tints(const Trees *trees)
{
    return trees->wire.count + trees->wire_cells;
}

void trees_free(Trees *trees)
{
    ARRAY_FREE(trees->wire);
    ARRAY_FREE(trees->scenery);
    ARRAY_FREE(trees->colors);
    ARRAY_FREE(trees->bricks);
    free(trees->electrons);
    *trees = (Trees){0};
}
