#include "render/scene.h"

void scene_free(Scene *scene)
{
    caster_destroy(scene->caster);
    exposure_free(&scene->exposure);
    ARRAY_FREE(scene->tints);
    ARRAY_FREE(scene->lit);
}

void scene_forget(Scene *scene)
{
    scene->is_loaded = false;
    exposure_free(&scene->exposure);
}

// The other colourings are asked for to see each cell as it is.
static bool lights_displays(ColorBy by)
{
    return by == COLOR_BY_DEFAULT || by == COLOR_BY_MODULE;
}

static bool recolor(Scene *scene, const Circuit *circuit, ColorBy by, Error *error)
{
    Exposure *exposure = &scene->exposure;
    const bool is_exposed = exposure->cells && exposure->revision == circuit->revision;
    if (by == COLOR_BY_ACTIVITY && !is_exposed && !exposure_add(exposure, circuit, error))
        return false;
    scene->colored_by = by;
    return coloring_compute(by, circuit, exposure, &scene->tints, &scene->legend, error) &&
           (!lights_displays(by) || displays_tint(circuit, &scene->lit, &scene->tints, error)) &&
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
    bool has_new_pixels = false;
    if (lights_displays(by) && !displays_read(circuit, &scene->lit, &has_new_pixels, error))
        return false;
    if ((has_new_wire || has_new_pixels || by != scene->colored_by || by == COLOR_BY_ACTIVITY) &&
        !recolor(scene, circuit, by, error))
        return false;
    shot->legend = scene->legend;
    return true;
}
