// How the compute and vertex engines divide a grid among invocations, and find the best division.
//
// An invocation steps a column of texels. A long column reuses its sums and so loads less, which is
// all that counts on a CPU. A GPU hides its loads behind other invocations instead, and a large one
// needs about 100,000 of them to be busy.
#pragma once

#include "circuit/geometry.h"

typedef struct {
    int32_t rows, layers; // of a column
    int32_t group;        // invocations of a work group
} WorkShape;

enum {
    SOFTWARE_SHAPE = 0,
    LONG_SOFTWARE_SHAPE = 1,
    FIRST_HARDWARE_SHAPE = 2,
    WORK_SHAPES = 6,
    // No brick that has a neighbour is thinner than this, so no signal crosses one sooner.
    THINNEST_BRICK = 8,
};

// Those for hardware go from the fewest invocations to the most.
extern const WorkShape work_shapes[WORK_SHAPES];

Vec3 work_shape_columns(WorkShape shape, Vec3 texels);
// The columns of one work group along each axis. Their cells are a brick. In a small grid they are
// fewer than its invocations.
Vec3 work_shape_group(WorkShape shape, Vec3 texels);

// One of the two for software, for a grid that starts with so many heads.
size_t work_shape_for_software(Vec3 texels, uint64_t heads);

// Times each shape for a GPU on real batches, and settles on the fastest. It reads no clock.
typedef struct {
    size_t shape; // for the next batch
    enum {
        TUNING_DONE,
        TUNING_AHEAD, // a short run would not repay the compiling of every shape
        TUNING_NOW,
    } phase;
    uint64_t batches, generations; // of this shape
    double seconds;
    size_t best;
    double best_pace;
} ShapeTuner;

// It starts from the first shape that has enough invocations.
ShapeTuner tuner_start(Vec3 texels);
void tuner_record(ShapeTuner *tuner, uint64_t generations, double seconds);
