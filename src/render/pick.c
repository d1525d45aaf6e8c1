#include "render/pick.h"

// The axis along which the ray enters or leaves the box, and how far along the ray that is.
static int cross_box(Ray ray, Box box, bool leaving, double *distance)
{
    int crossed = AXIS_X;
    *distance = leaving ? INFINITY : 0;
    for (int axis = 0; axis < AXES; axis++) {
        const double speed = ray.direction.on[axis];
        const double wall = (speed > 0) == leaving ? box.high.on[axis] + 1 : box.low.on[axis];
        const double to_wall = (wall - ray.origin.on[axis]) / speed;
        if (speed != 0 && (leaving ? to_wall < *distance : to_wall > *distance)) {
            *distance = to_wall;
            crossed = axis;
        }
    }
    return crossed;
}

bool pick_cell(const Circuit *circuit, const Shot *shot, double x, double y, Vec3 *cell)
{
    const Box box = box_overlap(shot->clip, box_of_size(circuit->size));
    const Ray ray = camera_ray(&shot->camera, x, y);
    double distance;
    cross_box(ray, box, false, &distance);
    const Point entry = point_along(ray.origin, ray.direction, distance + 1e-6);
    Vec3 at;
    for (int axis = 0; axis < AXES; axis++)
        at.on[axis] = (int32_t)fmin(fmax(floor(entry.on[axis]), -1), circuit->size.on[axis]);

    bool found = false;
    while (box_holds(box, at)) {
        const Color scenery = shot->no_scenery ? 0 : circuit_color(circuit, at);
        const bool opaque = circuit_get(circuit, at) != CELL_EMPTY || color_alpha(scenery) == 255;
        if (opaque || (scenery && !found)) {
            *cell = at;
            found = true;
        }
        if (opaque)
            break;
        const int axis = cross_box(ray, (Box){at, at}, true, &distance);
        at.on[axis] += ray.direction.on[axis] > 0 ? 1 : -1;
    }
    return found;
}
