#include "engines/engine.h"

#include "os/clock.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

const EngineClass *const engine_classes[5] = {&engine_compute, &engine_vertex, &engine_fragment,
                                              &engine_simd, &engine_graph};

const EngineClass *engine_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(engine_classes); i++)
        if (strcmp(engine_classes[i]->name, name) == 0)
            return engine_classes[i];
    return NULL;
}

static bool enter(Engine *engine, Error *error)
{
    return !engine->gl || gl_use(engine->gl, error);
}

static bool leave(Engine *engine, const char *doing, Error *error)
{
    return !engine->gl || gl_check(engine->gl, doing, error);
}

static bool start(Engine *engine, Error *error)
{
    if (engine->class->needs.version) {
        GlRequest request = engine->class->needs;
        request.device = engine->options.device;
        request.hardware_only = engine->options.hardware_only;
        engine->gl = gl_context_get(request, error);
        if (!engine->gl)
            return false;
        snprintf(engine->device, sizeof engine->device, "%s", engine->gl->renderer);
    }
    const bool created = engine->class->create(engine, error);
    return leave(engine, "setting up", error) && created && engine_write(engine, error);
}

Engine *engine_create(const EngineClass *class, Circuit *circuit, const EngineOptions *options,
                      Error *error)
{
    Engine *engine = memory_zeroed(1, class->size);
    *engine = (Engine){.class = class, .circuit = circuit, .options = *options};
    if (start(engine, error))
        return engine;
    engine_destroy(engine);
    error_prefix(error, "engine %s cannot run: ", class->name);
    return NULL;
}

bool engine_write(Engine *engine, Error *error)
{
    if (!enter(engine, error))
        return false;
    engine->class->write(engine);
    return leave(engine, "uploading the cells", error);
}

bool engine_read(Engine *engine, Error *error)
{
    if (!enter(engine, error))
        return false;
    engine->class->read(engine);
    return leave(engine, "reading the cells back", error);
}

bool engine_advance(Engine *engine, Batch *batch, Error *error)
{
    if (!enter(engine, error))
        return false;
    engine->class->advance(engine, batch);
    return leave(engine, "stepping", error);
}

bool engine_fingerprint(Engine *engine, uint64_t *fingerprint, Error *error)
{
    if (!enter(engine, error))
        return false;
    *fingerprint = engine->class->fingerprint(engine);
    return leave(engine, "reading the cells back", error);
}

void engine_destroy(Engine *engine)
{
    Error ignored;
    if (engine && (engine->gl || !engine->class->needs.version) && enter(engine, &ignored))
        engine->class->destroy(engine);
    free(engine);
}

bool engine_is_usable(const EngineClass *class, const EngineOptions *options, char device[256],
                      Error *error)
{
    Circuit *circuit = circuit_create(vec3(2, 1, 1));
    circuit_set(circuit, vec3(0, 0, 0), CELL_HEAD);
    circuit_set(circuit, vec3(1, 0, 0), CELL_CONDUCTOR);
    Engine *engine = engine_create(class, circuit, options, error);
    bool usable = engine && engine_advance(engine, &(Batch){.generations = 1}, error) &&
                  engine_read(engine, error);
    if (usable && (circuit_get(circuit, vec3(0, 0, 0)) != CELL_TAIL ||
                   circuit_get(circuit, vec3(1, 0, 0)) != CELL_HEAD))
        usable = fail_system(error, "engine %s cannot run: %s gives wrong cells", class->name,
                             engine->device);
    if (usable)
        memcpy(device, engine->device, sizeof engine->device);
    engine_destroy(engine);
    circuit_destroy(circuit);
    return usable;
}

bool engine_require_memory(uint64_t bytes, Error *error)
{
    const uint64_t limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return bytes <= limit ||
           fail_system(error,
                       "the grid needs %" PRIu64 " MiB, and this machine's memory limit is %" PRIu64
                       " MiB; the graph engine needs memory only for the wire",
                       bytes >> 20, limit >> 20);
}

bool engine_gl_continues(const Engine *engine, const Batch *batch, uint64_t texels)
{
    enum {
        MOST_QUEUED = 256
    };
    const uint64_t texels_queued = engine->gl->software ? 1 << 18 : 1 << 26;
    const bool last = batch->done == batch->generations;
    if (!last && batch->done % MIN(howmany(texels_queued, texels), MOST_QUEUED))
        return true;
    glFinish();
    return !last && clock_seconds() < batch->deadline;
}
