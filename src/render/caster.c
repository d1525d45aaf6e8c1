#include "render/caster.h"

#include "gl/program.h"
#include "render/film.h"
#include "render/overlay.h"
#include "render/texel_array.h"
#include "render/tree.h"
#include "render/uniforms.h"

extern const char glsl_screen_vert[], glsl_cast_frag[];

typedef enum {
    BUFFER_WIRE,
    BUFFER_ELECTRONS,
    BUFFER_SCENERY,
    BUFFER_COLORS,
    BUFFER_TINTS,
    BUFFERS,
} Buffer;

static const struct {
    const char *sampler;
    TexelWords words;
} layouts[BUFFERS] = {
    {"wire_nodes", TEXEL_FOUR_WORDS},    {"electrons", TEXEL_FOUR_WORDS},
    {"scenery_nodes", TEXEL_FOUR_WORDS}, {"scenery_colors", TEXEL_ONE_WORD},
    {"tints", TEXEL_ONE_WORD},
};

struct Caster {
    GlContext *gl;
    GLuint program, vertex_array;
    TexelArray buffers[BUFFERS];
    Trees trees;
    Tints tints; // as they are arranged; none if the states give the colours
    Film film;
};

Caster *caster_create(GlContext *gl, Error *error)
{
    if (!gl_use(gl, error))
        return NULL;
    Caster *caster = NEW(Caster);
    caster->gl = gl;
    glGenVertexArrays(1, &caster->vertex_array);
    // Their sampler units follow the film's.
    for (Buffer buffer = 0; buffer < BUFFERS; buffer++)
        caster->buffers[buffer] = (TexelArray){FILM_TEXTURES + buffer, layouts[buffer].words};
    const ProgramSource source = {.vertex = glsl_screen_vert, .fragment = glsl_cast_frag};
    if (gl_build_program(&source, &caster->program, error) && film_create(&caster->film, error))
        return caster;
    caster_destroy(caster);
    return NULL;
}

void caster_destroy(Caster *caster)
{
    if (!caster)
        return;
    if (gl_use(caster->gl, &(Error){0})) {
        film_destroy(&caster->film);
        for (Buffer buffer = 0; buffer < BUFFERS; buffer++)
            texel_array_free(&caster->buffers[buffer]);
        glDeleteVertexArrays(1, &caster->vertex_array);
        glDeleteProgram(caster->program);
    }
    trees_free(&caster->trees);
    ARRAY_FREE(caster->tints);
    free(caster);
}

const char *caster_device(const Caster *caster)
{
    return caster->gl->renderer;
}

static bool upload(Caster *caster, Buffer buffer, const void *texels, size_t count, Error *error)
{
    if (!texel_array_fill(&caster->buffers[buffer], texels, count, error))
        return fail_within(error, "the circuit is too large to draw on %s: ", caster->gl->renderer);
    return gl_check(caster->gl, "uploading the circuit", error);
}

bool caster_load(Caster *caster, const Circuit *circuit, Error *error)
{
    Trees *trees = &caster->trees;
    if (!gl_use(caster->gl, error))
        return false;
    trees_free(trees);
    if (!trees_build(trees, circuit, error))
        return false;
    glUseProgram(caster->program);
    for (Buffer buffer = 0; buffer < BUFFERS; buffer++)
        glUniform1i(glGetUniformLocation(caster->program, layouts[buffer].sampler),
                    (GLint)caster->buffers[buffer].unit);
    uniforms_set_colors(caster->program, &circuit->scheme);
    return upload(caster, BUFFER_WIRE, trees->wire.items, trees->wire.count, error) &&
           upload(caster, BUFFER_SCENERY, trees->scenery.items, trees->scenery.count, error) &&
           upload(caster, BUFFER_COLORS, trees->colors.items, trees->colors.count, error) &&
           caster_tint(caster, circuit, &(Tints){0}, error) &&
           caster_update(caster, circuit, error);
}

bool caster_update(Caster *caster, const Circuit *circuit, Error *error)
{
    trees_read_electrons(&caster->trees, circuit);
    return gl_use(caster->gl, error) && upload(caster, BUFFER_ELECTRONS, caster->trees.electrons,
                                               caster->trees.wire.count, error);
}

static bool upload_tints(Caster *caster, Error *error)
{
    return gl_use(caster->gl, error) &&
           upload(caster, BUFFER_TINTS, caster->tints.items, caster->tints.count, error);
}

bool caster_tint(Caster *caster, const Circuit *circuit, const Tints *tints, Error *error)
{
    caster->tints.count = 0;
    return (!tints->count ||
            trees_arrange_tints(&caster->trees, circuit, tints->items, &caster->tints, error)) &&
           upload_tints(caster, error);
}

bool caster_retint(Caster *caster, const TintedBoxes *boxes, Error *error)
{
    Tints *tints = &caster->tints;
    if (!boxes->count)
        return true;
    if (!ARRAY_TRY_RESERVE(*tints, trees_count_tints(&caster->trees), error))
        return false;
    while (tints->count < trees_count_tints(&caster->trees))
        tints->items[tints->count++] = 0;
    for (const TintedBox *next = boxes->items; next <= ARRAY_LAST(*boxes); next++)
        for (uint64_t i = 0; i < box_volume(next->box); i++)
            trees_retint(&caster->trees, box_cell(next->box, i), next->tint, tints->items);
    return upload_tints(caster, error);
}

Box caster_bounds(const Caster *caster)
{
    return caster->trees.bounds;
}

bool caster_sample_rows(Caster *caster, const Shot *shot, int32_t sample, Band band, Error *error)
{
    if (!gl_use(caster->gl, error) ||
        (band.first == 0 && !film_begin_sample(&caster->film, &shot->camera, sample, error)))
        return false;
    glUseProgram(caster->program);
    glBindVertexArray(caster->vertex_array);
    uniforms_set_shot(caster->program, shot, &caster->trees, sample);
    glUniform1i(glGetUniformLocation(caster->program, "is_tinted"), caster->tints.count > 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, band.first, shot->camera.width, band.rows);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
    return gl_check(caster->gl, "casting rays", error);
}

bool caster_sample(Caster *caster, const Shot *shot, int32_t sample, Error *error)
{
    // A driver resets a GPU that one draw keeps busy for seconds.
    enum {
        MOST_PIXELS_A_DRAW = 1 << 20
    };
    Band band = {0, MOST_PIXELS_A_DRAW / shot->camera.width};
    for (; band.first < shot->camera.height; band.first += band.rows) {
        if (!caster_sample_rows(caster, shot, sample, band, error))
            return false;
        glFinish();
    }
    return gl_check(caster->gl, "casting rays", error);
}

bool caster_show(Caster *caster, const Shot *shot, const Image *overlay, Error *error)
{
    if (!gl_use(caster->gl, error))
        return false;
    film_show(&caster->film, shot, overlay);
    return gl_check(caster->gl, "drawing the window", error);
}

bool caster_photograph(Caster *caster, const Shot *shot, int32_t samples, const Circuit *circuit,
                       Image *image, Error *error)
{
    *image = (Image){0};
    for (int32_t sample = 0; sample < samples; sample++)
        if (!caster_sample(caster, shot, sample, error))
            return false;
    Image overlay = {0};
    const bool has_text = shot->labels || shot->legend.count || shot->caption;
    bool printed =
        !has_text || (image_create(&overlay, shot->camera.width, shot->camera.height, 4, error) &&
                      overlay_draw(&overlay, shot, circuit, error));
    printed =
        printed && film_read_pixels(&caster->film, shot, has_text ? &overlay : NULL, image, error);
    image_free(&overlay);
    return printed && gl_check(caster->gl, "reading the picture", error);
}
