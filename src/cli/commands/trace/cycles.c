#include "cli/commands/trace/cycles.h"

#include "base/wide.h"
#include "circuit/limits.h"
#include "cli/commands/trace/rows.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/streams.h"

#include <inttypes.h>
#include <limits.h>

enum {
    DEFAULT_CYCLES = 20 // from the last pulse on
};

typedef struct {
    size_t column;
    uint64_t value;
} Condition;

typedef struct {
    const TraceArguments *arguments;
    Readout readout;
    size_t shown; // its first columns; the others are only for the conditions
    ARRAY(Condition) conditions;
    Sampler sampler;
    uint64_t end; // the first cycle that is not wanted

    Pool *pool;
    Sim *sim;
    RowPrinter printer;
    Progress progress;
    Error failure; // of the observer
} CycleTrace;

static uint32_t width_of(const CycleTrace *trace, size_t column)
{
    return inner_signal_width(&trace->readout.signals.items[column]);
}

static bool add_text_column(CycleTrace *trace, const Circuit *circuit, Error *error)
{
    const char *name = trace->arguments->table.text;
    size_t column;
    if (!readout_add(&trace->readout, circuit, name, &column, error))
        return false;
    if (width_of(trace, column) > CHAR_BIT)
        return fail_input(error, "'%s' has %u bits, and a byte has %d", name,
                          width_of(trace, column), CHAR_BIT);
    return true;
}

static bool add_shown_columns(CycleTrace *trace, const Circuit *circuit, Error *error)
{
    const TableArguments *table = &trace->arguments->table;
    if (table->text)
        return add_text_column(trace, circuit, error) || fail_within(error, "--text: ");
    if (!readout_add_ports(&trace->readout, circuit, error))
        return false;
    for (size_t i = 0; i < table->signals.count; i++)
        if (!readout_add_matching(&trace->readout, circuit, table->signals.items[i], error))
            return fail_within(error, "--signal: ");
    if (!trace->readout.signals.count)
        return fail_input(error, "the circuit has no input or output to show; give --signal NAME, "
                                 "or --port NAME=X,Y,Z:out");
    return true;
}

// P or P=VALUE.
static bool add_condition(CycleTrace *trace, const Circuit *circuit, const char *text, Error *error)
{
    const char *equals = readout_is_port(circuit, text) ? NULL : text_find_last(text, '=');
    char *name = span_copy((Span){text, equals ? (size_t)(equals - text) : strlen(text)});
    Condition condition = {.value = 1};
    const bool found = readout_add(&trace->readout, circuit, name, &condition.column, error);
    free(name);
    if (!found || (equals && !parse_value(span_of(equals + 1), &condition.value, error)))
        return false;
    const uint32_t width = width_of(trace, condition.column);
    if (!equals && width > 1)
        return fail_input(error, "'%s' has %u bits, and needs a value, as in %s=1", text, width,
                          text);
    if (width < WIDE_WORD_BITS && condition.value >> width)
        return fail_input(error, "%s could never hold, with only %u bit%s", text, width,
                          text_plural(width));
    ARRAY_PUSH(trace->conditions, condition);
    return true;
}

static bool choose_columns(CycleTrace *trace, const Circuit *circuit, Error *error)
{
    if (!add_shown_columns(trace, circuit, error))
        return false;
    trace->shown = trace->readout.signals.count;
    const Strings *conditions = &trace->arguments->table.conditions;
    for (size_t i = 0; i < conditions->count; i++)
        if (!add_condition(trace, circuit, conditions->items[i], error))
            return fail_within(error, "--when: ");
    return true;
}

static bool meets_conditions(const CycleTrace *trace)
{
    for (size_t i = 0; i < trace->conditions.count; i++) {
        const Condition *condition = &trace->conditions.items[i];
        const uint64_t *words = sampler_value(&trace->sampler, condition->column);
        for (size_t word = 0; word < sampler_words(&trace->sampler, condition->column); word++)
            if (words[word] != (word ? 0 : condition->value))
                return false;
    }
    return true;
}

static bool print_rows(CycleTrace *trace, Sim *sim, Error *error)
{
    Sampler *sampler = &trace->sampler;
    if (!sampler_collect(sampler, sim, error))
        return false;
    sim_clear_traces(sim);
    while (sampler->cycle < trace->end && sampler_has_row(sampler) && !ferror(stdout)) {
        sampler_read_row(sampler);
        if (meets_conditions(trace) && !rows_add(&trace->printer, sampler->cycle - 1, error))
            return false;
    }
    rows_flush(&trace->printer);
    return true;
}

// A failure of standard output is reported as the program ends.
static bool between_batches(void *context, Sim *sim)
{
    CycleTrace *trace = context;
    progress_update(&trace->progress, MIN(sim_generation(sim) / trace->sampler.period, trace->end));
    return print_rows(trace, sim, &trace->failure) && !ferror(stdout);
}

// 0 if the options leave it open.
static uint64_t asked_end(const CycleTrace *trace, uint64_t steps)
{
    const CyclesArgument *cycles = &trace->arguments->table.cycles;
    if (cycles->is_range)
        return cycles->range.last + 1;
    const uint64_t count =
        cycles->given ? cycles->range.last : howmany(steps, trace->sampler.period);
    return count ? trace->sampler.cycle + count : 0;
}

static bool create_sim(CycleTrace *trace, Circuit *circuit, Error *error)
{
    const TraceArguments *arguments = trace->arguments;
    trace->pool = pool_create(arguments->engine.threads);
    SimOptions options = stepping_sim_options(&arguments->engine, trace->pool);
    const uint64_t cycles = trace->end - MIN(trace->sampler.cycle, trace->end);
    options.run.expected_generations =
        MIN(cycles, LIMIT_GENERATION / trace->sampler.period) * trace->sampler.period;
    options.run.streams_traces = options.probes_ports = true;
    options.tapped = &trace->readout;
    options.pulses = &arguments->span.pulses;
    options.observer = between_batches;
    options.observer_context = trace;
    trace->sim = sim_create(circuit, &options, error);
    return trace->sim != NULL;
}

static bool choose_cycles(CycleTrace *trace, Error *error)
{
    const CyclesArgument *cycles = &trace->arguments->table.cycles;
    Sampler *sampler = &trace->sampler;
    if (!trace->end)
        trace->end = howmany(sim_last_stimulus(trace->sim), sampler->period) + DEFAULT_CYCLES;
    if (cycles->is_range && cycles->range.first < sampler->cycle)
        return fail_input(error,
                          "--cycles: the circuit was saved later, and goes on with cycle %" PRIu64,
                          sampler->cycle);
    if (trace->end > sampler_end_at(sampler, LIMIT_GENERATION))
        return fail_input(error, "cycle %" PRIu64 " is past the limit of %" PRIu64 " generations",
                          trace->end - 1, LIMIT_GENERATION);
    if (cycles->is_range)
        sampler_skip_to(sampler, cycles->range.first);
    if (sim_last_stimulus(trace->sim) >= trace->end * sampler->period)
        console_warn("a --pulse comes after the last cycle, and does not show; raise --cycles");
    return true;
}

// A table that misses the firings of a port must not pass for the whole story.
static void warn_of_strays(const CycleTrace *trace)
{
    for (size_t column = 0; column < trace->readout.signals.count; column++) {
        const InnerSignal *signal = &trace->readout.signals.items[column];
        uint64_t stray = UINT64_MAX;
        for (uint32_t place = 0; place < inner_signal_width(signal); place++)
            stray = MIN(stray, trace->sampler.queues[signal->first_tap + place].stray);
        if (stray == UINT64_MAX || !readout_is_port(sim_layout(trace->sim), signal->name))
            continue;
        console_warn("%s fires at generation %" PRIu64 ", between the times at "
                     "which rows are read; --waveform shows every generation",
                     signal->name, stray);
        return;
    }
}

static RowStyle choose_style(const TraceArguments *arguments)
{
    if (arguments->json)
        return ROWS_JSON;
    if (arguments->table.text)
        return ROWS_BYTES;
    return arguments->table.hex ? ROWS_HEX : ROWS_DECIMAL;
}

static bool run(CycleTrace *trace, Error *error)
{
    const Sampler *sampler = &trace->sampler;
    Sim *sim = trace->sim;
    const RowStyle style = choose_style(trace->arguments);
    stepping_warn_of_untimely_pulses(&trace->arguments->span.pulses, sim_layout(sim));
    // A bar would get in the way of the rows.
    trace->progress = progress_start("cycle", sim_generation(sim) / sampler->period, trace->end,
                                     style != ROWS_JSON && streams_is_terminal(stdout));
    const bool ran =
        sim_start(sim, error) &&
        rows_begin(&trace->printer, style, sampler, trace->shown, trace->end - 1, error) &&
        sim_advance(sim, sampler->cycle * sampler->period, error) &&
        sampler_watch(sampler, sim, error) &&
        sim_advance(sim, (trace->end - 1) * sampler->period + sampler->lag, error);
    console_status(NULL);
    if (trace->failure.kind)
        *error = trace->failure;
    if (!ran || trace->failure.kind || !rows_finish(&trace->printer, error))
        return false;
    warn_of_strays(trace);
    return true;
}

bool cycles_trace(const TraceArguments *arguments, Circuit *circuit, uint64_t steps, Error *error)
{
    CycleTrace trace = {arguments};
    bool done = choose_columns(&trace, circuit, error) &&
                sampler_create(&trace.sampler, &trace.readout, circuit, error);
    if (done) {
        trace.end = asked_end(&trace, steps);
        done = create_sim(&trace, circuit, error) && choose_cycles(&trace, error) &&
               run(&trace, error);
    } else {
        circuit_destroy(circuit);
    }
    rows_free(&trace.printer);
    sim_destroy(trace.sim);
    pool_destroy(trace.pool);
    sampler_free(&trace.sampler);
    ARRAY_FREE(trace.conditions);
    debug_free(&trace.readout);
    return done;
}
