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
    scene->lit.count = 0;
    return coloring_compute(by, circuit, exposure, &scene->tints, &scene->legend, error) &&
           caster_tint(scene->caster, circuit, &scene->tints, error);
}

static bool light_displays(Scene *scene, const Circuit *circuit, Error *error)
{
    TintedBoxes changed = {0};
    const bool is_lit = displays_read(circuit, &scene->lit, &changed, error) &&
                        caster_retint(scene->caster, &changed, error);
    ARRAY_FREE(changed);
    return is_lit;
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
    return !lights_displays(by) || light_displays(scene, circuit, error);
}
