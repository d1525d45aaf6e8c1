#include "engines/gpu/gpu.h"

#include "gl/open.h"
#include "os/clock.h"

bool gpu_enter(Engine *engine, GlRequest needs, Error *error)
{
    GpuEngine *gpu = (GpuEngine *)engine;
    if (gpu->gl)
        return gl_use(gpu->gl, error);
    needs.device = engine->options.device;
    needs.hardware_only = engine->options.hardware_only;
    gpu->gl = gl_context_get(needs, error);
    if (!gpu->gl)
        return false;
    snprintf(engine->device, sizeof engine->device, "%s", gpu->gl->renderer);
    engine->route = gpu->gl->route;
    return true;
}

bool gpu_leave(Engine *engine, const char *doing, Error *error)
{
    return gl_check(((GpuEngine *)engine)->gl, doing, error);
}

bool gpu_continues(const GpuEngine *engine, const Batch *batch, uint64_t texels)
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

void gpu_report_firings(const Engine *engine, const uint8_t *record, size_t row_stride,
                        size_t probe_stride, Batch *batch)
{
    for (size_t row = 0; row < batch->done; row++)
        for (size_t i = 0; i < engine->watched.count; i++)
            if (record[row * row_stride + i * probe_stride])
                batch_fire(batch, row + 1, engine->watched.items[i]);
}
