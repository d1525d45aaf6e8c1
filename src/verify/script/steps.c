#include "verify/script/steps.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "circuit/ports.h"
#include "os/command_line.h"
#include "os/files.h"
#include "verify/proof/prove.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_WITHIN = 100000
};

// The step is filled in where it lies, so that the test frees it whatever happens. script.c has
// made room for it.
static Step *add_step(const Line *line, StepKind kind)
{
    ARRAY_PUSH(line->test->steps,
               (Step){.kind = kind, .line = line->number, .earliest = line->test->reached.first});
    return ARRAY_LAST(line->test->steps);
}

static bool add_pulse(const Line *line, const char *word)
{
    Step *step = add_step(line, STEP_PULSE);
    const char *equals =
        ports_find(line->fixture->circuit, word) ? NULL : text_find_last(word, '=');
    char *name = span_copy((Span){word, equals ? (size_t)(equals - word) : strlen(word)});
    const bool found = line_find_signal(line, name, &step->signal);
    free(name);
    if (!found)
        return false;
    if (equals)
        return line_parse_value(line, equals + 1, &step->signal, &step->number);
    step->number = 1;
    if (step->signal.width > 1)
        return fail_input(line->error, "a bus needs a value, as in 'pulse %s=1'", word);
    return true;
}

bool line_pulse(const Line *line)
{
    if (line->count < 2)
        return fail_input(line->error, "write 'pulse PORT...' or 'pulse BUS=VALUE'");
    for (size_t i = 1; i < line->count; i++)
        if (!add_pulse(line, line->words[i]))
            return false;
    return true;
}

static bool word_count(const Line *line, size_t index, uint64_t *count)
{
    return parse_count(span_of(line->words[index]), count, line->error);
}

static bool word_generations(const Line *line, size_t index, uint64_t *generations)
{
    return line_parse_generations(line, line->words[index], generations);
}

static bool word_is(const Line *line, size_t index, const char *text)
{
    return index < line->count && strcmp(line->words[index], text) == 0;
}

static bool parse_run_until(const Line *line, Step *step)
{
    step->number = DEFAULT_WITHIN;
    if (line->count != 3 && (line->count != 5 || !word_is(line, 3, "within")))
        return fail_input(line->error, "write 'run until PORT [within N]'");
    if (!line_find_port(line, line->words[2], &step->signal))
        return false;
    if (line->count == 5 && !word_generations(line, 4, &step->number))
        return false;
    return step->number || fail_input(line->error, "the next firing is at least 1 generation away");
}

static bool parse_run(const Line *line, Step *step)
{
    if (line->count != 2)
        return fail_input(line->error, "write 'run N' or 'run until PORT [within N]'");
    return word_generations(line, 1, &step->number);
}

bool line_run(const Line *line)
{
    const bool until = word_is(line, 1, "until");
    Step *step = add_step(line, until ? STEP_RUN_UNTIL : STEP_RUN);
    if (!(until ? parse_run_until(line, step) : parse_run(line, step)))
        return false;
    Range *reached = &line->test->reached;
    reached->first += until ? 1 : step->number;
    reached->last += step->number;
    if (reached->last <= LIMIT_GENERATION)
        return true;
    return fail_input(line->error, "the test runs past the limit of %" PRIu64 " generations",
                      LIMIT_GENERATION);
}

bool line_edit(const Line *line)
{
    Step *step = add_step(line, word_is(line, 0, "cut") ? STEP_CUT : STEP_WIRE);
    Span place = line->text;
    span_take_word(&place);
    if (!parse_box(place, &step->box, line->error))
        return false;
    const Vec3 size = line->fixture->circuit->size;
    if (step->kind == STEP_CUT)
        return true;
    if (!box_holds(box_of_size(size), step->box.low) ||
        !box_holds(box_of_size(size), step->box.high))
        return fail_input(line->error, "%.*s is not inside the circuit, which is %dx%dx%d",
                          SHOW(place), XYZ(size));
    return limits_check_dense(box_size(step->box), line->error);
}

static bool parse_generations(const Line *line, size_t first, size_t end, Step *step)
{
    if (!ARRAY_TRY_RESERVE(step->generations, end - first, line->error))
        return false;
    for (size_t i = first; i < end; i++) {
        ARRAY_PUSH(step->generations, 0);
        if (!word_generations(line, i, ARRAY_LAST(step->generations)))
            return false;
    }
    uint64_t *generations = step->generations.items;
    qsort(generations, step->generations.count, sizeof *generations, compare_uint64);
    for (size_t i = 1; i < step->generations.count; i++)
        if (generations[i] == generations[i - 1])
            return fail_input(line->error, "generation %" PRIu64 " is given twice", generations[i]);
    if (generations[0] >= step->since)
        return true;
    return fail_input(line->error, "generation %" PRIu64 " is before 'since %" PRIu64 "'",
                      generations[0], step->since);
}

// Moves `end` to before any `since G`.
static bool parse_since(const Line *line, Step *step, size_t *end)
{
    if (*end <= 4 || !word_is(line, *end - 2, "since"))
        return true;
    *end -= 2;
    if (!word_generations(line, *end + 1, &step->since))
        return false;
    if (step->since <= line->test->reached.last)
        return true;
    return fail_input(line->error,
                      "'since %" PRIu64 "' checks nothing: the test has run only to %" PRIu64,
                      step->since, line->test->reached.last);
}

static bool parse_bound(const Line *line, Step *step)
{
    const bool least = word_is(line, 4, "least");
    step->firings = (Range){0, UINT64_MAX};
    if (!word_count(line, 5, least ? &step->firings.first : &step->firings.last))
        return false;
    if (least && !step->firings.first)
        return fail_input(line->error, "'at least 0 times' checks nothing");
    return true;
}

static bool parse_gap(const Line *line, Step *step)
{
    step->kind = EXPECT_FIRES_EVERY;
    if (!word_generations(line, 4, &step->number))
        return false;
    return step->number || fail_input(line->error, "firings are at least 1 generation apart");
}

static bool expect_firings(const Line *line, Step *step)
{
    size_t end = line->count;
    if (!parse_since(line, step, &end))
        return false;
    if (word_is(line, 2, "silent"))
        return end == 3 || fail_input(line->error, "write 'expect PORT silent [since G]'");
    const bool counts = word_is(line, end - 1, "times") || word_is(line, end - 1, "time");
    const bool bounds = word_is(line, 4, "least") || word_is(line, 4, "most");
    if (end == 7 && word_is(line, 3, "at") && bounds && counts)
        return parse_bound(line, step);
    if (end > 4 && word_is(line, 3, "at") && !bounds) {
        step->kind = EXPECT_FIRES_AT;
        return parse_generations(line, 4, end, step);
    }
    if (end == 5 && word_is(line, 3, "every"))
        return parse_gap(line, step);
    if (end == 5 && counts)
        return word_count(line, 3, &step->firings.first) &&
               word_count(line, 3, &step->firings.last);
    return fail_input(
        line->error, "write 'expect PORT fires at G...', '... fires [at least|at most] N times' or "
                     "'... fires every N', perhaps with 'since G'");
}

static bool expect_cell(const Line *line, Step *step)
{
    if (line->count != 4)
        return fail_input(
            line->error,
            "write 'expect PORT is head|tail|conductor|empty' or 'expect NAME is VALUE at G'");
    for (step->number = CELL_EMPTY; step->number < CELL_STATES; step->number++)
        if (word_is(line, 3, cell_name((Cell)step->number)))
            return true;
    return line_fail_unknown(line, line->words[3],
                             (const char *const[]){"head", "tail", "conductor", "empty", NULL});
}

// How long after its cycle has started a bit can be read.
static bool find_delay(const Line *line, const Signal *signal, uint32_t place, uint64_t *delay)
{
    const Circuit *circuit = line->fixture->circuit;
    if (signal->is_inner) {
        *delay = circuit->debug.taps.items[signal->first_tap + place].delay;
        return true;
    }
    *delay = circuit->timing.of[TIMING_LATENCY];
    if (*delay && circuit->ports.items[signal->ports[place]].direction == PORT_OUT)
        return true;
    return fail_input(line->error,
                      "'%s' has no value in a cycle, since it is neither a signal nor an output "
                      "with a recorded latency",
                      signal->name);
}

static bool check_value_time(const Line *line, const Step *step)
{
    const Test *test = line->test;
    const uint64_t cycle = line->fixture->circuit->timing.of[TIMING_CYCLE];
    if (cycle && (test->saved_generation + step->start) % cycle)
        return fail_input(line->error,
                          "no cycle starts at generation %" PRIu64 "; write one as in 12c",
                          step->start);
    if (step->since > test->reached.last)
        return fail_input(line->error,
                          "that value has come out only by generation %" PRIu64
                          "; add 'run %" PRIu64 "' above this line",
                          step->since, step->since - test->reached.last);
    return true;
}

static bool expect_value(const Line *line, Step *step)
{
    if (!line_find_output(line, line->words[1], &step->signal) ||
        !line_parse_value(line, line->words[3], &step->signal, &step->number) ||
        !word_generations(line, 5, &step->start))
        return false;
    for (uint32_t place = 0; place < step->signal.width; place++) {
        uint64_t delay;
        if (!find_delay(line, &step->signal, place, &delay))
            return false;
        ARRAY_PUSH(step->generations, step->start + delay);
        step->since = MAX(step->since, step->start + delay);
    }
    return check_value_time(line, step);
}

static bool expect_period(const Line *line, Step *step)
{
    step->within = DEFAULT_WITHIN;
    if (line->count != 3 && (line->count != 5 || !word_is(line, 3, "within")))
        return fail_input(line->error, "write 'expect period N [within M]'");
    if (!word_generations(line, 2, &step->number) ||
        (line->count == 5 && !word_generations(line, 4, &step->within)))
        return false;
    if (MAX(step->number, step->within) > LIMIT_GENERATION / 2)
        return fail_input(line->error, "that is over the limit of %" PRIu64 " generations",
                          LIMIT_GENERATION / 2);
    if (!step->number)
        return fail_input(line->error, "a period is 1 or more; a quiet circuit's is 1");
    return true;
}

static bool expect_state(const Line *line, Step *step)
{
    const Vec3 size = line->fixture->circuit->size;
    step->path = path_beside(line->script->path, line->words[2]);
    step->has_box = line->count == 5 && word_is(line, 3, "within");
    if (!step->has_box)
        return line->count == 3 ||
               fail_input(
                   line->error,
                   "write 'expect state FILE [within BOX]', with quotes if the path has spaces");
    if (!parse_box(span_of(line->words[4]), &step->box, line->error))
        return false;
    step->box = box_overlap(step->box, box_of_size(size));
    if (box_is_empty(step->box))
        return fail_input(line->error, "%s is outside the circuit, which is %dx%dx%d",
                          line->words[4], XYZ(size));
    return true;
}

static bool expect_equivalent(const Line *line, Step *step)
{
    static const OptionGroup groups[] = {{"Verilog", source_options, 0}, {0}};
    CommandLine words = {0};
    VerilogSources sources = {&words.operands};
    bool valid = command_line_parse(groups, (const char *const *)line->words + 2, line->count - 2,
                                    &sources, &words, line->error);
    if (valid && !words.operands.count)
        valid = fail_input(line->error, "write 'expect equivalent FILE... [OPTION...]'");
    if (valid) {
        paths_put_beside(line->script->path, &words.operands);
        paths_put_beside(line->script->path, &sources.include_folders);
        step->specification = NEW(Specification);
        valid = specification_load(step->specification, &sources, PROOF_SECONDS, line->error);
        strings_append(&line->script->warnings, &step->specification->warnings);
    }
    options_release(groups, &sources);
    command_line_free(&words);
    return valid;
}

bool line_expect(const Line *line)
{
    if (line->count < 3)
        return fail_input(line->error, "write 'expect PORT fires|silent|is ...' or 'expect "
                                       "heads|period|state|equivalent ...'");
    // The verb decides first, so that a port may be called "state".
    if (line->count == 6 && word_is(line, 2, "is") && word_is(line, 4, "at"))
        return expect_value(line, add_step(line, EXPECT_VALUE));
    if (word_is(line, 2, "fires") || word_is(line, 2, "silent") || word_is(line, 2, "is")) {
        Step *step = add_step(line, word_is(line, 2, "is") ? EXPECT_CELL : EXPECT_FIRINGS);
        if (!line_find_port(line, line->words[1], &step->signal))
            return false;
        return step->kind == EXPECT_CELL ? expect_cell(line, step) : expect_firings(line, step);
    }
    if (word_is(line, 1, "period"))
        return expect_period(line, add_step(line, EXPECT_PERIOD));
    if (word_is(line, 1, "heads")) {
        if (line->count != 3)
            return fail_input(line->error, "write 'expect heads N'");
        return word_count(line, 2, &add_step(line, EXPECT_HEADS)->number);
    }
    if (word_is(line, 1, "state"))
        return expect_state(line, add_step(line, EXPECT_STATE));
    if (word_is(line, 1, "equivalent"))
        return expect_equivalent(line, add_step(line, EXPECT_EQUIVALENT));
    if (ports_find(line->fixture->circuit, line->words[1]))
        return line_fail_unknown(line, line->words[2],
                                 (const char *const[]){"fires", "silent", "is", NULL});
    return line_fail_unknown(line, line->words[1],
                             (const char *const[]){"heads", "period", "state", "equivalent", NULL});
}
