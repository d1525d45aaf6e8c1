#include "circuit/coordinates.h"
#include "circuit/ports.h"
#include "cli/commands/trace/cycles.h"
#include "cli/commands/trace/waveform.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/progress.h"
#include "cli/summary.h"

#include <inttypes.h>

enum {
    DEFAULT_STEPS = 59, // one panel
    MOST_JSON_FIRINGS = 10 * 1000 * 1000,
};

typedef struct {
    const TraceArguments *arguments;
    Loaded loaded;
    Pool *pool;
    Sim *sim;
    Range generations;
    Progress progress;
} Tracing;

static bool asks_for_table(const TableArguments *table)
{
    return table->cycles.given || table->signals.count || table->conditions.count || table->text ||
           table->hex;
}

static bool check_arguments(const TraceArguments *arguments, Error *error)
{
    const TableArguments *table = &arguments->table;
    if (asks_for_table(table) && (arguments->waveform || arguments->probes.count))
        return fail_input(error, "--waveform and --probe show generations, and do not go with "
                                 "--cycles, --signal, --when, --text or --hex");
    if (table->cycles.given && arguments->span.steps.given)
        return fail_input(error, "give --steps or --cycles, not both");
    if (table->text && (arguments->json || table->hex || table->signals.count))
        return fail_input(error,
                          "--text prints nothing but its bus; drop --json, --hex and --signal");
    if (table->hex && arguments->json)
        return fail_input(error, "JSON has no hexadecimal numbers; drop --hex");
    return true;
}

// A circuit that was built with registers has a cycle, and records them as signals.
static bool shows_table(const TraceArguments *arguments, const Circuit *circuit)
{
    if (asks_for_table(&arguments->table))
        return true;
    return circuit->timing.of[TIMING_CYCLE] && circuit->debug.signals.count &&
           !arguments->waveform && !arguments->probes.count && !arguments->json;
}

// A probe is a port that is named for its place.
static bool add_probe(Circuit *circuit, const char *text, Error *error)
{
    Vec3 at;
    if (!parse_position(span_of(text), &at, error))
        return fail_within(error, "--probe: ");
    char name[48];
    snprintf(name, sizeof name, "%d,%d,%d", XYZ(at));
    if (!ports_place(circuit, name, at, error))
        return fail_within(error, "--probe: ");
    return true;
}

static bool load(Tracing *tracing, const char *path, Error *error)
{
    const TraceArguments *arguments = tracing->arguments;
    if (!input_check_alone(path, error) ||
        !input_load(path, &arguments->loading, &tracing->loaded, error))
        return false;
    for (size_t i = 0; i < arguments->probes.count; i++)
        if (!add_probe(tracing->loaded.circuit, arguments->probes.items[i], error))
            return false;
    if (!tracing->loaded.circuit->ports.count && !asks_for_table(&arguments->table))
        return fail_input(error, "%s has no ports; watch a wire cell with --probe X,Y,Z", path);
    RunSpan span;
    const bool resolved =
        stepping_resolve_span(&arguments->span, path, &tracing->loaded, &span, error);
    tracing->generations = (Range){span.first, span.last};
    return resolved;
}

// Long enough for the last pulse to come out.
static uint64_t default_last_generation(const Sim *sim)
{
    const uint64_t start = sim_last_stimulus(sim);
    const uint64_t latency = sim_layout(sim)->timing.of[TIMING_LATENCY];
    const uint64_t steps = MAX(MIN(latency, PARSE_MOST_COUNT / 2) / 2 * 3, DEFAULT_STEPS);
    return MIN(MIN(start, PARSE_MOST_COUNT) + steps, PARSE_MOST_COUNT);
}

static bool record(Tracing *tracing, Error *error)
{
    const TraceArguments *arguments = tracing->arguments;
    tracing->pool = pool_create(arguments->engine.threads);
    SimOptions options = stepping_sim_options(&arguments->engine, tracing->pool);
    options.probes_ports = true;
    options.pulses = &arguments->span.pulses;
    options.observer = progress_observe;
    options.observer_context = &tracing->progress;
    Sim *sim = tracing->sim = sim_create(tracing->loaded.circuit, &options, error);
    tracing->loaded.circuit = NULL;
    if (!sim)
        return false;
    if (!arguments->span.steps.given)
        tracing->generations.last = default_last_generation(sim);
    stepping_warn_of_late_pulses(sim, tracing->generations.last);
    stepping_warn_of_untimely_pulses(&arguments->span.pulses, sim_layout(sim));
    if (!sim_watch_all(sim, error))
        return false;
    tracing->progress =
        progress_start("gen", tracing->generations.first, tracing->generations.last, false);
    const bool advanced = sim_advance(sim, tracing->generations.last, error);
    console_status(NULL);
    return advanced;
}

static bool print_json(const Sim *sim, Error *error)
{
    const Ports *ports = &sim_layout(sim)->ports;
    uint64_t total = 0;
    for (size_t port = 0; port < ports->count && total <= MOST_JSON_FIRINGS; port++)
        total += trace_total(sim_trace(sim, port));
    if (total > MOST_JSON_FIRINGS)
        return fail_input(
            error,
            "--json: the ports fire more often than the limit of %d times; take fewer steps, or "
            "write a waveform with 'wwsim run --vcd'",
            MOST_JSON_FIRINGS);
    json_t *fires = json_object();
    for (size_t port = 0; port < ports->count; port++) {
        const Trace *trace = sim_trace(sim, port);
        json_t *generations = json_array();
        for (uint64_t i = 0; i < trace_total(trace); i++)
            json_array_append_new(generations, json_integer((json_int_t)trace_firing(trace, i)));
        json_object_set_new(fires, ports->items[port].name, generations);
    }
    summary_print_json(memory_check(json_pack("{so}", "fires", fires)), stdout);
    return true;
}

static bool show(Tracing *tracing, Error *error)
{
    const TraceArguments *arguments = tracing->arguments;
    Circuit *circuit = tracing->loaded.circuit;
    if (shows_table(arguments, circuit)) {
        const uint64_t steps = tracing->generations.last - tracing->generations.first;
        tracing->loaded.circuit = NULL;
        return cycles_trace(arguments, circuit, arguments->span.steps.given ? MAX(steps, 1) : 0,
                            error);
    }
    if (!record(tracing, error))
        return false;
    if (arguments->json)
        return print_json(tracing->sim, error);
    waveform_print(tracing->sim, tracing->generations, stdout);
    return true;
}

static ExitCode execute(void *arguments, const CommandLine *line)
{
    Tracing tracing = {arguments};
    Error error;
    const bool done = check_arguments(arguments, &error) &&
                      load(&tracing, line->operands.items[0], &error) && show(&tracing, &error);
    sim_destroy(tracing.sim);
    pool_destroy(tracing.pool);
    loaded_free(&tracing.loaded);
    return done ? EXIT_DONE : console_fail(&error);
}

static bool option_cycles(const char *text, void *field, Error *error)
{
    CyclesArgument *cycles = field;
    *cycles = (CyclesArgument){true, strstr(text, "..") != NULL};
    // 200c, as other options have it, is 200 cycles too.
    const Timing unit = {{[TIMING_CYCLE] = 1}};
    if (!duration_parse_range(span_of(text), &unit, &cycles->range, error))
        return false;
    return cycles->is_range || cycles->range.last ||
           fail_input(error, "0 cycles would show nothing");
}

#define FIELD(name) offsetof(TraceArguments, name)

static const Option options[] = {
    {"steps", 'n', "N", "generations to advance (default: until the last pulse has come out)",
     option_duration, FIELD(span.steps)},
    PULSE_OPTION(FIELD(span.pulses)),
    {"waveform", 0, NULL, "show generations, even for a circuit with registers", option_flag,
     FIELD(waveform)},
    {"probe", 0, "X,Y,Z", "watch this wire cell too; repeatable", option_texts, FIELD(probes)},
    {"json", 0, NULL, "print when each port fires, or with --cycles the table, as one JSON object",
     option_flag, FIELD(json)},
    {0},
};

static const Option table_options[] = {
    {"cycles", 0, "N|A..B", "show a table with a row for each clock cycle, and buses as numbers",
     option_cycles, FIELD(table.cycles)},
    {"signal", 0, "NAME", "add an inner signal, such as cpu.pc; * stands for any text; repeatable",
     option_texts, FIELD(table.signals)},
    {"when", 0, "P[=VALUE]",
     "only the cycles in which this port or signal is 1, or has that value; repeatable",
     option_texts, FIELD(table.conditions)},
    {"text", 0, "BUS", "print nothing but this bus or signal, as one byte a row", option_text,
     FIELD(table.text)},
    {"hex", 0, NULL, "show the values in hexadecimal", option_flag, FIELD(table.hex)},
    {0},
};

const Command command_trace = {
    .name = "trace",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Show what the ports and signals do, as a waveform or cycle by cycle",
    .groups = (const OptionGroup[]){{"Tracing", options, 0},
                                    {"Clock cycles", table_options, 0},
                                    ENGINE_OPTIONS(TraceArguments),
                                    LOADING_OPTIONS(TraceArguments),
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim trace xor.ww --pulse a --pulse a,b@10", "Drive a gate, and watch its ports."},
            {"wwsim trace clock6.ww -n 30 --probe 0,1,0 --json", "Watch any cell."},
            {"wwsim trace adder4.vox --cycles 4 --pulse a=9@0c.. --pulse b=5@2c",
             "Buses as numbers, a row at a time."},
            {0},
        },
    .arguments_size = sizeof(TraceArguments),
    .run = execute,
};
