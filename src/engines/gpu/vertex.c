// The GL 4.2 engine: the compute engine's rule in a vertex shader that rasterises nothing. Three
// images of heads rotate, since a vertex may not overwrite what it reads.
#include "engines/gpu/volume.h"

#include "gl/texture.h"

enum {
    HEAD_IMAGES = 3,
    VERTICES_A_DRAW = 1 << 16, // short draws keep a desktop's watchdog quiet
};

typedef struct {
    Volume volume;
    GLuint step;
    GLuint vertex_array, target, framebuffer; // GL refuses to draw without them
} Vertex;

static bool create(Engine *engine, Error *error)
{
    Vertex *vertex = (Vertex *)engine;
    Volume *volume = &vertex->volume;
    if (!GL_REQUIRE(GL_MAX_VERTEX_IMAGE_UNIFORMS, HEAD_IMAGES + 1, error) ||
        !volume_create(volume, HEAD_IMAGES, error) ||
        (volume->record && !volume_build(volume, (ProgramSource){.vertex = glsl_probe_vert},
                                         &volume->probe_program, error)) ||
        !volume_build(volume, (ProgramSource){.vertex = glsl_step_vert}, &vertex->step, error))
        return false;
    glUniform3i(glGetUniformLocation(vertex->step, "columns"), XYZ(volume->columns));

    glGenVertexArrays(1, &vertex->vertex_array);
    vertex->target = gl_texture_create(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    return gl_framebuffer_create(vertex->target, &vertex->framebuffer, error);
}

static void step(Volume *volume)
{
    const GLint columns = (GLint)vec3_volume(volume->columns);
    glUseProgram(((Vertex *)volume)->step);
    for (GLint first = 0; first < columns; first += VERTICES_A_DRAW)
        glDrawArrays(GL_POINTS, first, MIN(columns - first, VERTICES_A_DRAW));
}

static void probe(Volume *volume)
{
    glDrawArrays(GL_POINTS, 0, (GLsizei)volume->base.options.probe_count);
}

static void advance(Engine *engine, Batch *batch)
{
    Vertex *vertex = (Vertex *)engine;
    glBindVertexArray(vertex->vertex_array);
    glBindFramebuffer(GL_FRAMEBUFFER, vertex->framebuffer);
    glEnable(GL_RASTERIZER_DISCARD);
    volume_advance(&vertex->volume, &(VolumePasses){step, probe}, batch);
    glDisable(GL_RASTERIZER_DISCARD);
}

static void destroy(Engine *engine)
{
    const Vertex *vertex = (Vertex *)engine;
    glDeleteFramebuffers(1, &vertex->framebuffer);
    glDeleteTextures(1, &vertex->target);
    glDeleteVertexArrays(1, &vertex->vertex_array);
    glDeleteProgram(vertex->step);
    volume_destroy(engine);
}

const EngineClass engine_vertex = {
    .name = "vertex",
    .summary = "GL 4.2 vertex shader",
    .needs = {.version = 42},
    .size = sizeof(Vertex),
    .create = create,
    .write = volume_write,
    .read = volume_read,
    .advance = advance,
    .fingerprint = volume_fingerprint,
    .destroy = destroy,
};
