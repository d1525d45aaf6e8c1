#version 430 core
// One generation of the listed bricks, one work group each.

#include "bindings.h"

// The group is a line, since llvmpipe fills its vectors along x only.
layout(local_size_x = GROUP_COLUMNS) in;
uniform ivec3 group; // the columns of a brick, which in a small grid leave some invocations idle

layout(binding = UNIT_WIRE, rgba32ui) restrict readonly uniform uimage3D wire;
layout(binding = UNIT_HEADS, rgba32ui) restrict readonly uniform uimage3D heads;
layout(binding = UNIT_TAILS, rgba32ui) restrict uniform uimage3D tails;

// The new heads replace the tails, which only this invocation reads. Then the two swap roles.
void store_next(ivec3 texel, uvec4 next)
{
    imageStore(tails, texel, next);
}

#include "bricks.glsl"
#include "rule.glsl"

void main()
{
    uint slot = folded_group();
    bool everything = list.overflowed != 0u;
    ivec3 place = int(gl_LocalInvocationID.x) / ivec3(1, group.x, group.x * group.y);
    if (slot >= (everything ? brick_count() : list.count) || place.z >= group.z)
        return;
    uint brick = everything ? slot : listed[slot];
    if (step_column(brick_position(brick) * group + place % group))
        stamps[brick] = tick;
}
