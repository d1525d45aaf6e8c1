#include "verify/replay.h"

#include "os/files.h"
#include "verify/judge/lookahead.h"
#include "verify/script/play.h"

#include <inttypes.h>

typedef struct {
    const Fixture *fixture;
    const Test *test;
} Choice;

// A test whose whole name is the filter wins over those that only contain it.
static bool choose_test(const Script *script, const ReplayChoice *wanted, Choice *choice,
                        Error *error)
{
    size_t count = 0;
    const Test *other = NULL;
    for (const Fixture *fixture = script->fixtures.items; fixture <= ARRAY_LAST(script->fixtures);
         fixture++) {
        for (size_t i = 0; i < fixture->tests.count; i++) {
            const Test *test = &fixture->tests.items[i];
            if ((wanted->filter && !strstr(test->name, wanted->filter)) ||
                (wanted->row && !test->is_table))
                continue;
            other = choice->test;
            *choice = (Choice){fixture, test};
            count++;
            if (wanted->filter && strcmp(test->name, wanted->filter) == 0)
                return true;
        }
    }
    const char *kind = wanted->row ? "table" : "test";
    if (!count && wanted->filter)
        return fail_input(error, "no %s's name matches --filter '%s'", kind, wanted->filter);
    if (!count)
        return fail_input(error, "--row: the file has no table");
    if (other)
        return fail_input(
            error, "%zu %ss could be replayed, such as '%s' and '%s'; pick one with --filter",
            count, kind, other->name, choice->test->name);
    return true;
}

typedef struct {
    Replay *replay;
    const Circuit *circuit;
    SimOptions options;
    uint64_t generation;
    uint64_t last; // a run past it ends the recording
    Error *error;
} Recording;

static bool add_stimulus(Recording *recording, Stimulus stimulus)
{
    stimulus.generation = recording->generation;
    return ARRAY_TRY_PUSH(recording->replay->stimuli, recording->error, stimulus);
}

static bool pulse(void *subject, size_t port)
{
    return add_stimulus(subject, (Stimulus){.port = (uint32_t)port});
}

static bool edit(void *subject, Edit kind, Box box)
{
    return add_stimulus(subject, (Stimulus){.is_edit = true, .edit = kind, .box = box});
}

static bool run(void *subject, uint64_t until)
{
    Recording *recording = subject;
    recording->generation = until;
    return until <= recording->last;
}

// Only this step needs the circuit to be run.
static bool run_until(void *subject, const Step *step, uint64_t *reached)
{
    Recording *recording = subject;
    Error *error = recording->error;
    SimOptions options = recording->options;
    options.stimuli = &recording->replay->stimuli;
    Sim *sim = sim_create_from_copy(recording->circuit, &options, error);
    const uint64_t last = recording->generation + step->number;
    const bool searched =
        sim && sim_advance(sim, recording->generation, error) &&
        lookahead_firing(sim, recording->options, step->signal.ports[0], last, reached, error);
    sim_destroy(sim);
    if (!searched)
        return false;
    *reached = MIN(*reached, last);
    return run(recording, *reached);
}

static bool observe(void *subject, const Step *step)
{
    return true;
}

static bool record_steps(Recording *recording, const Test *test)
{
    static const SubjectClass class = {
        .pulse = pulse, .run = run, .run_until = run_until, .edit = edit, .observe = observe};
    const Test steps = {.steps = test->steps};
    return play_test(&steps, &class, recording, &(uint64_t){0});
}

static bool record_row(Recording *recording, const Table *table, size_t row)
{
    for (size_t i = 0; i < table->input_pins; i++) {
        const Pin *pin = &table->pins.items[i];
        if (table_value(table, row, pin->column).number >> pin->bit & 1 &&
            !pulse(recording, pin->port))
            return false;
    }
    return true;
}

char *replay_describe_row(const Table *table, size_t row)
{
    TextStream written;
    FILE *stream = text_stream_open(&written);
    fprintf(stream, "row %zu:", row + 1);
    for (size_t i = 0; i < table->columns.count; i++) {
        const Value value = table_value(table, row, i);
        if (i == table->inputs)
            fputs(" ->", stream);
        if (!value.unchecked)
            fprintf(stream, " %s=%" PRIu64, table->columns.items[i].name, value.number);
    }
    return text_stream_close(&written);
}

// A row is clearest alone, but is shown so only where the earlier rows cannot affect it.
static bool rows_are_independent(const Table *table, const Timing *timing)
{
    const uint64_t spacing = timing->of[TIMING_SPACING];
    return !table->every || (!timing->of[TIMING_CYCLE] && spacing && table->every >= spacing);
}

static bool record_table(Recording *recording, const Test *test, uint64_t number)
{
    const Table *table = &test->table;
    Replay *replay = recording->replay;
    if (number > table->rows)
        return fail_input(recording->error, "--row: the table has %zu row%s", table->rows,
                          text_plural(table->rows));
    if (!number && !table->every && table->rows > 1)
        return fail_input(recording->error,
                          "each row of '%s' starts afresh; pick one with --row 1 to %zu",
                          test->name, table->rows);
    const bool has_history = !rows_are_independent(table, &recording->circuit->timing);
    const size_t end = number ? number : table->rows,
                 first = number && !has_history ? number - 1 : 0;
    for (size_t row = first; row < end; row++) {
        recording->generation += row > first ? table->every : 0;
        if (!record_row(recording, table, row))
            return false;
    }
    if (number) {
        replay->first = recording->generation;
        free(replay->caption);
        replay->caption = replay_describe_row(table, number - 1);
    }
    recording->generation += table->windows.last;
    return true;
}

static bool record(const Choice *choice, uint64_t row, const SimOptions *options, Replay *replay,
                   Error *error)
{
    Recording recording = {replay,
                           choice->fixture->circuit,
                           {options->run, .probes_ports = true},
                           .last = UINT64_MAX,
                           .error = error};
    replay->caption = text_copy(choice->test->name);
    if (!record_steps(&recording, choice->test))
        return false;
    if (choice->test->is_table && !record_table(&recording, choice->test, row))
        return false;
    replay->last = recording.generation;
    return true;
}

bool replay_record(const Test *test, const Series *series, uint64_t last, const Circuit *circuit,
                   const SimOptions *options, Replay *replay, Error *error)
{
    Recording recording = {
        replay, circuit, {options->run, .probes_ports = true}, .last = last, .error = error};
    replay->last = last;
    if (!record_steps(&recording, test) && recording.generation <= last)
        return false;
    for (size_t i = 0; series && i < series->rows && recording.generation <= last; i++) {
        recording.generation = series_entry(&test->table, series, series->first_row + i);
        if (recording.generation <= last &&
            !record_row(&recording, &test->table, series->first_row + i))
            return false;
    }
    return true;
}

static Circuit *replay_script(const Script *script, const ReplayChoice *choice,
                              const SimOptions *options, Replay *replay, Error *error)
{
    Choice chosen = {0};
    if (!choose_test(script, choice, &chosen, error))
        return NULL;
    if (!record(&chosen, choice->row, options, replay, error))
        return NULL;
    return circuit_copy(chosen.fixture->circuit, error);
}

bool replay_load(const char *path, const ReplayChoice *choice, const SimOptions *options,
                 Replay *replay, Circuit **circuit, Strings *warnings, Error *error)
{
    Bytes text = {0};
    Script script = {0};
    *circuit = NULL;
    if (!file_read(path, &text, error))
        error_prefix(error, "%s: ", path);
    else if (script_parse(path, bytes_span(&text), (Substitute){0}, &script, error))
        *circuit = replay_script(&script, choice, options, replay, error);
    strings_append(warnings, &script.warnings);
    script_free(&script);
    ARRAY_FREE(text);
    return *circuit != NULL;
}

void replay_free(Replay *replay)
{
    ARRAY_FREE(replay->stimuli);
    free(replay->caption);
    *replay = (Replay){0};
}
