#include "circuit/ports.h"
#include "cli/command.h"
#include "cli/commands/run/outputs.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/options/input.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "os/clock.h"

#include <inttypes.h>

typedef struct {
    const RunArguments *arguments;
    const char *path;
    Loaded loaded;
    RunOutputs outputs;
    Pool *pool;
    Vec3 *probes;
    Sim *sim;
    uint64_t last;

    Progress progress;
    const EngineClass *announced;
    Error waveform_error; // from between batches
    double start, load_seconds, write_seconds;
} Run;

static bool between_batches(void *context, Sim *sim)
{
    Run *run = context;
    stepping_announce(&run->arguments->engine, sim, &run->announced);
    progress_update(&run->progress, sim->circuit->generation);
    return outputs_drain(&run->outputs, &sim->trace, &run->waveform_error) && !interrupt_pending();
}

static void create_sim(Run *run)
{
    Circuit *circuit = run->loaded.circuit;
    run->pool = pool_create(run->arguments->engine.threads);
    SimOptions options = stepping_sim_options(&run->arguments->engine, run->pool);
    options.expected_generations = run->last - circuit->generation;
    options.observer = between_batches;
    options.observer_context = run;
    if (run->arguments->output.vcd) {
        options.engine_options.probes = run->probes = ports_positions(circuit);
        options.engine_options.probe_count = circuit->ports.count;
        options.every_firing = true;
    }
    run->sim = sim_create(circuit, &options);
    run->loaded.circuit = NULL;
    sim_trace_present(run->sim);
}

static bool prepare(Run *run, Error *error)
{
    const RunArguments *arguments = run->arguments;
    if (!stepping_check_span(&arguments->span, error) ||
        !outputs_plan(&run->outputs, arguments, run->path, error) ||
        !input_load(run->path, &arguments->loading, &run->loaded, error) ||
        !stepping_last_generation(&arguments->span, run->path, &run->loaded, &run->last, error))
        return false;
    run->load_seconds = clock_seconds() - run->start;
    create_sim(run);
    return outputs_prepare(&run->outputs, &run->loaded, run->sim, run->last, error);
}

static bool write_outputs(Run *run, Due due, Error *error)
{
    if (!sim_sync(run->sim, error))
        return false;
    const double start = clock_seconds();
    const bool written = outputs_write(&run->outputs, run->sim->circuit, due, error);
    run->write_seconds += clock_seconds() - start;
    return written;
}

static bool step_and_write(Run *run, Error *error)
{
    Sim *sim = run->sim;
    const uint64_t every = outputs_any_state(&run->outputs) ? run->arguments->span.every.value : 0;
    if (sim->circuit->generation < run->last) {
        interrupt_defer();
        if (!sim_start(sim, error) || (every && !write_outputs(run, DUE_AT_START, error)))
            return false;
        stepping_announce(&run->arguments->engine, sim, &run->announced);
    }
    run->progress =
        progress_start("gen", sim->circuit->generation, run->last, run->arguments->output.quiet);
    while (!interrupt_pending()) {
        if (!sim_advance(sim, sim_next_output(sim->circuit->generation, every, run->last), error))
            return false;
        if (run->waveform_error.fault) {
            *error = run->waveform_error;
            return false;
        }
        if (!interrupt_pending() && !write_outputs(run, DUE_LATER, error))
            return false;
        if (sim->circuit->generation == run->last)
            break;
    }
    return sim_sync(sim, error);
}

static void print_json(const Run *run, FILE *stream)
{
    const Sim *sim = run->sim;
    json_t *json = summary_json(sim->circuit);
    json_object_set_new(json, "period",
                        sim->cycle.period ? json_integer((json_int_t)sim->cycle.period)
                                          : json_null());
    json_object_set_new(json, "engine",
                        sim->engine ? json_string(sim->engine->class->name) : json_null());
    json_object_set_new(json, "device",
                        sim->engine ? summary_json_text(sim->engine->device) : json_null());
    json_object_set_new(json, "seconds",
                        json_pack("{sf sf sf sf sf}", "load", run->load_seconds, "setup",
                                  sim->setup_seconds, "step", sim->step_seconds, "write",
                                  run->write_seconds, "total", clock_seconds() - run->start));
    summary_print_json(json, stream);
}

static void print_text(const Run *run, FILE *stream)
{
    const Sim *sim = run->sim;
    fprintf(stream, "%dx%dx%d, generation %" PRIu64 ": ", XYZ(sim->circuit->size),
            sim->circuit->generation);
    summary_print_counts(sim->circuit, stream);
    if (sim->cycle.period)
        fprintf(stream, ", period %" PRIu64, sim->cycle.period);
    fputc('\n', stream);
    if (sim->engine)
        fprintf(stream, "%" PRIu64 " generation%s computed in %.3f s by %s on %s\n", sim->computed,
                text_plural(sim->computed), sim->step_seconds, sim->engine->class->name,
                sim->engine->device);
}

static bool finish(Run *run, bool stopped, Error *error)
{
    const OutputArguments *output = &run->arguments->output;
    const double start = clock_seconds();
    console_status(NULL);
    if ((stopped &&
         !run_save_partial(run->arguments, run->path, run->sim->circuit, run->last, error)) ||
        !outputs_finish(&run->outputs, run->sim->circuit->generation, error))
        return false;
    run->write_seconds += clock_seconds() - start;

    FILE *stream = run->outputs.uses_stdout ? stderr : stdout;
    if (output->json && !stopped)
        print_json(run, stream);
    else if (!output->quiet && !stopped)
        print_text(run, stream);
    return true;
}

static ExitCode execute(void *arguments, const Strings *operands)
{
    Run run = {.arguments = arguments, .path = operands->items[0], .start = clock_seconds()};
    Error error;
    const bool stepped = prepare(&run, &error) && step_and_write(&run, &error);
    const bool stopped = interrupt_pending();
    const ExitCode code = !stepped || !finish(&run, stopped, &error) ? console_fail(&error)
                          : stopped                                  ? interrupt_exit_code()
                                                                     : EXIT_DONE;
    outputs_free(&run.outputs);
    sim_destroy(run.sim);
    pool_destroy(run.pool);
    loaded_free(&run.loaded);
    free(run.probes);
    return code;
}

const Command command_run = {
    .name = "run",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Step a circuit, and write states, slices and waveforms",
    .groups =
        (const OptionGroup[]){
            {"Stepping", span_options, offsetof(RunArguments, span)},
            {"Output", output_options, offsetof(RunArguments, output)},
            ENGINE_OPTIONS(RunArguments),
            LOADING_OPTIONS(RunArguments),
            {0},
        },
    .examples =
        (const Example[]){
            {"wwsim crossing.vox --steps 1000 -o out.vox --slices out/",
             "Step, then save the state and a picture of each layer."},
            {"wwsim crossing.vox -o crossing.ww", "Convert: with no steps, nothing is simulated."},
            {"wwsim clock6.ww -n 60 --every 1 --slices frames --scale 8",
             "One picture a generation."},
            {"wwsim clock6.ww -n 1e6 --every 1e5 -o state.vox",
             "Keep a checkpoint, from which --until resumes."},
            {0},
        },
    .arguments_size = sizeof(RunArguments),
    .run = execute,
};
