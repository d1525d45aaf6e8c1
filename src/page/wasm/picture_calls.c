// The calls that give the ray caster a state, and have it drawn.
#include "gl/context.h"
#include "page/wasm/view.h"

View view;

static GlContext context = {.renderer = "this browser's WebGL"};

static void show_start(void)
{
    circuit_destroy(view.circuit);
    view.circuit = circuit_copy(page_package.circuit, &page_error);
    view.edits = 0;
    require(view.circuit);
}

// Also after the context has been lost and restored.
EXPORT(void, picture_open, void)
{
    if (!view.circuit)
        show_start();
    scene_free(&view.scene);
    view.scene = (Scene){caster_create(&context, &page_error), .exposure.length = 1};
    require(view.scene.caster);
}

// The edits are in order of time.
static void follow_edits(uint64_t generation)
{
    const Stimuli *stimuli = &page_package.stimuli;
    if (view.edits && stimuli->items[view.edits - 1].generation > generation)
        show_start();
    for (size_t i = view.edits; i < stimuli->count && stimuli->items[i].generation <= generation;
         i++) {
        if (!stimuli->items[i].is_edit)
            continue;
        require(
            circuit_edit(view.circuit, stimuli->items[i].edit, stimuli->items[i].box, &page_error));
        view.edits = i + 1;
    }
}

EXPORT(void, picture_set_electrons, const LayerElectrons *layers, size_t bytes, double generation)
{
    follow_edits((uint64_t)generation);
    circuit_clear_electrons(view.circuit);
    for (const LayerElectrons *next = layers; next < layers + bytes / sizeof *layers; next++)
        brick_set_electrons(&view.circuit->bricks.items[next->brick], (int32_t)next->layer,
                            next->heads, next->tails);
}

// The player's levels become those of cells that have just fired.
EXPORT(void, picture_set_activity, const float *levels, size_t bytes)
{
    Exposure *exposure = &view.scene.exposure;
    require(exposure_add(exposure, view.circuit, &page_error));
    for (size_t node = 0; node < bytes / sizeof *levels; node++)
        exposure->cells[node] = (Afterglow){levels[node], exposure->time};
}

EXPORT(void, picture_upload, void)
{
    require(scene_update(&view.scene, view.circuit, &view.shot, &page_error));
}

static Shot shot_of_size(int32_t width, int32_t height)
{
    Shot shot = view.shot;
    shot.camera.inset_bottom = shot.camera.inset_bottom * height / shot.camera.height;
    shot.camera.width = width;
    shot.camera.height = height;
    return shot;
}

EXPORT(void, picture_cast, int32_t width, int32_t height, int32_t sample, int32_t row, int32_t rows)
{
    const Shot shot = shot_of_size(width, height);
    require(caster_sample_rows(view.scene.caster, &shot, sample, (Band){row, rows}, &page_error));
}

EXPORT(void, picture_show, int32_t width, int32_t height)
{
    const Shot shot = shot_of_size(width, height);
    require(caster_show(view.scene.caster, &shot, NULL, &page_error));
}

// As lines: the title, "scale" or nothing, and then a colour and a text for each key.
EXPORT(void, picture_legend, void)
{
    static char *text;
    const Legend *legend = &view.shot.legend;
    free(text);
    text = memory_format("%s\n%s", legend->title, legend->is_scale ? "scale" : "");
    for (size_t i = 0; i < legend->count; i++) {
        char *longer =
            memory_format("%s\n%s%s", text, color_name(legend->keys[i].color | COLOR_OPAQUE).text,
                          legend->keys[i].text);
        free(text);
        text = longer;
    }
    script_return(text, strlen(text));
}
