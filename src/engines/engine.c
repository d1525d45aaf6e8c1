#include "engines/engine.h"

#include "os/clock.h"
#include "os/resources.h"

#include <inttypes.h>

bool batch_continues(const Batch *batch)
{
    return batch->done < batch->generations && batch->firings.count < BATCH_ENOUGH_FIRINGS &&
           clock_seconds() < batch->deadline;
}

static bool enter(Engine *engine, Error *error)
{
    return !engine->class->enter || engine->class->enter(engine, error);
}

// The device's own error comes first, since it is the cause of any other.
static bool leave(Engine *engine, bool succeeded, const char *doing, Error *error)
{
    if (engine->class->leave && !engine->class->leave(engine, doing, error))
        return false;
    return succeeded;
}

static bool call(Engine *engine, bool (*function)(Engine *, Error *), const char *doing,
                 Error *error)
{
    if (!enter(engine, error))
        return false;
    return leave(engine, function(engine, error), doing, error);
}

Engine *engine_create(const EngineClass *class, Circuit *circuit, const EngineOptions *options,
                      Error *error)
{
    Engine *engine = memory_zeroed(1, class->size);
    *engine = (Engine){.class = class, .circuit = circuit, .options = *options};
    if (!enter(engine, error))
        free(engine);
    else if (call(engine, class->create, "setting up", error) && engine_write(engine, error))
        return engine;
    else
        engine_destroy(engine);
    error_prefix(error, "engine %s cannot run: ", class->name);
    return NULL;
}

void engine_destroy(Engine *engine)
{
    if (engine && enter(engine, &(Error){0}))
        engine->class->destroy(engine);
    free(engine);
}

bool engine_write(Engine *engine, Error *error)
{
    return call(engine, engine->class->write, "uploading the cells", error);
}

bool engine_read(Engine *engine, Error *error)
{
    return call(engine, engine->class->read, "reading the cells back", error);
}

bool engine_peek(Engine *engine, uint32_t probe, Cell *cell, Error *error)
{
    if (!enter(engine, error))
        return false;
    *cell = engine->class->peek(engine, probe);
    return leave(engine, true, "reading a cell back", error);
}

bool engine_pulse(Engine *engine, uint32_t probe, Error *error)
{
    if (!enter(engine, error))
        return false;
    return leave(engine, engine->class->pulse(engine, probe, error), "pulsing a cell", error);
}

bool engine_watch(Engine *engine, WatchList watched, Error *error)
{
    const bool unchanged = !watched.count && !engine->watched.count;
    engine->watched = watched;
    if (unchanged || !engine->class->watch)
        return true;
    return call(engine, engine->class->watch, "placing the probes", error);
}

bool engine_advance(Engine *engine, Batch *batch, Error *error)
{
    batch->done = batch->period = 0;
    batch->firings.count = 0;
    batch->has_set_up = false;
    if (!enter(engine, error))
        return false;
    return leave(engine, engine->class->advance(engine, batch, error), "stepping", error);
}

bool engine_fingerprint(Engine *engine, uint64_t *fingerprint, Error *error)
{
    if (!enter(engine, error))
        return false;
    *fingerprint = engine->class->fingerprint(engine);
    return leave(engine, true, "reading the cells back", error);
}

static bool passes_on_an_electron(Engine *engine, Error *error)
{
    Batch batch = {.generations = 1};
    while (!batch.done)
        if (!engine_advance(engine, &batch, error))
            return false;
    if (!engine_read(engine, error))
        return false;
    if (circuit_get(engine->circuit, vec3(0, 0, 0)) != CELL_TAIL ||
        circuit_get(engine->circuit, vec3(1, 0, 0)) != CELL_HEAD)
        return fail_system(error, "engine %s cannot run: %s gives wrong cells", engine->class->name,
                           engine->device);
    return true;
}

bool engine_is_usable(const EngineClass *class, const EngineOptions *options, char device[256],
                      Error *error)
{
    Circuit *circuit = circuit_create(vec3(2, 1, 1));
    circuit_set(circuit, vec3(0, 0, 0), CELL_HEAD);
    circuit_set(circuit, vec3(1, 0, 0), CELL_CONDUCTOR);
    Engine *engine = engine_create(class, circuit, options, error);
    const bool usable = engine && passes_on_an_electron(engine, error);
    if (usable)
        memcpy(device, engine->device, sizeof engine->device);
    engine_destroy(engine);
    circuit_destroy(circuit);
    return usable;
}

uint64_t engine_memory(const Engine *engine)
{
    return engine->options.memory ? engine->options.memory : resources_available().memory / 2;
}

bool engine_require_memory(const Engine *engine, uint64_t bytes, Error *error)
{
    const uint64_t limit = engine_memory(engine);
    if (bytes <= limit)
        return true;
    return fail_system(error,
                       "it needs %" PRIu64 " MiB, and the memory limit is %" PRIu64
                       " MiB; raise --memory, or let --engine auto choose",
                       howmany(bytes, 1 << 20), limit >> 20);
}
