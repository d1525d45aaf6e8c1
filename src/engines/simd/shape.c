#include "engines/simd/shape.h"

enum {
    MOST_TILES = 64,
    TILE_WIDTH = SIMD_WIDEST_GROUP,
};

static SimdShape shape_in_order(Vec3 size, AxisOrder order)
{
    const Vec3 cells = axis_order_apply(order, size);
    SimdShape shape = {.order = order, .flat = cells.z == 1};
    const size_t layers_at_once = shape.flat ? 1 : SIMD_LAYERS_AT_ONCE;
    shape.strips = howmany((size_t)cells.x, 64);
    shape.width = roundup((size_t)cells.y, (size_t)TILE_WIDTH);
    shape.layers = roundup((size_t)cells.z, layers_at_once);

    // An odd number of groups spreads the layers over the cache's sets.
    const size_t group_words = SIMD_WIDEST_GROUP * shape.strips;
    shape.layer_stride = ((shape.width / SIMD_WIDEST_GROUP + 1) | 1) * group_words;
    shape.origin = group_words + (shape.flat ? 0 : shape.layer_stride);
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

typedef struct {
    const SimdShape *shape;
    size_t lanes;
} Interleaving;

static uint64_t address_term(const void *context, int axis, uint64_t at)
{
    const SimdShape *shape = ((const Interleaving *)context)->shape;
    const size_t lanes = ((const Interleaving *)context)->lanes, group = 2 * lanes;
    if (axis == AXIS_X)
        return at % shape->strips * group * 64 + at / shape->strips;
    if (axis == AXIS_Y)
        return ((at - at % group) * shape->strips + at % 2 * lanes + at % group / 2) * 64;
    return simd_word(shape, 0, at) * 64;
}

bool simd_layout(const SimdShape *shape, size_t lanes, Vec3 size, PlaneLayout *layout, Error *error)
{
    return plane_layout_create(layout, size, shape->order, address_term,
                               &(Interleaving){shape, lanes}, error);
}

SimdPatch simd_brick_patch(const SimdShape *shape, Vec3 origin)
{
    const uint8_t b = shape->order.axis[1], c = shape->order.axis[2];
    Vec3 corner = origin;
    corner.on[b] = MIN(origin.on[b] + BRICK_SIDE, (int32_t)shape->width) - 1;
    corner.on[c] = MIN(origin.on[c] + BRICK_SIDE, (int32_t)shape->layers) - 1;
    const SimdPlace low = simd_place(shape, origin), high = simd_place(shape, corner);
    return (SimdPatch){low.band, high.band, (UINT64_C(2) << high.tile) - (UINT64_C(1) << low.tile)};
}

void simd_mark_brick(const SimdShape *shape, Vec3 origin, uint64_t *tiles)
{
    const SimdPatch patch = simd_brick_patch(shape, origin);
    for (size_t band = patch.first_band; band <= patch.last_band; band++)
        tiles[band] |= patch.tiles;
}
