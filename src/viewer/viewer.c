// The viewer's loop. It draws only while something changes or the picture is still being smoothed.
#include "viewer/viewer.h"

#include "os/clock.h"
#include "viewer/hud.h"
#include "viewer/keys.h"
#include "viewer/mouse.h"

#include <inttypes.h>

#define FILE_POLL_SECONDS 0.25
#define PLAYING_POLL_SECONDS 0.01

enum {
    SAMPLES_AT_REST = 8
};

static void follow_file(Viewer *viewer)
{
    if (!playback_file_changed(&viewer->playback))
        return;
    Strings warnings = {0};
    Error error;
    if (playback_reload(&viewer->playback, &warnings, &error))
        viewer_notify(viewer, NOTICE_DONE, "reloaded %s", viewer->playback.options.path);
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
    glfwGetFramebufferSize(viewer->window, &width, &height);
    if (width < 1 || height < 1)
        return false;
    if (width != camera->width || height != camera->height)
        viewer_recast(viewer);
    camera->width = width;
    camera->height = height;
    return true;
}

static void update_title(const Viewer *viewer)
{
    char *name = text_printable(span_of(path_name(viewer->playback.options.path)));
    char *title = memory_format("%s, generation %" PRIu64 " - wwsim", name,
                                viewer->playback.circuit->generation);
    glfwSetWindowTitle(viewer->window, title);
    free(title);
    free(name);
}

static bool draw(Viewer *viewer)
{
    if (viewer->notice.text && clock_seconds() > viewer->notice.until) {
        free(viewer->notice.text);
        viewer->notice.text = NULL;
        viewer->needs_showing = true;
    }
    if (viewer->samples < SAMPLES_AT_REST) {
        if (!caster_sample(viewer->caster, &viewer->shot, viewer->samples++, &viewer->failure))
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
    hud_draw(viewer, &overlay);
    const bool shown = caster_show(viewer->caster, &viewer->shot, &overlay, &viewer->failure);
    image_free(&overlay);
    if (shown) {
        glfwSwapBuffers(viewer->window);
        update_title(viewer);
    }
    return shown;
}

static void on_exposure(GLFWwindow *window)
{
    ((Viewer *)glfwGetWindowUserPointer(window))->needs_showing = true;
}

static void loop(Viewer *viewer)
{
    glfwSetWindowUserPointer(viewer->window, viewer);
    glfwSetWindowRefreshCallback(viewer->window, on_exposure);
    keys_install(viewer);
    mouse_install(viewer);
    glfwSwapInterval(1);
    while (!glfwWindowShouldClose(viewer->window)) {
        follow_file(viewer);
        const bool visible = follow_size(viewer);
        if (viewer_catch_up(viewer) && visible)
            viewer->failed = !draw(viewer);
        if (viewer->failed)
            return;
        if (playback_is_behind(&viewer->playback) || (visible && viewer->samples < SAMPLES_AT_REST))
            glfwPollEvents();
        else
            glfwWaitEventsTimeout(viewer->playback.playing ? PLAYING_POLL_SECONDS
                                                           : FILE_POLL_SECONDS);
    }
}

static bool open_window(Viewer *viewer)
{
    // The window comes first: GLX cannot make one while an engine's EGL context is current.
    const WindowShape shape = {"wwsim", viewer->shot.camera.width, viewer->shot.camera.height};
    viewer->gl = glfw_open(CASTER_NEEDS(GL_ANY_DEVICE), &shape, &viewer->failure);
    if (!viewer->gl) {
        error_append(&viewer->failure, "; 'wwsim render' draws without one");
        return false;
    }
    viewer->window = glfw_window(viewer->gl);
    if (!sim_start(viewer->playback.sim, &viewer->failure))
        return false;
    viewer->caster = caster_create(viewer->gl, &viewer->failure);
    return viewer->caster != NULL;
}

bool viewer_run(const ViewerOptions *options, Circuit *circuit, FileStamp stamp, Error *error)
{
    Viewer viewer = {options, .shot = options->shot, .cut_axis = AXIS_Z, .mouse.button = -1};
    if (playback_begin(&viewer.playback, &options->playback, circuit, stamp, &viewer.failure) &&
        open_window(&viewer))
        loop(&viewer);
    else
        viewer.failed = true;
    caster_destroy(viewer.caster);
    playback_free(&viewer.playback);
    free(viewer.notice.text);
    *error = viewer.failure;
    return !viewer.failed;
}
