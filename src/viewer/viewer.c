// The viewer's loop. It draws only while something changes or the picture is still being smoothed.
#include "viewer/viewer.h"

#include "base/units.h"
#include "os/clock.h"
#include "viewer/hud.h"
#include "viewer/keys.h"
#include "viewer/mouse.h"

#include <inttypes.h>

#define FILE_POLL_SECONDS 0.25
#define PLAYING_POLL_SECONDS 0.01

static void follow_file(Viewer *viewer)
{
    if (!playback_file_changed(&viewer->playback))
        return;
    Strings warnings = {0};
    Error error;
    if (playback_reload(&viewer->playback, &warnings, &error))
        viewer_notify(viewer, NOTICE_DONE, "reloaded %s", viewer->playback.options.source.path);
    else
        viewer_notify(viewer, NOTICE_ERROR, "%s", error.message);
    for (size_t i = 0; i < warnings.count; i++)
        viewer_notify(viewer, NOTICE_WARNING, "%s", warnings.items[i]);
    strings_free(&warnings);
}

// Fails while the window has no area.
static bool follow_size(Viewer *viewer)
{
    Camera *camera = &viewer->shot.camera;
    int width, height;
    glfw.GetFramebufferSize(viewer->window, &width, &height);
    if (width < 1 || height < 1)
        return false;
    const int32_t help = hud_help_width(viewer, width, height);
    if (width != camera->width || height != camera->height || help != camera->inset_right)
        viewer_recast(viewer);
    // The picture shrinks to make room for the help, and so still shows as much.
    camera->span *= (double)MAX(width - camera->inset_right, 1) / (width - help);
    camera->width = width;
    camera->height = height;
    camera->inset_right = help;
    return true;
}

static void update_title(const Viewer *viewer)
{
    const Playback *playback = &viewer->playback;
    const char *caption = playback->input.replay.caption;
    const bool has_speed = playback->playing && playback->reached.speed > 0;
    char *title = memory_format("%s%s%s%s%s%s, generation %" PRIu64 " - wwsim",
                                path_name(playback->options.source.path), caption ? ": " : "",
                                caption ? caption : "", has_speed ? ", " : "",
                                has_speed ? units_amount(playback->reached.speed).text : "",
                                has_speed ? " a second" : "", playback->circuit->generation);
    char *printable = text_printable(span_of(title));
    glfw.SetWindowTitle(viewer->window, printable);
    free(printable);
    free(title);
}

static bool draw(Viewer *viewer)
{
    if (viewer->notice.text && clock_seconds() > viewer->notice.until) {
        free(viewer->notice.text);
        viewer->notice.text = NULL;
        viewer->needs_showing = true;
    }
    if (viewer->samples < SHOT_DEFAULT_SAMPLES) {
        if (!caster_sample(viewer->scene.caster, &viewer->shot, viewer->samples++,
                           &viewer->failure))
            return false;
        viewer->needs_showing = true;
    }
    if (!viewer->needs_showing)
        return true;
    viewer->needs_showing = false;
    Image overlay;
    if (!image_create(&overlay, viewer->shot.camera.width, viewer->shot.camera.height, 4,
                      &viewer->failure))
        return false;
    const bool shown = hud_draw(viewer, &overlay, &viewer->failure) &&
                       caster_show(viewer->scene.caster, &viewer->shot, &overlay, &viewer->failure);
    image_free(&overlay);
    if (shown) {
        glfw.SwapBuffers(viewer->window);
        update_title(viewer);
    }
    return shown;
}

static void on_exposure(GLFWwindow *window)
{
    ((Viewer *)glfw.GetWindowUserPointer(window))->needs_showing = true;
}

static void loop(Viewer *viewer)
{
    glfw.SetWindowUserPointer(viewer->window, viewer);
    glfw.SetWindowRefreshCallback(viewer->window, on_exposure);
    keys_install(viewer);
    mouse_install(viewer);
    glfw.SwapInterval(1);
    while (!glfw.WindowShouldClose(viewer->window)) {
        follow_file(viewer);
        const bool visible = follow_size(viewer);
        if (viewer_catch_up(viewer) && visible)
            viewer->failed = !draw(viewer);
        if (viewer->failed)
            return;
        if (playback_is_behind(&viewer->playback) ||
            (visible && viewer->samples < SHOT_DEFAULT_SAMPLES))
            glfw.PollEvents();
        else
            glfw.WaitEventsTimeout(viewer->playback.playing ? PLAYING_POLL_SECONDS
                                                            : FILE_POLL_SECONDS);
    }
}

static bool open_window(Viewer *viewer)
{
    // The window comes first: GLX cannot make one while an engine's EGL context is current.
    const WindowShape shape = {"wwsim", viewer->shot.camera.width, viewer->shot.camera.height};
    viewer->gl = glfw_open(CASTER_NEEDS(GL_ANY_DEVICE), &shape, &viewer->failure);
    if (!viewer->gl) {
        error_append(&viewer->failure, "; 'wwsim render' draws without a window");
        return false;
    }
    viewer->window = glfw_window(viewer->gl);
    if (!sim_start(viewer->playback.sim, &viewer->failure))
        return false;
    viewer->scene.caster = caster_create(viewer->gl, &viewer->failure);
    return viewer->scene.caster != NULL;
}

bool viewer_run(const ViewerOptions *options, ViewInput *input, FileStamp stamp, Error *error)
{
    Viewer viewer = {options,
                     .scene.exposure = {options->exposure},
                     .shot = options->shot,
                     .chosen_colors = options->shot.color_by,
                     .cut_axis = AXIS_Z,
                     .mouse.button = -1};
    if (playback_begin(&viewer.playback, &options->playback, input, stamp, &viewer.failure) &&
        open_window(&viewer))
        loop(&viewer);
    else
        viewer.failed = true;
    scene_free(&viewer.scene);
    playback_free(&viewer.playback);
    free(viewer.notice.text);
    *error = viewer.failure;
    return !viewer.failed;
}
