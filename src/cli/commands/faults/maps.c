#include "cli/commands/faults/maps.h"

#include "cli/commands/faults/report.h"
#include "formats/save.h"
#include "gl/open.h"
#include "os/output.h"
#include "render/caster.h"
#include "verify/faults/map.h"

enum {
    SAMPLES = 8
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
    if (!file_plan_check(plan, error))
        return false;
    for (size_t i = 0; i < paths->count; i++)
        if (!output_probe(paths->items[i], error))
            return false;
    return true;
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
    snprintf(legend.title, sizeof legend.title, "%ss: %g%%", report_fault_name(&coverage->damage),
             report_percent(coverage));
    legend_add(&legend, MAP_CAUGHT, "%zu caught", coverage->caught_count);
    legend_add(&legend, MAP_MISSED, "%zu missed",
               coverage->damage.sites.count - coverage->caught_count);
    legend_add(&legend, MAP_OTHER, coverage->damage.kind == DAMAGE_SHORT ? "wire" : "ports");
    return legend;
}

static bool render(const char *path, const ShotArguments *arguments, const Circuit *map,
                   const Coverage *coverage, Error *error)
{
    const Staging staging = {.legend = legend_of(coverage)};
    Shot shot;
    if (!shot_compose(arguments, map, &staging, &shot, error))
        return false;
    GlContext *gl = gl_context_get(CASTER_NEEDS(GL_ANY_DEVICE), error);
    Caster *caster = gl ? caster_create(gl, error) : NULL;
    Image image = {0};
    const bool rendered = caster && caster_load(caster, map, error) &&
                          caster_photograph(caster, &shot, SAMPLES, map, &image, error) &&
                          image_save_png(&image, NULL, path, error);
    image_free(&image);
    caster_destroy(caster);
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
        written = is_picture(path) ? render(path, shot, map, coverage, error)
                                   : save_edited(map, path, &(SaveOptions){&format_vox}, error);
    }
    circuit_destroy(map);
    return written;
}
