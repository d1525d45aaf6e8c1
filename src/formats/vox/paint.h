// Draws the placed models of a .vox into a circuit.
#pragma once

#include "formats/reader.h"
#include "formats/vox/scene.h"

// `used` receives which of the palette's indices occur.
void vox_paint(Reader *reader, const VoxFile *file, const VoxScene *scene, bool used[PALETTE_SIZE]);

static inline Vec3 vox_cell_of(const VoxScene *scene, const VoxInstance *instance,
                               const uint8_t *voxel)
{
    const VoxTransform *to = &instance->transform;
    return vec3((int32_t)(vox_apply(to, AXIS_X, voxel[to->source[AXIS_X]]) - scene->low[AXIS_X]),
                (int32_t)(vox_apply(to, AXIS_Y, voxel[to->source[AXIS_Y]]) - scene->low[AXIS_Y]),
                (int32_t)(vox_apply(to, AXIS_Z, voxel[to->source[AXIS_Z]]) - scene->low[AXIS_Z]));
}
