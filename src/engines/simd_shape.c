#include "engines/simd_shape.h"

enum {
    MOST_TILES = 64,
    TILE_WIDTH = 2 * SIMD_LINE_WORDS, // large enough to hide the bookkeeping
};

static SimdShape shape_in_order(Vec3 size, AxisOrder order)
{
    const Vec3 cells = axis_order_apply(order, size);
    SimdShape shape = {.order = order, .flat = cells.z == 1};
    const size_t layers_at_once = shape.flat ? 1 : SIMD_LAYERS_AT_ONCE;
    shape.strips = howmany((size_t)cells.x, 64);
    shape.width = roundup((size_t)cells.y, (size_t)SIMD_LINE_WORDS);
    shape.layers = roundup((size_t)cells.z, layers_at_once);

    // An odd number of lines a row spreads the strips over the cache's sets.
    shape.strip_stride = ((shape.width / SIMD_LINE_WORDS + 1) | 1) * SIMD_LINE_WORDS;
    shape.layer_stride = shape.strips * shape.strip_stride;
    shape.origin = SIMD_LINE_WORDS + (shape.flat ? 0 : shape.layer_stride);
    shape.words = 2 * shape.origin + shape.layers * shape.layer_stride;

    const size_t along_b = howmany(shape.width, TILE_WIDTH),
                 along_c = shape.layers / layers_at_once;
    shape.bands_along_c = along_c > along_b;
    shape.bands = MAX(along_b, along_c);
    const size_t across = MIN(along_b, along_c), joined = howmany(across, MOST_TILES);
    shape.tiles_a_band = howmany(across, joined);
    shape.tile_width = TILE_WIDTH * (shape.bands_along_c ? joined : 1);
    shape.tile_layers = layers_at_once * (shape.bands_along_c ? 1 : joined);
    return shape;
}

// A walk along the strips sums one more than it steps, and a flat grid needs half the operations.
static size_t cost(const SimdShape *shape)
{
    return (shape->strips + 1) * shape->width * shape->layers * (shape->flat ? 1 : 2);
}

SimdShape simd_shape(Vec3 size)
{
    SimdShape best = shape_in_order(size, axis_orders[0]);
    for (size_t i = 1; i < COUNT_OF(axis_orders); i++) {
        const SimdShape other = shape_in_order(size, axis_orders[i]);
        if (cost(&other) < cost(&best))
            best = other;
    }
    return best;
}

static uint64_t address_term(const void *context, int axis, uint64_t coordinate)
{
    const SimdShape *shape = context;
    if (axis == AXIS_X)
        return coordinate % shape->strips * shape->strip_stride * 64 + coordinate / shape->strips;
    return (axis == AXIS_Y ? coordinate : simd_word(shape, 0, coordinate)) * 64;
}

PlaneLayout simd_layout(const SimdShape *shape, Vec3 size)
{
    return plane_layout_create(size, shape->order, address_term, shape);
}
