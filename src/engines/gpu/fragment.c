// The GLES 2.0 engine: two RGBA8 atlases in ping-pong through framebuffers, with no extension.
#include "engines/engine.h"

#include "engines/gpu/atlas.h"
#include "gl/program.h"
#include "gl/texture.h"

#include <string.h>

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
    Engine base;
    Atlas atlas;
    PlaneLayout layout;
    uint8_t *staging;
    Target state, spare;
    GLuint vertices; // the layers' triangles, then the probes' points
    GLsizei layer_vertices;
    GLuint step_program;

    Target record; // each generation takes `record_rows` rows, a texel for each probe
    size_t record_rows;
    GLuint probe_program;
} Fragment;

static size_t target_bytes(const Target *target)
{
    return (size_t)target->width * (size_t)target->height * ATLAS_CHANNELS;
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
    const bool precise = has_highp(gl);
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    const int32_t texture = gl_limit(GL_MAX_TEXTURE_SIZE),
                  side = MIN(texture, MIN(viewport[0], viewport[1]));
    *limit_name = !precise          ? "on an atlas without highp"
                  : side == texture ? "GL_MAX_TEXTURE_SIZE"
                                    : "GL_MAX_VIEWPORT_DIMS";
    return precise ? side : MIN(side, MOST_MEDIUMP_SIDE);
}

static void create_vertices(Fragment *fragment)
{
    const EngineOptions *options = &fragment->base.options;
    AtlasVertices vertices = {0};
    atlas_add_layers(&fragment->atlas, &vertices);
    fragment->layer_vertices = (GLsizei)vertices.count;
    for (size_t i = 0; i < options->probe_count; i++) {
        const size_t row = i / RECORD_WIDTH;
        AtlasVertex point =
            atlas_probe(&fragment->atlas, plane_address(&fragment->layout, options->probes[i]));
        point.position[0] = ((float)(i % RECORD_WIDTH) + 0.5f) / RECORD_WIDTH;
        point.position[1] = ((float)row + 0.5f) / (float)fragment->record.height;
        ARRAY_PUSH(vertices, point);
    }
    glGenBuffers(1, &fragment->vertices);
    glBindBuffer(GL_ARRAY_BUFFER, fragment->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices.count * sizeof(AtlasVertex)),
                 vertices.items, GL_STATIC_DRAW);
    ARRAY_FREE(vertices);
}

static bool build(const Fragment *fragment, const char *shader, GLuint *program, Error *error)
{
    static const char *const attributes[] = {"position", "here_in", "below_in", "above_in", NULL};
    char defines[64];
    snprintf(defines, sizeof defines, "#define REACH %d\n#define FLAT %d\n",
             neighborhood_reach(fragment->base.circuit->neighborhood), fragment->atlas.tile.z == 1);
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
    fragment->record_rows = howmany(engine->options.probe_count, RECORD_WIDTH);
    const char *limit_name;
    const int64_t limit = longest_usable_side(engine->gl, &limit_name);
    if (!gl_require(limit_name, limit,
                    MAX(MAX(atlas->width, atlas->height), (int64_t)fragment->record_rows), error))
        return fail_within(error,
                           "the grid of %dx%dx%d is too large: ", XYZ(engine->circuit->size));

    if (!create_target(&fragment->state, atlas->width, atlas->height, error) ||
        !create_target(&fragment->spare, atlas->width, atlas->height, error) ||
        !build(fragment, glsl_atlas_step_frag, &fragment->step_program, error))
        return false;
    if (fragment->record_rows &&
        (!create_target(&fragment->record, RECORD_WIDTH, MIN(limit, BATCH_MOST_PROBED), error) ||
         !build(fragment, glsl_atlas_probe_frag, &fragment->probe_program, error)))
        return false;
    glUseProgram(fragment->step_program);
    glUniform2f(glGetUniformLocation(fragment->step_program, "texel"), 1 / (float)atlas->width,
                1 / (float)atlas->height);

    fragment->layout = atlas_layout(atlas, engine->circuit->size);
    fragment->staging = memory_zeroed(target_bytes(&fragment->state), 1);
    create_vertices(fragment);
    return true;
}

static void write_cells(Engine *engine)
{
    const Fragment *fragment = (Fragment *)engine;
    for (Cursor cursor = {0}; circuit_next_wire(engine->circuit, &cursor);)
        fragment->staging[plane_address(&fragment->layout, cursor.at)] = cell_bytes[cursor.cell];
    glBindTexture(GL_TEXTURE_2D, fragment->state.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, fragment->state.width, fragment->state.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, fragment->staging);
}

static void download(const Fragment *fragment)
{
    draw_to(&fragment->state);
    glReadPixels(0, 0, fragment->state.width, fragment->state.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 fragment->staging);
}

static Cell downloaded_cell(const Fragment *fragment, Vec3 at)
{
    const int32_t value = fragment->staging[plane_address(&fragment->layout, at)];
    const int32_t margin = cell_bytes[CELL_CONDUCTOR] / 2;
    return value > cell_bytes[CELL_TAIL] + margin        ? CELL_HEAD
           : value > cell_bytes[CELL_CONDUCTOR] + margin ? CELL_TAIL
                                                         : CELL_CONDUCTOR;
}

static void read_cells(Engine *engine)
{
    const Fragment *fragment = (Fragment *)engine;
    download(fragment);
    for (size_t i = 0; i < engine->circuit->bricks.count; i++) {
        Brick *brick = &engine->circuit->bricks.items[i];
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            uint64_t cells[CELL_STATES] = {0};
            for (uint64_t bits = brick_wire(brick, layer); bits; bits &= bits - 1)
                cells[downloaded_cell(
                    fragment, brick_position(brick, layer, __builtin_ctzll(bits)))] |= bits & -bits;
            brick_set_electrons(brick, layer, cells[CELL_HEAD], cells[CELL_TAIL]);
        }
    }
}

static uint64_t fingerprint(Engine *engine)
{
    const Fragment *fragment = (Fragment *)engine;
    download(fragment);
    uint64_t hash = 0;
    for (Cursor cursor = {0}; circuit_next_wire(engine->circuit, &cursor);)
        hash = hash_mix(hash + downloaded_cell(fragment, cursor.at));
    return hash;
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
    glDrawArrays(GL_POINTS, fragment->layer_vertices, (GLsizei)fragment->base.options.probe_count);
}

static void read_record(const Fragment *fragment, Batch *batch)
{
    const size_t probes = fragment->base.options.probe_count;
    uint8_t *texels = memory_zeroed(target_bytes(&fragment->record), 1);
    draw_to(&fragment->record);
    glReadPixels(0, 0, RECORD_WIDTH, (GLsizei)(batch->done * fragment->record_rows), GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    for (size_t generation = 0; generation < batch->done; generation++)
        for (size_t i = 0; i < probes; i++)
            batch->fired[generation * probes + i] =
                texels[(generation * fragment->record_rows * RECORD_WIDTH + i) * ATLAS_CHANNELS] >
                INT8_MAX;
    free(texels);
}

static void advance(Engine *engine, Batch *batch)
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
    } while (engine_gl_continues(engine, batch, target_bytes(&fragment->state) / ATLAS_CHANNELS));
    if (fragment->record_rows)
        read_record(fragment, batch);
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
}

const EngineClass engine_fragment = {
    .name = "fragment",
    .summary = "GLES 2.0 fragment shader",
    .needs = {.es = true, .version = 20},
    .size = sizeof(Fragment),
    .create = create,
    .write = write_cells,
    .read = read_cells,
    .advance = advance,
    .fingerprint = fingerprint,
    .destroy = destroy,
};
