#include "verify/judge/expect.h"

#include "verify/judge/lookahead.h"
#include "verify/proof/prove.h"
#include "verify/script/claims.h"

static void find(Finding *finding, FindingKind kind, uint64_t actual)
{
    finding->kind = kind;
    finding->actual = actual;
}

typedef struct {
    const Sim *sim;
    uint64_t first_wrong; // the generation at which a claim has failed
} ClaimJudge;

static bool claim_holds(void *context, const Claim *claim)
{
    ClaimJudge *judge = context;
    const Trace *trace = sim_trace(judge->sim, claim->port);
    const uint64_t first = claim->generations.first, last = claim->generations.last;
    const uint64_t count = trace_count_before(trace, last + 1) - trace_count_before(trace, first);
    if (count < claim->count.first || count > claim->count.last) {
        judge->first_wrong = first == last ? first : trace_next(trace, first);
        return false;
    }
    if (!claim->gap)
        return true;
    judge->first_wrong = trace_end_of_beat(trace, first, claim->gap);
    return judge->first_wrong + claim->gap > last &&
           !trace_fired(trace, judge->first_wrong + 1, last);
}

static void judge_firings(const Sim *sim, const Step *step, Finding *finding)
{
    ClaimJudge judge = {sim};
    if (step->since > sim_generation(sim))
        find(finding, FOUND_TOO_EARLY, 0);
    else if (!claims_of_step(step, sim_generation(sim), claim_holds, &judge))
        find(finding, FOUND_WRONG_FIRINGS, judge.first_wrong);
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

bool expect_judge(Sim *sim, const SimOptions *options, const Step *step, Finding *finding,
                  Error *error)
{
    if (step_reads_firings(step)) {
        judge_firings(sim, step, finding);
        return true;
    }
    if (step->kind == EXPECT_CELL)
        return judge_cell(sim, step, finding, error);
    if (step->kind == EXPECT_HEADS)
        return judge_heads(sim, step, finding, error);
    uint64_t period;
    if (!lookahead_period(sim, *options, step->within, step->number, &period, error))
        return false;
    if (period != step->number)
        find(finding, FOUND_WRONG_PERIOD, period);
    return true;
}

bool expect_judge_equivalence(Sim *sim, const Test *test, Finding *finding, Error *error)
{
    const Specification *specification = finding->step->specification;
    if (!sim_cells(sim, error))
        return false;
    // The phase of a clock goes by the generation of the circuit's file.
    Circuit present = *sim_layout(sim);
    present.generation += test->saved_generation;
    Proof proof;
    bool judged = prove(&present, specification, PROOF_SECONDS, &proof, error);
    if (judged && proof.verdict != VERDICT_EQUAL) {
        TextStream text;
        fprintf(text_stream_open(&text), "expected equivalent to %s\n", specification->name);
        if (proof.verdict == VERDICT_DIFFERS)
            judged = proof_explain(&proof, path_name(specification->name), text.stream, error);
        else
            fprintf(text.stream, "  not decided: %s\n", proof.reason.message);
        finding->kind = FOUND_NOT_PROVED;
        finding->text = text_stream_close(&text);
    }
    proof_free(&proof);
    return judged;
}

bool expect_read_pin(const Sim *sim, const Pin *pin, uint64_t entered)
{
    return trace_fired(sim_trace(sim, pin->port), entered + pin->window.first,
                       entered + pin->window.last);
}

Reading expect_read_output(const Sim *sim, const Table *table, size_t first_pin, size_t row,
                           uint64_t entered)
{
    const Pin *pins = table->pins.items + first_pin;
    const Value expected = table_value(table, row, pins->column);
    Reading reading = {&table->columns.items[pins->column], expected.number};
    for (uint32_t i = 0; i < reading.signal->width; i++)
        reading.actual = reading.actual << 1 | expect_read_pin(sim, &pins[i], entered);
    reading.is_wrong = !expected.unchecked && reading.actual != reading.expected;
    return reading;
}

bool expect_row_holds(const Sim *sim, const Table *table, size_t row, uint64_t entered)
{
    return claims_of_row(table, row, entered, claim_holds, &(ClaimJudge){sim});
}

Strays expect_find_strays(const Sim *sim, const Table *table, const Series *series, size_t pin,
                          const Trace *idle)
{
    const Trace *trace = sim_trace(sim, table->pins.items[pin].port);
    Strays strays = {0};
    for (uint64_t i = trace_count_before(trace, series->start); i < trace_total(trace); i++) {
        const uint64_t firing = trace_firing(trace, i);
        if (series_explains(table, series, pin, firing) || trace_fired(idle, firing, firing))
            continue;
        if (!strays.count++)
            strays.first = firing;
    }
    return strays;
}
