#include "cli/commands/faults/maps.h"

#include "cli/commands/faults/report.h"
#include "formats/save.h"
#include "gl/open.h"
#include "os/output.h"
#include "render/caster.h"
#include "verify/faults/map.h"
#include "verify/faults/stretches.h"

enum {
    MOST_MARKERS = 12,
    LONGEST_MARKED_STRETCH = 3,
};

static bool is_picture(const char *path)
{
    return path_ends_with(path, ".png");
}

bool maps_plan(const Strings *paths, FilePlan *plan, Error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (!is_picture(paths->items[i]) && !path_ends_with(paths->items[i], ".vox"))
            return fail_input(error, "%s: a map is a .vox or a .png", paths->items[i]);
        file_plan_write(plan, (PlannedOutput){"-o", paths->items[i]});
    }
    return file_plan_check_writable(plan, error);
}

static bool check_map(const char *path, const ShotArguments *shot, const Circuit *circuit,
                      Error *error)
{
    if (!is_picture(path))
        return save_fits(circuit, &(SaveOptions){&format_vox}, error);
    return shot_compose(shot, circuit, &(Staging){0}, &(Shot){0}, error) &&
           gl_context_get(CASTER_NEEDS(GL_ANY_DEVICE), error);
}

bool maps_check(const Strings *paths, const ShotArguments *shot, const Circuit *circuit,
                Error *error)
{
    for (size_t i = 0; i < paths->count; i++)
        if (!check_map(paths->items[i], shot, circuit, error))
            return fail_within(error, "%s: ", paths->items[i]);
    return true;
}

static Legend legend_of(const Coverage *coverage)
{
    Legend legend = {0};
    const char *name = report_error_name(&coverage->fault_list);
    const size_t caught = coverage->caught_count;
    const size_t missed = coverage->fault_list.sites.count - caught;
    if (coverage->seeks_fatal) {
        snprintf(legend.title, sizeof legend.title, "%ss", name);
        legend_add(&legend, MAP_FLAGGED, "%zu fatal", caught);
        legend_add(&legend, MAP_CALM, "%zu survived", missed);
    } else {
        snprintf(legend.title, sizeof legend.title, "%ss: %g%%", name, report_percent(coverage));
        legend_add(&legend, MAP_CALM, "%zu caught", caught);
        legend_add(&legend, MAP_FLAGGED, "%zu missed", missed);
    }
    legend_add(&legend, MAP_OTHER, coverage->fault_list.kind == FAULT_SHORT ? "wire" : "ports");
    return legend;
}

// A few flagged cells can be hidden behind the rest, so they are pointed out.
static bool mark_short_stretches(const Coverage *coverage, Markers *markers, Error *error)
{
    Stretches stretches = {0};
    const bool found = stretches_find(coverage, &stretches, error);
    for (size_t i = 0; found && stretches.count <= MOST_MARKERS && i < stretches.count; i++) {
        Marker marker = {.at = stretches.items[i].ends[0], .color = MAP_FLAGGED};
        snprintf(marker.text, sizeof marker.text, "%d,%d,%d", XYZ(marker.at));
        if (stretches.items[i].sites <= LONGEST_MARKED_STRETCH)
            ARRAY_PUSH(*markers, marker);
    }
    ARRAY_FREE(stretches);
    return found;
}

static bool photograph(const Shot *shot, const Circuit *map, Image *image, Error *error)
{
    GlContext *gl = gl_context_get(CASTER_NEEDS(GL_ANY_DEVICE), error);
    Caster *caster = gl ? caster_create(gl, error) : NULL;
    if (!caster)
        return false;
    const bool taken = caster_load(caster, map, error) &&
                       caster_photograph(caster, shot, SHOT_DEFAULT_SAMPLES, map, image, error);
    caster_destroy(caster);
    return taken;
}

static bool render(const char *path, const ShotArguments *arguments, const Circuit *map,
                   const Coverage *coverage, Error *error)
{
    const Staging staging = {.legend = legend_of(coverage)};
    Shot shot;
    if (!shot_compose(arguments, map, &staging, &shot, error))
        return false;
    Image image = {0};
    bool rendered = false;
    if (mark_short_stretches(coverage, &shot.markers, error) &&
        photograph(&shot, map, &image, error))
        rendered = image_save_png(&image, NULL, path, error);
    image_free(&image);
    ARRAY_FREE(shot.markers);
    return rendered;
}

bool maps_write(const Strings *paths, const ShotArguments *shot, const Coverage *coverage,
                Error *error)
{
    if (!paths->count)
        return true;
    Circuit *map = map_of_coverage(coverage, error);
    bool written = map != NULL;
    for (size_t i = 0; i < paths->count && written; i++) {
        const char *path = paths->items[i];
        written = is_picture(path)
                      ? render(path, shot, map, coverage, error)
                      : save_edited(map, path, &(SaveOptions){&format_vox}, NULL, error);
    }
    circuit_destroy(map);
    return written;
}
