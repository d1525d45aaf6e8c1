// Extraction and proof, held to the reference stepper and to brute force.
#include "testing.h"

#include "circuit/edit.h"
#include "circuit/ports.h"
#include "circuits.h"
#include "extract/extract.h"
#include "logic/copy.h"
#include "logic/simulate.h"
#include "logic/sweep.h"
#include "random_logic.h"
#include "synth/compile.h"
#include "synth/open.h"
#include "synth/solve/abc.h"
#include "synth/solve/exhaust.h"
#include "verify/proof/prove.h"
#include "verify/script/formula_logic.h"

#include <math.h>

enum {
    MOST_ROWS = 80
};

typedef struct {
    uint64_t inputs[MOST_ROWS], outputs[MOST_ROWS];
    size_t count, first_blocked;
} Played;

static void play_on_reference(const Circuit *circuit, const Protocol *protocol, Played *played)
{
    SparseGrid sparse = sparse_from_circuit(circuit);
    const uint64_t period = MAX(protocol->period, 1);
    played->first_blocked = played->count;
    memset(played->outputs, 0, sizeof played->outputs);
    for (uint64_t now = 0; now <= (played->count - 1) * period + protocol_latency(protocol);
         now++) {
        for (size_t i = 0; i < protocol->ports.count; i++) {
            uint8_t *cell = sparse_cell(&sparse, circuit->ports.items[protocol->ports.items[i]].at);
            const size_t row = now / period;
            if (i < protocol->inputs && now % period == 0 && row < played->count &&
                played->inputs[row] >> i & 1) {
                if (*cell == CELL_CONDUCTOR)
                    *cell = CELL_HEAD;
                else
                    played->first_blocked = MIN(played->first_blocked, row);
            }
            for (size_t k = 0; i >= protocol->inputs && *cell == CELL_HEAD && k < played->count;
                 k++) {
                const Range window = protocol->windows.items[i - protocol->inputs];
                if (now >= k * period + window.first && now <= k * period + window.last)
                    played->outputs[k] |= UINT64_C(1) << (i - protocol->inputs);
            }
        }
        sparse_step(&sparse);
    }
    sparse_free(&sparse);
}

static Played random_rows(size_t inputs, size_t count)
{
    Played played = {.count = count};
    for (size_t row = 0; row < count; row++)
        played.inputs[row] = (uint64_t)random_below(1 << inputs);
    return played;
}

// Returns how many rows were compared before a guard failed.
static size_t assert_logic_follows(const Extracted *extracted, const Protocol *protocol,
                                   const Played *played)
{
    const Logic *logic = &extracted->logic;
    const size_t outputs = protocol_outputs(protocol),
                 ahead = protocol->period ? protocol_latency(protocol) / protocol->period : 0;
    uint64_t answers[MOST_ROWS] = {0};
    size_t valid = played->count;
    LogicRun run = logic_run_create(logic);
    for (size_t row = 0; row < played->count + ahead; row++) {
        for (size_t i = 0; i < logic->inputs.count; i++) {
            const LaterInput input = i < protocol->inputs
                                         ? (LaterInput){0, (uint32_t)i}
                                         : extracted->later.items[i - protocol->inputs];
            logic_run_set(&run, i,
                          row + input.rows_ahead < played->count &&
                              played->inputs[row + input.rows_ahead] >> input.input & 1);
        }
        logic_run_evaluate(&run);
        if (logic_run_value(&run, logic->outputs.items[outputs + OUTPUT_UNSURE]) & 1)
            valid = MIN(valid, row - MIN(row, ahead));
        for (size_t i = 0; i <= outputs && row < played->count; i++)
            answers[row] |= (logic_run_value(&run, logic->outputs.items[i]) & 1) << i;
        logic_run_clock(&run);
    }
    logic_run_free(&run);
    for (size_t row = 0; row < valid; row++) {
        assert_int_equal(answers[row] % (1 << outputs), played->outputs[row]);
        if (row <= played->first_blocked)
            assert_int_equal(answers[row] >> outputs, row == played->first_blocked);
    }
    return valid;
}

TEST(the_logic_of_random_wire_gives_what_the_reference_does)
{
    random_seed(31);
    size_t compared = 0;
    for (int32_t i = 0; i < 240; i++) {
        const Neighborhood neighborhood = all_neighborhoods[i % 3];
        Grid grid = i % 2
                        ? random_wires(vec3(24, 10, 1 + i / 6 % 3), neighborhood, 3, i % 5 ? 0 : 20)
                        : random_grid(vec3(6, 4, 1 + i / 6 % 2), neighborhood, 45, i % 5 ? 0 : 5);
        Circuit *circuit = grid_to_circuit(&grid);
        Protocol protocol = {.inputs = 2, .period = i % 7 ? 3 + (uint64_t)random_below(12) : 0};
        for (uint32_t port = 0; port < 4; port++) {
            assert_succeeds(ports_place(circuit, (char[]){(char)('a' + port), '\0'},
                                        random_wire_cell(&grid), &error));
            ARRAY_PUSH(protocol.ports, port);
            const uint64_t first = (uint64_t)random_below(25),
                           last = first + (uint64_t)random_below(3);
            if (port >= protocol.inputs)
                ARRAY_PUSH(protocol.windows, (Range){first, last});
        }
        Extracted extracted;
        assert_succeeds(extract_logic(circuit, &protocol, (ExtractOptions){INFINITY, i % 4 == 0},
                                      &extracted, &error));
        for (int32_t run = 0; run < 4; run++) {
            Played played = random_rows(2, protocol.period ? 12 : 1);
            play_on_reference(circuit, &protocol, &played);
            compared += assert_logic_follows(&extracted, &protocol, &played);
        }
        extracted_free(&extracted);
        protocol_free(&protocol);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
    assert_true(compared > 8000);
}

// Removes a wire cell, or adds one beside it.
static void damage(Circuit *circuit)
{
    Cells wire = {0};
    assert_succeeds(circuit_list_wire(circuit, box_of_size(circuit->size), &wire, &error));
    Vec3 at = wire.items[random_below((int32_t)wire.count)];
    const bool cuts = random_below(2);
    if (!cuts)
        at = box_nearest(box_of_size(circuit->size), vec3_add(at, vec3_around(random_below(27))));
    assert_succeeds(circuit_edit(circuit, cuts ? EDIT_CUT : EDIT_WIRE, box_of_cell(at), &error));
    ARRAY_FREE(wire);
}

// The first row that differs from the logic or cannot enter, or else their number.
static size_t find_wrong_row(const Proof *proof, const Logic *logic, Played *played)
{
    play_on_reference(proof->circuit, &proof->protocol, played);
    uint64_t stored = plain_first_state(logic);
    size_t row = 0;
    while (row < played->first_blocked &&
           plain_cycle(logic, played->inputs[row], &stored) == played->outputs[row])
        row++;
    return row;
}

static Verdict assert_verdict_is_true(const Circuit *circuit, const Logic *logic, size_t rows,
                                      double seconds)
{
    char name[] = "logic";
    Proof proof;
    assert_succeeds(prove(circuit, &(Specification){name, *logic}, seconds, &proof, &error));
    Played played = random_rows(logic->inputs.count, rows);
    if (proof.verdict == VERDICT_EQUAL)
        assert_int_equal(find_wrong_row(&proof, logic, &played), played.count);
    if (proof.verdict == VERDICT_DIFFERS && proof.expected.count <= MOST_ROWS) {
        played = (Played){.count = proof.expected.count};
        for (size_t bit = 0; bit < played.count * logic->inputs.count; bit++)
            played.inputs[bit / logic->inputs.count] |=
                (uint64_t)vectors_at(&proof.expected,
                                     bit / logic->inputs.count)[bit % logic->inputs.count]
                << bit % logic->inputs.count;
        assert_int_equal(find_wrong_row(&proof, logic, &played), proof.wrong_row);
    }
    proof_free(&proof);
    return proof.verdict;
}

static void assert_damage_is_judged_truly(const Circuit *circuit, const Logic *logic,
                                          int32_t copies, size_t rows, size_t verdicts[3])
{
    assert_int_equal(assert_verdict_is_true(circuit, logic, rows, 60), VERDICT_EQUAL);
    while (copies--) {
        Circuit *damaged = NULL;
        assert_succeeds(damaged = circuit_copy(circuit, &error));
        damage(damaged);
        verdicts[assert_verdict_is_true(damaged, logic, rows, 0.5)]++;
        circuit_destroy(damaged);
    }
}

TEST(a_damaged_layout_is_called_equal_only_if_it_is)
{
    random_seed(32);
    size_t verdicts[3] = {0};
    for (int32_t i = 0; i < 24; i++) {
        Logic logic = random_logic(3, i % 4 ? 0 : 2, 8, 2);
        Product product = {0};
        assert_succeeds(compile_logic(&logic, &product, &error));
        assert_damage_is_judged_truly(product.circuit, &logic, logic.registers.count ? 10 : 30,
                                      logic.registers.count ? 10 : 60, verdicts);
        product_free(&product);
        logic_free(&logic);
    }
    assert_true(verdicts[VERDICT_EQUAL] > 200 && verdicts[VERDICT_DIFFERS] > 200);
}

TEST(a_damaged_drawn_gate_is_called_equal_only_if_it_is)
{
    static const struct {
        const char *part;
        uint32_t table;
    } gates[] = {{"and", TABLE_AND},
                 {"or", TABLE_OR},
                 {"xor", TABLE_XOR},
                 {"and-not", TABLE_AND_NOT},
                 {"xor3d", TABLE_XOR}};
    random_seed(33);
    size_t verdicts[3] = {0};
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        char *design = memory_format(
            "wwsim design 1\npart g %s\ninput a -> g.a\ninput b -> g.b\noutput y <- g.out\n",
            gates[i].part);
        Loaded loaded;
        assert_succeeds(open_memory("gate", span_of(design), &loaded, &error));
        Logic logic = logic_create();
        const Literal a = logic_add_input(&logic, "a"), b = logic_add_input(&logic, "b");
        logic_add_output(&logic, "y", logic_function(&logic, gates[i].table, a, b));
        assert_damage_is_judged_truly(loaded.circuit, &logic, 300, MOST_ROWS, verdicts);
        logic_free(&logic);
        loaded_free(&loaded);
        free(design);
    }
    assert_true(verdicts[VERDICT_EQUAL] > 200 && verdicts[VERDICT_DIFFERS] > 200);
}

// Whether the output can be 1, by a search of all states.
static bool can_be_true(const Logic *logic)
{
    bool seen[64] = {0};
    uint64_t queue[64] = {plain_first_state(logic)};
    seen[queue[0]] = true;
    for (size_t next = 0, count = 1; next < count; next++) {
        for (uint64_t inputs = 0; inputs < UINT64_C(1) << logic->inputs.count; inputs++) {
            uint64_t stored = queue[next];
            if (plain_cycle(logic, inputs, &stored))
                return true;
            if (!seen[stored])
                queue[count++] = stored;
            seen[stored] = true;
        }
    }
    return false;
}

static void assert_solved(const Logic *logic, Solution solution)
{
    assert_int_equal(solution.verdict, can_be_true(logic) ? VERDICT_DIFFERS : VERDICT_EQUAL);
    uint64_t stored = plain_first_state(logic), output = 0;
    for (size_t row = 0; row < solution.witness.count; row++) {
        uint64_t inputs = 0;
        for (size_t i = 0; i < logic->inputs.count; i++)
            inputs |= (uint64_t)vectors_at(&solution.witness, row)[i] << i;
        output = plain_cycle(logic, inputs, &stored);
    }
    assert_int_equal(output, solution.verdict == VERDICT_DIFFERS);
    vectors_free(&solution.witness);
}

// An output that is seldom true, if ever.
static Logic rare_logic(int32_t inputs, int32_t registers, int32_t conditions)
{
    Logic parts = random_logic(inputs, registers, 4 * inputs + 10, conditions),
          logic = logic_create();
    for (int32_t i = 0; i < inputs; i++)
        logic_add_input(&logic, "");
    Literals outputs = logic_instantiate(&logic, &parts, logic.inputs.items);
    Literal all = LITERAL_TRUE;
    for (size_t i = 0; i < outputs.count; i++)
        all = logic_and(&logic, all, outputs.items[i]);
    logic_add_output(&logic, "", all);
    ARRAY_FREE(outputs);
    logic_free(&parts);
    return logic;
}

TEST(trying_all_inputs_finds_any_that_there_is)
{
    random_seed(34);
    for (int32_t i = 0; i < 90; i++) {
        Logic logic = rare_logic(1 + i % 15, 0, 4);
        Literal all = logic.outputs.items[0];
        for (size_t k = 0; k < logic.inputs.count && i % 2; k++)
            all = logic_and(&logic, all, logic.inputs.items[k] ^ (Literal)random_below(2));
        logic.outputs.items[0] = all;
        logic_sweep(&logic);
        if (literal_node(logic.outputs.items[0]))
            assert_solved(&logic, exhaust_solve(&logic, INFINITY));
        logic_free(&logic);
    }
}

TEST(the_solver_and_a_search_of_all_states_agree)
{
    random_seed(35);
    for (int32_t i = 0; i < 30; i++) {
        Logic logic = rare_logic(3, i % 3 * 3, 3);
        if (literal_node(logic.outputs.items[0]))
            assert_solved(&logic, abc_solve(&logic, 60));
        logic_free(&logic);
    }
}

static uint64_t input_value(const void *context, size_t input)
{
    return ((const uint64_t *)context)[input];
}

TEST(a_formula_s_logic_gives_its_value)
{
    static const uint64_t samples[] = {
        0, 1, 2, 5, 63, 64, 1000003, UINT64_MAX, UINT64_MAX / 3, UINT64_C(1) << 63};
    random_seed(36);
    for (int32_t i = 0; i < 4000; i++) {
        Term terms[9] = {{TERM_INPUT},
                         {TERM_INPUT, .number = 1},
                         {TERM_NUMBER, .number = samples[random_below(10)]},
                         {i % 4 ? TERM_INPUT : TERM_UNCHECKED}};
        const int32_t count = 5 + i % 5;
        for (int32_t k = 4; k < count; k++) {
            terms[k].kind = (TermKind)(TERM_CHOICE + random_below(TERM_BIT + 1 - TERM_CHOICE));
            for (size_t operand = 0; operand < 3; operand++)
                terms[k].operands[operand] = (uint32_t)random_below(k);
        }
        uint64_t values[2];
        Word inputs[2];
        for (size_t k = 0; k < 2; k++)
            inputs[k] = word_constant(values[k] = samples[random_below(10)]);
        Logic logic = logic_create();
        FormulaLogic formula = {&logic, inputs};
        Evaluation evaluation = {input_value, values};
        const Word actual = formula_to_logic(terms, (size_t)count - 1, &formula),
                   expected =
                       word_constant(formula_evaluate(terms, (size_t)count - 1, &evaluation));
        assert_int_equal(formula.divides_by_zero, evaluation.divides_by_zero);
        if (!evaluation.divides_by_zero) {
            assert_int_equal(formula.unchecked, evaluation.unchecked);
            assert_memory_equal(&actual, &expected, sizeof actual);
        }
        logic_free(&logic);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_logic_of_random_wire_gives_what_the_reference_does),
        cmocka_unit_test(a_damaged_layout_is_called_equal_only_if_it_is),
        cmocka_unit_test(a_damaged_drawn_gate_is_called_equal_only_if_it_is),
        cmocka_unit_test(trying_all_inputs_finds_any_that_there_is),
        cmocka_unit_test(the_solver_and_a_search_of_all_states_agree),
        cmocka_unit_test(a_formula_s_logic_gives_its_value),
    };
    return cmocka_run_group_tests_name("extract", tests, NULL, NULL) != 0;
}
