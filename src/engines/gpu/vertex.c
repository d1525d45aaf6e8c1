// The GL 4.2 engine: the compute engine's rule in a vertex shader that rasterises nothing. Three
// images of heads rotate, since a vertex may not overwrite what it reads.
#include "engines/gpu/volume.h"

#include "gl/texture.h"

extern const char glsl_step_vert[], glsl_probe_vert[], glsl_digest_vert[];

enum {
    HEAD_IMAGES = 3,
    VERTICES_A_DRAW = 1 << 16, // short draws keep a desktop's watchdog quiet
};

typedef struct {
    Volume volume;
    GLuint vertex_array, target, framebuffer; // GL refuses to draw without them
} Vertex;

static bool take_shape(Volume *volume, Error *error)
{
    if (!volume_build_step(volume, (ProgramSource){.vertex = glsl_step_vert}, error))
        return false;
    glUniform3i(glGetUniformLocation(volume->step_program, "columns"),
                XYZ(work_shape_columns(*volume->shape, volume->texels)));
    return true;
}

static void step(Volume *volume)
{
    const GLint columns = (GLint)vec3_volume(work_shape_columns(*volume->shape, volume->texels));
    glUseProgram(volume->step_program);
    for (GLint first = 0; first < columns; first += VERTICES_A_DRAW)
        glDrawArrays(GL_POINTS, first, MIN(columns - first, VERTICES_A_DRAW));
}

static void launch(size_t invocations)
{
    glDrawArrays(GL_POINTS, 0, (GLsizei)invocations);
}

static bool create(Engine *engine, Error *error)
{
    static const VolumePasses passes = {
        .head_images = HEAD_IMAGES,
        .probe.vertex = glsl_probe_vert,
        .digest.vertex = glsl_digest_vert,
        .take_shape = take_shape,
        .step = step,
        .launch = launch,
    };
    Vertex *vertex = (Vertex *)engine;
    if (!GL_REQUIRE(GL_MAX_VERTEX_IMAGE_UNIFORMS, HEAD_IMAGES + 1, error) ||
        !volume_create(&vertex->volume, &passes, error))
        return false;
    glGenVertexArrays(1, &vertex->vertex_array);
    vertex->target = gl_texture_create(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    return gl_framebuffer_create(vertex->target, &vertex->framebuffer, error);
}

static void begin_drawing(const Vertex *vertex)
{
    glBindVertexArray(vertex->vertex_array);
    glBindFramebuffer(GL_FRAMEBUFFER, vertex->framebuffer);
    glEnable(GL_RASTERIZER_DISCARD);
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    begin_drawing((Vertex *)engine);
    const bool advanced = volume_advance(engine, batch, error);
    glDisable(GL_RASTERIZER_DISCARD);
    return advanced;
}

static uint64_t fingerprint(Engine *engine)
{
    begin_drawing((Vertex *)engine);
    const uint64_t result = volume_fingerprint(engine);
    glDisable(GL_RASTERIZER_DISCARD);
    return result;
}

static bool enter(Engine *engine, Error *error)
{
    return gpu_enter(engine, (GlRequest){.version = 42}, error);
}

static Forecast forecast(const Workload *workload)
{
    return volume_forecast(workload, 1);
}

static void destroy(Engine *engine)
{
    const Vertex *vertex = (Vertex *)engine;
    glDeleteFramebuffers(1, &vertex->framebuffer);
    glDeleteTextures(1, &vertex->target);
    glDeleteVertexArrays(1, &vertex->vertex_array);
    volume_destroy(engine);
}

const EngineClass engine_vertex = {
    .name = "vertex",
    .summary = "GL 4.2 vertex shader",
    .size = sizeof(Vertex),
    .uses_gl = true,
    .forecast = forecast,
    .enter = enter,
    .leave = gpu_leave,
    .create = create,
    .write = volume_write,
    .read = volume_read,
    .peek = volume_peek,
    .pulse = volume_pulse,
    .watch = volume_watch,
    .advance = advance,
    .fingerprint = fingerprint,
    .destroy = destroy,
};
