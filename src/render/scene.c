#include "render/scene.h"

void scene_free(Scene *scene)
{
    caster_destroy(scene->caster);
    exposure_free(&scene->exposure);
    ARRAY_FREE(scene->tints);
}

void scene_forget(Scene *scene)
{
    scene->is_loaded = false;
    exposure_free(&scene->exposure);
}

static bool recolor(Scene *scene, const Circuit *circuit, ColorBy by, Error *error)
{
    Exposure *exposure = &scene->exposure;
    const bool is_exposed = exposure->cells && exposure->revision == circuit->revision;
    if (by == COLOR_BY_ACTIVITY && !is_exposed && !exposure_add(exposure, circuit, error))
        return false;
    scene->colored_by = by;
    return coloring_compute(by, circuit, exposure, &scene->tints, &scene->legend, error) &&
           caster_tint(scene->caster, circuit, &scene->tints, error);
}

bool scene_update(Scene *scene, const Circuit *circuit, Shot *shot, Error *error)
{
    const bool has_new_wire = !scene->is_loaded || scene->revision != circuit->revision;
    scene->is_loaded = true;
    scene->revision = circuit->revision;
    const bool uploaded = has_new_wire ? caster_load(scene->caster, circuit, error)
                                       : caster_update(scene->caster, circuit, error);
    if (!uploaded)
        return false;
    const ColorBy by = shot->color_by;
    if ((has_new_wire || by != scene->colored_by || by == COLOR_BY_ACTIVITY) &&
        !recolor(scene, circuit, by, error))
        return false;
    shot->legend = scene->legend;
    return true;
}
