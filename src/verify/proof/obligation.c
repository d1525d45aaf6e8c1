#include "verify/proof/obligation.h"

#include "logic/copy.h"
#include "synth/solve/solve.h"

Obligation obligation_create(size_t inputs)
{
    Obligation obligation = {logic_create(), inputs};
    obligation.logic.reduces = true;
    for (size_t i = 0; i < inputs; i++)
        logic_add_input(&obligation.logic, "");
    return obligation;
}

void obligation_free(Obligation *obligation)
{
    logic_free(&obligation->logic);
    ARRAY_FREE(obligation->later);
}

void obligation_forbid(Obligation *obligation, Literal wrong)
{
    obligation->fails = logic_or(&obligation->logic, obligation->fails, wrong);
}

static Literal find_later_input(Obligation *obligation, uint32_t rows_ahead, Literal input)
{
    Logic *logic = &obligation->logic;
    if (input == LITERAL_FALSE || input == LITERAL_TRUE)
        return input;
    const LaterInput wanted = {rows_ahead, logic->nodes.items[literal_node(input)].number};
    for (size_t i = 0; i < obligation->later.count; i++)
        if (memcmp(&obligation->later.items[i], &wanted, sizeof wanted) == 0)
            return logic->inputs.items[obligation->inputs + i];
    ARRAY_PUSH(obligation->later, wanted);
    return logic_add_input(logic, "");
}

Literals obligation_add_circuit(Obligation *obligation, const Extracted *circuit,
                                const Literal *inputs)
{
    Literals all = {0};
    for (size_t i = 0; i < circuit->logic.inputs.count - circuit->later.count; i++)
        ARRAY_PUSH(all, inputs[i]);
    for (size_t i = 0; i < circuit->later.count; i++) {
        const LaterInput later = circuit->later.items[i];
        const Literal input = find_later_input(obligation, later.rows_ahead, inputs[later.input]);
        ARRAY_PUSH(all, input);
    }
    Literals outputs = logic_instantiate(&obligation->logic, &circuit->logic, all.items);
    for (size_t i = 0; i < EXTRA_OUTPUTS; i++)
        obligation_forbid(obligation, outputs.items[--outputs.count]);
    ARRAY_FREE(all);
    return outputs;
}

static Vectors rows_of_witness(const Obligation *obligation, const Vectors *witness)
{
    const bool *later = vectors_at(witness, witness->count - 1) + obligation->inputs;
    size_t ahead = 0;
    for (size_t i = 0; i < obligation->later.count; i++)
        if (later[i])
            ahead = MAX(ahead, obligation->later.items[i].rows_ahead);
    const Vectors rows = vectors_blank(obligation->inputs, 0, witness->count + ahead);
    for (size_t row = 0; row < witness->count; row++)
        memcpy(vectors_at(&rows, row), vectors_at(witness, row), obligation->inputs);
    for (size_t i = 0; i < obligation->later.count; i++)
        if (later[i])
            vectors_at(
                &rows,
                witness->count - 1 +
                    obligation->later.items[i].rows_ahead)[obligation->later.items[i].input] = true;
    return rows;
}

Solution obligation_solve(Obligation *obligation, double deadline, size_t *checked)
{
    logic_add_output(&obligation->logic, "", obligation->fails);
    Solution solution = solve(&obligation->logic, deadline);
    *checked = solution.witness.count;
    if (solution.verdict == VERDICT_DIFFERS) {
        const Vectors rows = rows_of_witness(obligation, &solution.witness);
        vectors_free(&solution.witness);
        solution.witness = rows;
    }
    return solution;
}
