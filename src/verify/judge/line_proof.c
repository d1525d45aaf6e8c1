#include "verify/judge/line_proof.h"

#include "os/clock.h"
#include "verify/proof/certain.h"
#include "verify/proof/obligation.h"
#include "verify/proof/prove.h"
#include "verify/script/formula_logic.h"

enum {
    SHORTCUT_SECONDS = 5 // for a line that can also be played
};

static Protocol protocol_of(const Table *table)
{
    Protocol protocol = {.inputs = table->input_pins,
                         .period = table->every,
                         table->strict ? TABLE_STRICT_LATENCIES * table->windows.last : 0};
    for (size_t i = 0; i < table->pins.count; i++) {
        ARRAY_PUSH(protocol.ports, table->pins.items[i].port);
        if (i >= table->input_pins)
            ARRAY_PUSH(protocol.windows, table->pins.items[i].window);
    }
    return protocol;
}

static void forbid_wrong_outputs(const Table *table, const Entry *entries, const Word *inputs,
                                 const Literal *outputs, Obligation *obligation)
{
    Logic *logic = &obligation->logic;
    for (size_t column = table->inputs; column < table->columns.count; column++) {
        const Signal *signal = &table->columns.items[column];
        const Entry entry = entries[column];
        FormulaLogic formula = {logic, inputs, entry.kind == ENTRY_ANY};
        const Word expected = entry.kind == ENTRY_FORMULA
                                  ? formula_to_logic(table->terms.items, entry.number, &formula)
                                  : word_constant(entry.number);
        obligation_forbid(obligation, formula.divides_by_zero);
        for (uint32_t place = 0; place < signal->width; place++) {
            const uint32_t bit = signal->width - 1 - place;
            const Literal head =
                signal->ports[place] == SIGNAL_NO_PORT ? LITERAL_FALSE : *outputs++;
            const Literal actual = signal->inverted >> bit & 1 ? literal_not(head) : head;
            const Literal differs = logic_xor(logic, actual, expected.bits[bit]);
            obligation_forbid(obligation,
                              logic_and(logic, differs, literal_not(formula.unchecked)));
        }
    }
}

// The obligation's inputs are the bits of the free columns, each from its least.
static Solution decide(const Table *table, const Entry *entries, const Extracted *circuit,
                       double deadline, size_t *checked)
{
    size_t bits = 0;
    for (size_t column = 0; column < table->inputs; column++)
        bits += entries[column].kind == ENTRY_RANDOM ? table->columns.items[column].width : 0;
    Obligation obligation = obligation_create(bits);
    Word *inputs = memory_zeroed(table->inputs + 1, sizeof *inputs);
    for (size_t column = 0, next = 0; column < table->inputs; column++) {
        inputs[column] =
            word_constant(entries[column].kind == ENTRY_VALUE ? entries[column].number : 0);
        for (uint32_t bit = 0;
             entries[column].kind == ENTRY_RANDOM && bit < table->columns.items[column].width;
             bit++)
            inputs[column].bits[bit] = obligation.logic.inputs.items[next++];
    }
    Literals pulses = {0};
    for (size_t i = 0; i < table->input_pins; i++)
        ARRAY_PUSH(pulses, inputs[table->pins.items[i].column].bits[table->pins.items[i].bit]);
    Literals outputs = obligation_add_circuit(&obligation, circuit, pulses.items);
    forbid_wrong_outputs(table, entries, inputs, outputs.items, &obligation);

    const Solution solution = obligation_solve(&obligation, deadline, checked);
    free(inputs);
    ARRAY_FREE(pulses);
    ARRAY_FREE(outputs);
    obligation_free(&obligation);
    return solution;
}

static void add_row(Table *table, uint64_t number, const Entry *entries, const bool *bits,
                    bool is_checked)
{
    ARRAY_PUSH(table->lines, (RowLine){number, table->rows++});
    for (size_t column = 0; column < table->columns.count; column++) {
        Entry entry = column >= table->inputs && !is_checked ? (Entry){ENTRY_ANY} : entries[column];
        if (entry.kind == ENTRY_RANDOM) {
            entry = (Entry){ENTRY_VALUE};
            for (uint32_t bit = 0; bit < table->columns.items[column].width; bit++)
                entry.number |= (uint64_t)*bits++ << bit;
        }
        ARRAY_PUSH(table->entries, entry);
    }
}

// Rows that can be played are, unless the circuit has no memory of them and a proof shows them
// right.
LineProof line_prove(const Table *table, size_t line, const Circuit *circuit, bool keeps_earlier)
{
    const Entry *entries = table->entries.items + line * table->columns.count;
    const bool can_be_played = table->lines.items[line].all_rows;
    const double deadline = clock_seconds() + (can_be_played ? SHORTCUT_SECONDS : PROOF_SECONDS);
    Protocol protocol = protocol_of(table);
    Extracted extracted;
    Solution solution = {0};
    size_t checked = 0;
    if (extract_certainly(circuit, &protocol, deadline, &extracted, &solution.reason) &&
        !(can_be_played && logic_has_state(&extracted.logic)))
        solution = decide(table, entries, &extracted, deadline, &checked);
    extracted_free(&extracted);
    protocol_free(&protocol);

    LineProof proof = {solution.verdict, solution.reason};
    if (can_be_played && solution.verdict != VERDICT_EQUAL)
        proof.instead = table_play_in_full(table, line, line + 1);
    else if (solution.verdict == VERDICT_DIFFERS)
        proof.instead = table_first_lines(table, keeps_earlier ? line : 0);
    for (size_t row = 0; row < solution.witness.count && !can_be_played; row++)
        add_row(&proof.instead, table->lines.items[line].number, entries,
                vectors_at(&solution.witness, row), row < checked);
    vectors_free(&solution.witness);
    return proof;
}
