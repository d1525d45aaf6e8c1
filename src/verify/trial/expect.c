#include "verify/trial/expect.h"

#include "sim/period.h"

static void find(Finding *finding, FindingKind kind, uint64_t actual)
{
    finding->kind = kind;
    finding->actual = actual;
}

static void judge_fires_at(const Trace *trace, const Step *step, Finding *finding)
{
    const uint64_t first = trace_count_before(trace, step->since);
    for (size_t i = 0; i <= step->generations.count; i++) {
        const uint64_t expected =
            i < step->generations.count ? step->generations.items[i] : UINT64_MAX;
        const uint64_t actual = trace_firing(trace, first + i);
        if (actual != expected) {
            find(finding, FOUND_WRONG_FIRINGS, MIN(actual, expected));
            return;
        }
    }
}

static void judge_firings(const Trace *trace, const Step *step, Finding *finding)
{
    if (trace_count_since(trace, step->since) != step->number)
        find(finding, FOUND_WRONG_FIRINGS, trace_next(trace, step->since));
}

static bool judge_cell(Sim *sim, const Step *step, Finding *finding, Error *error)
{
    Cell cell;
    if (!sim_cell(sim, sim_layout(sim)->ports.items[step->signal.ports[0]].at, &cell, error))
        return false;
    if (cell != step->number)
        find(finding, FOUND_WRONG_CELL, cell);
    return true;
}

static bool judge_heads(Sim *sim, const Step *step, Finding *finding, Error *error)
{
    const Circuit *circuit = sim_cells(sim, error);
    if (!circuit)
        return false;
    const uint64_t heads = circuit_census(circuit).heads;
    if (heads != step->number)
        find(finding, FOUND_WRONG_HEADS, heads);
    return true;
}

// The check may be for a vast multiple, so it ends as soon as the Sim has found another period.
static bool check_period(Sim *sim, PeriodCheck *check, Error *error)
{
    while (check->anchor) {
        const uint64_t found = sim_status(sim).period;
        if (found && found != check->multiple)
            return true;
        if (!sim_advance(sim, check->next, error))
            return false;
        const Circuit *circuit = sim_cells(sim, error);
        if (!circuit)
            return false;
        period_check_compare(check, circuit);
    }
    return true;
}

static bool judge_period_of(Sim *copy, const Step *step, Finding *finding, Error *error)
{
    if (!sim_advance(copy, step->since, error))
        return false;
    const Circuit *settled = sim_cells(copy, error);
    PeriodCheck check;
    if (!settled || !period_check_begin(&check, settled, step->number, error))
        return false;
    const bool checked = check_period(copy, &check, error);
    period_check_end(&check);
    if (checked && check.period != step->number)
        find(finding, FOUND_WRONG_PERIOD, check.period ? check.period : sim_status(copy).period);
    return checked;
}

// The test's own state stays put, so a copy does the running.
static bool judge_period(Sim *sim, SimOptions options, const Step *step, Finding *finding,
                         Error *error)
{
    const Circuit *now = sim_cells(sim, error);
    Circuit *circuit = now ? circuit_copy(now, error) : NULL;
    if (!circuit)
        return false;
    circuit->generation = 0;
    options.probes_ports = false;
    options.run.cycle_patience = 0;
    options.run.expected_generations = step->since + step->number;
    Sim *copy = sim_create(circuit, &options, error);
    const bool judged = copy && judge_period_of(copy, step, finding, error);
    sim_destroy(copy);
    return judged;
}

bool expect_judge(Sim *sim, const SimOptions *options, const Step *step, Finding *finding,
                  Error *error)
{
    switch (step->kind) {
    case EXPECT_FIRES_AT:
        judge_fires_at(sim_trace(sim, step->signal.ports[0]), step, finding);
        return true;
    case EXPECT_FIRINGS:
        judge_firings(sim_trace(sim, step->signal.ports[0]), step, finding);
        return true;
    case EXPECT_CELL:
        return judge_cell(sim, step, finding, error);
    case EXPECT_HEADS:
        return judge_heads(sim, step, finding, error);
    default:
        return judge_period(sim, *options, step, finding, error);
    }
}

uint64_t expect_read_output(const Sim *sim, const Table *table, size_t column, uint64_t entered)
{
    const Signal *signal = &table->columns.items[column];
    uint64_t value = 0;
    for (uint32_t i = 0; i < signal->width; i++)
        value =
            value << 1 | trace_fired(sim_trace(sim, signal->ports[i]),
                                     entered + table->latency.first, entered + table->latency.last);
    return value;
}
