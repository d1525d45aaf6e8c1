#include "verify/trial/trial.h"

#include "circuit/limits.h"
#include "formats/load.h"
#include "verify/script/play.h"
#include "verify/script/table_timing.h"
#include "verify/trial/expect.h"
#include "verify/trial/lookahead.h"

static Sim *sim_of(const Trial *trial, size_t index)
{
    return trial->sims[index].sim;
}

static bool keep_state(Trial *trial, size_t index)
{
    if (!trial->keeps_evidence || trial->evidence.state)
        return true;
    const Circuit *state = sim_cells(sim_of(trial, index), &trial->error);
    trial->evidence.state = state ? circuit_copy(state, &trial->error) : NULL;
    return trial->evidence.state != NULL;
}

// Returns whether the test may go on.
static bool report(Trial *trial, size_t index, Finding *finding)
{
    finding->line = trial->line;
    finding->table = &trial->test->table;
    finding->sim = sim_of(trial, index);
    if (trial->sim_count > 1) {
        finding->engine = trial->sims[index].options.run.choice.named->name;
        finding->first_engine = trial->sims[0].options.run.choice.named->name;
    }
    if (!trial->failed)
        trial->culprit = index;
    trial->failed = true;
    if (!trial->listener || !keep_state(trial, index))
        return false;
    trial->listener(trial->listener_context, finding);
    return true;
}

static bool pulse(void *subject, size_t port)
{
    Trial *trial = subject;
    for (size_t i = 0; i < trial->sim_count; i++) {
        Sim *sim = sim_of(trial, i);
        const Vec3 at = sim_layout(sim)->ports.items[port].at;
        Cell cell;
        if (!sim_cell(sim, at, &cell, &trial->error))
            return false;
        if (cell != CELL_CONDUCTOR) {
            report(trial, i, &(Finding){FOUND_BLOCKED_PULSE, .actual = cell, .port = port});
            return false;
        }
        if (!sim_pulse(sim, at, &trial->error))
            return false;
    }
    return true;
}

static bool run(void *subject, uint64_t until)
{
    Trial *trial = subject;
    for (size_t i = 0; i < trial->sim_count; i++)
        if (!sim_advance(sim_of(trial, i), until, &trial->error))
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
    Trial *trial = subject;
    Sim *sim = sim_of(trial, 0);
    const size_t port = step->signal.ports[0];
    const uint64_t start = sim_generation(sim), last = start + step->number;
    for (*reached = start + 1; *reached <= MIN(start + NEAR, last); ++*reached) {
        if (!sim_advance(sim, *reached, &trial->error))
            return false;
        if (trace_fired(sim_trace(sim, port), *reached, *reached))
            return run(trial, *reached);
    }
    if (*reached <= last &&
        !lookahead_firing(sim, trial->sims[0].options, port, last, reached, &trial->error))
        return false;
    if (!run(trial, MIN(*reached, last)))
        return false;
    if (*reached > last)
        report(trial, 0, &(Finding){FOUND_NO_FIRING, .step = step});
    return *reached <= last;
}

static bool edit(void *subject, Edit kind, Box box)
{
    Trial *trial = subject;
    for (size_t i = 0; i < trial->sim_count; i++)
        if (!sim_edit(sim_of(trial, i), kind, box, &trial->error))
            return false;
    return true;
}

static bool judge(Trial *trial, size_t index, Loaded *golden, Finding *finding)
{
    Sim *sim = sim_of(trial, index);
    const Step *step = finding->step;
    if (step->kind == EXPECT_EQUIVALENT)
        return index || expect_judge_equivalence(sim, trial->test, finding, &trial->error);
    if (step->kind != EXPECT_STATE)
        return expect_judge(sim, &trial->sims[index].options, step, finding, &trial->error);
    // The other engines must match what the first one wrote.
    const GoldenCheck check = {step, sim_cells(sim, &trial->error), trial->uncompared,
                               index == 0 ? trial->update : NULL, trial->failed};
    return check.actual && golden_judge(&check, golden, finding, &trial->error);
}

static bool observe(void *subject, const Step *step)
{
    Trial *trial = subject;
    Finding finding = {.step = step};
    bool goes_on = true;
    for (size_t i = 0; i < trial->sim_count && goes_on && !finding.kind; i++) {
        const bool is_first_failure = !trial->failed;
        Loaded golden = {0};
        goes_on = judge(trial, i, &golden, &finding);
        if (goes_on && finding.kind)
            goes_on = report(trial, i, &finding);
        if (is_first_failure && trial->keeps_evidence && finding.kind == FOUND_WRONG_STATE) {
            trial->evidence.golden = golden;
            trial->evidence.diff = finding.diff;
            trial->evidence.diff.circuits[1] = trial->evidence.state;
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
    Trial *trial = subject;
    return table_check_phase(trial->test, &sim_layout(sim_of(trial, 0))->timing, start,
                             &trial->error);
}

static bool report_undecided(Trial *trial, const char *reason)
{
    Finding finding = {FOUND_NOT_PROVED,
                       .text = memory_format("not decided for all rows: %s\n", reason)};
    const bool goes_on = report(trial, 0, &finding);
    free(finding.text);
    return goes_on;
}

// Another table ends this playing. A strict table must leave the circuit as it found it, so each
// of its lines is proved from there.
static bool prove_line(void *subject, size_t line)
{
    Trial *trial = subject;
    const Table *table = &trial->test->table;
    if (trial->failed)
        return true;
    const Circuit *circuit =
        table->strict ? trial->marked : sim_cells(sim_of(trial, 0), &trial->error);
    if (!circuit)
        return false;
    const LineProof proof = line_prove(table, line, circuit, table->every && !table->strict);
    trial->next_table = proof.instead;
    trial->must_fail = proof.instead.rows && !table->lines.items[line].all_rows;
    if (proof.instead.rows)
        return false;
    return proof.verdict == VERDICT_EQUAL || report_undecided(trial, proof.reason.message);
}

// In a table the first engine is judged. The others are held to it by check_agreement.
static bool observe_row(void *subject, const Series *series, size_t row)
{
    Trial *trial = subject;
    const Table *table = &trial->test->table;
    const uint64_t entered = series_entry(table, series, row);
    if (expect_row_holds(sim_of(trial, 0), table, row, entered))
        return true;
    trial->wrong_rows++;
    if (!keep_state(trial, 0))
        return false;
    // A late firing should show in the waveform. Only a strict table has more to look at.
    const uint64_t shown = MIN(entered + table->windows.last + PLAY_ROW_LAG, LIMIT_GENERATION);
    if (!table->strict && !run(trial, shown))
        return false;
    return report(trial, 0, &(Finding){FOUND_WRONG_ROW, .series = series, .row = row});
}

static bool observe_idle(void *subject)
{
    Trial *trial = subject;
    const Table *table = &trial->test->table;
    for (size_t i = 0; i < table->pins.count; i++) {
        if (!ARRAY_TRY_PUSH(trial->idle_traces, &trial->error, (Trace){0}))
            return false;
        if (!trace_append(ARRAY_LAST(trial->idle_traces),
                          sim_trace(sim_of(trial, 0), table->pins.items[i].port), &trial->error))
            return false;
    }
    return true;
}

static bool report_strictly(Trial *trial, uint64_t generation, Finding *finding)
{
    const Table *table = &trial->test->table;
    finding->row = series_row_at(table, finding->series, generation);
    trial->line = table_line(table, finding->row);
    return report(trial, 0, finding);
}

static bool observe_strictly(void *subject, const Series *series)
{
    Trial *trial = subject;
    const Table *table = &trial->test->table;
    for (size_t pin = 0; pin < table->pins.count; pin++) {
        const Strays strays = expect_find_strays(sim_of(trial, 0), table, series, pin,
                                                 &trial->idle_traces.items[pin]);
        Finding finding = {FOUND_STRAY_FIRING, .actual = strays.first, .series = series, .pin = pin,
                           .count = strays.count};
        if (strays.count && !report_strictly(trial, strays.first, &finding))
            return false;
    }
    if (!trial->began_quiet)
        return true;
    const Circuit *circuit = sim_cells(sim_of(trial, 0), &trial->error);
    if (!circuit)
        return false;
    Finding finding = {FOUND_LEFTOVER, .series = series, .count = circuit_census(circuit).heads};
    return !finding.count || report_strictly(trial, series->end, &finding);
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

static bool check_agreement(Trial *trial)
{
    for (size_t i = 1; i < trial->sim_count; i++) {
        const Circuit *first = sim_cells(sim_of(trial, 0), &trial->error);
        const Circuit *other = first ? sim_cells(sim_of(trial, i), &trial->error) : NULL;
        if (!other)
            return false;
        if (!circuit_same_cells(first, other) || !same_traces(sim_of(trial, 0), sim_of(trial, i))) {
            report(trial, i, &(Finding){FOUND_DISAGREEMENT});
            return false;
        }
    }
    return true;
}

static bool mark(void *subject)
{
    Trial *trial = subject;
    if (!check_agreement(trial))
        return false;
    const Circuit *circuit = sim_cells(sim_of(trial, 0), &trial->error);
    trial->marked = circuit ? circuit_copy(circuit, &trial->error) : NULL;
    trial->began_quiet = trial->marked && !circuit_census(trial->marked).heads;
    return trial->marked != NULL;
}

static bool restore_all(Trial *trial, const Circuit *state)
{
    for (size_t i = 0; i < trial->sim_count; i++)
        if (!sim_restore(sim_of(trial, i), state, &trial->error))
            return false;
    return true;
}

static bool rewind_to_mark(void *subject)
{
    Trial *trial = subject;
    if (trial->before_rewind)
        trial->before_rewind(trial->listener_context);
    return check_agreement(trial) && restore_all(trial, trial->marked);
}

static bool watch(void *context, size_t port, uint64_t since)
{
    Trial *trial = context;
    for (size_t i = 0; i < trial->sim_count; i++)
        if (!sim_watch(sim_of(trial, i), port, since - MIN(since, TRIAL_CONTEXT), &trial->error))
            return false;
    return true;
}

static bool begin(Trial *trial, const Circuit *circuit)
{
    for (size_t i = 0; i < trial->sim_count; i++)
        sim_unwatch_all(sim_of(trial, i));
    if (!restore_all(trial, circuit))
        return false;
    if (!trial->keeps_evidence && trial->sim_count == 1)
        return test_visit_reads(trial->test, watch, trial);
    for (size_t port = 0; port < circuit->ports.count; port++)
        if (!watch(trial, port, 0))
            return false;
    return true;
}

static void play(Trial *trial, const Circuit *circuit)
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
    trial->line = trial->test->line;
    if (begin(trial, circuit) && play_test(trial->test, &class, trial, &trial->line))
        check_agreement(trial);
}

static void forget_mark(Trial *trial)
{
    for (size_t i = 0; i < trial->idle_traces.count; i++)
        trace_free(&trial->idle_traces.items[i]);
    ARRAY_FREE(trial->idle_traces);
    circuit_destroy(trial->marked);
    trial->marked = NULL;
}

// The rows that a proof has found are played like any others, and must fail as any would.
void trial_run(Trial *trial, const Circuit *circuit)
{
    play(trial, circuit);
    while (trial->next_table.rows) {
        const Test before = *trial->test;
        table_free_lines(&trial->revised.table);
        trial->revised = before;
        trial->revised.table = trial->next_table;
        trial->next_table = (Table){0};
        trial->test = &trial->revised;
        if (test_length(trial->test) >= LIMIT_GENERATION) {
            error_set(&trial->error, ERROR_INPUT,
                      "its rows would run past the last generation that there is");
            return;
        }
        if (!table_check_divisions(&trial->test->table, 0, &trial->error))
            return;
        forget_mark(trial);
        play(trial, circuit);
    }
    if (trial->must_fail && !trial->failed && !trial->error.kind)
        report_undecided(
            trial, "the cells do not bear out a difference in the logic that was read from them");
}

void trial_free(Trial *trial)
{
    circuit_destroy(trial->evidence.state);
    loaded_free(&trial->evidence.golden);
    table_free_lines(&trial->revised.table);
    forget_mark(trial);
}
