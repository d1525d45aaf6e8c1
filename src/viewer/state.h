// What the parts of the viewer share.
#pragma once

#include "gl/glfw.h"
#include "render/scene.h"
#include "viewer/options.h"

typedef struct {
    const ViewerOptions *options;
    GlContext *gl;
    GLFWwindow *window;
    Scene scene;
    Playback playback;
    bool failed; // ends the viewer
    Error failure;

    Shot shot;
    ColorBy chosen_colors; // the shot has activity instead while it plays too fast for these
    int32_t cut_axis;
    int32_t samples; // of the present shot that the film holds
    bool needs_showing;

    struct {
        double x, y; // in the picture's pixels
        bool inside;
        int32_t button; // that is held, or -1
        double dragged; // pixels since it was pressed
    } mouse;

    bool is_key_taken; // by the circuit: the one that was last pressed
    bool shows_help;
    struct {
        NoticeKind kind;
        char *text; // or NULL
        double until;
    } notice;
} Viewer;

// The shot or the cells have changed.
static inline void viewer_recast(Viewer *viewer)
{
    viewer->samples = 0;
}

// The shot without the room that the help takes.
Shot viewer_picture_shot(const Viewer *viewer);
void viewer_notify(Viewer *viewer, NoticeKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// Steps to the target, as far as time allows, and tells the caster. A failure ends the viewer.
bool viewer_catch_up(Viewer *viewer);
