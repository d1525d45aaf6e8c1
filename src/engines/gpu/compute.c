// The GL 4.3 engine: two bit-packed images in ping-pong beside the wire, and a list of active
// bricks that the GPU keeps for itself. glsl/step/bricks.glsl states the list's invariant.
#include "engines/gpu/volume.h"

extern const char glsl_step_comp[], glsl_compact_comp[], glsl_clamp_comp[], glsl_probe_comp[],
    glsl_digest_comp[];

enum {
    GENERATIONS_A_LIST = THINNEST_BRICK,
    LIST_HEADER_WORDS = 5, // ListHeader
};

typedef struct {
    Volume volume;
    Vec3 group, grid; // columns a brick, and bricks
    uint32_t bricks;
    GLuint compact, clamp; // programs
    GLuint stamps;
    GLuint list, spent_list; // in ping-pong: the bricks to step next, and an empty one
    uint32_t tick;           // when it wraps, a stale stamp only wakes a brick for nothing
    bool list_is_stale;      // it has served its time, or the host has stamped a brick
} Compute;

static GLuint create_buffer(uint32_t words)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)(words * sizeof(uint32_t)), NULL,
                 GL_DYNAMIC_COPY);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return buffer;
}

static void delete_buffers(Compute *compute)
{
    glDeleteBuffers(3, (const GLuint[]){compute->stamps, compute->list, compute->spent_list});
    compute->stamps = compute->list = compute->spent_list = 0;
}

static bool prepare_programs(Compute *compute, Error *error)
{
    Volume *volume = &compute->volume;
    char defines[64];
    snprintf(defines, sizeof defines, "#define GROUP_COLUMNS %d\n", volume->shape->group);
    if (!volume_build_step(volume, (ProgramSource){.compute = glsl_step_comp, .defines = defines},
                           error))
        return false;
    glUniform3i(glGetUniformLocation(volume->step_program, "group"), XYZ(compute->group));
    const GLuint programs[] = {volume->step_program, compute->compact, compute->clamp};
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        glProgramUniform3i(programs[i], glGetUniformLocation(programs[i], "grid"),
                           XYZ(compute->grid));
    return true;
}

// The idle ones drop out of the next list.
static void wake_all_bricks(Compute *compute)
{
    compute->tick++;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, compute->stamps);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                      &compute->tick);
    compute->list_is_stale = true;
}

static bool take_shape(Volume *volume, Error *error)
{
    Compute *compute = (Compute *)volume;
    delete_buffers(compute);
    compute->group = work_shape_group(*volume->shape, volume->texels);
    const Vec3 columns = work_shape_columns(*volume->shape, volume->texels);
    for (int axis = 0; axis < AXES; axis++)
        compute->grid.on[axis] = howmany(columns.on[axis], compute->group.on[axis]);
    compute->bricks = (uint32_t)vec3_volume(compute->grid);

    GLint64 block_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    if (!gl_require("GL_MAX_SHADER_STORAGE_BLOCK_SIZE", block_bytes,
                    ((int64_t)compute->bricks + LIST_HEADER_WORDS) * 4, error))
        return false;
    // With more than half of the bricks awake, a list saves too little to be worth its memory.
    const uint32_t forced = volume->gpu.base.options.brick_capacity;
    const uint32_t capacity = forced ? forced : howmany(compute->bricks, 2);
    compute->stamps = create_buffer(compute->bricks);
    compute->list = create_buffer(LIST_HEADER_WORDS + capacity);
    compute->spent_list = create_buffer(LIST_HEADER_WORDS + capacity);
    wake_all_bricks(compute);
    return prepare_programs(compute, error);
}

static void bind_buffers(const Compute *compute)
{
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_STAMPS, compute->stamps);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_LIST, compute->list);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_SPENT_LIST, compute->spent_list);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, compute->list);
}

// From the stamps of this tick, makes the list and the dispatch for the next step.
static void list_bricks(Compute *compute)
{
    const GLuint empty = compute->spent_list;
    compute->spent_list = compute->list;
    compute->list = empty;
    compute->list_is_stale = false;
    bind_buffers(compute);

    const uint32_t groups = howmany(compute->bricks, LINEAR_GROUP);
    glUseProgram(compute->compact);
    glUniform1ui(LOCATION_TICK, compute->tick);
    glDispatchCompute(MIN(groups, FOLD), howmany(groups, FOLD), 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(compute->clamp);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

static bool write_electrons(Engine *engine, Error *error)
{
    wake_all_bricks((Compute *)engine);
    return volume_write(engine, error);
}

static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    Compute *compute = (Compute *)engine;
    const Vec3 texel = volume_texel_of(&compute->volume, probe);
    const WorkShape shape = *compute->volume.shape;
    const Vec3 brick = vec3(texel.x / compute->group.x, texel.y / shape.rows / compute->group.y,
                            texel.z / shape.layers / compute->group.z);
    const GLintptr number =
        ((GLintptr)brick.z * compute->grid.y + brick.y) * compute->grid.x + brick.x;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, compute->stamps);
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, number * (GLintptr)sizeof compute->tick,
                    sizeof compute->tick, &compute->tick);
    compute->list_is_stale = true;
    return volume_pulse(engine, probe, error);
}

static void step(Volume *volume)
{
    Compute *compute = (Compute *)volume;
    if (compute->list_is_stale)
        list_bricks(compute);
    glUseProgram(volume->step_program);
    glUniform1ui(LOCATION_TICK, ++compute->tick);
    glDispatchComputeIndirect(0);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    compute->list_is_stale = compute->tick % GENERATIONS_A_LIST == 0;
}

static void launch(size_t invocations)
{
    glDispatchCompute((GLuint)howmany(invocations, LINEAR_GROUP), 1, 1);
}

static bool create(Engine *engine, Error *error)
{
    static const VolumePasses passes = {
        .head_images = 2,
        .sleeps = true,
        .probe.compute = glsl_probe_comp,
        .digest.compute = glsl_digest_comp,
        .take_shape = take_shape,
        .step = step,
        .launch = launch,
    };
    Compute *compute = (Compute *)engine;
    return gl_build_program(&(ProgramSource){.compute = glsl_compact_comp}, &compute->compact,
                            error) &&
           gl_build_program(&(ProgramSource){.compute = glsl_clamp_comp}, &compute->clamp, error) &&
           volume_create(&compute->volume, &passes, error);
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    bind_buffers((Compute *)engine);
    return volume_advance(engine, batch, error);
}

static bool enter(Engine *engine, Error *error)
{
    return gpu_enter(engine, (GlRequest){.version = 43}, error);
}

static Forecast forecast(const Workload *workload)
{
    return volume_forecast(workload, 0.3);
}

static void destroy(Engine *engine)
{
    Compute *compute = (Compute *)engine;
    delete_buffers(compute);
    glDeleteProgram(compute->compact);
    glDeleteProgram(compute->clamp);
    volume_destroy(engine);
}

const EngineClass engine_compute = {
    .name = "compute",
    .summary = "GL 4.3 compute shader",
    .size = sizeof(Compute),
    .uses_gl = true,
    .forecast = forecast,
    .enter = enter,
    .leave = gpu_leave,
    .create = create,
    .write = write_electrons,
    .read = volume_read,
    .peek = volume_peek,
    .pulse = pulse,
    .watch = volume_watch,
    .advance = advance,
    .fingerprint = volume_fingerprint,
    .destroy = destroy,
};
