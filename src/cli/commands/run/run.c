#include "cli/commands/run/outputs.h"
#include "cli/commands/run/partial.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/options/input.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "os/clock.h"

#include <inttypes.h>

// A run that fails after so much work saves its state, even if none was asked for.
#define SECONDS_WORTH_SAVING 1.0

typedef struct {
    const RunArguments *arguments;
    const CommandLine *line;
    Loaded loaded;
    RunOutputs outputs;
    Pool *pool;
    Sim *sim;
    RunSpan span;

    Progress progress;
    Error output_error; // has a fault once an output has failed, which leaves the state sound
    double start, load_seconds, write_seconds;
} Run;

static bool between_batches(void *context, Sim *sim)
{
    Run *run = context;
    progress_update(&run->progress, sim_generation(sim));
    return outputs_drain(&run->outputs, sim, &run->output_error) && !interrupt_pending();
}

static bool create_sim(Run *run, Error *error)
{
    Circuit *circuit = run->loaded.circuit;
    const Readout *tapped;
    if (!outputs_choose_taps(&run->outputs, circuit, &tapped, error))
        return false;
    run->loaded.circuit = NULL;
    run->pool = pool_create(run->arguments->engine.threads);
    SimOptions options = stepping_sim_options(&run->arguments->engine, run->pool);
    options.run.expected_generations = run->span.last - run->span.first;
    options.run.streams_traces = options.probes_ports = run->arguments->output.vcd != NULL;
    options.tapped = tapped;
    options.pulses = &run->arguments->span.pulses;
    options.observer = between_batches;
    options.observer_context = run;
    run->sim = sim_create(circuit, &options, error);
    return run->sim != NULL;
}

static bool prepare(Run *run, Error *error)
{
    const RunArguments *arguments = run->arguments;
    const char *path = run->line->operands.items[0];
    if (!stepping_check_span(&arguments->span, error) ||
        !outputs_choose(&run->outputs, arguments, error))
        return false;
    if (!input_load(path, &arguments->loading, &run->loaded, error))
        return false;
    run->load_seconds = clock_seconds() - run->start;
    if (!stepping_resolve_span(&arguments->span, path, &run->loaded, &run->span, error))
        return false;
    if (!create_sim(run, error))
        return false;
    stepping_warn_of_late_pulses(run->sim, run->span.last);
    stepping_warn_of_untimely_pulses(&arguments->span.pulses, sim_layout(run->sim));
    return outputs_prepare(&run->outputs, path, &run->loaded, run->sim, run->pool, &run->span,
                           error);
}

static bool goes_on(const Run *run)
{
    return !interrupt_pending() && !run->output_error.kind;
}

static bool write_outputs(Run *run, Due due, Error *error)
{
    const Circuit *circuit = sim_cells(run->sim, error);
    if (!circuit)
        return false;
    const double start = clock_seconds();
    outputs_write(&run->outputs, circuit, due, &run->output_error);
    run->write_seconds += clock_seconds() - start;
    return true;
}

// Fails only if the simulation does. A signal or a failed output ends it early.
static bool step_and_write(Run *run, Error *error)
{
    Sim *sim = run->sim;
    const uint64_t every = run->outputs.plan.schedule.every;
    if (run->span.first < run->span.last) {
        interrupt_defer();
        if (!sim_start(sim, error))
            return false;
        if (every && !write_outputs(run, DUE_AT_START, error))
            return false;
    }
    run->progress =
        progress_start("gen", run->span.first, run->span.last, run->arguments->output.quiet);
    while (goes_on(run)) {
        if (!sim_advance(sim, sim_next_output(sim_generation(sim), every, run->span.last), error))
            return false;
        const bool finished = sim_generation(sim) == run->span.last;
        if ((goes_on(run) || (finished && !interrupt_pending())) &&
            !write_outputs(run, DUE_LATER, error))
            return false;
        if (finished)
            break;
    }
    return true;
}

static void print_json(const Run *run, const Circuit *circuit, FILE *stream)
{
    const SimStatus status = sim_status(run->sim);
    json_t *json = summary_json(circuit);
    json_object_set_new(json, "period",
                        status.period ? json_integer((json_int_t)status.period) : json_null());
    json_object_set_new(json, "engine", status.engine ? json_string(status.engine) : json_null());
    json_object_set_new(json, "device",
                        status.engine ? summary_json_text(status.device) : json_null());
    json_object_set_new(json, "seconds",
                        json_pack("{sf sf sf sf sf}", "load", run->load_seconds, "setup",
                                  status.setup_seconds, "step", status.step_seconds, "write",
                                  run->write_seconds, "total", clock_seconds() - run->start));
    summary_print_json(json, stream);
}

static void print_text(const Run *run, const Circuit *circuit, FILE *stream)
{
    const SimStatus status = sim_status(run->sim);
    fprintf(stream, "%dx%dx%d, generation %" PRIu64 ": ", XYZ(circuit->size), circuit->generation);
    summary_print_counts(circuit, stream);
    if (status.period)
        fprintf(stream, ", period %" PRIu64, status.period);
    fputc('\n', stream);
    if (status.engine)
        fprintf(stream, "%" PRIu64 " generation%s computed in %.3f s by %s on %s\n",
                status.computed, text_plural(status.computed), status.step_seconds, status.engine,
                status.device);
}

static bool is_worth_saving(const Run *run, uint64_t reached)
{
    const bool state_lost = run->arguments->output.states.count && reached > run->span.first &&
                            reached < run->span.last;
    return state_lost || sim_status(run->sim).step_seconds >= SECONDS_WORTH_SAVING;
}

// The state comes first, since the other outputs may be the very thing that has gone wrong.
static ExitCode stop(Run *run, const Circuit *circuit)
{
    const StoppedRun stopped = {run->arguments, run->line,      &run->loaded,
                                circuit,        run->span.last, run->sim};
    Error error;
    if (!interrupt_pending()) {
        const ExitCode code = console_fail(&run->output_error);
        if (is_worth_saving(run, circuit->generation) && !partial_save(&stopped, &error))
            console_fail(&error);
        return code;
    }
    if (run->output_error.kind)
        console_warn("%s", run->output_error.message);
    if (!partial_save(&stopped, &error))
        return console_fail(&error);
    if (!outputs_finish(&run->outputs, circuit->generation, &error) && !run->output_error.kind)
        console_warn("%s", error.message);
    return interrupt_exit_code();
}

static ExitCode conclude(Run *run)
{
    const OutputArguments *output = &run->arguments->output;
    Error error;
    console_status(NULL);
    const Circuit *circuit = sim_cells(run->sim, &error);
    if (!circuit)
        return console_fail(&error);
    const double start = clock_seconds();
    if (!goes_on(run) || !outputs_finish(&run->outputs, circuit->generation, &run->output_error))
        return stop(run, circuit);
    run->write_seconds += clock_seconds() - start;

    FILE *stream = file_plan_uses_stdout(&run->outputs.plan) ? stderr : stdout;
    if (output->json)
        print_json(run, circuit, stream);
    else if (!output->quiet)
        print_text(run, circuit, stream);
    return EXIT_DONE;
}

static ExitCode execute(void *arguments, const CommandLine *line)
{
    Run run = {arguments, line, .start = clock_seconds()};
    Error error;
    const bool stepped = prepare(&run, &error) && step_and_write(&run, &error);
    const ExitCode code = stepped ? conclude(&run) : console_fail(&error);
    outputs_free(&run.outputs);
    sim_destroy(run.sim);
    pool_destroy(run.pool);
    loaded_free(&run.loaded);
    return code;
}

const Command command_run = {
    .name = "run",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Step a circuit, and write states, slices and waveforms",
    .groups = run_groups,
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
