#include "circuit/limits.h"

#include <inttypes.h>

bool limits_check_side(int axis, uint64_t side, Error *error)
{
    if (side > LIMIT_SIDE)
        return fail_input(error, "%" PRIu64 " cells along %c is over the limit of %d a side", side,
                          'x' + axis, LIMIT_SIDE);
    return true;
}

bool limits_check_position(Vec3 at, Error *error)
{
    if (!box_holds(box_of_size(vec3(LIMIT_SIDE, LIMIT_SIDE, LIMIT_SIDE)), at))
        return fail_input(error, "%d,%d,%d is outside; coordinates run from 0 to %d", XYZ(at),
                          LIMIT_SIDE - 1);
    return true;
}

bool limits_check_cells(uint64_t cells, Error *error)
{
    if (cells > LIMIT_CELLS)
        return fail_input(error, "%" PRIu64 " cells or more is over the limit of %d", cells,
                          LIMIT_CELLS);
    return true;
}

bool limits_check_bricks(uint64_t bricks, Error *error)
{
    if (bricks > LIMIT_BRICKS)
        return fail_input(
            error, "the cells take %" PRIu64 " blocks of 8x8x8 or more, over the limit of %d",
            bricks, LIMIT_BRICKS);
    return true;
}

bool limits_check_dense(Vec3 size, Error *error)
{
    for (int axis = 0; axis < AXES; axis++)
        if (!limits_check_side(axis, (uint64_t)size.on[axis], error))
            return false;
    const Vec3 bricks = vec3(howmany(size.x, 8), howmany(size.y, 8), howmany(size.z, 8));
    return limits_check_cells(vec3_volume(size), error) &&
           limits_check_bricks(vec3_volume(bricks), error);
}
