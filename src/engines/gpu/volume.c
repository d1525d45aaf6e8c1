#include "engines/gpu/volume.h"

#include "gl/texture.h"
#include "os/clock.h"

#include <string.h>

enum {
    TEXEL_BYTES = TEXEL_CELLS / 8,
    MOST_TEXTURE_BYTES = INT32_MAX,
    // Even the largest grid then stays below llvmpipe's 65,535 turns of a loop.
    MOST_DIGEST_TEXELS = 4096,
};

static Vec3 texels_for(Vec3 cells)
{
    return vec3(howmany(cells.x, TEXEL_CELLS), cells.y, cells.z);
}

static int32_t longest_side(Vec3 size)
{
    return MAX(MAX(size.x, size.y), size.z);
}

// The order that fits the device and loads the fewest texels, or else the one that nearly fits.
static AxisOrder choose_order(Vec3 size)
{
    const int32_t limit = gl_limit(GL_MAX_3D_TEXTURE_SIZE);
    size_t best = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(axis_orders); i++) {
        const Vec3 texels = texels_for(axis_order_apply(axis_orders[i], size)),
                   columns = work_shape_columns(work_shapes[SOFTWARE_SHAPE], texels);
        const uint64_t loads =
            vec3_volume(vec3(columns.x, texels.y + 2 * columns.y, texels.z + 2 * columns.z));
        const uint64_t cost =
            longest_side(texels) <= limit ? loads : UINT64_MAX / 2 + (uint64_t)longest_side(texels);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return axis_orders[best];
}

static uint64_t address_term(const void *context, int axis, uint64_t coordinate)
{
    const Vec3 texels = *(const Vec3 *)context;
    const uint64_t row = (uint64_t)texels.x * TEXEL_CELLS;
    const uint64_t strides[AXES] = {1, row, row * (uint64_t)texels.y};
    return coordinate * strides[axis];
}

static size_t plane_bytes(const Volume *volume)
{
    return vec3_volume(volume->texels) * TEXEL_BYTES;
}

static GLuint create_image(const Volume *volume)
{
    const GLuint texture = gl_texture_create(GL_TEXTURE_3D);
    glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA32UI, XYZ(volume->texels));
    return texture;
}

static void upload(Volume *volume, PlaneKind kind, GLuint texture)
{
    uint64_t *plane = volume->staging[kind == PLANE_TAILS];
    memset(plane, 0, plane_bytes(volume));
    plane_pack(&volume->layout, volume->gpu.base.circuit, kind, plane,
               volume->gpu.base.options.pool);
    glBindTexture(GL_TEXTURE_3D, texture);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, XYZ(volume->texels), GL_RGBA_INTEGER,
                    GL_UNSIGNED_INT, plane);
}

static size_t digest_texels(const Volume *volume)
{
    return MIN(vec3_volume(volume->texels), MOST_DIGEST_TEXELS);
}

static bool create_digest(Volume *volume, Error *error)
{
    const GLsizei width = (GLsizei)digest_texels(volume);
    volume->digest = gl_texture_create(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32UI, width, 1);
    if (!gl_build_program(&volume->passes->digest, &volume->digest_program, error))
        return false;
    glUseProgram(volume->digest_program);
    glUniform3i(glGetUniformLocation(volume->digest_program, "texels"), XYZ(volume->texels));
    glUniform1i(glGetUniformLocation(volume->digest_program, "width"), width);
    return true;
}

static ShapeTuner start_tuner(const Volume *volume)
{
    const Engine *engine = &volume->gpu.base;
    if (engine->options.work_shape)
        return (ShapeTuner){engine->options.work_shape - 1};
    if (!volume->gpu.gl->software)
        return tuner_start(volume->texels);
    // Where nothing sleeps, every grid is as good as busy.
    const uint64_t heads = volume->passes->sleeps ? circuit_census(engine->circuit).heads
                                                  : vec3_volume(volume->texels);
    return (ShapeTuner){work_shape_for_software(volume->texels, heads)};
}

static bool follow_tuner(Volume *volume, Error *error)
{
    if (volume->shape == &work_shapes[volume->tuner.shape])
        return true;
    volume->shape = &work_shapes[volume->tuner.shape];
    return volume->passes->take_shape(volume, error);
}

bool volume_create(Volume *volume, const VolumePasses *passes, Error *error)
{
    const int32_t head_images = passes->head_images;
    const Circuit *circuit = volume->gpu.base.circuit;
    const AxisOrder order = choose_order(circuit->size);
    volume->order = order;
    volume->texels = texels_for(axis_order_apply(order, circuit->size));
    volume->passes = passes;
    if (!GL_REQUIRE(GL_MAX_3D_TEXTURE_SIZE, longest_side(volume->texels), error) ||
        !gl_require("on the bytes of a texture", MOST_TEXTURE_BYTES, (int64_t)plane_bytes(volume),
                    error) ||
        !GL_REQUIRE(GL_MAX_TEXTURE_SIZE, (int64_t)volume->gpu.base.options.probe_count, error))
        return fail_within(error, "the grid of %dx%dx%d is too large: ", XYZ(circuit->size));
    const size_t in_host_memory =
        COUNT_OF(volume->staging) + (volume->gpu.gl->software ? (size_t)head_images + 1 : 0);
    if (!engine_require_memory(&volume->gpu.base, in_host_memory * plane_bytes(volume), error))
        return false;

    volume->wire = create_image(volume);
    for (int32_t i = 0; i < head_images; i++)
        volume->heads[i] = create_image(volume);
    if (!gl_check(volume->gpu.gl, "allocating the grid", error))
        return false;
    if (!plane_layout_create(&volume->layout, circuit->size, order, address_term, &volume->texels,
                             error))
        return false;
    for (size_t i = 0; i < COUNT_OF(volume->staging); i++) {
        volume->staging[i] = memory_try(plane_bytes(volume), 1, error);
        if (!volume->staging[i])
            return false;
    }
    upload(volume, PLANE_WIRE, volume->wire);
    glGenFramebuffers(1, &volume->framebuffer);
    if (volume->gpu.base.options.probe_count &&
        !gl_build_program(&passes->probe, &volume->probe_program, error))
        return false;
    volume->tuner = start_tuner(volume);
    return create_digest(volume, error) && follow_tuner(volume, error);
}

Forecast volume_forecast(const Workload *workload, double nanoseconds)
{
    const double opening = 0.15, cell_setup = 8e-9, dispatch = 15e-6; // seconds
    const double texels = (double)vec3_volume(workload->circuit->size) / TEXEL_CELLS;
    return (Forecast){opening + (double)census_wire(workload->census) * cell_setup + texels * 50e-9,
                      dispatch + texels * nanoseconds * 1e-9};
}

bool volume_build_step(Volume *volume, ProgramSource source, Error *error)
{
    // Each number of layers is another shader to compile, so a grid of three takes that for four.
    const int32_t layers =
        volume->texels.z > 2 ? volume->shape->layers : MIN(volume->shape->layers, volume->texels.z);
    char *defines = memory_format("#define NEIGHBORS %u\n#define LAYERS %d\n%s",
                                  volume->gpu.base.circuit->neighborhood, layers,
                                  source.defines ? source.defines : "");
    source.defines = defines;
    glDeleteProgram(volume->step_program);
    const bool built = gl_build_program(&source, &volume->step_program, error);
    free(defines);
    if (built) {
        glUseProgram(volume->step_program);
        glUniform1i(glGetUniformLocation(volume->step_program, "height"), volume->texels.y);
        glUniform1i(glGetUniformLocation(volume->step_program, "rows"), volume->shape->rows);
    }
    return built;
}

bool volume_write(Engine *engine, Error *error)
{
    Volume *volume = (Volume *)engine;
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    upload(volume, PLANE_HEADS, volume->heads[0]);
    upload(volume, PLANE_TAILS, volume->heads[1]);
    return true;
}

bool volume_read(Engine *engine, Error *error)
{
    Volume *volume = (Volume *)engine;
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    for (size_t i = 0; i < COUNT_OF(volume->staging); i++) {
        glBindTexture(GL_TEXTURE_3D, volume->heads[i]);
        glGetTexImage(GL_TEXTURE_3D, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, volume->staging[i]);
    }
    planes_unpack(&volume->layout, volume->staging[0], volume->staging[1], engine->circuit,
                  engine->options.pool);
    return true;
}

static Vec3 probe_cell(const Volume *volume, uint32_t probe)
{
    return axis_order_apply(volume->order, volume->gpu.base.options.probes[probe]);
}

Vec3 volume_texel_of(const Volume *volume, uint32_t probe)
{
    const Vec3 cell = probe_cell(volume, probe);
    return vec3(cell.x / TEXEL_CELLS, cell.y, cell.z);
}

static uint64_t bit_in_texel(const Volume *volume, uint32_t probe)
{
    return (uint64_t)(probe_cell(volume, probe).x % TEXEL_CELLS);
}

typedef struct {
    uint64_t words[TEXEL_CELLS / 64];
} Texel;

// Before GL 4.5, only a framebuffer lets the host read part of a texture.
static Texel read_texel(const Volume *volume, GLuint texture, Vec3 at)
{
    Texel texel = {0};
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, volume->framebuffer);
    glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, at.z);
    glReadPixels(at.x, at.y, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, texel.words);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return texel;
}

Cell volume_peek(Engine *engine, uint32_t probe)
{
    const Volume *volume = (Volume *)engine;
    const Texel heads = read_texel(volume, volume->heads[0], volume_texel_of(volume, probe));
    const Texel tails = read_texel(volume, volume->heads[1], volume_texel_of(volume, probe));
    const uint64_t bit = bit_in_texel(volume, probe);
    return cell_from_bits(plane_bit(heads.words, bit), plane_bit(tails.words, bit));
}

bool volume_pulse(Engine *engine, uint32_t probe, Error *error)
{
    const Volume *volume = (Volume *)engine;
    const Vec3 at = volume_texel_of(volume, probe);
    Texel heads = read_texel(volume, volume->heads[0], at);
    plane_set_bit(heads.words, bit_in_texel(volume, probe));
    glBindTexture(GL_TEXTURE_3D, volume->heads[0]);
    glTexSubImage3D(GL_TEXTURE_3D, 0, XYZ(at), 1, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                    heads.words);
    return true;
}

bool volume_watch(Engine *engine, Error *error)
{
    Volume *volume = (Volume *)engine;
    const GLsizei count = (GLsizei)engine->watched.count;
    glDeleteTextures(2, (const GLuint[]){volume->probes, volume->record});
    volume->probes = volume->record = 0;
    if (!count)
        return true;

    int32_t(*places)[4] = memory_try(engine->watched.count, sizeof *places, error);
    if (!places)
        return false;
    for (GLsizei i = 0; i < count; i++) {
        const uint32_t probe = engine->watched.items[i];
        const Vec3 texel = volume_texel_of(volume, probe);
        memcpy(places[i], (const int32_t[]){XYZ(texel), (int32_t)bit_in_texel(volume, probe)},
               sizeof *places);
    }
    volume->probes = gl_texture_create(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, count, 1, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                 places);
    free(places);
    volume->record = gl_texture_create(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R8UI, count, GPU_RECORD_ROWS);
    return true;
}

static void bind_volume(GLuint unit, GLuint texture)
{
    // Unless it is bound as layered, a 3D image shows only one layer, with no error.
    glBindImageTexture(unit, texture, 0, GL_TRUE, 0, GL_READ_WRITE, GL_RGBA32UI);
}

static void bind_heads(const Volume *volume)
{
    for (int32_t i = 0; i < volume->passes->head_images; i++)
        bind_volume((GLuint)(UNIT_HEADS + i), volume->heads[i]);
}

static void advance_once(Volume *volume, GLint row)
{
    const VolumePasses *passes = volume->passes;
    passes->step(volume);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    const GLuint written = volume->heads[passes->head_images - 1];
    memmove(volume->heads + 1, volume->heads,
            (size_t)(passes->head_images - 1) * sizeof *volume->heads);
    volume->heads[0] = written;
    bind_heads(volume);
    if (!volume->record)
        return;
    glUseProgram(volume->probe_program);
    glUniform1i(glGetUniformLocation(volume->probe_program, "row"), row);
    passes->launch(volume->gpu.base.watched.count);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

static bool read_record(const Volume *volume, Batch *batch, Error *error)
{
    const size_t probes = volume->gpu.base.watched.count;
    uint8_t *rows = memory_try(GPU_RECORD_ROWS, probes, error);
    if (!rows)
        return false;
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindTexture(GL_TEXTURE_2D, volume->record);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, rows);
    gpu_report_firings(&volume->gpu.base, rows, probes, 1, batch);
    free(rows);
    return true;
}

bool volume_advance(Engine *engine, Batch *batch, Error *error)
{
    Volume *volume = (Volume *)engine;
    if (!follow_tuner(volume, error))
        return false;
    const double start = clock_seconds();
    bind_volume(UNIT_WIRE, volume->wire);
    bind_heads(volume);
    if (volume->record) {
        glBindImageTexture(UNIT_PROBES, volume->probes, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32UI);
        glBindImageTexture(UNIT_RECORD, volume->record, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R8UI);
        batch->generations = MIN(batch->generations, GPU_RECORD_ROWS);
    }
    do {
        advance_once(volume, (GLint)(batch->done % GPU_RECORD_ROWS));
        batch->done++;
    } while (gpu_continues(&volume->gpu, batch, vec3_volume(volume->texels)));
    tuner_record(&volume->tuner, batch->done, clock_seconds() - start);
    return !volume->record || read_record(volume, batch, error);
}

uint64_t volume_fingerprint(Engine *engine)
{
    const Volume *volume = (Volume *)engine;
    const size_t texels = digest_texels(volume);
    bind_heads(volume);
    glBindImageTexture(UNIT_DIGEST, volume->digest, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32UI);
    glUseProgram(volume->digest_program);
    volume->passes->launch(texels);
    // The next step may overwrite the tails that this has read.
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    uint64_t *words = volume->staging[0];
    glBindTexture(GL_TEXTURE_2D, volume->digest);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
    return planes_fingerprint(words, words + texels, 0, texels);
}

void volume_destroy(Engine *engine)
{
    Volume *volume = (Volume *)engine;
    glDeleteTextures(
        4, (const GLuint[]){volume->wire, volume->probes, volume->record, volume->digest});
    glDeleteTextures(MOST_HEAD_IMAGES, volume->heads);
    glDeleteFramebuffers(1, &volume->framebuffer);
    glDeleteProgram(volume->step_program);
    glDeleteProgram(volume->probe_program);
    glDeleteProgram(volume->digest_program);
    plane_layout_free(&volume->layout);
    for (size_t i = 0; i < COUNT_OF(volume->staging); i++)
        free(volume->staging[i]);
}
