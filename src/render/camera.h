// Where a picture is taken from. Pixels count from the top left corner of the picture.
#pragma once

#include "render/point.h"

#define CAMERA_LEAST_ZOOM 0.01
#define CAMERA_MOST_ZOOM 1e5

typedef struct {
    double azimuth, elevation; // of the eye as seen from the target; see point_towards
} Angles;

typedef struct {
    int32_t width, height;
    int32_t inset_right, inset_bottom; // pixels that something else covers
    Angles angles;
    double zoom; // narrows the view; the eye stays outside the circuit
    bool ortho;

    // framing_fit sets these. Lengths are in cells, in the plane of the target.
    Point target;
    double distance;
    double span;             // of the inner height at zoom 1
    double shift_x, shift_y; // from the target to the inner centre, rightwards and upwards
} Camera;

typedef struct {
    Point origin, direction; // the direction's length is not 1; both are linear in the pixel
} Ray;

static inline int32_t camera_inner_width(const Camera *camera)
{
    return MAX(camera->width - camera->inset_right, 1);
}

static inline int32_t camera_inner_height(const Camera *camera)
{
    return MAX(camera->height - camera->inset_bottom, 1);
}

void camera_look_at(Camera *camera, Point target);
// Looks at what is in the middle of the picture, which hardly changes it.
void camera_center(Camera *camera);
// Turns the eye around the target by so many degrees, but not over a pole.
void camera_orbit(Camera *camera, double azimuth, double elevation);
// Drags the scene by so many pixels.
void camera_pan(Camera *camera, double x, double y);
// Keeps what is at that pixel, in the plane of the target, where it is.
void camera_zoom_at(Camera *camera, double factor, double x, double y);
// Makes an orbit turn around the middle of the picture at the depth of `place`. Nothing moves.
void camera_pivot_at_depth_of(Camera *camera, Point place);

// The width of a cell at the target.
double camera_cell_pixels(const Camera *camera);
Ray camera_ray(const Camera *camera, double x, double y);

typedef struct {
    Point right, up, back;
} Basis;

Basis camera_basis(Angles angles);
// Where `place` appears in the plane of the target, which is 0,0. z is its distance from the eye.
Point camera_see(const Camera *camera, const Basis *basis, Point place);

typedef struct {
    double x, y;
    double cell_pixels; // the width of a cell there
} Projection;

// Fails for a place behind the eye.
bool camera_project(const Camera *camera, const Basis *basis, Point place, Projection *pixel);
