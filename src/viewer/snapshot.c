#include "viewer/snapshot.h"

#include "formats/save.h"

#include <inttypes.h>
#include <string.h>

static char *unused_path(const char *input, uint64_t generation, const char *extension)
{
    const char *name = path_is_stream(input) ? "wwsim" : path_name(input);
    char *stem = memory_format("%.*s-g%08" PRIu64, (int)strcspn(name, "."), name, generation);
    char *path = path_unused(stem, extension);
    free(stem);
    return path;
}

// The caller frees `path` whatever the result.
static bool choose_path(const Viewer *viewer, const char *pattern, const char *extension,
                        char **path, Error *error)
{
    const char *input = viewer->playback.options.source.path;
    const uint64_t generation = viewer->playback.circuit->generation;
    char *unused = pattern ? NULL : unused_path(input, generation, extension);
    const PlannedOutput output = {"saving", pattern ? pattern : unused,
                                  .by_generation = pattern != NULL};
    *path = file_plan_path(viewer->options->plan, &output, generation, 0, error);
    free(unused);
    return *path != NULL;
}

static void report(Viewer *viewer, bool saved, char *path, const Error *error)
{
    if (saved)
        viewer_notify(viewer, NOTICE_DONE, "saved %s", path);
    else
        viewer_notify(viewer, NOTICE_ERROR, "%s", error->message);
    free(path);
}

void snapshot_state(Viewer *viewer)
{
    const Circuit *circuit = viewer->playback.circuit;
    char *path;
    SaveOptions options = {0};
    Strings warnings = {0};
    Error error;
    const bool saved = choose_path(viewer, viewer->options->state_pattern, "vox", &path, &error) &&
                       save_choose_format(path, NULL, &options, &error) &&
                       save_edited(circuit, path, &options, &warnings, &error);
    report(viewer, saved, path, &error);
    for (size_t i = 0; i < warnings.count; i++)
        viewer_notify(viewer, NOTICE_WARNING, "%s", warnings.items[i]);
    strings_free(&warnings);
}

void snapshot_picture(Viewer *viewer)
{
    char *path;
    const Shot shot = viewer_picture_shot(viewer);
    Image image = {0};
    Error error;
    const bool saved =
        choose_path(viewer, viewer->options->picture_pattern, "png", &path, &error) &&
        caster_photograph(viewer->scene.caster, &shot, SHOT_DEFAULT_SAMPLES,
                          viewer->playback.circuit, &image, &error) &&
        image_save_png(&image, NULL, path, &error);
    report(viewer, saved, path, &error);
    image_free(&image);
    viewer_recast(viewer); // the photograph has used the window's film
}
