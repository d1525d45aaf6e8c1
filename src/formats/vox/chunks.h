// The chunks of a MagicaVoxel file, parsed but not yet interpreted.
#pragma once

#include "formats/reader.h"

enum {
    VOX_MODEL_SIDE = 256,
    VOX_VOXEL_BYTES = 4, // x, y, z, colour index
};

#define VOX_NAMES_CHUNK "wwNM" // wwsim's own; see names.h

// Axis i of the result is axis `source[i]` of the input, times `sign[i]`, plus `shift[i]`.
typedef struct {
    uint8_t source[AXES];
    int8_t sign[AXES];
    int64_t shift[AXES];
} VoxTransform;

#define VOX_IDENTITY ((VoxTransform){{AXIS_X, AXIS_Y, AXIS_Z}, {1, 1, 1}, {0}})

typedef struct {
    Vec3 size;
    const uint8_t *voxels; // in the file's bytes
    uint32_t count;
    uint32_t bricks;           // blocks of 8x8x8 that hold a voxel
    uint32_t uncounted_bricks; // of its box, in place of those, if it is dense
} VoxModel;

typedef enum {
    VOX_TRANSFORM,
    VOX_GROUP,
    VOX_SHAPE,
} VoxNodeKind;

typedef struct {
    VoxNodeKind kind;
    size_t offset; // in the file, for messages
    Span name;
    bool hidden;
    int32_t layer;
    VoxTransform transform;
    size_t first_child, children; // in VoxFile.children: node ids, or a shape's model
} VoxNode;

typedef struct {
    int32_t version;
    ARRAY(VoxModel) models;
    ARRAY(VoxNode) nodes;
    ARRAY(int32_t) children;
    Map node_numbers; // id -> 1-based place in `nodes`
    Map hidden_layers;
    Color palette[PALETTE_SIZE];   // by the index that voxels hold
    uint8_t indices[PALETTE_SIZE]; // by the number that the editor shows
    bool has_material[PALETTE_SIZE];
    bool animated;
    Span names; // the content of that chunk; it points nowhere if there is none
} VoxFile;

bool vox_parse(Span content, VoxFile *file, Error *error);
void vox_file_free(VoxFile *file);
