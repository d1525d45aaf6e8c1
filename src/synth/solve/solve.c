#include "synth/solve/solve.h"

#include "base/random.h"
#include "logic/expand.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "logic/simulate.h"
#include "logic/sweep.h"
#include "os/clock.h"
#include "synth/solve/abc.h"
#include "synth/solve/abstraction.h"
#include "synth/solve/exhaust.h"

#define SOLVER_START 0.1 // seconds

enum {
    QUICK_WORK = 1000 * 1000, // nodes that are evaluated before anything else is tried
    MOST_WITNESS_BITS = 1 << 26,
    MOST_EXPANDED_RAM = 1 << 14,   // bits in all
    MOST_EXPANDED_READS = 1 << 22, // the bits of a memory, for each read
};

// The 64 runs have different odds of a 1: mostly even, but also low, high, and each input's own.
static uint64_t random_input(size_t cycle, size_t input)
{
    Random random = {(uint64_t)cycle << 32 | input};
    const uint64_t even = random_next(&random), other = random_next(&random);
    const uint64_t rare = even & other & random_next(&random);
    const uint64_t steady = hash_mix(input + 1);
    return (even & 0xffffffff) | (rare & 0xff00000000) | (~rare & 0xff0000000000) |
           (steady & 0xff000000000000) | ((steady ^ rare) & 0x3f00000000000000) | UINT64_C(1) << 63;
}

static Solution simulate(const Logic *logic, size_t most_cycles, double deadline)
{
    Solution solution = {0};
    LogicRun run = logic_run_create(logic);
    for (size_t cycle = 0; cycle < most_cycles && (cycle % 64 || clock_seconds() < deadline);
         cycle++) {
        for (size_t i = 0; i < logic->inputs.count; i++)
            logic_run_set(&run, i, random_input(cycle, i));
        logic_run_evaluate(&run);
        const uint64_t ones = logic_run_value(&run, logic->outputs.items[0]);
        logic_run_clock(&run);
        if (!ones)
            continue;
        const size_t first = logic_has_state(logic) ? 0 : cycle;
        solution =
            (Solution){VERDICT_DIFFERS, vectors_blank(logic->inputs.count, 0, cycle + 1 - first)};
        for (size_t row = first; row <= cycle; row++)
            for (size_t i = 0; i < logic->inputs.count; i++)
                vectors_at(&solution.witness, row - first)[i] =
                    random_input(row, i) >> __builtin_ctzll(ones) & 1;
        break;
    }
    logic_run_free(&run);
    return solution;
}

// The solver is quick where the two sides are alike, so it goes first, unless it is not worth
// starting.
static Solution solve_without_registers(const Logic *logic, double deadline)
{
    const double exhaustion = exhaust_seconds(logic), left = deadline - clock_seconds();
    if (exhaustion > 2 * left)
        return abc_solve(logic, left);
    if (exhaustion > SOLVER_START) {
        const Solution solution = abc_solve(logic, exhaustion / 4);
        if (solution.verdict)
            return solution;
    }
    return exhaust_solve(logic, deadline);
}

// A difference that takes many thousands of cycles to show is beyond the solver, but not beyond a
// run.
static Solution simulate_long(const Logic *logic, Solution undecided, double deadline)
{
    const Solution run = simulate(logic, MOST_WITNESS_BITS / (logic->inputs.count + 16), deadline);
    return run.verdict ? run : undecided;
}

static Solution solve_with_registers(const Logic *logic, double deadline)
{
    const Solution solution = abc_solve(logic, (deadline - clock_seconds()) * 3 / 4);
    return solution.verdict ? solution : simulate_long(logic, solution, deadline);
}

static Solution simulate_briefly(const Logic *logic, double deadline)
{
    return simulate(
        logic, MIN(MAX(QUICK_WORK / logic->nodes.count, 64), logic_has_state(logic) ? 4096 : 64),
        deadline);
}

// The rows may have further inputs. It is undecided unless the output is 1 in one of them.
static Solution replay(const Logic *logic, const Vectors *witness)
{
    const size_t inputs = logic->inputs.count;
    Vectors rows = vectors_blank(inputs, 1, witness->count);
    for (size_t row = 0; row < rows.count; row++)
        memcpy(vectors_at(&rows, row), vectors_at(witness, row), inputs);
    vectors_answer(&rows, logic);
    size_t last = 0;
    while (last < rows.count && !vectors_at(&rows, last)[inputs])
        last++;
    Solution solution = {0};
    if (last < rows.count) {
        solution = (Solution){VERDICT_DIFFERS, vectors_blank(inputs, 0, last + 1)};
        for (size_t row = 0; row <= last; row++)
            memcpy(vectors_at(&solution.witness, row), vectors_at(&rows, row), inputs);
    } else {
        error_set(&solution.reason, ERROR_SYSTEM,
                  "it depends on what is stored in a memory that is too large for the solver");
    }
    vectors_free(&rows);
    return solution;
}

// It takes the abstraction, and half of the time. A witness counts only if the logic bears it out.
static Solution solve_abstraction(const Logic *logic, Logic abstraction, double deadline)
{
    Solution solution = solve(&abstraction, (clock_seconds() + deadline) / 2);
    logic_free(&abstraction);
    if (solution.verdict != VERDICT_DIFFERS)
        return solution;
    const Solution real = replay(logic, &solution.witness);
    vectors_free(&solution.witness);
    return real;
}

// A RAM that the question never writes is a ROM, which takes no registers.
static void drop_idle_writes(Logic *logic)
{
    logic_sweep(logic);
    for (size_t i = 0; i < logic->memories.count; i++) {
        LogicMemory *memory = &logic->memories.items[i];
        while (memory->writes.count &&
               logic_any(logic, &ARRAY_LAST(memory->writes)->enables) == LITERAL_FALSE)
            memory_write_free(&memory->writes.items[--memory->writes.count]);
    }
}

static Solution solve_with_memories(Logic *logic, double deadline)
{
    Solution solution = simulate_briefly(logic, deadline);
    if (!solution.verdict)
        solution = solve_abstraction(logic, abstraction_free_reads(logic), deadline);
    if (solution.verdict)
        return solution;

    drop_idle_writes(logic);
    size_t written_bits = 0, read_bits = 0;
    for (size_t i = 0; i < logic->reads.count; i++) {
        const LogicMemory *memory = &logic->memories.items[logic->reads.items[i].memory];
        read_bits += memory_bits(memory);
        written_bits += memory->writes.count ? memory_bits(memory) : 0;
    }
    if (read_bits <= MOST_EXPANDED_READS && written_bits <= MOST_EXPANDED_RAM) {
        memories_expand(logic);
        return solve(logic, deadline);
    }
    if (read_bits <= MOST_EXPANDED_READS) {
        const Solution narrow = solve_abstraction(logic, abstraction_one_word(logic), deadline);
        if (narrow.verdict == VERDICT_DIFFERS)
            return narrow;
    }
    return simulate_long(logic, solution, deadline);
}

Solution solve(Logic *logic, double deadline)
{
    // ABC's induction does nothing for logic with no input.
    if (!logic->inputs.count)
        logic_add_input(logic, "");
    if (logic->memories.count)
        logic_prune(logic, NULL);
    if (logic->memories.count)
        return solve_with_memories(logic, deadline);
    logic_sweep(logic);
    if (logic->outputs.items[0] == LITERAL_FALSE)
        return (Solution){VERDICT_EQUAL};
    if (logic->outputs.items[0] == LITERAL_TRUE)
        return (Solution){VERDICT_DIFFERS, vectors_blank(logic->inputs.count, 0, 1)};
    const Solution quick = simulate_briefly(logic, deadline);
    if (quick.verdict)
        return quick;
    return (logic->registers.count ? solve_with_registers : solve_without_registers)(logic,
                                                                                     deadline);
}

Solution solve_literal(const Logic *logic, Literal literal, double deadline)
{
    bool *is_needed = logic_fan_in(logic, &literal, 1);
    Literal *images = memory_zeroed(logic->nodes.count, sizeof *images);
    Logic question = logic_create();
    for (size_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (is_needed[i])
            images[i] = node_is_gate(node) ? logic_copy_gate(&question, node, images)
                                           : logic_add_input(&question, "");
    }
    logic_add_output(&question, "", literal_image(images, literal));
    Solution solution = solve(&question, deadline);
    vectors_free(&solution.witness);
    logic_free(&question);
    free(images);
    free(is_needed);
    return solution;
}
