#include "viewer/mouse.h"

#include "render/pick.h"

#define DEGREES_A_PIXEL 0.35
#define ZOOM_A_NOTCH 1.2
#define CLICK_SLACK_PIXELS 4

bool mouse_pointed_cell(const Viewer *viewer, Vec3 *cell)
{
    return viewer->mouse.inside && viewer->mouse.x < camera_inner_width(&viewer->shot.camera) &&
           pick_cell(viewer->playback.circuit, &viewer->shot, viewer->mouse.x, viewer->mouse.y,
                     cell);
}

// The same movement of the hand should turn as far on a dense screen as on any other.
static void drag(Viewer *viewer, double x, double y)
{
    Camera *camera = &viewer->shot.camera;
    float density;
    glfw.GetWindowContentScale(viewer->window, &density, NULL);
    const double degrees = DEGREES_A_PIXEL / density;
    viewer->mouse.dragged += hypot(x, y) / density;
    if (viewer->mouse.dragged <= CLICK_SLACK_PIXELS)
        return;
    if (viewer->mouse.button == GLFW_MOUSE_BUTTON_LEFT)
        camera_orbit(camera, -x * degrees, y * degrees);
    else
        camera_pan(camera, x, y);
    viewer_recast(viewer);
}

static void on_motion(GLFWwindow *window, double window_x, double window_y)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    // On a dense screen, the window's units are larger than the picture's pixels.
    int width;
    glfw.GetWindowSize(window, &width, NULL);
    const double scale = viewer->shot.camera.width / (double)MAX(width, 1);
    const double x = (window_x + 0.5) * scale, y = (window_y + 0.5) * scale;
    if (viewer->mouse.button >= 0)
        drag(viewer, x - viewer->mouse.x, y - viewer->mouse.y);
    viewer->mouse.x = x;
    viewer->mouse.y = y;
    viewer->mouse.inside = viewer->needs_showing = true;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    if (action == GLFW_PRESS) {
        viewer->mouse.button = modifiers & GLFW_MOD_SHIFT ? GLFW_MOUSE_BUTTON_RIGHT : button;
        viewer->mouse.dragged = 0;
        return;
    }
    Vec3 cell;
    if (viewer->mouse.button == GLFW_MOUSE_BUTTON_LEFT &&
        viewer->mouse.dragged <= CLICK_SLACK_PIXELS && mouse_pointed_cell(viewer, &cell) &&
        circuit_get(viewer->playback.circuit, cell) != CELL_EMPTY)
        viewer->failed |= !playback_pulse(&viewer->playback, cell, &viewer->failure);
    viewer->mouse.button = -1;
}

static void on_scroll(GLFWwindow *window, double sideways, double notches)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    Camera *camera = &viewer->shot.camera;
    Vec3 cell;
    if (mouse_pointed_cell(viewer, &cell))
        camera_pivot_at_depth_of(camera, point_in_cell(cell));
    camera_zoom_at(camera, pow(ZOOM_A_NOTCH, notches), viewer->mouse.x, viewer->mouse.y);
    viewer_recast(viewer);
}

static void on_crossing(GLFWwindow *window, int entered)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    viewer->mouse.inside = entered;
    viewer->needs_showing = true;
}

void mouse_install(Viewer *viewer)
{
    viewer->mouse.x = viewer->shot.camera.width / 2.0;
    viewer->mouse.y = viewer->shot.camera.height / 2.0;
    glfw.SetCursorPosCallback(viewer->window, on_motion);
    glfw.SetMouseButtonCallback(viewer->window, on_button);
    glfw.SetScrollCallback(viewer->window, on_scroll);
    glfw.SetCursorEnterCallback(viewer->window, on_crossing);
}
