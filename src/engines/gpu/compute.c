// The GL 4.3 engine: two bit-packed images in ping-pong beside the wire, and a list of active
// bricks that the GPU keeps for itself. glsl/step/bricks.glsl states the list's invariant.
#include "engines/gpu/volume.h"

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
    TICK_LOCATION = 0,
};

_Static_assert(GENERATIONS_A_LIST <= SOFTWARE_GROUP / MOST_GROUP_X * COLUMN_ROWS &&
                   GENERATIONS_A_LIST <= (int)COLUMN_LAYERS,
               "a signal could outrun the list");

// The buffer bindings, as the shaders have them.
enum {
    BINDING_STAMPS,
    BINDING_LIST,
    BINDING_SPENT_LIST,
};

typedef struct {
    Volume volume;
    uint32_t bricks;
    GLuint step, compact, clamp; // programs
    GLuint stamps;
    GLuint list, spent_list; // in ping-pong: the bricks to step next, and an empty one
    uint32_t tick;           // when it wraps, a stale stamp only wakes a brick for nothing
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
        {compute->volume.record ? glsl_probe_comp : NULL, &compute->volume.probe_program},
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
        choose_group(volume->columns, engine->gl->software ? SOFTWARE_GROUP : GPU_GROUP);
    const Vec3 grid =
        vec3(volume->columns.x / group.x, howmany(volume->columns.y, group.y), volume->columns.z);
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
    bind_buffers(compute);

    const uint32_t groups = howmany(compute->bricks, LINEAR_GROUP);
    glUseProgram(compute->compact);
    glUniform1ui(TICK_LOCATION, compute->tick);
    glDispatchCompute(MIN(groups, FOLD), howmany(groups, FOLD), 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(compute->clamp);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

static void write_electrons(Engine *engine)
{
    Compute *compute = (Compute *)engine;
    volume_write(engine);
    // Every brick wakes; the idle ones drop out of the next list.
    compute->tick++;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, compute->stamps);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                      &compute->tick);
    list_bricks(compute);
}

static void step(Volume *volume)
{
    Compute *compute = (Compute *)volume;
    glUseProgram(compute->step);
    glUniform1ui(TICK_LOCATION, ++compute->tick);
    glDispatchComputeIndirect(0);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    if (compute->tick % GENERATIONS_A_LIST == 0)
        list_bricks(compute);
}

static void probe(Volume *volume)
{
    glDispatchCompute((GLuint)howmany(volume->base.options.probe_count, LINEAR_GROUP), 1, 1);
}

static void advance(Engine *engine, Batch *batch)
{
    bind_buffers((Compute *)engine);
    volume_advance((Volume *)engine, &(VolumePasses){step, probe}, batch);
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
    .needs = {.version = 43},
    .size = sizeof(Compute),
    .create = create,
    .write = write_electrons,
    .read = volume_read,
    .advance = advance,
    .fingerprint = volume_fingerprint,
    .destroy = destroy,
};
