// The GL 4.3 engine: two bit-packed images in ping-pong beside the wire, and a list of active
// bricks that the GPU keeps for itself. glsl/step/bricks.glsl states the list's invariant.
#include "engines/gpu/volume.h"

extern const char glsl_step_comp[], glsl_compact_comp[], glsl_clamp_comp[], glsl_probe_comp[];

enum {
    // Columns a brick: as many as run in lockstep, since smaller bricks sleep more.
    GPU_GROUP = 32,
    SOFTWARE_GROUP = 8,
    MOST_GROUP_X = 4,
    // No brick that has a neighbour is thinner than this, so no signal crosses one sooner.
    GENERATIONS_A_LIST = 8,
    LINEAR_GROUP = 64,     // bricks or probes a work group
    FOLD = 1 << 15,        // work groups a row of a dispatch
    LIST_HEADER_WORDS = 5, // ListHeader
};

_Static_assert(GENERATIONS_A_LIST <= SOFTWARE_GROUP / MOST_GROUP_X * COLUMN_ROWS &&
                   GENERATIONS_A_LIST <= (int)COLUMN_LAYERS,
               "a signal could outrun the list");

typedef struct {
    Volume volume;
    Vec3 group, grid; // columns a brick, and bricks
    uint32_t bricks;
    GLuint step, compact, clamp; // programs
    GLuint stamps;
    GLuint list, spent_list; // in ping-pong: the bricks to step next, and an empty one
    uint32_t tick;           // when it wraps, a stale stamp only wakes a brick for nothing
    bool list_is_stale;      // a brick has been stamped from the host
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

static bool build_programs(Compute *compute, Vec3 group, Vec3 grid, Error *error)
{
    const struct {
        const char *shader;
        GLuint *program;
    } programs[] = {
        {glsl_step_comp, &compute->step},
        {glsl_compact_comp, &compute->compact},
        {glsl_clamp_comp, &compute->clamp},
        {compute->volume.gpu.base.options.probe_count ? glsl_probe_comp : NULL,
         &compute->volume.probe_program},
    };
    char defines[160];
    snprintf(defines, sizeof defines,
             "#define GROUP_X %d\n#define GROUP_Y %d\n#define LINEAR_GROUP %d\n#define FOLD %d\n",
             group.x, group.y, LINEAR_GROUP, FOLD);
    for (size_t i = 0; i < COUNT_OF(programs) && programs[i].shader; i++) {
        if (!volume_build(&compute->volume,
                          (ProgramSource){.compute = programs[i].shader, .defines = defines},
                          programs[i].program, error))
            return false;
        glUniform3i(glGetUniformLocation(*programs[i].program, "grid"), XYZ(grid));
    }
    return true;
}

// A brick is as wide as divides the grid evenly, so that no invocation idles along x.
static Vec3 choose_group(Vec3 columns, int32_t size)
{
    Vec3 group = vec3(MOST_GROUP_X, 1, 1);
    while (columns.x % group.x)
        group.x /= 2;
    while (group.x * group.y < size && group.y < columns.y)
        group.y *= 2;
    return group;
}

static bool create(Engine *engine, Error *error)
{
    Compute *compute = (Compute *)engine;
    Volume *volume = &compute->volume;
    if (!volume_create(volume, 2, error))
        return false;
    const Vec3 group =
        choose_group(volume->columns, volume->gpu.gl->software ? SOFTWARE_GROUP : GPU_GROUP);
    const Vec3 grid =
        vec3(volume->columns.x / group.x, howmany(volume->columns.y, group.y), volume->columns.z);
    compute->group = group;
    compute->grid = grid;
    compute->bricks = (uint32_t)vec3_volume(grid);

    GLint64 block_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    if (!gl_require("GL_MAX_SHADER_STORAGE_BLOCK_SIZE", block_bytes,
                    ((int64_t)compute->bricks + LIST_HEADER_WORDS) * 4, error))
        return false;
    // With more than half of the bricks awake, a list saves too little to be worth its memory.
    const uint32_t capacity = engine->options.brick_capacity ? engine->options.brick_capacity
                                                             : howmany(compute->bricks, 2);
    compute->stamps = create_buffer(compute->bricks);
    compute->list = create_buffer(LIST_HEADER_WORDS + capacity);
    compute->spent_list = create_buffer(LIST_HEADER_WORDS + capacity);
    return build_programs(compute, group, grid, error);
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
    Compute *compute = (Compute *)engine;
    // Every brick wakes; the idle ones drop out of the next list.
    compute->tick++;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, compute->stamps);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                      &compute->tick);
    compute->list_is_stale = true;
    return volume_write(engine, error);
}

static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    Compute *compute = (Compute *)engine;
    const Vec3 texel = volume_texel_of(&compute->volume, probe);
    const Vec3 brick = vec3(texel.x / compute->group.x, texel.y / COLUMN_ROWS / compute->group.y,
                            texel.z / COLUMN_LAYERS);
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
    glUseProgram(compute->step);
    glUniform1ui(LOCATION_TICK, ++compute->tick);
    glDispatchComputeIndirect(0);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    if (compute->tick % GENERATIONS_A_LIST == 0)
        list_bricks(compute);
}

static void probe(Volume *volume)
{
    glDispatchCompute((GLuint)howmany(volume->gpu.base.watched.count, LINEAR_GROUP), 1, 1);
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    Compute *compute = (Compute *)engine;
    bind_buffers(compute);
    if (compute->list_is_stale)
        list_bricks(compute);
    return volume_advance(&compute->volume, &(VolumePasses){step, probe}, batch, error);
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
    const Compute *compute = (Compute *)engine;
    glDeleteBuffers(3, (const GLuint[]){compute->stamps, compute->list, compute->spent_list});
    glDeleteProgram(compute->step);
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
