// The fragment engine's layout: the layers of the grid as tiles of one 2D texture, four cells along
// x to a texel. Empty texels surround each tile, and one more tile than there are layers stays
// empty, to stand for what lies below and above the grid.
#pragma once

#include "engines/planes.h"

enum {
    ATLAS_CHANNELS = 4
};

typedef struct {
    AxisOrder order;
    Vec3 tile; // texels along x and y, without the gap; z counts the layers
    int64_t tiles_a_row;
    int64_t width, height; // in texels
} Atlas;

// The atlas with the shortest longer side.
Atlas atlas_plan(Vec3 size);
// A cell's address is its byte in the texture.
bool atlas_layout(const Atlas *atlas, Vec3 size, PlaneLayout *layout, Error *error);

// The attributes of glsl/step/atlas.vert, as fractions of the texture.
typedef struct {
    float position[2], here[2], below[2], above[2];
} AtlasVertex;

typedef ARRAY(AtlasVertex) AtlasVertices;

enum {
    ATLAS_VERTICES_A_LAYER = 6
};

// Appends two triangles for each layer.
void atlas_add_layers(const Atlas *atlas, AtlasVertices *vertices);
// A point that reads the cell at `address`. The caller places it.
AtlasVertex atlas_probe(const Atlas *atlas, uint64_t address);
