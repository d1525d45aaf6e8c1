// The inputs are the bits of a count. The lowest of them vary within a block. Of the others, those
// that reach the fewest gates change fastest, and the gates are sorted by the fastest input that
// reaches them. So a step of the count has to run only the end of the program.
#include "synth/solve/exhaust.h"

#include "engines/vector/instruction_set.h"
#include "os/clock.h"
#include "os/pool.h"
#include "os/resources.h"
#include "synth/solve/program.h"

#include <math.h>
#include <stdatomic.h>

#define SECONDS_AN_OPERATION 2e-9 // counting those that are skipped

enum {
    MOST_INPUTS = 44,
    STEPS_A_TASK = 1 << 10,
};

typedef struct {
    const Logic *logic;
    Indices
        inputs; // those that matter, by their bit in the count. Each has the block of that number
    uint32_t *levels; // by node: the lowest bit of the step's number that reaches it
    uint32_t *blocks; // by node
    ARRAY(Operation) operations;
    size_t first_operation[MOST_INPUTS + 1]; // to run when that bit and all lower ones have changed
    uint32_t block_count;
    ProgramKernel *run;

    double deadline;
    atomic_uint_fast64_t next_step, found; // the second is a count plus one
    atomic_bool is_late;
} Search;

static Indices list_inputs(const Logic *logic)
{
    bool *in_cone = logic_cone(logic, logic->outputs.items, 1);
    Indices inputs = {0};
    for (uint32_t i = 0; i < logic->inputs.count; i++)
        if (in_cone[literal_node(logic->inputs.items[i])])
            ARRAY_PUSH(inputs, i);
    free(in_cone);
    return inputs;
}

double exhaust_seconds(const Logic *logic)
{
    Indices inputs = list_inputs(logic);
    const size_t count = inputs.count;
    ARRAY_FREE(inputs);
    if (logic->registers.count || count > MOST_INPUTS)
        return INFINITY;
    return ldexp(SECONDS_AN_OPERATION * (double)logic_gate_count(logic),
                 (int)count - BLOCK_INPUTS) /
           (double)resources_available().cpus;
}

static uint32_t input_node(const Search *search, size_t bit)
{
    return literal_node(search->logic->inputs.items[search->inputs.items[bit]]);
}

// By node, a mask of the bits of the count that reach it.
static uint64_t *find_supports(const Search *search)
{
    const Logic *logic = search->logic;
    uint64_t *supports = memory_zeroed(logic->nodes.count, sizeof *supports);
    for (size_t bit = 0; bit < search->inputs.count; bit++)
        supports[input_node(search, bit)] = UINT64_C(1) << bit;
    for (size_t i = 0; i < logic->nodes.count; i++)
        for (size_t side = 0; side < 2 && node_is_gate(&logic->nodes.items[i]); side++)
            supports[i] |= supports[literal_node(logic->nodes.items[i].operands[side])];
    return supports;
}

static void order_inputs(Search *search)
{
    const size_t count = search->inputs.count, nodes = search->logic->nodes.count;
    uint64_t *supports = find_supports(search), keys[MOST_INPUTS];
    for (size_t bit = 0; bit < count; bit++) {
        keys[bit] = search->inputs.items[bit];
        for (size_t i = 0; i < nodes; i++)
            keys[bit] += (supports[i] >> bit & 1) << 32;
    }
    qsort(keys, count, sizeof *keys, compare_uint64);
    for (size_t rank = 0; rank < count; rank++)
        search->inputs.items[(rank + MIN(count, BLOCK_INPUTS)) % count] = (uint32_t)keys[rank];
    free(supports);

    supports = find_supports(search);
    for (size_t i = 0; i < nodes; i++)
        search->levels[i] =
            (uint32_t)__builtin_ctzll(supports[i] >> BLOCK_INPUTS | UINT64_C(1) << MOST_INPUTS);
    free(supports);
}

static Operation make_operation(const Search *search, uint32_t number)
{
    const LogicNode *node = &search->logic->nodes.items[number];
    const bool swaps = literal_is_inverted(node->operands[0]);
    const Literal a = node->operands[swaps], b = node->operands[!swaps];
    const OperationKind kind =
        node->kind == LOGIC_XOR ? OPERATION_XOR
                                : OPERATION_AND + literal_is_inverted(a) + literal_is_inverted(b);
    return (Operation){kind, search->blocks[number], search->blocks[literal_node(a)],
                       search->blocks[literal_node(b)]};
}

// Blocks are reused, to stay in the cache. One that a faster level reads must last.
static void compile_level(Search *search, uint32_t level, uint32_t *unread)
{
    const Logic *logic = search->logic;
    Indices spare = {0};
    search->first_operation[level] = search->operations.count;
    for (uint32_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (!node_is_gate(node) || search->levels[i] != level)
            continue;
        for (size_t side = 0; side < 2; side++) {
            const uint32_t operand = literal_node(node->operands[side]);
            if (node_is_gate(&logic->nodes.items[operand]) && search->levels[operand] == level &&
                !--unread[operand])
                ARRAY_PUSH(spare, search->blocks[operand]);
        }
        search->blocks[i] = spare.count ? spare.items[--spare.count] : search->block_count++;
        ARRAY_PUSH(search->operations, make_operation(search, i));
    }
    ARRAY_FREE(spare);
}

static void compile(Search *search)
{
    const Logic *logic = search->logic;
    uint32_t *unread = memory_zeroed(logic->nodes.count, sizeof *unread);
    unread[literal_node(logic->outputs.items[0])]++;
    for (size_t i = 0; i < logic->nodes.count; i++)
        for (size_t side = 0; side < 2 && node_is_gate(&logic->nodes.items[i]); side++)
            unread[literal_node(logic->nodes.items[i].operands[side])]++;
    for (; search->block_count < search->inputs.count; search->block_count++)
        search->blocks[input_node(search, search->block_count)] = search->block_count;
    for (uint32_t level = MOST_INPUTS + 1; level--;)
        compile_level(search, level, unread);
    free(unread);
}

static void set_inputs(const Search *search, BitBlock *blocks, uint64_t step, size_t level)
{
    for (size_t bit = BLOCK_INPUTS; bit < MIN(search->inputs.count, BLOCK_INPUTS + level + 1);
         bit++)
        memset(&blocks[bit], step >> (bit - BLOCK_INPUTS) & 1 ? UINT8_MAX : 0, sizeof *blocks);
}

static void run_steps(Search *search, BitBlock *blocks, uint64_t first, uint64_t end)
{
    const Literal output = search->logic->outputs.items[0];
    const BitBlock *result = &blocks[search->blocks[literal_node(output)]];
    for (uint64_t step = first; step < end; step++) {
        const size_t level = step == first ? MOST_INPUTS : (size_t)__builtin_ctzll(step);
        set_inputs(search, blocks, step, level);
        const size_t start = search->first_operation[level];
        search->run(search->operations.items + start, search->operations.count - start, blocks);
        for (size_t word = 0; word < BLOCK_WORDS; word++) {
            const uint64_t ones =
                literal_is_inverted(output) ? ~result->words[word] : result->words[word];
            if (ones) {
                search->found =
                    (step << BLOCK_INPUTS) + 64 * word + (uint64_t)__builtin_ctzll(ones) + 1;
                return;
            }
        }
    }
}

static void work(void *context, size_t thread)
{
    Search *search = context;
    const size_t count = search->inputs.count;
    const uint64_t steps = UINT64_C(1) << (count - MIN(count, BLOCK_INPUTS));
    BitBlock *blocks =
        memory_check(aligned_alloc(_Alignof(BitBlock), search->block_count * sizeof *blocks));
    for (size_t bit = 0; bit < MIN(count, BLOCK_INPUTS); bit++) {
        blocks[bit] = (BitBlock){{0}};
        for (uint64_t place = 0; place < 1 << BLOCK_INPUTS; place++)
            blocks[bit].words[place / 64] |= (place >> bit & 1) << place % 64;
    }
    for (uint64_t first; !search->found && !search->is_late &&
                         (first = atomic_fetch_add(&search->next_step, STEPS_A_TASK)) < steps;) {
        run_steps(search, blocks, first, MIN(first + STEPS_A_TASK, steps));
        if (first + STEPS_A_TASK < steps && clock_seconds() > search->deadline)
            search->is_late = true;
    }
    free(blocks);
}

static Solution conclude(const Search *search)
{
    Solution solution = {VERDICT_EQUAL};
    if (search->found) {
        solution = (Solution){VERDICT_DIFFERS, vectors_blank(search->logic->inputs.count, 0, 1)};
        for (size_t bit = 0; bit < search->inputs.count; bit++)
            solution.witness.bits[search->inputs.items[bit]] = (search->found - 1) >> bit & 1;
    } else if (search->is_late) {
        solution.verdict = VERDICT_UNDECIDED;
        error_set(&solution.reason, ERROR_SYSTEM,
                  "the time ran out while all 2^%zu inputs were being tried", search->inputs.count);
    }
    return solution;
}

Solution exhaust_solve(const Logic *logic, double deadline)
{
    static ProgramKernel *const kernels[] = {KERNEL_BUILDS(program_run)};
    InstructionSet set = SET_PORTABLE;
    instruction_set_choose(NULL, &set, &(Error){0});
    Search search = {logic,
                     list_inputs(logic),
                     memory_zeroed(logic->nodes.count, sizeof(uint32_t)),
                     memory_zeroed(logic->nodes.count, sizeof(uint32_t)),
                     .run = kernels[set],
                     deadline};
    order_inputs(&search);
    compile(&search);
    Pool *pool = pool_create(search.inputs.count > BLOCK_INPUTS + 10 ? 0 : 1);
    pool_run(pool, (size_t)pool_threads(pool), work, &search);
    pool_destroy(pool);

    const Solution solution = conclude(&search);
    ARRAY_FREE(search.inputs);
    ARRAY_FREE(search.operations);
    free(search.levels);
    free(search.blocks);
    return solution;
}
