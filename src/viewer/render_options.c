#include "viewer/render_options.h"

#include "base/shell.h"
#include "render/framing.h"

#include <inttypes.h>

static void write_camera(FILE *stream, const Shot *shot, const Circuit *circuit)
{
    const Camera *camera = &shot->camera;
    // --zoom counts from the framing that `render` will choose.
    Shot framed = *shot;
    framed.camera.zoom = 1;
    framing_fit(&framed, circuit, 0);
    fprintf(stream,
            "--size %dx%d --camera %.2f,%.2f --zoom %.5g --look-at %.3f,%.3f,%.3f --distance %.6g",
            camera->width, camera->height, camera->angles.azimuth, camera->angles.elevation,
            camera_cell_pixels(camera) / camera_cell_pixels(&framed.camera), camera->target.x - 0.5,
            camera->target.y - 0.5, camera->target.z - 0.5, camera->distance);
}

static void write_choices(FILE *stream, const Shot *shot, Box bounds)
{
    for (int axis = 0; axis < AXES; axis++)
        if (shot->clip.low.on[axis] > bounds.low.on[axis] ||
            shot->clip.high.on[axis] < bounds.high.on[axis])
            fprintf(stream, " --clip %c=%d..%d", 'x' + axis, shot->clip.low.on[axis],
                    MIN(shot->clip.high.on[axis], bounds.high.on[axis]));
    fputs(shot->camera.ortho ? " --ortho" : "", stream);
    fputs(shot->no_scenery ? " --no-scenery" : "", stream);
    fputs(shot->labels ? " --labels" : "", stream);
    if (shot->color_by)
        fprintf(stream, " --color-by %s", coloring_names[shot->color_by]);
}

static void write_stimulus(FILE *stream, const PlaybackOptions *options)
{
    const ReplayChoice choice = options->source.choice;
    if (choice.filter) {
        fputs(" --filter", stream);
        shell_write_argument(stream, choice.filter);
    }
    if (choice.row)
        fprintf(stream, " --row %" PRIu64, choice.row);
    for (size_t i = 0; i < options->sim.pulses->count; i++) {
        fputs(" --pulse", stream);
        shell_write_argument(stream, options->sim.pulses->items[i]);
    }
}

void render_options_print(Viewer *viewer)
{
    const Playback *playback = &viewer->playback;
    const Circuit *loaded = playback->input.loaded.circuit;
    camera_center(&viewer->shot.camera);
    viewer_recast(viewer);
    const Shot shot = viewer_picture_shot(viewer);

    TextStream written;
    FILE *stream = text_stream_open(&written);
    write_camera(stream, &shot, loaded);
    write_choices(stream, &shot, caster_bounds(viewer->scene.caster));
    write_stimulus(stream, &playback->options);
    fprintf(stream, " --steps %" PRIu64, playback->circuit->generation - loaded->generation);
    char *text = text_stream_close(&written);
    viewer_notify(viewer, NOTICE_RESULT, "%s", text);
    free(text);
    if (playback_was_clicked(playback))
        viewer->options->notify(NOTICE_WARNING,
                                "these leave out the clicks; S saves the state that they led to");
}
