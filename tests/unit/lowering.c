// Memories that are restated as banks, against a plain array.
#include "testing.h"

#include "logic/memories.h"
#include "logic/simulate.h"
#include "synth/memory/built.h"

enum {
    ADDRESS_BITS = 18,
    MOST_WIDTH = 70,
    READS = 2,
};

// Two ports write the low and the high half of a word at one address, unless `clashes`. A third
// writes a whole word elsewhere, when neither of those does.
typedef struct {
    uint32_t width, depth;
    int32_t first;
    bool is_rom, adds_read, clashes; // with `adds_read`, it writes the data XOR the first read
} Shape;

typedef struct {
    Logic logic;
    Literals read_at[READS], write_at[2], data, wanted;
} Design;

static Literals add_inputs(Logic *logic, uint32_t count)
{
    Literals inputs = {0};
    while (inputs.count < count)
        ARRAY_PUSH(inputs, logic_add_input(logic, ""));
    return inputs;
}

static void add_port(Design *design, Shape shape, uint32_t port, Literal word)
{
    Logic *logic = &design->logic;
    const Literal *wanted = design->wanted.items;
    const Literal is_on =
        port < 2 ? wanted[port]
                 : logic_and(logic, wanted[2], literal_not(logic_or(logic, wanted[0], wanted[1])));
    const Literals *address = &design->write_at[port == 2 || (port == 1 && shape.clashes)];
    MemoryWrite write = {0};
    for (uint32_t i = 0; i < ADDRESS_BITS; i++)
        ARRAY_PUSH(write.address, logic_and(logic, is_on, address->items[i]));
    for (uint32_t i = 0; i < shape.width; i++) {
        const Literal value = logic_xor(logic, design->data.items[i],
                                        shape.adds_read ? word_bit(word, i) : LITERAL_FALSE);
        ARRAY_PUSH(write.data, logic_and(logic, is_on, value));
        ARRAY_PUSH(write.enables,
                   port == 2 || port == (2 * i >= shape.width) ? is_on : LITERAL_FALSE);
    }
    memories_write(logic, 0, write);
}

static Design make_design(Shape shape, bool *initial)
{
    Design design = {logic_create()};
    Logic *logic = &design.logic;
    memories_add(logic, &(LogicMemory){(char[]){"ram"}, 0, shape.width, shape.depth, ADDRESS_BITS,
                                       shape.first, initial});
    Literal words[READS];
    for (size_t i = 0; i < READS; i++) {
        design.read_at[i] = add_inputs(logic, ADDRESS_BITS);
        design.write_at[i] = add_inputs(logic, ADDRESS_BITS);
        words[i] = memories_read(logic, 0, design.read_at[i].items);
        for (uint32_t bit = 0; bit < shape.width; bit++)
            logic_add_output(logic, "", word_bit(words[i], bit));
    }
    design.data = add_inputs(logic, shape.width);
    design.wanted = add_inputs(logic, 3);
    for (uint32_t port = 0; port < 3 && !shape.is_rom; port++)
        add_port(&design, shape, port, words[0]);
    return design;
}

static void design_free(Design *design)
{
    logic_free(&design->logic);
    for (size_t i = 0; i < READS; i++) {
        ARRAY_FREE(design->read_at[i]);
        ARRAY_FREE(design->write_at[i]);
    }
    ARRAY_FREE(design->data);
    ARRAY_FREE(design->wanted);
}

static void set_inputs(const LogicRun *run, size_t *next, uint32_t count, uint32_t value)
{
    for (uint32_t i = 0; i < count; i++)
        logic_run_set(run, (*next)++, -(uint64_t)(value >> i & 1));
}

// A few words come up again and again, so that reads follow writes closely.
static int32_t pick_word(Shape shape)
{
    const int32_t depth = (int32_t)shape.depth;
    return random_below(2) ? random_below(depth) : (depth - 1) * random_below(4) / 3;
}

static void check_cycle(const LogicRun *run, Shape shape, bool *model)
{
    int32_t reads[READS], writes[2];
    size_t next = 0;
    for (size_t i = 0; i < READS; i++) {
        reads[i] = pick_word(shape);
        writes[i] = pick_word(shape) + (random_below(4) ? 0 : random_below(65) * 4 - 128);
        set_inputs(run, &next, ADDRESS_BITS, (uint32_t)(shape.first + reads[i]));
        set_inputs(run, &next, ADDRESS_BITS, (uint32_t)(shape.first + writes[i]));
    }
    bool data[MOST_WIDTH];
    for (uint32_t bit = 0; bit < shape.width; bit++) {
        data[bit] = random_below(2);
        set_inputs(run, &next, 1, data[bit]);
        data[bit] ^= shape.adds_read && model[(size_t)reads[0] * shape.width + bit];
    }
    const uint32_t wanted = (uint32_t)random_below(8);
    set_inputs(run, &next, 3, wanted);
    logic_run_evaluate(run);
    for (size_t i = 0; i < (size_t)READS * shape.width; i++)
        assert_int_equal(logic_run_value(run, run->logic->outputs.items[i]) & 1,
                         model[(size_t)reads[i / shape.width] * shape.width + i % shape.width]);
    logic_run_clock(run);
    const int32_t word = writes[wanted == 4];
    for (uint32_t bit = 0; bit < shape.width && !shape.is_rom; bit++)
        if (word >= 0 && word < (int32_t)shape.depth &&
            (wanted == 4 || wanted >> (2 * bit >= shape.width) & 1))
            model[(size_t)word * shape.width + bit] = data[bit];
}

static void assert_bank_shaped(const Logic *logic)
{
    assert_int_equal(logic->reads.count, logic->memories.count);
    for (size_t i = 0; i < logic->memories.count; i++) {
        const LogicMemory *bank = &logic->memories.items[i];
        assert_true(bank->is_macro && bank->width == BANK_WIDTH && !bank->first);
        assert_in_range(bank->address_bits, BANK_LEAST_ADDRESS_BITS, BANK_MOST_ADDRESS_BITS);
        assert_int_equal(bank->depth, 1U << bank->address_bits);
        assert_in_range(bank->writes.count, 0, 1);
        Literals inputs = {0};
        if (bank->writes.count)
            memory_write_list(bank->writes.items, &inputs);
        bool *is_read = logic_fan_in(logic, inputs.items, inputs.count);
        for (size_t node = 0; node < logic->nodes.count; node++)
            assert_false(is_read[node] && logic->nodes.items[node].kind == LOGIC_READ);
        free(is_read);
        ARRAY_FREE(inputs);
    }
}

static void check_shape(Shape shape)
{
    const size_t bits = (size_t)shape.width * shape.depth;
    bool *model = memory_zeroed(bits, sizeof *model);
    for (size_t i = 0; i < bits; i++)
        model[i] = random_below(2);
    Design design = make_design(shape, model);
    BuiltMemories built = {0};
    assert_succeeds(built_memories_create(
        &built, &design.logic, &(MemoryHints){STYLE_BLOCK, .place = (char[]){""}}, &error));
    built_memories_sweep(&built, &design.logic);
    built_memories_collect(&built, &design.logic);
    assert_int_equal(built.count, 1);
    assert_int_equal(built.items[0].record.banks.count, design.logic.memories.count);
    assert_int_equal(design.logic.registers.count > 0, shape.adds_read && !shape.is_rom);
    assert_int_equal(design.logic.nets.count, 0);
    assert_bank_shaped(&design.logic);
    LogicRun run = logic_run_create(&design.logic);
    for (int32_t cycle = 0; cycle < 200; cycle++)
        check_cycle(&run, shape, model);
    logic_run_free(&run);
    built_memories_free(&built);
    design_free(&design);
    free(model);
}

TEST(banks_of_any_shape_act_as_the_memory_does)
{
    random_seed(1);
    static const uint32_t widths[] = {1, 2, 3, 8, 11, 16, 17, 32, 33, MOST_WIDTH};
    for (uint32_t i = 0; i < 4 * COUNT_OF(widths); i++)
        check_shape((Shape){widths[i / 4], 1 + (uint32_t)random_below(1 << random_below(11)),
                            random_below(2) * (random_below(600) - 300), i % 4 == 3, i % 2});
}

TEST(a_memory_that_is_deeper_than_a_bank_has_several)
{
    random_seed(2);
    check_shape((Shape){17, 20000, 9000, .adds_read = true});
}

static void assert_stays_gates(Shape shape, MemoryStyle style, const char *complaint)
{
    bool *blank = memory_zeroed(shape.depth, shape.width);
    Design design = make_design(shape, blank);
    BuiltMemories built = {0};
    const MemoryHints hints = {style, .place = (char[]){"m.v:3: "}};
    if (complaint) {
        assert_refused(built_memories_create(&built, &design.logic, &hints, &error), complaint);
    } else {
        assert_succeeds(built_memories_create(&built, &design.logic, &hints, &error));
        assert_int_equal(design.logic.registers.count, shape.width * shape.depth);
    }
    built_memories_free(&built);
    design_free(&design);
    free(blank);
}

TEST(what_is_small_or_has_two_writes_stays_gates_and_what_cannot_be_built_is_refused)
{
    assert_stays_gates((Shape){8, 4}, STYLE_ANY, NULL);
    assert_stays_gates((Shape){8, 128}, STYLE_LOGIC, NULL);
    assert_stays_gates((Shape){8, 128, .clashes = true}, STYLE_ANY, NULL);
    const char *clash = "m.v:3: the memory 'ram' may be written at two addresses in one cycle";
    assert_stays_gates((Shape){8, 4, .clashes = true}, STYLE_BLOCK, clash);
    assert_stays_gates((Shape){8, 1024, .clashes = true}, STYLE_ANY, clash);
    assert_stays_gates((Shape){8, 1024}, STYLE_LOGIC, "'ram' has 8192 bits");
    assert_stays_gates((Shape){32, 65536}, STYLE_ANY, "a copy for each of the 2 places");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(banks_of_any_shape_act_as_the_memory_does),
        cmocka_unit_test(a_memory_that_is_deeper_than_a_bank_has_several),
        cmocka_unit_test(
            what_is_small_or_has_two_writes_stays_gates_and_what_cannot_be_built_is_refused),
    };
    return cmocka_run_group_tests_name("lowering", tests, NULL, NULL) != 0;
}
