// Unrolling and solving logic that has memories.
#include "testing.h"

#include "extract/unroll.h"
#include "logic/copy.h"
#include "logic/expand.h"
#include "logic/memories.h"
#include "os/clock.h"
#include "random_logic.h"
#include "synth/solve/abstraction.h"
#include "synth/solve/solve.h"

enum {
    ROWS = 24,
    MOST_AHEAD = 4,
};

static void assert_unrolls(const Logic *frames, const Leads *leads, size_t ahead)
{
    Extracted result = {logic_create()};
    while (result.logic.inputs.count < frames->inputs.count)
        logic_add_input(&result.logic, "");
    Unroller unroller = {frames, &result, leads};
    for (size_t i = 0; i < frames->outputs.count; i++)
        logic_add_output(&result.logic, "",
                         unroll(&unroller, frames->outputs.items[i], i % 2 ? ahead : 0));
    unroll_finish(&unroller);

    uint64_t inputs[ROWS + 16], outputs[ROWS + 16], stored = plain_first_state(frames);
    for (size_t row = 0; row < COUNT_OF(inputs); row++) {
        inputs[row] = (uint64_t)random_below(1 << frames->inputs.count);
        outputs[row] = plain_cycle(frames, inputs[row], &stored);
    }
    Vectors rows = vectors_blank(result.logic.inputs.count, frames->outputs.count, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        for (uint32_t i = 0; i < rows.inputs; i++) {
            const LaterInput input = i < frames->inputs.count
                                         ? (LaterInput){0, i}
                                         : result.later.items[i - frames->inputs.count];
            vectors_at(&rows, row)[i] = inputs[row + input.rows_ahead] >> input.input & 1;
        }
    }
    vectors_answer(&rows, &result.logic);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t i = 0; i < rows.outputs; i++)
            assert_int_equal(vectors_at(&rows, row)[rows.inputs + i],
                             outputs[row + (i % 2 ? ahead : 0)] >> i & 1);
    vectors_free(&rows);
    extracted_free(&result);
}

// Its inputs pass through so many registers first.
static Logic delay_inputs(const Logic *logic, int32_t stages)
{
    Logic delayed = logic_create();
    Literal inputs[8];
    for (size_t i = 0; i < logic->inputs.count; i++) {
        inputs[i] = logic_add_input(&delayed, "");
        for (int32_t stage = 0; stage < stages; stage++) {
            const Literal earlier = inputs[i];
            inputs[i] = logic_add_register(&delayed, random_below(2));
            logic_set_next(&delayed, inputs[i], earlier);
        }
    }
    Literals outputs = logic_instantiate(&delayed, logic, inputs);
    for (size_t i = 0; i < outputs.count; i++)
        logic_add_output(&delayed, "", outputs.items[i]);
    ARRAY_FREE(outputs);
    return delayed;
}

TEST(a_read_in_a_later_frame_sees_the_writes_before_it)
{
    random_seed(41);
    size_t kept_ahead = 0;
    for (int32_t i = 0; i < 300; i++) {
        Logic logic = random_logic_with_memories(3, i % 4, 40, 6),
              frames = delay_inputs(&logic, i % 3);
        Leads leads = unroll_find_leads(&frames);
        kept_ahead += leads.of_memories[1] > 0;
        assert_unrolls(&frames, NULL, (size_t)i % (MOST_AHEAD + 1));
        assert_unrolls(&frames, &leads, (size_t)i % (MOST_AHEAD + 1));
        leads_free(&leads);
        logic_free(&frames);
        logic_free(&logic);
    }
    assert_in_range(kept_ahead, 100, 300);
}

static Logic make_miter(const Logic *a, const Logic *b)
{
    Logic miter = logic_create();
    while (miter.inputs.count < a->inputs.count)
        logic_add_input(&miter, "");
    Literals first = logic_instantiate(&miter, a, miter.inputs.items),
             second = logic_instantiate(&miter, b, miter.inputs.items);
    for (size_t i = 0; i < first.count; i++)
        first.items[i] = logic_xor(&miter, first.items[i], second.items[i]);
    logic_add_output(&miter, "", logic_any(&miter, &first));
    ARRAY_FREE(first);
    ARRAY_FREE(second);
    return miter;
}

// A witness must make the two differ in its last row.
static Verdict compare(const Logic *a, const Logic *b, double seconds)
{
    Logic miter = make_miter(a, b), question = logic_duplicate(&miter);
    Solution solution = solve(&question, clock_seconds() + seconds);
    Vectors rows = vectors_blank(miter.inputs.count, 1, solution.witness.count);
    for (size_t row = 0; row < rows.count; row++)
        memcpy(vectors_at(&rows, row), vectors_at(&solution.witness, row), rows.inputs);
    vectors_answer(&rows, &miter);
    assert_int_equal(rows.count && vectors_at(&rows, rows.count - 1)[rows.inputs],
                     solution.verdict == VERDICT_DIFFERS);
    vectors_free(&rows);
    vectors_free(&solution.witness);
    logic_free(&question);
    logic_free(&miter);
    return solution.verdict;
}

// Changes one first bit of a memory, or one input of a write.
static void mutate(const Logic *logic)
{
    const LogicMemory *memory = &logic->memories.items[1];
    if (!memory->writes.count || !random_below(4)) {
        memory->initial[random_below((int32_t)memory_bits(memory))] ^= true;
        return;
    }
    const MemoryWrite *write = memory->writes.items;
    const Literals *list =
        (const Literals *[]){&write->address, &write->data, &write->enables}[random_below(3)];
    list->items[random_below((int32_t)list->count)] =
        (Literal)random_below(2 * (int32_t)logic->nodes.count);
}

// The abstraction is asked by itself, since a random run would find most differences before it.
TEST(free_reads_hide_no_difference_and_the_verdict_is_that_of_the_gates)
{
    random_seed(42);
    size_t verdicts[3] = {0};
    for (int32_t i = 0; i < 24; i++) {
        Logic logic = random_logic_with_memories(3, i % 3, 30, 6), mutant = logic_duplicate(&logic);
        mutate(&mutant);
        Logic miter = make_miter(&logic, &mutant), abstract = abstraction_free_reads(&miter);
        memories_expand(&miter);
        Solution exact = solve(&miter, clock_seconds() + 60),
                 loose = solve(&abstract, clock_seconds() + 60);
        verdicts[exact.verdict]++;
        assert_true(exact.verdict == VERDICT_EQUAL || loose.verdict == VERDICT_DIFFERS);
        assert_int_equal(compare(&logic, &mutant, 60), exact.verdict);
        vectors_free(&exact.witness);
        vectors_free(&loose.witness);
        logic_free(&abstract);
        logic_free(&miter);
        logic_free(&mutant);
        logic_free(&logic);
    }
    assert_true(verdicts[VERDICT_EQUAL] >= 5 && verdicts[VERDICT_DIFFERS] >= 5);
}

typedef enum {
    RAM_PLAIN,
    RAM_QUIET,       // its data is 0 unless it is written
    RAM_RARE_FLAW,   // a bit is wrong if one word is written to one address
    RAM_OTHER_START, // one bit starts otherwise
    RAM_UPSIDE_DOWN, // it keeps each word at the inverse of its address
} RamKind;

static Literal is_number(Logic *logic, const Literals *bits, uint64_t number)
{
    Literal is_equal = LITERAL_TRUE;
    for (size_t i = 0; i < bits->count; i++)
        is_equal = logic_and(logic, is_equal, bits->items[i] ^ !(number >> i & 1));
    return is_equal;
}

static Literals add_inputs(Logic *logic, uint32_t count, bool inverts)
{
    Literals inputs = {0};
    while (inputs.count < count)
        ARRAY_PUSH(inputs, logic_add_input(logic, "") ^ inverts);
    return inputs;
}

static Logic make_ram(RamKind kind, uint32_t address_bits, uint32_t width)
{
    Logic logic = logic_create();
    const uint32_t depth = 1U << address_bits;
    bool *initial = memory_zeroed(depth, width);
    initial[depth * width / 3] = kind == RAM_OTHER_START;
    memories_add(&logic, &(LogicMemory){NULL, 0, width, depth, address_bits, 0, initial});
    free(initial);
    MemoryWrite write = {add_inputs(&logic, address_bits, kind == RAM_UPSIDE_DOWN)};
    write.data = add_inputs(&logic, width, false);
    const Literal enable = logic_add_input(&logic, "");
    for (uint32_t i = 0; i < width; i++) {
        ARRAY_PUSH(write.enables, enable);
        write.data.items[i] =
            logic_and(&logic, write.data.items[i], kind == RAM_QUIET ? enable : LITERAL_TRUE);
    }
    if (kind == RAM_RARE_FLAW) {
        const Literal is_there = is_number(&logic, &write.address, 1234);
        write.data.items[0] =
            logic_xor(&logic, write.data.items[0],
                      logic_and(&logic, is_there, is_number(&logic, &write.data, 0xdeadbeef)));
    }
    memories_write(&logic, 0, write);
    Literals address = add_inputs(&logic, address_bits, kind == RAM_UPSIDE_DOWN);
    for (uint32_t i = 0; i < width; i++)
        logic_add_output(&logic, "", word_bit(memories_read(&logic, 0, address.items), i));
    ARRAY_FREE(address);
    return logic;
}

static Verdict compare_rams(RamKind kind, uint32_t address_bits, uint32_t width, double seconds)
{
    Logic plain = make_ram(RAM_PLAIN, address_bits, width),
          other = make_ram(kind, address_bits, width);
    const Verdict verdict = compare(&plain, &other, seconds);
    logic_free(&plain);
    logic_free(&other);
    return verdict;
}

TEST(large_memories_are_compared_without_their_words)
{
    assert_int_equal(compare_rams(RAM_PLAIN, 12, 32, 60), VERDICT_EQUAL);
    assert_int_equal(compare_rams(RAM_QUIET, 12, 32, 60), VERDICT_EQUAL);
    assert_int_equal(compare_rams(RAM_RARE_FLAW, 12, 32, 60), VERDICT_DIFFERS);
    assert_int_equal(compare_rams(RAM_OTHER_START, 14, 32, 60), VERDICT_DIFFERS);
}

TEST(equal_memories_that_are_filled_differently_are_never_said_to_differ)
{
    assert_int_equal(compare_rams(RAM_UPSIDE_DOWN, 3, 4, 60), VERDICT_EQUAL);
    assert_int_equal(compare_rams(RAM_UPSIDE_DOWN, 12, 4, 0.5), VERDICT_UNDECIDED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_in_a_later_frame_sees_the_writes_before_it),
        cmocka_unit_test(free_reads_hide_no_difference_and_the_verdict_is_that_of_the_gates),
        cmocka_unit_test(large_memories_are_compared_without_their_words),
        cmocka_unit_test(equal_memories_that_are_filled_differently_are_never_said_to_differ),
    };
    return cmocka_run_group_tests_name("memory_proofs", tests, NULL, NULL) != 0;
}
