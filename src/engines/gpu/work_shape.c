#include "engines/gpu/work_shape.h"

#include <math.h>

#define SECONDS_BEFORE_TUNING 0.1
#define SECONDS_A_SHAPE 0.02

enum {
    ENOUGH_INVOCATIONS = 100 * 1000,
    MOST_GROUP_X = 4,
};

const WorkShape work_shapes[WORK_SHAPES] = {
    {16, 2, 16}, {64, 2, 16}, {16, 4, 32}, {4, 2, 64}, {2, 1, 128}, {1, 1, 256},
};

Vec3 work_shape_columns(WorkShape shape, Vec3 texels)
{
    return vec3(texels.x, howmany(texels.y, shape.rows), howmany(texels.z, shape.layers));
}

// A brick is as wide as divides the grid evenly, so that no invocation idles along x. It is no
// thicker than it must be, since smaller bricks sleep more.
Vec3 work_shape_group(WorkShape shape, Vec3 texels)
{
    const Vec3 columns = work_shape_columns(shape, texels);
    Vec3 group = vec3(MOST_GROUP_X, 1, 1);
    while (columns.x % group.x)
        group.x /= 2;
    while (group.z < columns.z && group.z * shape.layers < THINNEST_BRICK)
        group.z *= 2;
    while (group.y < columns.y &&
           (group.y * shape.rows < THINNEST_BRICK || group.x * group.y * group.z < shape.group))
        group.y *= 2;
    return group;
}

// Long columns are faster, but make large bricks, which seldom sleep. So they are for a grid that
// has electrons throughout, and enough columns to fill every group and thread.
size_t work_shape_for_software(Vec3 texels, uint64_t heads)
{
    enum {
        LEAST_COLUMNS = 1024,
        MOST_TEXELS_A_HEAD = 8
    };
    const Vec3 columns = work_shape_columns(work_shapes[LONG_SOFTWARE_SHAPE], texels);
    const bool large = columns.y >= MOST_GROUP_X && vec3_volume(columns) >= LEAST_COLUMNS;
    const bool busy = heads * MOST_TEXELS_A_HEAD >= vec3_volume(texels);
    return large && busy ? LONG_SOFTWARE_SHAPE : SOFTWARE_SHAPE;
}

ShapeTuner tuner_start(Vec3 texels)
{
    size_t shape = FIRST_HARDWARE_SHAPE;
    while (shape + 1 < WORK_SHAPES &&
           vec3_volume(work_shape_columns(work_shapes[shape], texels)) < ENOUGH_INVOCATIONS)
        shape++;
    return (ShapeTuner){shape, TUNING_AHEAD};
}

void tuner_record(ShapeTuner *tuner, uint64_t generations, double seconds)
{
    // A shape's first batch includes the driver's compiling, and steps every brick.
    if (tuner->phase == TUNING_DONE || tuner->batches++ == 0)
        return;
    tuner->generations += generations;
    tuner->seconds += seconds;
    if (tuner->phase == TUNING_AHEAD) {
        if (tuner->seconds >= SECONDS_BEFORE_TUNING)
            *tuner = (ShapeTuner){FIRST_HARDWARE_SHAPE, TUNING_NOW, .best_pace = INFINITY};
        return;
    }
    if (tuner->seconds < SECONDS_A_SHAPE)
        return;
    const double pace = tuner->seconds / (double)tuner->generations;
    const size_t best = pace < tuner->best_pace ? tuner->shape : tuner->best;
    if (tuner->shape + 1 < WORK_SHAPES)
        *tuner = (ShapeTuner){tuner->shape + 1, TUNING_NOW, .best = best,
                              .best_pace = fmin(pace, tuner->best_pace)};
    else
        *tuner = (ShapeTuner){best, TUNING_DONE};
}
