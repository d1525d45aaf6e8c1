#include "render/caster.h"

#include "gl/program.h"
#include "render/film.h"
#include "render/overlay.h"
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
    GLenum format;
    size_t texel_size;
} layouts[BUFFERS] = {
    {"wire_nodes", GL_RGBA32UI, sizeof(TreeNode)},
    {"electrons", GL_RGBA32UI, sizeof(TreeElectrons)},
    {"scenery_nodes", GL_RGBA32UI, sizeof(TreeNode)},
    {"scenery_colors", GL_R32UI, sizeof(Color)},
    {"tints", GL_R32UI, sizeof(Color)},
};

struct Caster {
    GlContext *gl;
    GLuint program, vertex_array;
    GLuint buffers[BUFFERS], textures[BUFFERS];
    Trees trees;
    bool is_tinted;
    Film film;
};

Caster *caster_create(GlContext *gl, Error *error)
{
    if (!gl_use(gl, error))
        return NULL;
    Caster *caster = NEW(Caster);
    caster->gl = gl;
    glGenVertexArrays(1, &caster->vertex_array);
    glGenBuffers(BUFFERS, caster->buffers);
    glGenTextures(BUFFERS, caster->textures);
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
        glDeleteTextures(BUFFERS, caster->textures);
        glDeleteBuffers(BUFFERS, caster->buffers);
        glDeleteVertexArrays(1, &caster->vertex_array);
        glDeleteProgram(caster->program);
    }
    trees_free(&caster->trees);
    free(caster);
}

const char *caster_device(const Caster *caster)
{
    return caster->gl->renderer;
}

// The sampler units follow the film's.
static GLenum unit_of(Buffer buffer)
{
    return FILM_TEXTURES + buffer;
}

static bool upload(Caster *caster, Buffer buffer, const void *texels, size_t count, Error *error)
{
    if (!GL_REQUIRE(GL_MAX_TEXTURE_BUFFER_SIZE, (int64_t)count, error))
        return fail_within(error, "the circuit is too large to draw on %s: ", caster->gl->renderer);
    glBindBuffer(GL_TEXTURE_BUFFER, caster->buffers[buffer]);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(MAX(count, 1) * layouts[buffer].texel_size),
                 count ? texels : NULL,
                 buffer == BUFFER_ELECTRONS ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    glActiveTexture(GL_TEXTURE0 + unit_of(buffer));
    glBindTexture(GL_TEXTURE_BUFFER, caster->textures[buffer]);
    glTexBuffer(GL_TEXTURE_BUFFER, layouts[buffer].format, caster->buffers[buffer]);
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
                    (GLint)unit_of(buffer));
    uniforms_set_colors(caster->program, &circuit->scheme);
    if (!upload(caster, BUFFER_WIRE, trees->wire.items, trees->wire.count, error))
        return false;
    if (!upload(caster, BUFFER_SCENERY, trees->scenery.items, trees->scenery.count, error))
        return false;
    if (!upload(caster, BUFFER_COLORS, trees->colors.items, trees->colors.count, error))
        return false;
    if (!caster_tint(caster, circuit, &(Tints){0}, error))
        return false;
    return caster_update(caster, circuit, error);
}

bool caster_update(Caster *caster, const Circuit *circuit, Error *error)
{
    trees_read_electrons(&caster->trees, circuit);
    return gl_use(caster->gl, error) && upload(caster, BUFFER_ELECTRONS, caster->trees.electrons,
                                               caster->trees.wire.count, error);
}

bool caster_tint(Caster *caster, const Circuit *circuit, const Tints *tints, Error *error)
{
    caster->is_tinted = tints->count > 0;
    Tints arranged = {0};
    bool tinted = !tints->count ||
                  trees_arrange_tints(&caster->trees, circuit, tints->items, &arranged, error);
    tinted = tinted && gl_use(caster->gl, error) &&
             upload(caster, BUFFER_TINTS, arranged.items, arranged.count, error);
    ARRAY_FREE(arranged);
    return tinted;
}

Box caster_bounds(const Caster *caster)
{
    return caster->trees.bounds;
}

bool caster_sample(Caster *caster, const Shot *shot, int32_t sample, Error *error)
{
    // A driver resets a GPU that one draw keeps busy for seconds.
    enum {
        MOST_PIXELS_A_DRAW = 1 << 20
    };
    const Camera *camera = &shot->camera;
    if (!gl_use(caster->gl, error) || !film_begin_sample(&caster->film, camera, sample, error))
        return false;
    glUseProgram(caster->program);
    glBindVertexArray(caster->vertex_array);
    uniforms_set_shot(caster->program, shot, &caster->trees, sample);
    glUniform1i(glGetUniformLocation(caster->program, "is_tinted"), caster->is_tinted);
    const int32_t band = MOST_PIXELS_A_DRAW / camera->width;
    glEnable(GL_SCISSOR_TEST);
    for (int32_t row = 0; row < camera->height; row += band) {
        glScissor(0, row, camera->width, band);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glFinish();
    }
    glDisable(GL_SCISSOR_TEST);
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
