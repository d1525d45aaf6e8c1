// The GLES 2.0 engine: two RGBA8 atlases in ping-pong through framebuffers, with no extension.
#include "engines/gpu/atlas.h"
#include "engines/gpu/gpu.h"
#include "gl/program.h"
#include "gl/texture.h"

#include <string.h>

extern const char glsl_atlas_vert[], glsl_atlas_step_frag[], glsl_atlas_probe_frag[];

enum {
    RECORD_WIDTH = 64,       // the least texture size that ES 2.0 promises
    MOST_MEDIUMP_SIDE = 256, // where ten bits of precision still find a texel with room to spare
};

// As glsl/step/atlas.glsl has them.
static const uint8_t cell_bytes[CELL_STATES] = {
    [CELL_HEAD] = 255, [CELL_TAIL] = 170, [CELL_CONDUCTOR] = 85};

typedef struct {
    GLuint texture, framebuffer;
    GLsizei width, height;
} Target;

typedef struct {
    GpuEngine gpu;
    Atlas atlas;
    PlaneLayout layout;
    uint8_t *staging;
    uint64_t *heads, *tails; // planes with a bit for each byte of `staging`
    Target state, spare;
    GLuint vertices; // the layers' triangles, then the probes' points
    GLsizei layer_vertices;
    GLuint step_program;

    Target record; // each generation takes `record_rows` rows, a texel a watched probe
    size_t record_rows;
    GLuint probe_program;
} Fragment;

static size_t target_bytes(const Target *target)
{
    return (size_t)target->width * (size_t)target->height * ATLAS_CHANNELS;
}

static size_t plane_words(const Fragment *fragment)
{
    return howmany(target_bytes(&fragment->state), 64);
}

static bool create_target(Target *target, int64_t width, int64_t height, Error *error)
{
    *target = (Target){gl_texture_create(GL_TEXTURE_2D), 0, (GLsizei)width, (GLsizei)height};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, target->width, target->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    if (!gl_framebuffer_create(target->texture, &target->framebuffer, error))
        return false;
    glClear(GL_COLOR_BUFFER_BIT); // nothing ever draws the gaps between tiles
    return true;
}

static void draw_to(const Target *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

static bool has_highp(const GlContext *gl)
{
    enum {
        LEAST_HIGHP_BITS = 16
    };
    GLint range[2], bits = 0;
    glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &bits);
    // On a Mali-400 or 450, Mesa accepts highp and still computes in half floats.
    return bits >= LEAST_HIGHP_BITS && !strstr(gl->renderer, "Mali4");
}

static int64_t longest_usable_side(const GlContext *gl, const char **limit_name)
{
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    const int32_t texture = gl_limit(GL_MAX_TEXTURE_SIZE),
                  side = MIN(texture, MIN(viewport[0], viewport[1]));
    if (!has_highp(gl)) {
        *limit_name = "on an atlas without highp";
        return MIN(side, MOST_MEDIUMP_SIDE);
    }
    *limit_name = side == texture ? "GL_MAX_TEXTURE_SIZE" : "GL_MAX_VIEWPORT_DIMS";
    return side;
}

static bool upload_vertices(Engine *engine, Error *error)
{
    Fragment *fragment = (Fragment *)engine;
    AtlasVertices vertices = {0};
    const size_t count =
        (size_t)fragment->atlas.tile.z * ATLAS_VERTICES_A_LAYER + engine->watched.count;
    if (!ARRAY_TRY_RESERVE(vertices, count, error))
        return false;
    atlas_add_layers(&fragment->atlas, &vertices);
    fragment->layer_vertices = (GLsizei)vertices.count;
    fragment->record_rows = howmany(engine->watched.count, RECORD_WIDTH);
    for (size_t i = 0; i < engine->watched.count; i++) {
        const size_t row = i / RECORD_WIDTH;
        const Vec3 at = engine->options.probes[engine->watched.items[i]];
        AtlasVertex point = atlas_probe(&fragment->atlas, plane_address(&fragment->layout, at));
        point.position[0] = ((float)(i % RECORD_WIDTH) + 0.5f) / RECORD_WIDTH;
        point.position[1] = ((float)row + 0.5f) / (float)fragment->record.height;
        ARRAY_PUSH(vertices, point);
    }
    glBindBuffer(GL_ARRAY_BUFFER, fragment->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices.count * sizeof(AtlasVertex)),
                 vertices.items, GL_STATIC_DRAW);
    ARRAY_FREE(vertices);
    return true;
}

static bool build(const Fragment *fragment, const char *shader, GLuint *program, Error *error)
{
    static const char *const attributes[] = {"position", "here_in", "below_in", "above_in", NULL};
    char defines[64];
    snprintf(defines, sizeof defines, "#define REACH %d\n#define FLAT %d\n",
             neighborhood_reach(fragment->gpu.base.circuit->neighborhood),
             fragment->atlas.tile.z == 1);
    return gl_build_program(&(ProgramSource){.vertex = glsl_atlas_vert,
                                             .fragment = shader,
                                             .defines = defines,
                                             .attributes = attributes},
                            program, error);
}

static bool create(Engine *engine, Error *error)
{
    Fragment *fragment = (Fragment *)engine;
    const Atlas *atlas = &fragment->atlas;
    fragment->atlas = atlas_plan(engine->circuit->size);
    const int64_t most_record_rows = (int64_t)howmany(engine->options.probe_count, RECORD_WIDTH);
    const char *limit_name;
    const int64_t limit = longest_usable_side(fragment->gpu.gl, &limit_name);
    if (!gl_require(limit_name, limit, MAX(MAX(atlas->width, atlas->height), most_record_rows),
                    error))
        return fail_within(error,
                           "the grid of %dx%dx%d is too large: ", XYZ(engine->circuit->size));

    if (!create_target(&fragment->state, atlas->width, atlas->height, error) ||
        !create_target(&fragment->spare, atlas->width, atlas->height, error) ||
        !build(fragment, glsl_atlas_step_frag, &fragment->step_program, error))
        return false;
    if (most_record_rows &&
        (!create_target(&fragment->record, RECORD_WIDTH, MIN(limit, GPU_RECORD_ROWS), error) ||
         !build(fragment, glsl_atlas_probe_frag, &fragment->probe_program, error)))
        return false;
    glUseProgram(fragment->step_program);
    glUniform2f(glGetUniformLocation(fragment->step_program, "texel"), 1 / (float)atlas->width,
                1 / (float)atlas->height);

    const size_t bytes = target_bytes(&fragment->state);
    if (!engine_require_memory(engine, fragment->gpu.gl->software ? 4 * bytes : 2 * bytes, error))
        return false;
    fragment->staging = memory_try(bytes, 1, error);
    fragment->heads = memory_try(plane_words(fragment), sizeof(uint64_t), error);
    fragment->tails = memory_try(plane_words(fragment), sizeof(uint64_t), error);
    if (!fragment->staging || !fragment->heads || !fragment->tails)
        return false;
    if (!atlas_layout(atlas, engine->circuit->size, &fragment->layout, error))
        return false;
    glGenBuffers(1, &fragment->vertices);
    return upload_vertices(engine, error);
}

static bool write_cells(Engine *engine, Error *error)
{
    const Fragment *fragment = (Fragment *)engine;
    for (Cursor cursor = {0}; circuit_next_wire(engine->circuit, &cursor);)
        fragment->staging[plane_address(&fragment->layout, cursor.at)] = cell_bytes[cursor.cell];
    glBindTexture(GL_TEXTURE_2D, fragment->state.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, fragment->state.width, fragment->state.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, fragment->staging);
    return true;
}

// Of a wire cell.
static Cell cell_of_byte(int32_t byte)
{
    const int32_t margin = cell_bytes[CELL_CONDUCTOR] / 2;
    return cell_from_bits(byte > cell_bytes[CELL_TAIL] + margin,
                          byte > cell_bytes[CELL_CONDUCTOR] + margin);
}

static void download(const Fragment *fragment)
{
    draw_to(&fragment->state);
    glReadPixels(0, 0, fragment->state.width, fragment->state.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 fragment->staging);
    memset(fragment->heads, 0, plane_words(fragment) * sizeof(uint64_t));
    memset(fragment->tails, 0, plane_words(fragment) * sizeof(uint64_t));
    for (size_t address = 0; address < target_bytes(&fragment->state); address++) {
        const Cell cell = cell_of_byte(fragment->staging[address]);
        if (cell != CELL_CONDUCTOR)
            plane_set_bit(cell == CELL_HEAD ? fragment->heads : fragment->tails, address);
    }
}

static bool read_cells(Engine *engine, Error *error)
{
    const Fragment *fragment = (Fragment *)engine;
    download(fragment);
    planes_unpack(&fragment->layout, fragment->heads, fragment->tails, engine->circuit,
                  engine->options.pool);
    return true;
}

static uint64_t fingerprint(Engine *engine)
{
    const Fragment *fragment = (Fragment *)engine;
    download(fragment);
    return planes_fingerprint(fragment->heads, fragment->tails, 0, plane_words(fragment));
}

typedef struct {
    GLint x, y;
    size_t channel; // the probe's
    uint8_t bytes[ATLAS_CHANNELS];
} ProbeTexel;

static ProbeTexel read_probe_texel(const Fragment *fragment, uint32_t probe)
{
    const uint64_t address =
        plane_address(&fragment->layout, fragment->gpu.base.options.probes[probe]);
    const int64_t number = (int64_t)(address / ATLAS_CHANNELS);
    ProbeTexel texel = {(GLint)(number % fragment->atlas.width),
                        (GLint)(number / fragment->atlas.width), address % ATLAS_CHANNELS};
    draw_to(&fragment->state);
    glReadPixels(texel.x, texel.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel.bytes);
    return texel;
}

static Cell peek(Engine *engine, uint32_t probe)
{
    const ProbeTexel texel = read_probe_texel((Fragment *)engine, probe);
    return cell_of_byte(texel.bytes[texel.channel]);
}

static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    const Fragment *fragment = (Fragment *)engine;
    ProbeTexel texel = read_probe_texel(fragment, probe);
    texel.bytes[texel.channel] = cell_bytes[CELL_HEAD];
    glBindTexture(GL_TEXTURE_2D, fragment->state.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, texel.x, texel.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    texel.bytes);
    return true;
}

static void step(Fragment *fragment)
{
    const Target source = fragment->state;
    fragment->state = fragment->spare;
    fragment->spare = source;
    draw_to(&fragment->state);
    glBindTexture(GL_TEXTURE_2D, source.texture);
    glUseProgram(fragment->step_program);
    glDrawArrays(GL_TRIANGLES, 0, fragment->layer_vertices);
}

static void record_probes(const Fragment *fragment, uint64_t generation)
{
    draw_to(&fragment->record);
    glBindTexture(GL_TEXTURE_2D, fragment->state.texture);
    glUseProgram(fragment->probe_program);
    glUniform2f(glGetUniformLocation(fragment->probe_program, "shift"), 0,
                (float)(generation * fragment->record_rows) / (float)fragment->record.height);
    glDrawArrays(GL_POINTS, fragment->layer_vertices, (GLsizei)fragment->gpu.base.watched.count);
}

static bool read_record(const Fragment *fragment, Batch *batch, Error *error)
{
    uint8_t *texels = memory_try(target_bytes(&fragment->record), 1, error);
    if (!texels)
        return false;
    draw_to(&fragment->record);
    glReadPixels(0, 0, RECORD_WIDTH, (GLsizei)(batch->done * fragment->record_rows), GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    gpu_report_firings(&fragment->gpu.base, texels,
                       fragment->record_rows * RECORD_WIDTH * ATLAS_CHANNELS, ATLAS_CHANNELS,
                       batch);
    free(texels);
    return true;
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    Fragment *fragment = (Fragment *)engine;
    static const size_t offsets[] = {offsetof(AtlasVertex, position), offsetof(AtlasVertex, here),
                                     offsetof(AtlasVertex, below), offsetof(AtlasVertex, above)};
    glBindBuffer(GL_ARRAY_BUFFER, fragment->vertices);
    for (GLuint location = 0; location < COUNT_OF(offsets); location++) {
        glEnableVertexAttribArray(location);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer.
        const void *offset = (const void *)offsets[location];
        glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, sizeof(AtlasVertex), offset);
    }
    if (fragment->record_rows)
        batch->generations =
            MIN(batch->generations, (size_t)fragment->record.height / fragment->record_rows);

    do {
        step(fragment);
        if (fragment->record_rows)
            record_probes(fragment, batch->done);
        batch->done++;
    } while (gpu_continues(&fragment->gpu, batch, target_bytes(&fragment->state) / ATLAS_CHANNELS));
    return !fragment->record_rows || read_record(fragment, batch, error);
}

static bool enter(Engine *engine, Error *error)
{
    return gpu_enter(engine, (GlRequest){.es = true, .version = 20}, error);
}

static void destroy(Engine *engine)
{
    Fragment *fragment = (Fragment *)engine;
    glDeleteFramebuffers(3,
                         (const GLuint[]){fragment->state.framebuffer, fragment->spare.framebuffer,
                                          fragment->record.framebuffer});
    glDeleteTextures(3, (const GLuint[]){fragment->state.texture, fragment->spare.texture,
                                         fragment->record.texture});
    glDeleteBuffers(1, &fragment->vertices);
    glDeleteProgram(fragment->step_program);
    glDeleteProgram(fragment->probe_program);
    plane_layout_free(&fragment->layout);
    free(fragment->staging);
    free(fragment->heads);
    free(fragment->tails);
}

// It has no forecast: a GPU that has only GLES 2.0 is slower than the CPU beside it.
const EngineClass engine_fragment = {
    .name = "fragment",
    .summary = "GLES 2.0 fragment shader",
    .size = sizeof(Fragment),
    .uses_gl = true,
    .enter = enter,
    .leave = gpu_leave,
    .create = create,
    .write = write_cells,
    .read = read_cells,
    .peek = peek,
    .pulse = pulse,
    .watch = upload_vertices,
    .advance = advance,
    .fingerprint = fingerprint,
    .destroy = destroy,
};
