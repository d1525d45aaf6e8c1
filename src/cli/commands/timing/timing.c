#include "circuit/limits.h"
#include "cli/commands/timing/report.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/options/stepping.h"
#include "cli/progress.h"

enum {
    LEAST_HORIZON = 1000,
    MOST_HORIZON = 1000 * 1000 * 1000,
    MOST_TOUCHES = 1 << 28, // inputs times wire cells, each of which takes four bytes
};

typedef struct {
    LoadOptions loading;
    EngineArguments engine;
    Duration horizon;
    bool json;
} TimingArguments;

// Where no port is known as an input, any that is not an output may be one.
static PortDirection direction_to_pulse(const Ports *ports)
{
    for (size_t i = 0; i < ports->count; i++)
        if (ports->items[i].direction == PORT_IN)
            return PORT_IN;
    return PORT_UNDIRECTED;
}

static bool check_inputs(const char *path, const Circuit *circuit, size_t *count, Error *error)
{
    const PortDirection pulsed = direction_to_pulse(&circuit->ports);
    *count = 0;
    for (size_t i = 0; i < circuit->ports.count; i++)
        *count += circuit->ports.items[i].direction == pulsed;
    if (!*count)
        return fail_input(error, "%s has no input; name one with --port NAME=X,Y,Z:in", path);
    if (*count * census_wire(circuit_census(circuit)) > MOST_TOUCHES)
        return fail_input(error, "%s: its %zu inputs times its wire cells are over the limit of %d",
                          path, *count, MOST_TOUCHES);
    return true;
}

static bool choose_horizon(const TimingArguments *arguments, const Circuit *circuit,
                           uint32_t *horizon, Error *error)
{
    uint64_t asked;
    if (!duration_resolve_within(arguments->horizon, "--steps", &circuit->timing, MOST_HORIZON,
                                 &asked, error))
        return false;
    const uint64_t latency = circuit->timing.of[TIMING_LATENCY];
    const uint64_t longest_path = latency ? latency : census_wire(circuit_census(circuit));
    *horizon =
        (uint32_t)(asked ? asked : MAX(2 * MIN(longest_path, MOST_HORIZON / 2), LEAST_HORIZON));
    return true;
}

typedef struct {
    Progress bar;
    uint64_t earlier; // generations, as if each earlier pulse had lasted to the horizon
} TimingProgress;

static void show_progress(void *context, uint32_t after)
{
    TimingProgress *progress = context;
    progress_update(&progress->bar, progress->earlier + after);
}

static bool measure(const Miter *miter, const Wiring *wiring, uint32_t horizon, size_t inputs,
                    TimingReport *report, Error *error)
{
    const Ports *ports = &miter->start->ports;
    const PortDirection pulsed = direction_to_pulse(ports);
    TimingProgress progress = {progress_start("generation", 0, inputs * horizon, false)};
    const Pursuit pursuit = {horizon, show_progress, &progress};
    report->circuit = miter->start;
    ARRAY_RESERVE(report->responses, inputs);
    for (uint32_t port = 0; port < ports->count; port++) {
        if (ports->items[port].direction != pulsed)
            continue;
        if (!response_measure(miter, wiring, port, pursuit,
                              &report->responses.items[report->responses.count++], error))
            return false;
        progress.earlier += horizon;
    }
    console_status(NULL);
    return joins_find(wiring, report->responses.items, report->responses.count, &report->joins,
                      error);
}

static bool check_room(const Circuit *circuit, uint32_t horizon, Error *error)
{
    if (circuit->generation > LIMIT_GENERATION - horizon)
        return fail_input(error, "the circuit is too near the last generation that there is");
    return true;
}

// Takes over `circuit`.
static bool survey(const TimingArguments *arguments, Circuit *circuit, size_t inputs,
                   uint32_t horizon, Error *error)
{
    Pool *pool = pool_create(arguments->engine.threads);
    SimOptions options = stepping_sim_options(&arguments->engine, pool);
    options.run.expected_generations = inputs * horizon;
    options.run.choice.no_skip = true;
    options.run.cycle_patience = horizon;
    Miter miter;
    TimingReport report = {0};
    Wiring wiring = {0};
    const bool measured =
        miter_create(&miter, circuit, circuit->timing.of[TIMING_CYCLE], options, error) &&
        check_room(miter.start, horizon, error) && wiring_create(&wiring, miter.start, error) &&
        wiring_connect(&wiring, error) && measure(&miter, &wiring, horizon, inputs, &report, error);
    if (measured && arguments->json)
        timing_report_print_json(&report);
    else if (measured)
        timing_report_print(&report);
    for (size_t i = 0; i < report.responses.count; i++)
        response_free(&report.responses.items[i]);
    ARRAY_FREE(report.responses);
    ARRAY_FREE(report.joins);
    wiring_free(&wiring);
    miter_free(&miter);
    pool_destroy(pool);
    return measured;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const TimingArguments *arguments = context;
    const char *path = line->operands.items[0];
    Loaded loaded = {0};
    Error error;
    size_t inputs;
    uint32_t horizon;
    const bool read =
        input_check_alone(path, &error) && input_load(path, &arguments->loading, &loaded, &error);
    bool done = read && check_inputs(path, loaded.circuit, &inputs, &error) &&
                choose_horizon(arguments, loaded.circuit, &horizon, &error);
    if (done) {
        done = survey(arguments, loaded.circuit, inputs, horizon, &error);
        loaded.circuit = NULL;
    }
    loaded_free(&loaded);
    return done ? EXIT_DONE : console_fail(&error);
}

static const Option options[] = {
    {"steps", 'n', "N",
     "follow a pulse that does not die out for this long (default: twice the latency, and at least "
     "1000)",
     option_duration, offsetof(TimingArguments, horizon)},
    {"json", 0, NULL, "print one JSON object", option_flag, offsetof(TimingArguments, json)},
    {0},
};

const Command command_timing = {
    .name = "timing",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Pulse each input alone, and find delays, leaks and skews",
    .groups = (const OptionGroup[]){{"Timing", options, 0},
                                    ENGINE_OPTIONS(TimingArguments),
                                    LOADING_OPTIONS(TimingArguments),
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim timing full-adder.ww", "When each input reaches each output."},
            {"wwsim timing xor.ww --port a=2,6,0",
             "Move an input, and see the skew that it makes."},
            {0},
        },
    .arguments_size = sizeof(TimingArguments),
    .run = execute,
};
