#include "engines/auto.h"

#include "engines/simd/shape.h"

// Nanoseconds on one core with AVX2, rounded from the workloads of docs/performance.md.
#define GRAPH_SETUP_A_CELL 100.0
#define GRAPH_STEP_A_HEAD 16.0
#define SIMD_SETUP_A_CELL 12.0
#define SIMD_SETUP_A_WORD 10.0
#define SIMD_STEP_A_WORD 0.8

#define GPU_WORTH_SECONDS 2.0

enum {
    TILES_WOKEN_BY_A_HEAD = 6,
    LEAST_GPU_WORDS = 1 << 16, // on a smaller grid a dispatch costs more than simd's whole step
    LEAST_THREAD_WORDS = 1 << 14,
    // Longer runs mostly end in a skipped cycle, and are reviewed as they go.
    LONGEST_FORECAST = 1000 * 1000,
};

Forecast auto_forecast(const Circuit *circuit, uint64_t generations, int32_t threads)
{
    const Census census = circuit_census(circuit);
    const SimdShape shape = simd_shape(circuit->size);
    const double steps = (double)MIN(generations, LONGEST_FORECAST) * 1e-9;
    const double wire = (double)census_wire(census), heads = (double)census.heads + 1;
    const double words = (double)(shape.strips * shape.width * shape.layers);
    const double awake =
        MIN(words, heads * TILES_WOKEN_BY_A_HEAD * (double)simd_tile_words(&shape));
    const double sharers = MAX(MIN(threads, awake / LEAST_THREAD_WORDS), 1);

    Forecast forecast = {
        .simd_setup = (wire * SIMD_SETUP_A_CELL + words * SIMD_SETUP_A_WORD) * 1e-9,
        .graph_setup = wire * GRAPH_SETUP_A_CELL * 1e-9,
        .busy = awake >= words / 4 && awake >= LEAST_GPU_WORDS,
    };
    forecast.simd_seconds = forecast.simd_setup + steps * awake * SIMD_STEP_A_WORD / sharers;
    forecast.graph_seconds = forecast.graph_setup + steps * heads * GRAPH_STEP_A_HEAD;
    return forecast;
}

bool auto_wants_gpu(const Forecast *forecast)
{
    return forecast->busy && forecast->simd_seconds > GPU_WORTH_SECONDS &&
           forecast->simd_seconds < forecast->graph_seconds;
}

// The first of `count` engines that can run; the error is that of the best.
static Engine *create_first(const EngineClass *const *classes, size_t count, Circuit *circuit,
                            const EngineOptions *options, Error *error)
{
    Engine *engine = engine_create(classes[0], circuit, options, error);
    for (size_t i = 1; i < count && !engine; i++)
        engine = engine_create(classes[i], circuit, options, &(Error){0});
    return engine;
}

Engine *auto_create(Circuit *circuit, uint64_t generations, const EngineOptions *options,
                    bool gl_allowed, Reason *reason, Error *error)
{
    // A GPU that has only GLES 2.0 is slower than the CPU beside it.
    enum {
        FAST_GL_ENGINES = 2
    };
    static const EngineClass *const gl[] = {&engine_compute, &engine_vertex, &engine_fragment};
    if (gl_allowed && options->device != GL_ANY_DEVICE) {
        snprintf(reason->text, sizeof reason->text, "it is the best that runs on --device %d",
                 options->device);
        return create_first(gl, COUNT_OF(gl), circuit, options, error);
    }

    const Forecast forecast = auto_forecast(circuit, generations, pool_threads(options->pool));
    const bool wants_gpu = gl_allowed && auto_wants_gpu(&forecast);
    EngineOptions on_gpu = *options;
    on_gpu.hardware_only = true;
    Engine *engine = wants_gpu ? create_first(gl, FAST_GL_ENGINES, circuit, &on_gpu, error) : NULL;
    snprintf(reason->text, sizeof reason->text, "simd would take about %.2g s and graph %.2g s; %s",
             forecast.simd_seconds, forecast.graph_seconds,
             engine      ? "a GPU suits a long run on a busy grid"
             : wants_gpu ? "no GPU can run it"
                         : "the job is not one for a GPU");
    if (engine)
        return engine;

    const bool dense = forecast.simd_seconds < forecast.graph_seconds;
    const EngineClass *const cpu[] = {dense ? &engine_simd : &engine_graph,
                                      dense ? &engine_graph : &engine_simd};
    return create_first(cpu, COUNT_OF(cpu), circuit, options, error);
}

bool auto_regrets(const Engine *engine, uint64_t generations)
{
    const Forecast forecast =
        auto_forecast(engine->circuit, generations, pool_threads(engine->options.pool));
    if (engine->class == &engine_simd)
        return 2 * forecast.graph_seconds < forecast.simd_seconds - forecast.simd_setup;
    return engine->class == &engine_graph &&
           2 * forecast.simd_seconds < forecast.graph_seconds - forecast.graph_setup;
}
