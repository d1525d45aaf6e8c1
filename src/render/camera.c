#include "render/camera.h"

Basis camera_basis(Angles angles)
{
    return (Basis){point_towards(angles.azimuth + 90, 0),
                   point_towards(angles.azimuth, angles.elevation + 90),
                   point_towards(angles.azimuth, angles.elevation)};
}

Point camera_see(const Camera *camera, const Basis *basis, Point place)
{
    const Point offset = point_subtract(place, camera->target);
    const double depth = camera->distance - point_dot(offset, basis->back);
    const double scale = camera->ortho ? 1 : camera->distance / depth;
    return point(point_dot(offset, basis->right) * scale, point_dot(offset, basis->up) * scale,
                 depth);
}

void camera_look_at(Camera *camera, Point target)
{
    camera->target = target;
    camera->shift_x = camera->shift_y = 0;
}

void camera_center(Camera *camera)
{
    const Basis basis = camera_basis(camera->angles);
    camera_look_at(camera, point_along(point_along(camera->target, basis.right, camera->shift_x),
                                       basis.up, camera->shift_y));
}

void camera_orbit(Camera *camera, double azimuth, double elevation)
{
    camera->angles.azimuth = remainder(camera->angles.azimuth + azimuth, 360);
    camera->angles.elevation = fmin(fmax(camera->angles.elevation + elevation, -90), 90);
}

void camera_pan(Camera *camera, double x, double y)
{
    const Basis basis = camera_basis(camera->angles);
    const double pixel = 1 / camera_cell_pixels(camera);
    camera->target =
        point_along(point_along(camera->target, basis.right, -x * pixel), basis.up, y * pixel);
}

void camera_zoom_at(Camera *camera, double factor, double x, double y)
{
    const double right = x - camera_inner_width(camera) / 2.0 +
                         camera->shift_x * camera_cell_pixels(camera),
                 down = y - camera_inner_height(camera) / 2.0 -
                        camera->shift_y * camera_cell_pixels(camera);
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
    const Basis basis = camera_basis(camera->angles);
    const double depth = camera_see(camera, &basis, place).z;
    const double scale = camera->ortho ? 1 : depth / camera->distance;
    camera->target = point_along(camera->target, basis.back, camera->distance - depth);
    camera->distance = depth;
    camera->span *= scale;
    camera->shift_x *= scale;
    camera->shift_y *= scale;
}

double camera_cell_pixels(const Camera *camera)
{
    return camera_inner_height(camera) * camera->zoom / camera->span;
}

Ray camera_ray(const Camera *camera, double x, double y)
{
    const Basis basis = camera_basis(camera->angles);
    const double pixel = 1 / camera_cell_pixels(camera);
    const Point aside = point_along(
        point_scale(basis.right, camera->shift_x + (x - camera_inner_width(camera) / 2.0) * pixel),
        basis.up, camera->shift_y - (y - camera_inner_height(camera) / 2.0) * pixel);
    const Point eye = point_along(camera->target, basis.back, camera->distance);
    const Point forward = point_scale(basis.back, -1);
    return camera->ortho ? (Ray){point_along(eye, aside, 1), forward}
                         : (Ray){eye, point_along(forward, aside, 1 / camera->distance)};
}

bool camera_project(const Camera *camera, const Basis *basis, Point place, Projection *pixel)
{
    const Point seen = camera_see(camera, basis, place);
    const double cell = camera_cell_pixels(camera);
    *pixel = (Projection){camera_inner_width(camera) / 2.0 + (seen.x - camera->shift_x) * cell,
                          camera_inner_height(camera) / 2.0 - (seen.y - camera->shift_y) * cell,
                          camera->ortho ? cell : cell * camera->distance / seen.z};
    return seen.z > 0;
}
