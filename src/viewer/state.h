// What the parts of the viewer share.
#pragma once

#include "gl/glfw.h"
#include "viewer/viewer.h"

typedef struct {
    const ViewerOptions *options;
    GlContext *gl;
    GLFWwindow *window;
    Caster *caster;
    Playback playback;
    bool failed; // ends the viewer
    Error failure;

    Shot shot;
    int32_t cut_axis;
    int32_t samples; // of the present shot that the film holds
    bool needs_showing;

    struct {
        double x, y; // in the picture's pixels
        bool inside;
        int32_t button; // that is held, or -1
        double dragged; // pixels since it was pressed
    } mouse;

    bool hides_help;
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

// window.c
void viewer_notify(Viewer *viewer, NoticeKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// Steps what is owed, as far as time allows, and tells the caster. A failure ends the viewer.
bool viewer_catch_up(Viewer *viewer);

// keys.c and mouse.c
void keys_install(Viewer *viewer);
// A line a key, with a tab before what it does. The caller frees it.
char *keys_describe(void);
void mouse_install(Viewer *viewer);
bool mouse_pointed_cell(const Viewer *viewer, Vec3 *cell);

// hud.c
Image hud_draw(const Viewer *viewer);

// snapshot.c
void snapshot_state(Viewer *viewer);
void snapshot_picture(Viewer *viewer);
