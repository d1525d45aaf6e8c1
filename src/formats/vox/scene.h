// Walks a .vox file's scene graph to a list of placed models.
#pragma once

#include "formats/vox/chunks.h"

enum {
    VOX_MOST_DEPTH = 256,
    VOX_MOST_INSTANCES = 1 << 20,
};

typedef struct {
    const VoxModel *model;
    VoxTransform transform; // from a voxel of the model to a cell of the world
    Span name;
} VoxInstance;

typedef struct {
    ARRAY(VoxInstance) instances; // the visible ones, depth first
    bool has_hidden;
    uint64_t bricks;               // about as many as they fill
    int64_t low[AXES], high[AXES]; // around all of them, margins included
} VoxScene;

// Checks the limits on what is placed. The caller frees `instances`.
bool vox_build_scene(const VoxFile *file, VoxScene *scene, Error *error);

// `input` is the coordinate along source[axis].
static inline int64_t vox_apply(const VoxTransform *transform, int axis, int64_t input)
{
    return transform->sign[axis] * input + transform->shift[axis];
}
