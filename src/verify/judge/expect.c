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

static void judge_value(const Sim *sim, const Step *step, Finding *finding)
{
    const Signal *signal = &step->signal;
    uint64_t heads = 0;
    for (uint32_t place = 0; place < signal->width; place++) {
        const uint64_t due = step->generations.items[place];
        heads = heads << 1 | (signal->ports[place] != SIGNAL_NO_PORT &&
                              trace_fired(sim_trace(sim, signal->ports[place]), due, due));
    }
    if ((heads ^ signal->inverted) != step->number)
        find(finding, FOUND_WRONG_VALUE, heads ^ signal->inverted);
}

static void judge_firings(const Sim *sim, const Step *step, Finding *finding)
{
    ClaimJudge judge = {sim};
    if (step->since > sim_generation(sim))
        find(finding, FOUND_TOO_EARLY, 0);
    else if (step->kind == EXPECT_VALUE)
        judge_value(sim, step, finding);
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

static bool read_pin(const Sim *sim, const Pin *pin, uint64_t entered)
{
    return trace_fired(sim_trace(sim, pin->port), entered + pin->window.first,
                       entered + pin->window.last);
}

Reading expect_read_output(const Sim *sim, const Table *table, size_t column, size_t *next_pin,
                           size_t row, uint64_t entered)
{
    const Value expected = table_value(table, row, column);
    const Signal *signal = &table->columns.items[column];
    Reading reading = {signal, table->pins.items + *next_pin, .expected = expected.number,
                       signal->inverted};
    for (; *next_pin < table->pins.count && table->pins.items[*next_pin].column == column;
         ++*next_pin) {
        const Pin *pin = &reading.pins[reading.pin_count++];
        reading.actual ^= (uint64_t)read_pin(sim, pin, entered) << pin->bit;
    }
    reading.is_wrong = !expected.unchecked && reading.actual != reading.expected;
    return reading;
}

bool expect_row_holds(const Sim *sim, const Table *table, size_t row, uint64_t entered)
{
    for (size_t column = table->inputs, pin = table->input_pins; column < table->columns.count;
         column++)
        if (expect_read_output(sim, table, column, &pin, row, entered).is_wrong)
            return false;
    return true;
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
