#include "verify/trial/trial.h"

#include "formats/load.h"
#include "verify/script/play.h"
#include "verify/trial/expect.h"

static Sim *sim_of(const Trial *trial, size_t index)
{
    return trial->sims[index].sim;
}

static void report(Trial *trial, size_t index, Finding *finding)
{
    finding->line = trial->line;
    finding->sim = sim_of(trial, index);
    if (trial->sim_count > 1) {
        finding->engine = trial->sims[index].options.run.choice.named->name;
        finding->first_engine = trial->sims[0].options.run.choice.named->name;
    }
    if (!trial->failed)
        trial->culprit = index;
    trial->failed = true;
    if (trial->listener)
        trial->listener(trial->listener_context, finding);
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

static bool edit(void *subject, Edit kind, Box box)
{
    Trial *trial = subject;
    for (size_t i = 0; i < trial->sim_count; i++)
        if (!sim_edit(sim_of(trial, i), kind, box, &trial->error))
            return false;
    return true;
}

static bool judge(Trial *trial, size_t index, const Step *step, Finding *finding)
{
    Sim *sim = sim_of(trial, index);
    if (step->kind != EXPECT_STATE)
        return expect_judge(sim, &trial->sims[index].options, step, finding, &trial->error);
    const Circuit *actual = sim_cells(sim, &trial->error);
    if (!actual)
        return false;
    loaded_free(&trial->golden);
    // The other engines must match what the first one wrote.
    const GoldenUpdate *update = index == 0 ? trial->update : NULL;
    const bool judged =
        golden_judge(actual, step->path, update, &trial->golden, finding, &trial->error);
    trial->golden_differs = finding->kind == FOUND_WRONG_STATE;
    return judged;
}

static bool observe(void *subject, const Step *step)
{
    Trial *trial = subject;
    for (size_t i = 0; i < trial->sim_count; i++) {
        Finding finding = {.step = step};
        if (!judge(trial, i, step, &finding))
            return false;
        if (finding.kind != FOUND_NOTHING) {
            report(trial, i, &finding);
            free(finding.not_updated);
            return false;
        }
    }
    return true;
}

// The first engine is judged. The others are held to it by check_agreement.
static bool observe_row(void *subject, size_t row, uint64_t entered)
{
    Trial *trial = subject;
    const Table *table = &trial->test->table;
    bool wrong = false;
    for (size_t column = table->inputs; column < table->columns.count; column++) {
        const Entry expected = table_row(table, row)[column];
        const uint64_t actual = expect_read_output(sim_of(trial, 0), table, column, entered);
        if (expected.ignored || actual == expected.number)
            continue;
        report(trial, 0,
               &(Finding){FOUND_WRONG_OUTPUT, .actual = actual, .row = row, .column = column,
                          .entered = entered});
        wrong = true;
    }
    trial->wrong_rows += wrong;
    return !(wrong && trial->stops_at_wrong_row);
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
    if (!trial->watches_all_ports && trial->sim_count == 1)
        return test_visit_reads(trial->test, watch, trial);
    for (size_t port = 0; port < circuit->ports.count; port++)
        if (!watch(trial, port, 0))
            return false;
    return true;
}

void trial_run(Trial *trial, const Circuit *circuit)
{
    static const SubjectClass class = {pulse,       run,  edit,          observe,
                                       observe_row, mark, rewind_to_mark};
    trial->line = trial->test->line;
    if (begin(trial, circuit) && play_test(trial->test, &class, trial, &trial->line))
        check_agreement(trial);
}

void trial_free(Trial *trial)
{
    loaded_free(&trial->golden);
    circuit_destroy(trial->marked);
}
