// Banks beside a plain array: alone on the reference stepper, and in a layout on two engines.
#include "testing.h"

#include "circuit/bank_layout.h"
#include "engines/logic/logic.h"
#include "engines/table.h"
#include "logic/memories.h"
#include "synth/compile.h"
#include "synth/route/space.h"

#include <math.h>

static uint32_t random_word(void)
{
    return (uint32_t)random_below(1 << 16) << 16 | (uint32_t)random_below(1 << 16);
}

typedef struct {
    const Bank *bank;
    Circuit *circuit;
} Drawing;

static void draw_cell(void *context, Vec3 at)
{
    const Drawing *drawing = context;
    at = bank_to_circuit(drawing->bank, at);
    assert_int_equal(circuit_get(drawing->circuit, at), CELL_EMPTY);
    circuit_set(drawing->circuit, at, CELL_CONDUCTOR);
}

static Circuit *draw_alone(Bank *bank)
{
    bank->origin = vec3_scale(bank_box(bank).low, -1);
    Circuit *circuit = circuit_create(box_size(bank_box(bank)));
    circuit->timing.of[TIMING_CYCLE] = roundup(bank->start + bank_duration(bank), BANK_LOOP_LENGTH);
    bank_layout_draw(bank, draw_cell, &(Drawing){bank, circuit});
    return circuit;
}

typedef struct {
    uint32_t from, to, data, mask;
} Request;

static uint32_t word_at_pin(const BankPin *pin, Request request)
{
    const uint32_t words[] = {[PIN_READ_ENABLE] = UINT32_MAX,
                              [PIN_READ_ADDRESS] = -(request.from >> pin->bit & 1),
                              [PIN_WRITE_ENABLE] = UINT32_MAX,
                              [PIN_WRITE_MASK] = request.mask,
                              [PIN_WRITE_ADDRESS] = -(request.to >> pin->bit & 1),
                              [PIN_WRITE_DATA] = request.data};
    return words[pin->role];
}

// One cycle, in which the output must carry `answer` and nothing else.
static void run_access(const Bank *bank, SparseGrid *cells, uint64_t cycle, Request request,
                       uint32_t answer)
{
    const BankPins pins = bank_pins(bank);
    for (uint32_t time = 0; time < cycle; time++, sparse_step(cells)) {
        for (const BankPin *pin = pins.items; pin < pins.items + pins.count; pin++) {
            const uint32_t since = time - bank->start - pin->time;
            const uint32_t word = pin->role == PIN_READ_DATA ? answer : word_at_pin(pin, request);
            const bool is_due = since < 6 * 32 && since % 6 == 0 && word >> since / 6 & 1;
            uint8_t *cell = sparse_cell(cells, bank_pin_cell(bank, pin));
            if (pin->role != PIN_READ_DATA && is_due)
                *cell = CELL_HEAD;
            assert_int_equal(*cell == CELL_HEAD, is_due);
        }
    }
}

TEST(a_bank_reads_a_row_and_then_writes_some_bits_of_one)
{
    random_seed(26);
    for (uint32_t kind = 0; kind < 6; kind++) {
        Bank bank = {2 + kind % 2, kind != 2, .axes = {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)},
                     .start = 6 * (uint32_t)random_below(9) + kind};
        Circuit *circuit = draw_alone(&bank);
        assert_true(bank_is_intact(&bank, circuit));
        uint32_t rows[8], found[8];
        for (uint32_t row = 0; row < bank_rows(&bank); row++)
            rows[row] = random_word();
        bank_write(&bank, circuit, rows);
        SparseGrid cells = sparse_from_circuit(circuit);
        for (uint32_t cycle = 0; cycle < 2; cycle++) {
            const uint32_t from = (uint32_t)random_below((int32_t)bank_rows(&bank));
            const Request request = {from,
                                     cycle % 2 ? from : random_word() & (bank_rows(&bank) - 1),
                                     random_word(), bank.is_writable ? random_word() : 0};
            run_access(&bank, &cells, circuit->timing.of[TIMING_CYCLE], request, rows[from]);
            rows[request.to] = (rows[request.to] & ~request.mask) | (request.data & request.mask);
            bank_write(&bank, circuit, rows);
            assert_same_cells(circuit, &cells.grid);
            assert_true(bank_read(&bank, circuit, found));
            assert_memory_equal(found, rows, bank_rows(&bank) * sizeof *rows);
        }
        sparse_free(&cells);
        circuit_destroy(circuit);
    }
}

TEST(a_cut_a_stray_cell_or_a_stray_electron_is_noticed)
{
    Bank bank = {3, true, .axes = {vec3(0, 0, -1), vec3(1, 0, 0), vec3(0, -1, 0)}};
    Circuit *circuit = draw_alone(&bank);
    random_seed(7);
    uint32_t rows[8];
    for (int32_t trial = 0; trial < 200; trial++) {
        const Vec3 at =
            box_cell(bank_box(&bank), (uint64_t)random_below((int32_t)vec3_volume(circuit->size)));
        const Cell before = circuit_get(circuit, at);
        circuit_set(circuit, at, before == CELL_EMPTY ? CELL_CONDUCTOR : CELL_EMPTY);
        assert_false(bank_is_intact(&bank, circuit));
        circuit_set(circuit, at, before == CELL_EMPTY ? before : CELL_HEAD);
        assert_int_equal(bank_read(&bank, circuit, rows), before == CELL_EMPTY);
        circuit_set(circuit, at, before);
    }
    circuit_destroy(circuit);
}

// The first bank is a RAM. Two bits of the word that it gives address a ROM, whose word is the
// output.
static Logic two_banks(const uint32_t ram[4], const uint32_t rom[4])
{
    Logic logic = logic_create();
    Literal in[7];
    for (int32_t i = 0; i < 7; i++)
        in[i] = logic_add_input(&logic, (char[]){(char)('a' + i), 0});
    bool bits[2][4 * 32];
    for (uint32_t i = 0; i < 4 * 32; i++) {
        bits[0][i] = ram[i / 32] >> i % 32 & 1;
        bits[1][i] = rom[i / 32] >> i % 32 & 1;
    }
    for (int32_t i = 0; i < 2; i++)
        memories_add(&logic,
                     &(LogicMemory){.width = 32, 4, 2, .initial = bits[i], .is_macro = true});
    const Literal word = memories_read(&logic, 0, in);
    const Literal answer =
        memories_read(&logic, 1, (Literal[]){word, literal_not(word_bit(word, 31))});
    MemoryWrite write = {0};
    ARRAY_PUSH(write.address, in[2]);
    ARRAY_PUSH(write.address, in[3]);
    for (uint32_t bit = 0; bit < 32; bit++) {
        ARRAY_PUSH(write.data, in[4 + bit / 16]);
        ARRAY_PUSH(write.enables, in[6]);
    }
    memories_write(&logic, 0, write);
    for (uint32_t bit = 0; bit < 32; bit += 10)
        logic_add_output(&logic, (char[]){(char)('w' + bit / 10), 0}, word_bit(answer, bit));
    return logic;
}

enum {
    INPUTS = 7,
    PORTS = 11,
};

static Engine *start_engine(const EngineClass *class, const Circuit *circuit, Vec3 probes[PORTS])
{
    for (size_t i = 0; i < PORTS; i++)
        probes[i] = circuit->ports.items[i].at;
    Circuit *copy = NULL;
    Engine *engine = NULL;
    assert_succeeds(copy = circuit_copy(circuit, &error));
    assert_succeeds(engine = engine_create(class, copy,
                                           &(EngineOptions){.probes = probes, .probe_count = PORTS},
                                           &error));
    return engine;
}

static void stop_engine(Engine *engine)
{
    Circuit *circuit = engine->circuit;
    engine_destroy(engine);
    circuit_destroy(circuit);
}

static void advance_both(Engine *engines[2], uint64_t generations)
{
    for (size_t i = 0; i < 2; i++) {
        Batch batch = {generations, INFINITY};
        for (; batch.generations; batch.generations -= batch.done)
            assert_succeeds(engine_advance(engines[i], &batch, &error));
        engines[i]->circuit->generation += generations;
        assert_succeeds(engine_read(engines[i], &error));
    }
    assert_true(circuit_same_cells(engines[0]->circuit, engines[1]->circuit));
}

static void pulse_both(Engine *engines[2], uint32_t inputs)
{
    for (uint32_t i = 0; i < 2 * INPUTS; i++)
        if (inputs >> i / 2 & 1)
            assert_succeeds(engine_pulse(engines[i % 2], i / 2, &error));
}

static uint32_t read_outputs(const Circuit *circuit)
{
    uint32_t word = 0;
    for (size_t i = INPUTS; i < PORTS; i++)
        word |= (uint32_t)(circuit_get(circuit, circuit->ports.items[i].at) == CELL_HEAD)
                << 10 * (i - INPUTS);
    return word;
}

TEST(a_layout_waits_for_one_bank_and_then_another_and_its_logic_gives_the_same_cells)
{
    random_seed(3);
    uint32_t ram[4] = {0, 1, 0x80000000, 0x80000001};
    const uint32_t rom[4] = {1, 1 << 10, 1 << 20, 1 << 30};
    Logic logic = two_banks(ram, rom);
    Product product = {0};
    assert_succeeds(compile_logic(&logic, &product, &error));
    const uint64_t cycle = product.circuit->timing.of[TIMING_CYCLE];
    const uint64_t overlap = product.circuit->timing.of[TIMING_LATENCY] - cycle;
    Vec3 probes[PORTS];
    Engine *engines[] = {start_engine(&engine_graph, product.circuit, probes),
                         start_engine(&engine_logic, product.circuit, probes)};

    uint32_t answer = 0;
    for (int32_t row = 0; row < 40; row++) {
        const uint32_t in = (uint32_t)random_below(1 << INPUTS), word = ram[in % 4];
        pulse_both(engines, in);
        advance_both(engines, overlap);
        assert_int_equal(read_outputs(engines[0]->circuit), answer);
        const uint64_t part = (uint64_t)random_below((int32_t)(cycle - overlap));
        advance_both(engines, part);
        advance_both(engines, cycle - overlap - part);
        assert_true(logic_engine_is_evaluating(engines[1]));
        answer = rom[(word & 1) + (word >> 31 ? 0 : 2)];
        if (in & 64)
            ram[in / 4 % 4] = (in & 16 ? 0xffff : 0) | (in & 32 ? 0xffff0000 : 0);
    }
    // Pulses off the clock reach the banks at the wrong times.
    for (int32_t stray = 0; stray < 20; stray++) {
        advance_both(engines, 3 + (uint64_t)random_below((int32_t)cycle));
        pulse_both(engines, (uint32_t)random_below(1 << INPUTS));
    }
    advance_both(engines, 8 * cycle);
    stop_engine(engines[0]);
    stop_engine(engines[1]);
    product_free(&product);
    logic_free(&logic);
}

static void no_link_may_cross_the_box_of_a_bank(void **state)
{
    Bank bank = {BANK_LEAST_ADDRESS_BITS, .axes = {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)}};
    Circuit *circuit = draw_alone(&bank);
    ARRAY_PUSH(circuit->debug.banks, bank);
    const Vec3 at = vec3(5, -7, 3);
    const Box box = box_move(bank_box(&bank), at), around = box_grow(box, 2);
    Space space;
    assert_true(space_create(&space, around, &(Error){0}));
    space_add_circuit(&space, circuit, at);
    for (uint64_t i = 0; i < vec3_volume(box_size(around)); i++) {
        const Vec3 cell = box_cell(around, i);
        assert_int_equal(space_fixed_around(&space, cell) >= SPACE_SOLID, box_holds(box, cell));
    }
    space_free(&space);
    circuit_destroy(circuit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bank_reads_a_row_and_then_writes_some_bits_of_one),
        cmocka_unit_test(a_cut_a_stray_cell_or_a_stray_electron_is_noticed),
        cmocka_unit_test(no_link_may_cross_the_box_of_a_bank),
        cmocka_unit_test(
            a_layout_waits_for_one_bank_and_then_another_and_its_logic_gives_the_same_cells),
    };
    return cmocka_run_group_tests_name("banks", tests, NULL, NULL) != 0;
}
