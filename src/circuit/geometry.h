// Cell coordinates: right-handed, z up.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h> // MIN, MAX, howmany, roundup

enum {
    AXIS_X,
    AXIS_Y,
    AXIS_Z,
    AXES,
};

typedef union {
    struct {
        int32_t x, y, z;
    };
    int32_t on[AXES];
} Vec3;

// For printf: "%d,%d,%d".
#define XYZ(v) (v).x, (v).y, (v).z

// Both corners are inside.
typedef struct {
    Vec3 low, high;
} Box;

static inline Vec3 vec3(int32_t x, int32_t y, int32_t z)
{
    return (Vec3){.x = x, .y = y, .z = z};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_scale(Vec3 v, int32_t factor)
{
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

enum {
    AROUND = 27,
    AROUND_CENTER = 13,
};

// The 27 cells around a cell, itself included, are numbered z * 9 + y * 3 + x.
static inline Vec3 vec3_around(int32_t number)
{
    return vec3(number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1);
}

static inline Vec3 vec3_subtract(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline bool vec3_equal(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// In steps to any of the 26 neighbours: the Chebyshev distance.
static inline int32_t vec3_distance(Vec3 a, Vec3 b)
{
    const int32_t x = abs(a.x - b.x), y = abs(a.y - b.y), z = abs(a.z - b.z);
    return MAX(x, MAX(y, z));
}

static inline int32_t vec3_manhattan(Vec3 a, Vec3 b)
{
    return abs(a.x - b.x) + abs(a.y - b.y) + abs(a.z - b.z);
}

typedef void CellVisitor(void *context, Vec3 at);

// A wire through some corners, which slants after each for as long as that brings it nearer.
static inline void path_visit(const Vec3 *corners, size_t count, CellVisitor *visit, void *context)
{
    Vec3 at = corners[0];
    visit(context, at);
    for (const Vec3 *goal = corners + 1; goal < corners + count; goal++) {
        while (!vec3_equal(at, *goal)) {
            for (int axis = 0; axis < AXES; axis++)
                at.on[axis] += (goal->on[axis] > at.on[axis]) - (goal->on[axis] < at.on[axis]);
            visit(context, at);
        }
    }
}

static inline uint64_t vec3_volume(Vec3 size)
{
    return (uint64_t)size.x * (uint64_t)size.y * (uint64_t)size.z;
}

// Packs coordinates below 2^21 into a key that sorts by z, then y, then x.
static inline uint64_t vec3_key(Vec3 at)
{
    return (uint64_t)at.z << 42 | (uint64_t)at.y << 21 | (uint64_t)at.x;
}

// For coordinates that may be negative: it tells apart cells that are less than 2^21 apart.
static inline uint64_t vec3_wrapped_key(Vec3 at)
{
    const int32_t mask = (1 << 21) - 1;
    return vec3_key(vec3(at.x & mask, at.y & mask, at.z & mask));
}

static inline Box box_empty(void)
{
    return (Box){vec3(INT32_MAX, INT32_MAX, INT32_MAX), vec3(INT32_MIN, INT32_MIN, INT32_MIN)};
}

static inline bool box_is_empty(Box box)
{
    return box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z;
}

static inline Box box_of_size(Vec3 size)
{
    return (Box){vec3(0, 0, 0), vec3_subtract(size, vec3(1, 1, 1))};
}

static inline Vec3 box_size(Box box)
{
    return vec3_add(vec3_subtract(box.high, box.low), vec3(1, 1, 1));
}

static inline uint64_t box_volume(Box box)
{
    return box_is_empty(box) ? 0 : vec3_volume(box_size(box));
}

// The cells of a box are numbered along x, then y, then z.
static inline Vec3 box_cell(Box box, uint64_t index)
{
    const uint64_t width = (uint64_t)box_size(box).x, height = (uint64_t)box_size(box).y;
    return vec3_add(box.low, vec3((int32_t)(index % width), (int32_t)(index / width % height),
                                  (int32_t)(index / width / height)));
}

static inline uint64_t box_index(Box box, Vec3 at)
{
    const Vec3 size = box_size(box), from_low = vec3_subtract(at, box.low);
    return ((uint64_t)from_low.z * (uint64_t)size.y + (uint64_t)from_low.y) * (uint64_t)size.x +
           (uint64_t)from_low.x;
}

static inline bool box_holds(Box box, Vec3 at)
{
    return at.x >= box.low.x && at.y >= box.low.y && at.z >= box.low.z && at.x <= box.high.x &&
           at.y <= box.high.y && at.z <= box.high.z;
}

static inline Box box_overlap(Box a, Box b)
{
    for (int axis = 0; axis < AXES; axis++) {
        a.low.on[axis] = MAX(a.low.on[axis], b.low.on[axis]);
        a.high.on[axis] = MIN(a.high.on[axis], b.high.on[axis]);
    }
    return a;
}

static inline void box_include(Box *box, Vec3 at)
{
    for (int axis = 0; axis < AXES; axis++) {
        box->low.on[axis] = MIN(box->low.on[axis], at.on[axis]);
        box->high.on[axis] = MAX(box->high.on[axis], at.on[axis]);
    }
}

static inline Box box_of_cell(Vec3 at)
{
    return (Box){at, at};
}

static inline Box box_move(Box box, Vec3 by)
{
    return (Box){vec3_add(box.low, by), vec3_add(box.high, by)};
}

static inline Box box_grow(Box box, int32_t margin)
{
    const Vec3 by = vec3(margin, margin, margin);
    return (Box){vec3_subtract(box.low, by), vec3_add(box.high, by)};
}

// `b` must not be empty.
static inline Box box_union(Box a, Box b)
{
    box_include(&a, b.low);
    box_include(&a, b.high);
    return a;
}

// Any two opposite corners.
static inline Box box_between(Vec3 a, Vec3 b)
{
    return box_union(box_of_cell(a), box_of_cell(b));
}

static inline bool boxes_meet(Box a, Box b)
{
    return !box_is_empty(box_overlap(a, b));
}

static inline Vec3 box_center(Box box)
{
    const Vec3 size = box_size(box);
    return vec3_add(box.low, vec3(size.x / 2, size.y / 2, size.z / 2));
}

// The cell of the box that is nearest to `at`.
static inline Vec3 box_nearest(Box box, Vec3 at)
{
    for (int axis = 0; axis < AXES; axis++)
        at.on[axis] = MIN(MAX(at.on[axis], box.low.on[axis]), box.high.on[axis]);
    return at;
}
