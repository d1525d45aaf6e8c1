#include "verify/judge/test_run.h"

#include "circuit/limits.h"
#include "formats/load.h"
#include "verify/judge/expect.h"
#include "verify/judge/lookahead.h"
#include "verify/script/play.h"
#include "verify/script/table_timing.h"

static Sim *sim_of(const TestRun *test_run, size_t index)
{
    return test_run->sims[index].sim;
}

static bool keep_state(TestRun *test_run, size_t index)
{
    if (!test_run->keeps_evidence || test_run->evidence.state)
        return true;
    const Circuit *state = sim_cells(sim_of(test_run, index), &test_run->error);
    test_run->evidence.state = state ? circuit_copy(state, &test_run->error) : NULL;
    return test_run->evidence.state != NULL;
}

// Returns whether the test may go on.
static bool report(TestRun *test_run, size_t index, Finding *finding)
{
    finding->line = test_run->line;
    finding->table = &test_run->test->table;
    finding->sim = sim_of(test_run, index);
    if (test_run->sim_count > 1) {
        finding->engine = test_run->sims[index].options.run.choice.named->name;
        finding->first_engine = test_run->sims[0].options.run.choice.named->name;
    }
    if (!test_run->failed)
        test_run->culprit = index;
    test_run->failed = true;
    if (!test_run->listener || !keep_state(test_run, index))
        return false;
    test_run->listener(test_run->listener_context, finding);
    return true;
}

static bool pulse(void *subject, size_t port)
{
    TestRun *test_run = subject;
    for (size_t i = 0; i < test_run->sim_count; i++) {
        Sim *sim = sim_of(test_run, i);
        const Vec3 at = sim_layout(sim)->ports.items[port].at;
        Cell cell;
        if (!sim_cell(sim, at, &cell, &test_run->error))
            return false;
        if (cell != CELL_CONDUCTOR) {
            report(test_run, i, &(Finding){FOUND_BLOCKED_PULSE, .actual = cell, .port = port});
            return false;
        }
        if (!sim_pulse(sim, at, &test_run->error))
            return false;
    }
    return true;
}

static bool run(void *subject, uint64_t until)
{
    TestRun *test_run = subject;
    for (size_t i = 0; i < test_run->sim_count; i++)
        if (!sim_advance(sim_of(test_run, i), until, &test_run->error))
            return false;
    return true;
}

// A Sim cannot stop at a firing. One that is near is found a generation at a time, and any other
// by a copy that runs ahead.
static bool run_until(void *subject, const Step *step, uint64_t *reached)
{
    enum {
        NEAR = 4096
    };
    TestRun *test_run = subject;
    Sim *sim = sim_of(test_run, 0);
    const size_t port = step->signal.ports[0];
    const uint64_t start = sim_generation(sim), last = start + step->number;
    for (*reached = start + 1; *reached <= MIN(start + NEAR, last); ++*reached) {
        if (!sim_advance(sim, *reached, &test_run->error))
            return false;
        if (trace_fired(sim_trace(sim, port), *reached, *reached))
            return run(test_run, *reached);
    }
    if (*reached <= last &&
        !lookahead_firing(sim, test_run->sims[0].options, port, last, reached, &test_run->error))
        return false;
    if (!run(test_run, MIN(*reached, last)))
        return false;
    if (*reached > last)
        report(test_run, 0, &(Finding){FOUND_NO_FIRING, .step = step});
    return *reached <= last;
}

static bool edit(void *subject, Edit kind, Box box)
{
    TestRun *test_run = subject;
    for (size_t i = 0; i < test_run->sim_count; i++)
        if (!sim_edit(sim_of(test_run, i), kind, box, &test_run->error))
            return false;
    return true;
}

static bool judge(TestRun *test_run, size_t index, Loaded *golden, Finding *finding)
{
    Sim *sim = sim_of(test_run, index);
    const Step *step = finding->step;
    if (step->kind == EXPECT_EQUIVALENT)
        return index || expect_judge_equivalence(sim, test_run->test, finding, &test_run->error);
    if (step->kind != EXPECT_STATE)
        return expect_judge(sim, &test_run->sims[index].options, step, finding, &test_run->error);
    // The other engines must match what the first one wrote.
    const GoldenCheck check = {step, sim_cells(sim, &test_run->error), test_run->uncompared,
                               index == 0 ? test_run->update : NULL, test_run->failed};
    return check.actual && golden_judge(&check, golden, finding, &test_run->error);
}

static bool observe(void *subject, const Step *step)
{
    TestRun *test_run = subject;
    Finding finding = {.step = step};
    bool goes_on = true;
    for (size_t i = 0; i < test_run->sim_count && goes_on && !finding.kind; i++) {
        const bool is_first_failure = !test_run->failed;
        Loaded golden = {0};
        goes_on = judge(test_run, i, &golden, &finding);
        if (goes_on && finding.kind)
            goes_on = report(test_run, i, &finding);
        if (is_first_failure && test_run->keeps_evidence && finding.kind == FOUND_WRONG_STATE) {
            test_run->evidence.golden = golden;
            test_run->evidence.diff = finding.diff;
            test_run->evidence.diff.circuits[1] = test_run->evidence.state;
        } else {
            loaded_free(&golden);
        }
    }
    free(finding.not_updated);
    free(finding.text);
    return goes_on;
}

static bool begin_rows(void *subject, uint64_t start)
{
    TestRun *test_run = subject;
    return table_check_phase(test_run->test, &sim_layout(sim_of(test_run, 0))->timing, start,
                             &test_run->error);
}

static bool report_undecided(TestRun *test_run, const char *reason)
{
    Finding finding = {FOUND_NOT_PROVED,
                       .text = memory_format("not decided for all rows: %s\n", reason)};
    const bool goes_on = report(test_run, 0, &finding);
    free(finding.text);
    return goes_on;
}

// Another table ends this playing. A strict table must leave the circuit as it found it, so each
// of its lines is proved from there.
static bool prove_line(void *subject, size_t line)
{
    TestRun *test_run = subject;
    const Table *table = &test_run->test->table;
    if (test_run->failed)
        return true;
    const Circuit *circuit =
        table->strict ? test_run->marked : sim_cells(sim_of(test_run, 0), &test_run->error);
    if (!circuit)
        return false;
    const LineProof proof = line_prove(table, line, circuit, table->every && !table->strict);
    test_run->next_table = proof.instead;
    test_run->must_fail = proof.instead.rows && !table->lines.items[line].all_rows;
    if (proof.instead.rows)
        return false;
    return proof.verdict == VERDICT_EQUAL || report_undecided(test_run, proof.reason.message);
}

// In a table the first engine is judged. The others are held to it by check_agreement.
static bool observe_row(void *subject, const Series *series, size_t row)
{
    TestRun *test_run = subject;
    const Table *table = &test_run->test->table;
    const uint64_t entered = series_entry(table, series, row);
    if (expect_row_holds(sim_of(test_run, 0), table, row, entered))
        return true;
    test_run->wrong_rows++;
    if (!keep_state(test_run, 0))
        return false;
    // A late firing should show in the waveform. Only a strict table has more to look at.
    const uint64_t shown = MIN(entered + table->windows.last + PLAY_ROW_LAG, LIMIT_GENERATION);
    if (!table->strict && !run(test_run, shown))
        return false;
    return report(test_run, 0, &(Finding){FOUND_WRONG_ROW, .series = series, .row = row});
}

static bool observe_idle(void *subject)
{
    TestRun *test_run = subject;
    const Table *table = &test_run->test->table;
    for (size_t i = 0; i < table->pins.count; i++) {
        if (!ARRAY_TRY_PUSH(test_run->idle_traces, &test_run->error, (Trace){0}))
            return false;
        if (!trace_append(ARRAY_LAST(test_run->idle_traces),
                          sim_trace(sim_of(test_run, 0), table->pins.items[i].port),
                          &test_run->error))
            return false;
    }
    return true;
}

static bool report_strictly(TestRun *test_run, uint64_t generation, Finding *finding)
{
    const Table *table = &test_run->test->table;
    finding->row = series_row_at(table, finding->series, generation);
    test_run->line = table_line(table, finding->row);
    return report(test_run, 0, finding);
}

static bool observe_strictly(void *subject, const Series *series)
{
    TestRun *test_run = subject;
    const Table *table = &test_run->test->table;
    for (size_t pin = 0; pin < table->pins.count; pin++) {
        const Strays strays = expect_find_strays(sim_of(test_run, 0), table, series, pin,
                                                 &test_run->idle_traces.items[pin]);
        Finding finding = {FOUND_STRAY_FIRING, .actual = strays.first, .series = series, .pin = pin,
                           .count = strays.count};
        if (strays.count && !report_strictly(test_run, strays.first, &finding))
            return false;
    }
    if (!test_run->began_quiet)
        return true;
    const Circuit *circuit = sim_cells(sim_of(test_run, 0), &test_run->error);
    if (!circuit)
        return false;
    Finding finding = {FOUND_LEFTOVER, .series = series, .count = circuit_census(circuit).heads};
    return !finding.count || report_strictly(test_run, series->end, &finding);
}

// Two engines may have skipped different cycles, so their lists need not look alike.
static bool includes_listed(const Trace *trace, const Trace *other)
{
    for (size_t i = 0; i < other->listed.count; i++)
        if (!trace_fired(trace, other->listed.items[i], other->listed.items[i]))
            return false;
    return true;
}

static bool same_traces(const Sim *a, const Sim *b)
{
    for (size_t port = 0; port < sim_layout(a)->ports.count; port++) {
        const Trace *first = sim_trace(a, port), *second = sim_trace(b, port);
        if (trace_total(first) != trace_total(second) || !includes_listed(first, second) ||
            !includes_listed(second, first))
            return false;
    }
    return true;
}

static bool check_agreement(TestRun *test_run)
{
    for (size_t i = 1; i < test_run->sim_count; i++) {
        const Circuit *first = sim_cells(sim_of(test_run, 0), &test_run->error);
        const Circuit *other = first ? sim_cells(sim_of(test_run, i), &test_run->error) : NULL;
        if (!other)
            return false;
        if (!circuit_same_cells(first, other) ||
            !same_traces(sim_of(test_run, 0), sim_of(test_run, i))) {
            report(test_run, i, &(Finding){FOUND_DISAGREEMENT});
            return false;
        }
    }
    return true;
}

static bool mark(void *subject)
{
    TestRun *test_run = subject;
    if (!check_agreement(test_run))
        return false;
    const Circuit *circuit = sim_cells(sim_of(test_run, 0), &test_run->error);
    test_run->marked = circuit ? circuit_copy(circuit, &test_run->error) : NULL;
    test_run->began_quiet = test_run->marked && !circuit_census(test_run->marked).heads;
    return test_run->marked != NULL;
}

static bool restore_all(TestRun *test_run, const Circuit *state)
{
    for (size_t i = 0; i < test_run->sim_count; i++)
        if (!sim_restore(sim_of(test_run, i), state, &test_run->error))
            return false;
    return true;
}

static bool rewind_to_mark(void *subject)
{
    TestRun *test_run = subject;
    if (test_run->before_rewind)
        test_run->before_rewind(test_run->listener_context);
    return check_agreement(test_run) && restore_all(test_run, test_run->marked);
}

static bool watch(void *context, size_t port, uint64_t since)
{
    TestRun *test_run = context;
    for (size_t i = 0; i < test_run->sim_count; i++)
        if (!sim_watch(sim_of(test_run, i), port, since - MIN(since, TEST_RUN_CONTEXT),
                       &test_run->error))
            return false;
    return true;
}

static bool begin(TestRun *test_run, const Circuit *circuit)
{
    for (size_t i = 0; i < test_run->sim_count; i++)
        sim_unwatch_all(sim_of(test_run, i));
    if (!restore_all(test_run, circuit))
        return false;
    if (!test_run->keeps_evidence && test_run->sim_count == 1)
        return test_visit_reads(test_run->test, watch, test_run);
    for (size_t port = 0; port < circuit->ports.count; port++)
        if (!watch(test_run, port, 0))
            return false;
    return true;
}

static void play(TestRun *test_run, const Circuit *circuit)
{
    static const SubjectClass class = {
        .pulse = pulse,
        .run = run,
        .run_until = run_until,
        .edit = edit,
        .observe = observe,
        .begin_rows = begin_rows,
        .prove_line = prove_line,
        .observe_row = observe_row,
        .mark = mark,
        .rewind = rewind_to_mark,
        .observe_idle = observe_idle,
        .observe_strictly = observe_strictly,
    };
    test_run->line = test_run->test->line;
    if (begin(test_run, circuit) && play_test(test_run->test, &class, test_run, &test_run->line))
        check_agreement(test_run);
}

static void forget_mark(TestRun *test_run)
{
    for (size_t i = 0; i < test_run->idle_traces.count; i++)
        trace_free(&test_run->idle_traces.items[i]);
    ARRAY_FREE(test_run->idle_traces);
    circuit_destroy(test_run->marked);
    test_run->marked = NULL;
}

// The rows that a proof has found are played like any others, and must fail as any would.
void test_run_judge(TestRun *test_run, const Circuit *circuit)
{
    play(test_run, circuit);
    while (test_run->next_table.rows) {
        const Test before = *test_run->test;
        table_free_lines(&test_run->revised.table);
        test_run->revised = before;
        test_run->revised.table = test_run->next_table;
        test_run->next_table = (Table){0};
        test_run->test = &test_run->revised;
        if (test_length(test_run->test) >= LIMIT_GENERATION) {
            error_set(&test_run->error, ERROR_INPUT,
                      "its rows would run past the last generation that there is");
            return;
        }
        if (!table_check_divisions(&test_run->test->table, 0, &test_run->error))
            return;
        forget_mark(test_run);
        play(test_run, circuit);
    }
    if (test_run->must_fail && !test_run->failed && !test_run->error.kind)
        report_undecided(
            test_run,
            "the cells do not bear out a difference in the logic that was read from them");
}

void test_run_free(TestRun *test_run)
{
    circuit_destroy(test_run->evidence.state);
    loaded_free(&test_run->evidence.golden);
    table_free_lines(&test_run->revised.table);
    forget_mark(test_run);
}
