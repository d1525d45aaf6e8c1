#version 430 core
// Turns the new list into the next dispatch, and empties the other list for the next compaction.

#include "bindings.h"

layout(local_size_x = 1) in;

#include "bricks.glsl"

layout(std430, binding = BINDING_SPENT_LIST) restrict writeonly buffer SpentList { ListHeader spent; };

void main()
{
    uint groups = list.overflowed != 0u ? brick_count() : list.count;
    list.groups_x = min(groups, uint(FOLD));
    list.groups_y = (groups + uint(FOLD) - 1u) / uint(FOLD);
    list.groups_z = 1u;
    spent.count = 0u;
    spent.overflowed = 0u;
}
