#include "engines/gpu/atlas.h"

#include <math.h>

static Atlas plan_in_order(Vec3 size, AxisOrder order)
{
    const Vec3 cells = axis_order_apply(order, size);
    Atlas atlas = {.order = order,
                   .tile = vec3(howmany(cells.x, ATLAS_CHANNELS), cells.y, cells.z)};
    const int64_t tiles = cells.z + (cells.z > 1); // a flat grid never looks up or down
    const int64_t across = atlas.tile.x + 1, down = atlas.tile.y + 1;
    const int64_t square = lround(sqrt((double)tiles * (double)down / (double)across));
    atlas.tiles_a_row = MAX(MIN(square, tiles), 1);
    atlas.width = atlas.tiles_a_row * across + 1;
    atlas.height = howmany(tiles, atlas.tiles_a_row) * down + 1;
    return atlas;
}

Atlas atlas_plan(Vec3 size)
{
    Atlas best = plan_in_order(size, axis_orders[0]);
    for (size_t i = 1; i < COUNT_OF(axis_orders); i++) {
        const Atlas other = plan_in_order(size, axis_orders[i]);
        if (MAX(other.width, other.height) < MAX(best.width, best.height))
            best = other;
    }
    return best;
}

static int64_t tile_left(const Atlas *atlas, int64_t layer)
{
    return 1 + layer % atlas->tiles_a_row * (atlas->tile.x + 1);
}

static int64_t tile_bottom(const Atlas *atlas, int64_t layer)
{
    return 1 + layer / atlas->tiles_a_row * (atlas->tile.y + 1);
}

static uint64_t address_term(const void *context, int axis, uint64_t coordinate)
{
    const Atlas *atlas = context;
    const int64_t at = (int64_t)coordinate;
    if (axis == AXIS_X)
        return coordinate;
    return (uint64_t)(axis == AXIS_Y
                          ? at * atlas->width
                          : tile_bottom(atlas, at) * atlas->width + tile_left(atlas, at)) *
           ATLAS_CHANNELS;
}

bool atlas_layout(const Atlas *atlas, Vec3 size, PlaneLayout *layout, Error *error)
{
    return plane_layout_create(layout, size, atlas->order, address_term, atlas, error);
}

// Bit 0 of `corner` is the right edge, and bit 1 the top.
static void tile_corner(const Atlas *atlas, int64_t layer, int64_t corner, float point[2])
{
    const int64_t x = tile_left(atlas, layer) + (corner & 1) * atlas->tile.x,
                  y = tile_bottom(atlas, layer) + (corner >> 1) * atlas->tile.y;
    point[0] = (float)x / (float)atlas->width;
    point[1] = (float)y / (float)atlas->height;
}

void atlas_add_layers(const Atlas *atlas, AtlasVertices *vertices)
{
    static const int64_t corners[ATLAS_VERTICES_A_LAYER] = {0, 1, 2, 2, 1, 3};
    const int64_t empty = atlas->tile.z;
    for (int64_t layer = 0; layer < atlas->tile.z; layer++) {
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            AtlasVertex vertex;
            tile_corner(atlas, layer, corners[i], vertex.position);
            tile_corner(atlas, layer, corners[i], vertex.here);
            tile_corner(atlas, layer ? layer - 1 : empty, corners[i], vertex.below);
            tile_corner(atlas, layer + 1, corners[i], vertex.above);
            ARRAY_PUSH(*vertices, vertex);
        }
    }
}

AtlasVertex atlas_probe(const Atlas *atlas, uint64_t address)
{
    const int64_t texel = (int64_t)(address / ATLAS_CHANNELS), x = texel % atlas->width,
                  y = texel / atlas->width;
    AtlasVertex vertex = {.here = {((float)x + 0.5f) / (float)atlas->width,
                                   ((float)y + 0.5f) / (float)atlas->height}};
    (address % ATLAS_CHANNELS < 2 ? vertex.below : vertex.above)[address % 2] = 1;
    return vertex;
}
