// The list of active bricks, which the host never reads.
//
// A brick is the cells of one work group. The step stamps each brick that it leaves with a head or
// a tail. Compaction then lists each brick that has a fresh stamp among the 27 around it; it has
// one invocation a brick, so no brick is listed twice. An unlisted brick is thus quiet in both
// textures, with a whole brick between it and any electron, so one list serves several
// generations. If the list overflows, those generations take every brick instead.

// The host passes the first three fields to glDispatchComputeIndirect.
struct ListHeader {
    uint groups_x, groups_y, groups_z;
    uint count;      // of bricks appended, those that did not fit included
    uint overflowed; // how many did not fit
};

layout(std430, binding = BINDING_STAMPS) restrict buffer Stamps { uint stamps[]; };
layout(std430, binding = BINDING_LIST) restrict buffer List { ListHeader list; uint listed[]; };

// Tells this generation's stamps from older ones.
layout(location = LOCATION_TICK) uniform uint tick;
uniform ivec3 grid; // in bricks

uint brick_count()
{
    return uint(grid.x * grid.y * grid.z);
}

ivec3 brick_position(uint number)
{
    return ivec3(number % grid.x, number / grid.x % grid.y, number / (grid.x * grid.y));
}

uint brick_number(ivec3 at)
{
    return uint((at.z * grid.y + at.y) * grid.x + at.x);
}

// Only 65535 work groups an axis are promised, so a long dispatch folds into rows.
uint folded_group()
{
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}
