#include "render/camera.h"

#define DISTANCE_IN_DIAGONALS 1.8
#define DEGREES_A_CHECK 15
#define MARGIN 1.16
#define LEAST_SPAN 4.0

typedef struct {
    Point right, up, back;
} Basis;

static Basis basis_of(Angles angles)
{
    return (Basis){point_towards(angles.azimuth + 90, 0),
                   point_towards(angles.azimuth, angles.elevation + 90),
                   point_towards(angles.azimuth, angles.elevation)};
}

Angles camera_best_angles(Vec3 size)
{
    const int32_t across = MIN(size.x, size.y), along = MAX(size.x, size.y);
    const bool flat = 3 * size.z <= across;
    if (size.y >= 3 * size.x)
        return (Angles){flat ? 76 : 66, flat ? 52 : 32};
    if (flat)
        return (Angles){-14, along > 200 ? 64 : 52};
    return size.x >= 3 * size.y ? (Angles){24, 32} : (Angles){32, 28};
}

// Where `place` appears in the plane of the target, which is 0,0. z is its distance from the eye.
static Point on_target_plane(const Camera *camera, Basis basis, Point place)
{
    const Point offset = point_subtract(place, camera->target);
    const double depth = camera->distance - point_dot(offset, basis.back);
    const double scale = camera->ortho ? 1 : camera->distance / depth;
    return point(point_dot(offset, basis.right) * scale, point_dot(offset, basis.up) * scale,
                 depth);
}

typedef struct {
    double left, right, bottom, top;
} Outline;

static void outline_include(Outline *outline, const Camera *camera, Basis basis, Box box)
{
    for (int32_t corner = 0; corner < 8; corner++) {
        Point place;
        for (int axis = 0; axis < AXES; axis++)
            place.on[axis] = corner >> axis & 1 ? box.high.on[axis] + 1 : box.low.on[axis];
        const Point seen = on_target_plane(camera, basis, place);
        *outline = (Outline){MIN(outline->left, seen.x), MAX(outline->right, seen.x),
                             MIN(outline->bottom, seen.y), MAX(outline->top, seen.y)};
    }
}

void camera_frame(Camera *camera, const Circuit *circuit, double orbit)
{
    const Box bounds = circuit_voxel_bounds(circuit);
    const Point size = point_of(box_size(bounds));
    camera->target = point_along(point_of(bounds.low), size, 0.5);
    camera->distance = DISTANCE_IN_DIAGONALS * point_length(size);

    // Brick by brick, since the corners of the whole box are often empty.
    Outline outline = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    const double sweep = fmin(fmax(orbit, -360), 360);
    const int32_t turns = (int32_t)ceil(fabs(sweep) / DEGREES_A_CHECK);
    for (int32_t turn = 0; turn <= turns; turn++) {
        const Basis basis = basis_of((Angles){camera->angles.azimuth + sweep * turn / MAX(turns, 1),
                                              camera->angles.elevation});
        for (size_t i = 0; i < circuit->bricks.count; i++) {
            const Box box = brick_bounds(circuit, &circuit->bricks.items[i], true);
            if (!box_is_empty(box))
                outline_include(&outline, camera, basis, box);
        }
    }
    const double span_for_width = (outline.right - outline.left) * camera->height / camera->width;
    camera->span = fmax(MARGIN * fmax(outline.top - outline.bottom, span_for_width), LEAST_SPAN);
    camera->shift_x = (outline.left + outline.right) / 2;
    camera->shift_y = (outline.bottom + outline.top) / 2;
}

void camera_look_at(Camera *camera, Point target)
{
    camera->target = target;
    camera->shift_x = camera->shift_y = 0;
}

void camera_pan(Camera *camera, double x, double y)
{
    const Basis basis = basis_of(camera->angles);
    const double pixel = 1 / camera_cell_pixels(camera);
    camera->target =
        point_along(point_along(camera->target, basis.right, -x * pixel), basis.up, y * pixel);
}

void camera_zoom_at(Camera *camera, double factor, double x, double y)
{
    const double right = x - camera->width / 2.0 + camera->shift_x * camera_cell_pixels(camera),
                 down = y - camera->height / 2.0 - camera->shift_y * camera_cell_pixels(camera);
    const double zoom = fmin(fmax(camera->zoom * factor, CAMERA_LEAST_ZOOM), CAMERA_MOST_ZOOM);
    // The target keeps its place in the picture, since an orbit turns around it.
    camera->shift_x *= camera->zoom / zoom;
    camera->shift_y *= camera->zoom / zoom;
    camera_pan(camera, -right, -down);
    camera->zoom = zoom;
    camera_pan(camera, right, down);
}

void camera_pivot_at_depth_of(Camera *camera, Point place)
{
    const double depth = on_target_plane(camera, basis_of(camera->angles), place).z;
    const double scale = camera->ortho ? 1 : depth / camera->distance;
    camera->target =
        point_along(camera->target, basis_of(camera->angles).back, camera->distance - depth);
    camera->distance = depth;
    camera->span *= scale;
    camera->shift_x *= scale;
    camera->shift_y *= scale;
}

double camera_cell_pixels(const Camera *camera)
{
    return camera->height * camera->zoom / camera->span;
}

Ray camera_ray(const Camera *camera, double x, double y)
{
    const Basis basis = basis_of(camera->angles);
    const double pixel = 1 / camera_cell_pixels(camera);
    const Point aside =
        point_along(point_scale(basis.right, camera->shift_x + (x - camera->width / 2.0) * pixel),
                    basis.up, camera->shift_y - (y - camera->height / 2.0) * pixel);
    const Point eye = point_along(camera->target, basis.back, camera->distance);
    const Point forward = point_scale(basis.back, -1);
    return camera->ortho ? (Ray){point_along(eye, aside, 1), forward}
                         : (Ray){eye, point_along(forward, aside, 1 / camera->distance)};
}

bool camera_project(const Camera *camera, Point place, double *x, double *y)
{
    const Point seen = on_target_plane(camera, basis_of(camera->angles), place);
    *x = camera->width / 2.0 + (seen.x - camera->shift_x) * camera_cell_pixels(camera);
    *y = camera->height / 2.0 - (seen.y - camera->shift_y) * camera_cell_pixels(camera);
    return seen.z > 0;
}
