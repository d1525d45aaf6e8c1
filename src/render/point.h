// Places and directions in the circuit's space. Cell x,y,z fills the cube from there to
// x+1,y+1,z+1.
#pragma once

#include "circuit/geometry.h"

#include <math.h>

typedef union {
    struct {
        double x, y, z;
    };
    double on[AXES];
} Point;

static inline Point point(double x, double y, double z)
{
    return (Point){.x = x, .y = y, .z = z};
}

static inline Point point_of(Vec3 at)
{
    return point(at.x, at.y, at.z);
}

static inline Point point_in_cell(Vec3 at)
{
    return point(at.x + 0.5, at.y + 0.5, at.z + 0.5);
}

// The corners are numbered by a bit for each axis.
static inline Point point_of_corner(Box box, int32_t corner)
{
    Point place;
    for (int axis = 0; axis < AXES; axis++)
        place.on[axis] = corner >> axis & 1 ? box.high.on[axis] + 1 : box.low.on[axis];
    return place;
}

static inline Point point_along(Point start, Point direction, double distance)
{
    return point(start.x + direction.x * distance, start.y + direction.y * distance,
                 start.z + direction.z * distance);
}

static inline Point point_scale(Point direction, double factor)
{
    return point_along(point(0, 0, 0), direction, factor);
}

static inline Point point_subtract(Point a, Point b)
{
    return point_along(a, b, -1);
}

static inline double point_dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double point_length(Point direction)
{
    return sqrt(point_dot(direction, direction));
}

// In degrees. Azimuth 0 is towards -y and 90 towards +x; elevation 90 is straight up.
static inline Point point_towards(double azimuth, double elevation)
{
    const double a = azimuth * M_PI / 180, e = elevation * M_PI / 180;
    return point(sin(a) * cos(e), -cos(a) * cos(e), sin(e));
}
