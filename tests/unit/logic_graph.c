// The logic graph, and what works on it.
#include "testing.h"

#include "logic/copy.h"
#include "logic/events.h"
#include "logic/expand.h"
#include "logic/memories.h"
#include "logic/prune.h"
#include "logic/reduce.h"
#include "logic/simulate.h"
#include "logic/sweep.h"
#include "random_logic.h"
#include "synth/vectors.h"
#include "synth/verilog/optimize.h"

TEST(any_function_of_two_literals_takes_at_most_one_gate)
{
    for (uint32_t code = 0; code < 16 * 6 * 6; code++) {
        const uint32_t table = code % 16, a = code / 16 % 6, b = code / 96;
        Logic logic = logic_create();
        logic_add_input(&logic, "p");
        logic_add_input(&logic, "q");
        logic_add_output(&logic, "y", logic_function(&logic, table, a, b));
        assert_int_equal(logic_function(&logic, table, a, b), logic.outputs.items[0]);
        assert_in_range(logic_gate_count(&logic), 0, a / 2 + b / 2 == 3);
        for (uint32_t inputs = 0; inputs < 4; inputs++) {
            const uint32_t first = (inputs << 1 >> a / 2 ^ a) & 1,
                           second = (inputs << 1 >> b / 2 ^ b) & 1;
            assert_int_equal(plain_cycle(&logic, inputs, &(uint64_t){0}),
                             table >> (first + 2 * second) & 1);
        }
        logic_free(&logic);
    }
}

TEST(each_bit_of_a_parallel_run_is_a_run_of_its_own)
{
    random_seed(1);
    for (int32_t i = 0; i < 50; i++) {
        Logic logic = (i % 2 ? random_logic : random_logic_with_memories)(4, i / 2 % 6, 30, 3);
        LogicRun run = logic_run_create(&logic);
        uint64_t states[64];
        for (size_t lane = 0; lane < 64; lane++)
            states[lane] = plain_first_state(&logic);
        for (int32_t cycle = 0; cycle < 10; cycle++) {
            uint64_t inputs[4] = {0}, outputs[3] = {0};
            for (size_t lane = 0; lane < 64; lane++) {
                const uint64_t row = (uint64_t)random_below(16),
                               answer = plain_cycle(&logic, row, &states[lane]);
                for (size_t k = 0; k < 4; k++)
                    inputs[k] |= (row >> k & 1) << lane;
                for (size_t k = 0; k < 3; k++)
                    outputs[k] |= (answer >> k & 1) << lane;
            }
            for (size_t k = 0; k < 4; k++)
                logic_run_set(&run, k, inputs[k]);
            logic_run_evaluate(&run);
            for (size_t k = 0; k < 3; k++)
                assert_int_equal(logic_run_value(&run, logic.outputs.items[k]), outputs[k]);
            logic_run_clock(&run);
        }
        logic_run_free(&run);
        logic_free(&logic);
    }
}

static void assert_same_behavior(const Logic *a, const Logic *b)
{
    uint64_t states[] = {plain_first_state(a), plain_first_state(b)};
    for (int32_t cycle = 0; cycle < 100; cycle++) {
        const uint64_t inputs = (uint64_t)random_below(1 << a->inputs.count);
        assert_int_equal(plain_cycle(a, inputs, &states[0]), plain_cycle(b, inputs, &states[1]));
    }
}

// Two copies side by side, reduced and swept, are no larger than one.
TEST(reducing_and_sweeping_change_no_output_and_merge_what_is_equal)
{
    random_seed(2);
    for (int32_t i = 0; i < 600; i++) {
        Logic logic = random_logic(2 + i % 6, i % 7, 40, 4), twice = logic_create();
        twice.reduces = i % 2;
        for (size_t k = 0; k < logic.inputs.count; k++)
            logic_add_input(&twice, "");
        for (size_t copy = 0; copy < 2; copy++) {
            Literals outputs = logic_instantiate(&twice, &logic, twice.inputs.items);
            for (size_t k = 2 * copy; k < 2 * copy + 2; k++)
                logic_add_output(&twice, "", outputs.items[k]);
            ARRAY_FREE(outputs);
        }
        assert_same_behavior(&logic, &twice);
        logic_sweep(&twice);
        assert_same_behavior(&logic, &twice);
        assert_true(i % 2 || twice.nodes.count <= logic.nodes.count);
        logic_free(&logic);
        logic_free(&twice);
    }
}

TEST(a_roundabout_function_reduces_to_one_gate)
{
    Logic logic = logic_create();
    logic.reduces = true;
    const Literal a = logic_add_input(&logic, "a"), b = logic_add_input(&logic, "b");
    const Literal either = logic_or(&logic, a, b), both = logic_and(&logic, a, b);
    assert_int_equal(logic_and(&logic, either, literal_not(both)), logic_xor(&logic, a, b));
    assert_int_equal(logic_and(&logic, literal_not(either), both), LITERAL_FALSE);
    assert_int_equal(logic_gate_count(&logic), 3);
    logic_free(&logic);
}

TEST(a_product_of_eleven_literals_is_false_only_with_a_contradiction)
{
    for (Literal row = 0; row < 1 << 11; row++) {
        Logic logic = logic_create();
        Literal product = LITERAL_TRUE;
        for (size_t i = 0; i < 11; i++)
            product = logic_and(&logic, product, logic_add_input(&logic, "") ^ (row >> i & 1));
        const Literal never = logic_and(&logic, product, logic.inputs.items[0] ^ (~row & 1));
        assert_false(reduces_to_false(logic.nodes.items, product));
        assert_true(reduces_to_false(logic.nodes.items, never));
        assert_false(reduces_to_false(logic.nodes.items, literal_not(never)));
        logic_free(&logic);
    }
}

static void assert_events_give(EventSim *sim, uint64_t inputs, uint64_t expected)
{
    for (size_t k = 0; k < 4; k++)
        events_set(sim, k, inputs >> k & 1);
    events_evaluate(sim);
    for (size_t k = 0; k < sim->taps.count; k++)
        assert_int_equal(events_tap(sim, sim->taps.items[k]), expected >> k & 1);
    events_clock(sim);
}

TEST(events_give_the_outputs_of_small_logic_and_of_large)
{
    random_seed(8);
    size_t small = 0;
    for (int32_t i = 0; i < 200; i++) {
        Logic logic =
            (i % 3 ? random_logic : random_logic_with_memories)(4, i % 25, i % 2 ? i : i % 16, 8);
        EventSim sim = events_create(&logic, 4, &logic.outputs);
        small += sim.outcomes != NULL;
        bool registers[25];
        for (size_t k = 0; k < logic.registers.count; k++)
            registers[k] = logic.registers.items[k].initial;
        const bool is_loaded = events_load(&sim, registers);
        uint64_t stored = plain_first_state(&logic);
        for (int32_t cycle = 0; cycle < 30 && is_loaded; cycle++) {
            const uint64_t inputs = (uint64_t)random_below(16),
                           expected = plain_cycle(&logic, inputs, &stored);
            assert_events_give(&sim, inputs, expected);
        }
        events_free(&sim);
        logic_free(&logic);
    }
    assert_in_range(small, 20, 180);
}

// As plain_cycle has it.
static uint64_t state_of_events(const EventSim *sim, const Logic *logic)
{
    LogicRun run = logic_run_create(logic);
    events_copy_state(sim, &run);
    uint64_t state = 0;
    size_t place = 0;
    for (size_t i = 0; i < logic->registers.count; i++)
        state |= (logic_run_value(&run, logic->registers.items[i].value) & 1) << place++;
    for (size_t i = 0; i < logic->memories.count; i++)
        for (size_t bit = 0; bit < memory_bits(&logic->memories.items[i]); bit++)
            state |= (run.stored[i][bit] & 1) << place++;
    logic_run_free(&run);
    return state;
}

// Random logic whose outputs come back to all but its first input, through shift registers.
static Logic make_shifting_logic(int32_t registers, int32_t gates)
{
    Logic inner = random_logic(4, registers, gates, 4), logic = logic_create();
    Literal inputs[4] = {logic_add_input(&logic, "")};
    size_t entrances[4];
    for (size_t k = 1; k < 4; k++) {
        entrances[k] = logic.registers.count;
        inputs[k] = logic_add_register(&logic, random_below(2));
        for (int32_t more = random_below(12); more; more--) {
            const Literal later = logic_add_register(&logic, random_below(2));
            ARRAY_LAST(logic.registers)->next = inputs[k];
            inputs[k] = later;
        }
    }
    Literals outputs = logic_instantiate(&logic, &inner, inputs);
    for (size_t k = 1; k < 4; k++)
        logic.registers.items[entrances[k]].next = logic_xor(&logic, outputs.items[k], inputs[k]);
    logic_add_output(&logic, "", logic_and(&logic, outputs.items[0], outputs.items[1]));
    ARRAY_FREE(outputs);
    logic_free(&inner);
    return logic;
}

// Returns how many cycles pass with no input before the output is 1.
static uint64_t plain_run(const Logic *logic, uint64_t cycles, uint64_t *stored)
{
    uint64_t done = 0;
    for (uint64_t next = *stored; done < cycles && !plain_cycle(logic, 0, &next); done++)
        *stored = next;
    return done;
}

TEST(a_run_of_events_stops_at_its_tap_and_leaves_the_state_of_single_cycles)
{
    random_seed(10);
    size_t small_with_rings = 0;
    for (int32_t i = 0; i < 200; i++) {
        Logic logic = make_shifting_logic(i % 16, 5 + i % 40);
        EventSim sim = events_create(&logic, 1, &logic.outputs),
                 twin = events_create(&logic, 1, &logic.outputs);
        small_with_rings += sim.outcomes && sim.rings.count;
        uint64_t stored = plain_first_state(&logic);
        bool registers[64];
        for (size_t k = 0; k < COUNT_OF(registers); k++)
            registers[k] = stored >> k & 1;
        assert_true(events_load(&sim, registers));
        for (int32_t turn = 0; turn < 20; turn++) {
            const uint64_t cycles = (uint64_t)random_below(20);
            assert_int_equal(events_run(&sim, cycles, sim.taps.items[0]),
                             plain_run(&logic, cycles, &stored));
            events_set(&sim, 0, true);
            events_evaluate(&sim);
            assert_int_equal(events_tap(&sim, sim.taps.items[0]), plain_cycle(&logic, 1, &stored));
            events_clock(&sim);
            assert_int_equal(state_of_events(&sim, &logic), stored);

            for (size_t k = 0; k < COUNT_OF(registers); k++)
                registers[k] = stored >> k & 1;
            assert_true(events_load(&twin, registers));
            assert_int_equal(events_fingerprint(&twin), events_fingerprint(&sim));
        }
        events_free(&sim);
        events_free(&twin);
        logic_free(&logic);
    }
    assert_in_range(small_with_rings, 20, 180);
}

TEST(events_read_and_write_memories_and_a_fingerprint_stands_for_one_state)
{
    random_seed(9);
    for (int32_t i = 0; i < 200; i++) {
        Logic logic = random_logic_with_memories(4, 0, 10 + 2 * i, 8);
        EventSim sim = events_create(&logic, 4, &logic.outputs);
        Map fingerprints = {0}, states = {0};
        uint64_t stored = plain_first_state(&logic);
        for (int32_t cycle = 0; cycle < 40; cycle++) {
            if (cycle == 20) {
                stored = (stored & ~UINT64_C(07777)) | 05071;
                events_load_memory(&sim, 0, (const uint32_t[]){1, 7, 0, 5});
            }
            const uint64_t inputs = (uint64_t)random_below(16),
                           expected = plain_cycle(&logic, inputs, &stored);
            assert_events_give(&sim, inputs, expected);
            assert_int_equal(state_of_events(&sim, &logic), stored);
            const uint64_t fingerprint = events_fingerprint(&sim) | 1;
            assert_int_equal(map_get(&fingerprints, stored) == fingerprint,
                             map_get(&states, fingerprint) != 0);
            assert_int_equal(map_get(&fingerprints, stored) != 0,
                             map_get(&states, fingerprint) != 0);
            map_put(&fingerprints, stored, fingerprint);
            map_put(&states, fingerprint, 1);
        }
        map_free(&fingerprints);
        map_free(&states);
        events_free(&sim);
        logic_free(&logic);
    }
}

enum {
    ADDRESS_BITS = 3,
    WORD_BITS = 2,
    PORT_BITS = ADDRESS_BITS + 2 * WORD_BITS,
};

// The inputs are two write ports, each an address, data and enables, and then an address to read.
static Logic make_memory(int32_t first, uint32_t depth, const uint8_t *words)
{
    Logic logic = logic_create();
    bool initial[WORD_BITS << ADDRESS_BITS];
    for (uint32_t i = 0; i < depth * WORD_BITS; i++)
        initial[i] = words[i / WORD_BITS] >> i % WORD_BITS & 1;
    memories_add(
        &logic, &(LogicMemory){(char[]){"ram"}, 0, WORD_BITS, depth, ADDRESS_BITS, first, initial});
    for (int32_t port = 0; port < 2; port++) {
        MemoryWrite write = {0};
        for (int32_t i = 0; i < PORT_BITS; i++) {
            Literals *list = i < ADDRESS_BITS               ? &write.address
                             : i < ADDRESS_BITS + WORD_BITS ? &write.data
                                                            : &write.enables;
            ARRAY_PUSH(*list, logic_add_input(&logic, ""));
        }
        memories_write(&logic, 0, write);
    }
    Literal address[ADDRESS_BITS];
    for (int32_t i = 0; i < ADDRESS_BITS; i++)
        address[i] = logic_add_input(&logic, "");
    for (uint32_t i = 0; i < WORD_BITS; i++)
        logic_add_output(&logic, "", word_bit(memories_read(&logic, 0, address), i));
    return logic;
}

TEST(an_expanded_memory_reads_the_old_word_and_lets_the_later_write_win)
{
    random_seed(7);
    for (int32_t trial = 0; trial < 40; trial++) {
        const int32_t first = random_below(8) - 2;
        const uint32_t depth = 1 + (uint32_t)random_below(8);
        uint8_t words[8];
        for (size_t i = 0; i < 8; i++)
            words[i] = (uint8_t)random_below(4);
        Logic logic = make_memory(first, depth, words);
        assert_int_equal(logic.reads.count, 1);
        memories_expand(&logic);
        assert_int_equal(logic.nets.count, depth);
        assert_int_equal(strtol(logic.nets.items[0].name + strlen("ram["), NULL, 10), first);
        uint64_t stored = plain_first_state(&logic);
        for (int32_t cycle = 0; cycle < 100; cycle++) {
            uint32_t inputs = (uint32_t)random_below(1 << (2 * PORT_BITS + ADDRESS_BITS));
            const uint64_t read = plain_cycle(&logic, inputs, &stored);
            const uint32_t wanted = ((inputs >> 2 * PORT_BITS) - (uint32_t)first) % 8;
            if (wanted < depth)
                assert_int_equal(read, words[wanted]);
            for (int32_t port = 0; port < 2; port++, inputs >>= PORT_BITS) {
                const uint32_t data = inputs >> ADDRESS_BITS & 3,
                               enables = inputs >> (ADDRESS_BITS + WORD_BITS) & 3;
                uint8_t *word = &words[(inputs - (uint32_t)first) % 8];
                *word = (uint8_t)((*word & ~enables) | (data & enables));
            }
        }
        logic_free(&logic);
    }
}

// Each restatement is of a twin, which the same seed makes.
TEST(restating_logic_keeps_its_macros_and_what_it_does)
{
    for (int32_t i = 0; i < 300; i++) {
        Logic twins[2];
        for (size_t k = 0; k < 2; k++) {
            random_seed((uint64_t)i);
            twins[k] = random_logic_with_memories(4, i % 5, 60, 4);
        }
        Logic *logic = &twins[1];
        const bool expands = i % 3 == 0;
        logic->memories.items[0].is_macro = !expands;
        memories_expand(logic);
        assert_same_behavior(&twins[0], logic);
        logic_sweep(logic);
        if (i % 50 < 2)
            assert_true(optimize_logic(logic, NULL, &(Error){0}));
        assert_same_behavior(&twins[0], logic);
        assert_int_equal(logic->memories.count, 2 - expands);

        Logic copy = logic_create();
        while (copy.inputs.count < logic->inputs.count)
            logic_add_input(&copy, "");
        Literals outputs = logic_instantiate(&copy, logic, copy.inputs.items);
        assert_int_equal(copy.memories.count, 2 - expands);
        for (size_t k = 0; k < outputs.count; k++)
            logic_add_output(&copy, "", outputs.items[k]);
        logic_prune(&copy, NULL);
        assert_same_behavior(&twins[0], &copy);
        ARRAY_FREE(outputs);
        logic_free(&copy);
        logic_free(&twins[0]);
        logic_free(&twins[1]);
    }
}

static Literals add_bus(Logic *logic, const char *name, uint32_t width)
{
    Literals bits = {0};
    for (uint32_t i = 0; i < width; i++) {
        char *bit = memory_format("%s[%u]", name, i);
        ARRAY_PUSH(bits, logic_add_input(logic, bit));
        free(bit);
    }
    return bits;
}

// The memory starts empty and only ones are written, so each 1 that is read was written before.
TEST(the_vectors_of_a_large_memory_read_what_they_wrote)
{
    Logic logic = logic_create();
    static bool empty[1 << 14];
    memories_add(
        &logic, &(LogicMemory){.width = 1, .depth = 1 << 14, .address_bits = 14, .initial = empty});
    MemoryWrite write = {add_bus(&logic, "to", 14)};
    ARRAY_PUSH(write.data, LITERAL_TRUE);
    ARRAY_PUSH(write.enables, logic_add_input(&logic, "write"));
    memories_write(&logic, 0, write);
    Literals from = add_bus(&logic, "from", 14);
    logic_add_output(&logic, "", memories_read(&logic, 0, from.items));

    Vectors vectors;
    assert_succeeds(vectors_of_logic(&logic, 256, false, &vectors, &error));
    size_t met = 0;
    for (size_t row = 0; row < vectors.count; row++)
        met += vectors_at(&vectors, row)[vectors.inputs];
    assert_in_range(met, 64, 224);
    vectors_free(&vectors);
    ARRAY_FREE(from);
    logic_free(&logic);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_function_of_two_literals_takes_at_most_one_gate),
        cmocka_unit_test(each_bit_of_a_parallel_run_is_a_run_of_its_own),
        cmocka_unit_test(reducing_and_sweeping_change_no_output_and_merge_what_is_equal),
        cmocka_unit_test(a_roundabout_function_reduces_to_one_gate),
        cmocka_unit_test(a_product_of_eleven_literals_is_false_only_with_a_contradiction),
        cmocka_unit_test(events_give_the_outputs_of_small_logic_and_of_large),
        cmocka_unit_test(a_run_of_events_stops_at_its_tap_and_leaves_the_state_of_single_cycles),
        cmocka_unit_test(events_read_and_write_memories_and_a_fingerprint_stands_for_one_state),
        cmocka_unit_test(an_expanded_memory_reads_the_old_word_and_lets_the_later_write_win),
        cmocka_unit_test(restating_logic_keeps_its_macros_and_what_it_does),
        cmocka_unit_test(the_vectors_of_a_large_memory_read_what_they_wrote),
    };
    return cmocka_run_group_tests_name("logic_graph", tests, NULL, NULL) != 0;
}
