#version 430 core
// Appends each brick that the next few generations can change to an empty list.

#include "bindings.h"

layout(local_size_x = LINEAR_GROUP) in;

#include "bricks.glsl"

void main()
{
    uint brick = folded_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (brick >= brick_count())
        return;

    ivec3 centre = brick_position(brick);
    ivec3 reach = min(grid - 1, 1);
    bool awake = false;
    for (int z = -reach.z; z <= reach.z; z++)
        for (int y = -reach.y; y <= reach.y; y++)
            for (int x = -reach.x; x <= reach.x; x++)
                awake = stamps[brick_number(clamp(centre + ivec3(x, y, z), ivec3(0), grid - 1))] == tick || awake;
    if (!awake)
        return;

    uint slot = atomicAdd(list.count, 1u);
    if (slot < uint(listed.length()))
        listed[slot] = brick;
    else
        atomicAdd(list.overflowed, 1u);
}
