// The logic engine where it is at home: on circuits that record a clock, with pulses that mostly
// keep to it. The suite of all engines holds it to the reference everywhere else.
#include "testing.h"

#include "circuit/edit.h"
#include "circuit/ports.h"
#include "circuits.h"
#include "engines/logic/logic.h"
#include "engines/table.h"
#include "random_logic.h"
#include "synth/compile.h"

#include <math.h>

enum {
    MOST_PROBES = 12,
    FRAMES = 40
};

typedef struct {
    size_t legs, evaluated, returns; // the last two: legs on the logic, and hand-overs back to it
} Tally;

typedef struct {
    Circuit *circuit;
    Engine *engine;
    SparseGrid reference;
    Vec3 probes[MOST_PROBES];
    uint32_t watched[MOST_PROBES];
    size_t inputs, count; // of the probes, which begin with the inputs
} Pair;

static void add_probe(Pair *pair, Vec3 at)
{
    for (size_t i = 0; i < pair->count; i++)
        if (vec3_equal(pair->probes[i], at))
            return;
    pair->watched[pair->count] = (uint32_t)pair->count;
    pair->probes[pair->count++] = at;
}

static void choose_probes(Pair *pair, const Cells *wire)
{
    const Ports *ports = &pair->circuit->ports;
    for (size_t i = 0; i < ports->count; i++)
        if (ports->items[i].direction == PORT_IN)
            add_probe(pair, ports->items[i].at);
    pair->inputs = pair->count;
    for (size_t i = 0; i < ports->count; i++)
        add_probe(pair, ports->items[i].at);
    for (size_t i = 0; i < 4; i++)
        add_probe(pair, wire->items[random_below((int32_t)wire->count)]);
}

static void pulse_both(Pair *pair, uint32_t probe)
{
    uint8_t *cell = sparse_cell(&pair->reference, pair->probes[probe]);
    if (*cell != CELL_CONDUCTOR)
        return;
    *cell = CELL_HEAD;
    assert_succeeds(engine_pulse(pair->engine, probe, &error));
}

static void assert_batch_follows(Pair *pair, const Batch *batch)
{
    size_t firings = 0;
    for (uint64_t after = 1; after <= batch->done; after++) {
        sparse_step(&pair->reference);
        for (uint32_t probe = 0; probe < pair->count; probe++) {
            bool fired = false;
            for (size_t i = 0; i < batch->firings.count; i++)
                fired |= batch->firings.items[i].after == after &&
                         batch->firings.items[i].probe == probe;
            assert_int_equal(fired,
                             *sparse_cell(&pair->reference, pair->probes[probe]) == CELL_HEAD);
            firings += fired;
        }
    }
    assert_int_equal(firings, batch->firings.count);
}

static void advance_both(Pair *pair, uint64_t generations)
{
    Batch batch = {.deadline = INFINITY};
    for (; generations; generations -= batch.done) {
        batch.generations = generations;
        assert_succeeds(engine_advance(pair->engine, &batch, &error));
        assert_batch_follows(pair, &batch);
        pair->circuit->generation += batch.done;
    }
    ARRAY_FREE(batch.firings);
    for (uint32_t probe = 0; probe < pair->count; probe++) {
        Cell cell = CELL_EMPTY;
        assert_succeeds(engine_peek(pair->engine, probe, &cell, &error));
        assert_int_equal(cell, *sparse_cell(&pair->reference, pair->probes[probe]));
    }
}

static void assert_cells_agree(Pair *pair, const Cells *wire)
{
    assert_succeeds(engine_read(pair->engine, &error));
    for (size_t i = 0; i < wire->count; i++)
        assert_int_equal(circuit_get(pair->circuit, wire->items[i]),
                         *sparse_cell(&pair->reference, wire->items[i]));
}

// Each frame is run in two legs, and a stray pulse may come between them.
static void check_circuit(Circuit *circuit, bool has_strays, Tally *tally)
{
    const uint64_t period = timing_period(&circuit->timing);
    Pair pair = {circuit, .reference = sparse_from_circuit(circuit)};
    Cells wire = {0};
    assert_succeeds(circuit_list_wire(circuit, box_of_size(circuit->size), &wire, &error));
    choose_probes(&pair, &wire);
    const EngineOptions options = {.probes = pair.probes, .probe_count = pair.count};
    assert_succeeds(pair.engine = engine_create(&engine_logic, circuit, &options, &error));
    assert_succeeds(engine_watch(pair.engine, (WatchList){pair.watched, pair.count}, &error));

    for (int32_t frame = 0; frame < FRAMES; frame++) {
        const bool was_evaluating = logic_engine_is_evaluating(pair.engine);
        for (uint32_t input = 0; input < pair.inputs; input++)
            if (random_below(2))
                pulse_both(&pair, input);
        const uint64_t first_leg = (uint64_t)random_below((int32_t)period);
        advance_both(&pair, first_leg);
        if (!random_below(3))
            assert_cells_agree(&pair, &wire);
        if (has_strays && frame % 16 == 3)
            pulse_both(&pair, (uint32_t)random_below((int32_t)pair.count));
        advance_both(&pair, period - first_leg);
        tally->legs++;
        tally->evaluated += logic_engine_is_evaluating(pair.engine);
        tally->returns += !was_evaluating && logic_engine_is_evaluating(pair.engine);
    }
    assert_cells_agree(&pair, &wire);
    engine_destroy(pair.engine);
    sparse_free(&pair.reference);
    ARRAY_FREE(wire);
}

static Tally check_built_circuits(int32_t count, bool has_strays)
{
    Tally tally = {0};
    for (int32_t i = 0; i < count; i++) {
        Logic logic = random_logic(3, i % 3 * 2, 12, 2);
        Product product = {0};
        assert_succeeds(compile_logic(&logic, &product, &error));
        check_circuit(product.circuit, has_strays, &tally);
        product_free(&product);
        logic_free(&logic);
    }
    return tally;
}

TEST(a_built_circuit_stays_on_its_logic)
{
    random_seed(41);
    const Tally tally = check_built_circuits(12, false);
    assert_int_equal(tally.evaluated, tally.legs);
}

TEST(a_stray_pulse_hands_over_and_the_logic_may_come_back)
{
    random_seed(42);
    const Tally tally = check_built_circuits(12, true);
    assert_true(tally.evaluated < tally.legs && tally.returns > 5);
}

TEST(drawn_wire_runs_on_its_logic_while_the_guards_hold)
{
    random_seed(43);
    Tally tally = {0};
    for (int32_t i = 0; i < 400; i++) {
        Grid grid =
            random_wires(vec3(24, 10, 1 + i / 6 % 3), all_neighborhoods[i % 3], 3, i % 5 ? 0 : 20);
        Circuit *circuit = grid_to_circuit(&grid);
        for (size_t port = 0; port < 2; port++) {
            assert_succeeds(ports_place(circuit, (char[]){(char)('a' + port), '\0'},
                                        random_wire_cell(&grid), &error));
            circuit->ports.items[port].direction = PORT_IN;
        }
        circuit->timing.of[TIMING_SPACING] = 4 + (uint64_t)random_below(12);
        check_circuit(circuit, i % 4 == 0, &tally);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
    assert_true(tally.evaluated > tally.legs / 2 && tally.evaluated < tally.legs);
}

// So it is when another engine has had a trial.
TEST(a_drawn_circuit_that_is_written_within_a_frame_is_back_on_its_logic_at_the_next)
{
    enum {
        PERIOD = 14
    };
    Grid grid = grid_create(vec3(12, 3, 1), NEIGHBORS_26);
    add_ring(&grid, vec3(0, 0, 0), PERIOD / 2 - 1);
    Pair pair = {grid_to_circuit(&grid)};
    pair.reference = sparse_from_circuit(pair.circuit);
    Cells wire = {0};
    assert_succeeds(circuit_list_wire(pair.circuit, box_of_size(grid.size), &wire, &error));
    assert_succeeds(pair.engine =
                        engine_create(&engine_logic, pair.circuit, &(EngineOptions){0}, &error));
    for (uint64_t phase = 1; phase < PERIOD; phase++) {
        advance_both(&pair, phase);
        assert_cells_agree(&pair, &wire);
        assert_succeeds(engine_write(pair.engine, &error));
        advance_both(&pair, PERIOD - phase);
        assert_true(logic_engine_is_evaluating(pair.engine));
    }
    engine_destroy(pair.engine);
    sparse_free(&pair.reference);
    circuit_destroy(pair.circuit);
    ARRAY_FREE(wire);
    grid_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_built_circuit_stays_on_its_logic),
        cmocka_unit_test(a_stray_pulse_hands_over_and_the_logic_may_come_back),
        cmocka_unit_test(drawn_wire_runs_on_its_logic_while_the_guards_hold),
        cmocka_unit_test(
            a_drawn_circuit_that_is_written_within_a_frame_is_back_on_its_logic_at_the_next),
    };
    return cmocka_run_group_tests_name("frames", tests, NULL, NULL) != 0;
}
