#include "viewer/state.h"

#include "os/clock.h"

#define NOTICE_SECONDS 5.0

void viewer_notify(Viewer *viewer, NoticeKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    free(viewer->notice.text);
    viewer->notice.text = memory_vformat(format, arguments);
    va_end(arguments);
    viewer->notice.kind = kind;
    viewer->notice.until = kind <= NOTICE_RESULT ? clock_seconds() + NOTICE_SECONDS : INFINITY;
    viewer->needs_showing = true;
    viewer->options->notify(kind, viewer->notice.text);
}

Shot viewer_picture_shot(const Viewer *viewer)
{
    Shot shot = viewer->shot;
    shot.camera.width = camera_inner_width(&shot.camera);
    shot.camera.inset_right = 0;
    shot.caption = viewer->playback.input.replay.caption;
    return shot;
}

static void choose_colors(Viewer *viewer)
{
    // Displays are steady at any speed.
    const bool flickers = playback_outruns_eye(&viewer->playback) &&
                          !viewer->playback.circuit->debug.panel.displays.count;
    const ColorBy by = flickers ? COLOR_BY_ACTIVITY : viewer->chosen_colors;
    if (by == viewer->shot.color_by)
        return;
    viewer->shot.color_by = by;
    exposure_free(&viewer->scene.exposure);
    viewer->playback.change = MAX(viewer->playback.change, CHANGED_CELLS);
}

static void make_room_for_legend(Viewer *viewer)
{
    Camera *camera = &viewer->shot.camera;
    const ColorBy by = viewer->chosen_colors;
    const int32_t room =
        by ? legend_height(coloring_legend_lines(by), camera->width, camera->height) : 0;
    if (room != camera->inset_bottom)
        viewer_recast(viewer);
    camera->inset_bottom = room;
}

static bool step_and_upload(Viewer *viewer)
{
    Playback *playback = &viewer->playback;
    Scene *scene = &viewer->scene;
    choose_colors(viewer);
    make_room_for_legend(viewer);
    // Delays may be measured from the heads, which must be those of the file.
    if (playback->change == CHANGED_FILE) {
        scene_forget(scene);
        if (!scene_update(scene, playback->circuit, &viewer->shot, &viewer->failure))
            return false;
    }
    const bool exposes = viewer->shot.color_by == COLOR_BY_ACTIVITY;
    if (!playback_advance(playback, exposes ? &scene->exposure : NULL, &viewer->failure))
        return false;
    if (playback->change == CHANGED_NOTHING)
        return true;
    playback->change = CHANGED_NOTHING;
    viewer_recast(viewer);
    return scene_update(scene, playback->circuit, &viewer->shot, &viewer->failure);
}

bool viewer_catch_up(Viewer *viewer)
{
    if (!viewer->failed && !step_and_upload(viewer))
        viewer->failed = true;
    return !viewer->failed;
}
