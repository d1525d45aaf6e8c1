#include "verify/trial/trial.h"

#include "verify/report/waveform.h"

#include <inttypes.h>

static void report_actual_firings(Trial *trial, const Step *step, uint64_t focus)
{
    const Trace *trace = &trial->sim->trace;
    const uint64_t now = trial->sim->circuit->generation;
    if (step->since)
        fprintf(trial->report, " since %" PRIu64, step->since);
    const uint64_t count = trace_count(trace, step->signal.ports[0], step->since);
    fprintf(trial->report, "\n  actual: %" PRIu64 " time%s by generation %" PRIu64 "; ", count,
            text_plural(count), now);
    waveform_list(trial->report, trace, step->signal.ports[0], step->since);
    fputc('\n', trial->report);
    const Waveform waveform = waveform_begin(trial->report, focus, now);
    if (step->kind == EXPECT_FIRES_AT)
        waveform_expected(&waveform, "expected", step->generations.items, step->generations.count);
    waveform_actual(&waveform, "actual", trace, step->signal.ports[0]);
}

static bool expect_fires_at(Trial *trial, const Step *step)
{
    uint64_t since = step->since, mismatch = UINT64_MAX;
    for (size_t i = 0; i <= step->generations.count && mismatch == UINT64_MAX; i++) {
        const uint64_t expected =
            i < step->generations.count ? step->generations.items[i] : UINT64_MAX;
        const uint64_t actual = trace_next(&trial->sim->trace, step->signal.ports[0], since);
        if (actual != expected)
            mismatch = MIN(actual, expected);
        since = actual + 1;
    }
    if (mismatch == UINT64_MAX)
        return true;
    trial_report(trial, "expected %s fires at", step->signal.name);
    for (size_t i = 0; i < step->generations.count; i++)
        fprintf(trial->report, " %" PRIu64, step->generations.items[i]);
    report_actual_firings(trial, step, mismatch);
    return false;
}

static bool expect_firings(Trial *trial, const Step *step)
{
    const Trace *trace = &trial->sim->trace;
    if (trace_count(trace, step->signal.ports[0], step->since) == step->number)
        return true;
    if (step->number)
        trial_report(trial, "expected %s fires %" PRIu64 " time%s", step->signal.name, step->number,
                     text_plural(step->number));
    else
        trial_report(trial, "expected %s silent", step->signal.name);
    report_actual_firings(trial, step, trace_next(trace, step->signal.ports[0], step->since));
    return false;
}

static bool expect_cell(Trial *trial, const Step *step)
{
    const Circuit *circuit = trial->sim->circuit;
    const Cell actual = circuit_get(circuit, circuit->ports.items[step->signal.ports[0]].at);
    if (actual == step->number)
        return true;
    trial_report(trial, "expected %s is %s at generation %" PRIu64 "\n  actual: %s\n",
                 step->signal.name, cell_name((Cell)step->number), circuit->generation,
                 cell_name(actual));
    const Waveform waveform =
        waveform_begin(trial->report, circuit->generation, circuit->generation);
    waveform_actual(&waveform, "actual", &trial->sim->trace, step->signal.ports[0]);
    return false;
}

static bool expect_heads(Trial *trial, const Step *step)
{
    const Circuit *circuit = trial->sim->circuit;
    const uint64_t heads = circuit_census(circuit).heads;
    return heads == step->number || trial_fail(trial,
                                               "expected heads %" PRIu64 " at generation %" PRIu64
                                               "\n  actual: %" PRIu64 "\n",
                                               step->number, circuit->generation, heads);
}

// Sets `*period` to the first divisor of `multiple` after which the present state recurs. Leaves 0
// if there is none, or once `sim` has found another period.
static bool find_recurrence(Sim *sim, uint64_t multiple, uint64_t *period, Error *error)
{
    Circuit *anchor = circuit_copy(sim->circuit);
    bool stepped = true;
    *period = 0;
    for (uint64_t divisor = 0; divisor < multiple && stepped && !*period;) {
        if (sim->cycle.period && sim->cycle.period != multiple)
            break;
        divisor = next_divisor(multiple, divisor);
        stepped = sim_advance(sim, anchor->generation + divisor, error) && sim_sync(sim, error);
        if (stepped && circuit_same_cells(sim->circuit, anchor))
            *period = divisor;
    }
    circuit_destroy(anchor);
    return stepped;
}

static bool expect_period(Trial *trial, const Step *step)
{
    SimOptions options = trial->sim->options;
    options.engine_options.probe_count = 0;
    options.cycle_patience = 0;
    options.expected_generations = step->since + step->number;
    Circuit *copy = circuit_copy(trial->sim->circuit);
    copy->generation = 0;
    Sim *sim = sim_create(copy, &options);
    uint64_t period = 0;
    const bool stepped = sim_advance(sim, step->since, &trial->error) &&
                         sim_sync(sim, &trial->error) &&
                         find_recurrence(sim, step->number, &period, &trial->error);
    const uint64_t actual = period ? period : sim->cycle.period;
    sim_destroy(sim);
    if (!stepped || period == step->number)
        return stepped;

    trial_report(trial, "expected period %" PRIu64 " within %" PRIu64 "\n  actual: ", step->number,
                 step->since);
    if (actual && actual != step->number)
        fprintf(trial->report, "period %" PRIu64 "\n", actual);
    else
        fprintf(trial->report,
                "the state does not recur after %" PRIu64
                "; it has another period, or needs longer to settle\n",
                step->number);
    return false;
}

bool trial_expect(Trial *trial, const Step *step)
{
    if (step->kind == EXPECT_FIRES_AT)
        return expect_fires_at(trial, step);
    if (step->kind == EXPECT_FIRINGS)
        return expect_firings(trial, step);
    if (!sim_sync(trial->sim, &trial->error))
        return false;
    if (step->kind == EXPECT_CELL)
        return expect_cell(trial, step);
    if (step->kind == EXPECT_HEADS)
        return expect_heads(trial, step);
    return step->kind == EXPECT_PERIOD ? expect_period(trial, step)
                                       : trial_expect_state(trial, step->path);
}
