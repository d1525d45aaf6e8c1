// Where a picture is taken from. Pixels count from the top left corner of the picture.
#pragma once

#include "circuit/circuit.h"
#include "render/point.h"

#define CAMERA_LEAST_ZOOM 0.01
#define CAMERA_MOST_ZOOM 1e5

typedef struct {
    double azimuth, elevation; // of the eye as seen from the target; see point_towards
} Angles;

typedef struct {
    int32_t width, height;
    Angles angles;
    double zoom; // narrows the view; the eye stays outside the circuit
    bool ortho;

    // camera_frame sets these. Lengths are in cells, in the plane of the target.
    Point target;
    double distance;
    double span;             // of the picture's height at zoom 1
    double shift_x, shift_y; // from the target to the picture's centre, rightwards and upwards
} Camera;

typedef struct {
    Point origin, direction; // the direction's length is not 1; both are linear in the pixel
} Ray;

// The side from which a box of this size shows best.
Angles camera_best_angles(Vec3 size);
// Fits all cells into the picture, at every azimuth that an orbit of so many degrees passes.
void camera_frame(Camera *camera, const Circuit *circuit, double orbit);
void camera_look_at(Camera *camera, Point target);
// Drags the scene by so many pixels.
void camera_pan(Camera *camera, double x, double y);
// Keeps what is at that pixel, in the plane of the target, where it is.
void camera_zoom_at(Camera *camera, double factor, double x, double y);
// Makes an orbit turn around the middle of the picture at the depth of `place`. Nothing moves.
void camera_pivot_at_depth_of(Camera *camera, Point place);

// The width of a cell at the target.
double camera_cell_pixels(const Camera *camera);
Ray camera_ray(const Camera *camera, double x, double y);
// Fails for a place behind the eye.
bool camera_project(const Camera *camera, Point place, double *x, double *y);
