// The calls that move the camera and say what is drawn. Lengths are in the pixels of CSS.
#include "page/wasm/view.h"
#include "render/framing.h"
#include "render/pick.h"

// Goes back to the shot that the page was written with, but keeps the colours.
EXPORT(void, shot_reset, int32_t width, int32_t height)
{
    ShotArguments asked = page_package.shot;
    asked.size = (PictureSize){width, height};
    const Staging staging = {.legend = view.shot.legend, .color_by = view.shot.color_by};
    require(shot_compose(&asked, page_package.circuit, &staging, &view.shot, &page_error));
}

EXPORT(void, shot_resize, int32_t width, int32_t height)
{
    view.shot.camera.width = width;
    view.shot.camera.height = height;
}

EXPORT(void, shot_fit, void)
{
    view.shot.camera.zoom = 1;
    framing_fit(&view.shot, view.circuit, 0);
}

EXPORT(void, shot_orbit, double azimuth, double elevation)
{
    camera_orbit(&view.shot.camera, azimuth, elevation);
}

EXPORT(void, shot_pan, double x, double y)
{
    camera_pan(&view.shot.camera, x, y);
}

// Later orbits turn around what is there.
EXPORT(void, shot_zoom, double factor, double x, double y)
{
    Vec3 cell;
    if (pick_cell(view.circuit, &view.shot, x, y, &cell))
        camera_pivot_at_depth_of(&view.shot.camera, point_in_cell(cell));
    camera_zoom_at(&view.shot.camera, factor, x, y);
}

// For each axis: the first layer that can be drawn, the last, and the last that is.
EXPORT(void, shot_layers, void)
{
    static int32_t layers[AXES][3];
    const Box bounds = circuit_voxel_bounds(page_package.circuit);
    for (int axis = 0; axis < AXES; axis++) {
        layers[axis][0] = MAX(bounds.low.on[axis], view.shot.clip.low.on[axis]);
        layers[axis][1] = bounds.high.on[axis];
        layers[axis][2] = MIN(bounds.high.on[axis], view.shot.clip.high.on[axis]);
    }
    script_return(layers, sizeof layers);
}

EXPORT(void, shot_cut, int32_t axis, int32_t last)
{
    view.shot.clip.high.on[axis] = last;
}

EXPORT(void, shot_uncut, void)
{
    view.shot.clip = shot_no_clip();
}

// What shot_set_style takes, and whether there is scenery.
EXPORT(void, shot_style, void)
{
    static uint8_t style[5];
    style[0] = view.shot.labels;
    style[1] = !view.shot.no_scenery;
    style[2] = !view.shot.camera.ortho;
    style[3] = (uint8_t)page_package.color_by;
    style[4] = circuit_census(page_package.circuit).scenery != 0;
    script_return(style, sizeof style);
}

EXPORT(void, shot_set_style, bool labels, bool scenery, bool perspective, ColorBy color_by)
{
    view.shot.labels = labels;
    view.shot.no_scenery = !scenery;
    view.shot.camera.ortho = !perspective;
    view.shot.color_by = color_by;
}

// Where each port appears, as two floats; NaN if it is cut away or behind the eye.
EXPORT(void, shot_port_places, void)
{
    static ARRAY(float) places;
    const Basis basis = camera_basis(view.shot.camera.angles);
    places.count = 0;
    for (size_t i = 0; i < view.circuit->ports.count; i++) {
        const Vec3 at = view.circuit->ports.items[i].at;
        Projection pixel;
        const bool shows = box_holds(view.shot.clip, at) &&
                           camera_project(&view.shot.camera, &basis, point_in_cell(at), &pixel);
        ARRAY_PUSH(places, shows ? (float)pixel.x : NAN);
        ARRAY_PUSH(places, shows ? (float)pixel.y : NAN);
    }
    RETURN_ARRAY(places);
}
