// The run loop: cycles, skipping, traces, pulses and edits.
#include "testing.h"

#include "circuit/ports.h"
#include "circuits.h"
#include "os/clock.h"
#include "sim/decompose.h"
#include "sim/sim.h"

#include <math.h>

static Pool *pool;

// Takes over `circuit`.
static Sim *start_circuit(Circuit *circuit, const EngineClass *engine)
{
    const SimOptions options = {.run = {{engine, .cpu_only = true}, {pool, GL_ANY_DEVICE}},
                                .probes_ports = true};
    Sim *sim = NULL;
    assert_succeeds(sim = sim_create(circuit, &options, &error));
    return sim;
}

// Port 0 is watched, if there is one.
static Sim *start(const Grid *grid, const EngineClass *engine, const Vec3 *port)
{
    Circuit *circuit = grid_to_circuit(grid);
    if (port)
        assert_succeeds(ports_place(circuit, "p", *port, &error));
    Sim *sim = start_circuit(circuit, engine);
    if (port)
        assert_succeeds(sim_watch(sim, 0, 0, &error));
    return sim;
}

static const Circuit *cells_at(Sim *sim, uint64_t generation)
{
    const Circuit *circuit = NULL;
    assert_succeeds(sim_advance(sim, generation, &error) && (circuit = sim_cells(sim, &error)));
    assert_int_equal(sim_generation(sim), generation);
    return circuit;
}

// Each of the CPU engines in turn, and auto.
static const EngineClass *some_engine(int32_t turn)
{
    const EngineClass *cpu[ENGINE_COUNT + 1] = {0};
    int32_t count = 1;
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        if (!engine_classes[i]->uses_gl)
            cpu[count++] = engine_classes[i];
    return cpu[turn % count];
}

// Brent's method on the reference.
static uint64_t reference_period(Grid *grid, uint64_t *generation)
{
    for (uint64_t window = 1;; window *= 2) {
        Grid anchor = grid_copy(grid);
        uint64_t elapsed = 0;
        do {
            grid_step(grid, 1);
            elapsed++;
        } while (elapsed < window && !grid_equal(grid, &anchor));
        *generation += elapsed;
        const bool found = grid_equal(grid, &anchor);
        grid_free(&anchor);
        if (found)
            return elapsed;
    }
}

TEST(skipping_finds_the_smallest_period_and_the_right_cells)
{
    random_seed(7);
    for (int32_t i = 0; i < 120; i++) {
        Grid grid = random_grid(vec3(3 + random_below(9), 3 + random_below(9), 1 + random_below(3)),
                                all_neighborhoods[i % 3], 50, 8);
        const uint64_t target = UINT64_C(1000000000000000) + (uint64_t)random_below(1000);
        Sim *sim = start(&grid, some_engine(i / 3), NULL);
        const Circuit *circuit = cells_at(sim, target);

        uint64_t generation = 0;
        const uint64_t period = reference_period(&grid, &generation);
        grid_step(&grid, (target - generation) % period);
        assert_int_equal(sim_status(sim).period, period);
        assert_same_cells(circuit, &grid);
        sim_destroy(sim);
        grid_free(&grid);
    }
}

TEST(unequal_rings_repeat_at_their_least_common_multiple)
{
    Grid grid = grid_create(vec3(110, 11, 1), NEIGHBORS_26);
    add_ring(&grid, vec3(0, 0, 0), 100);
    add_ring(&grid, vec3(0, 4, 0), 102);
    add_ring(&grid, vec3(0, 8, 0), 6);
    Sim *sim = start(&grid, &engine_simd, NULL);
    cells_at(sim, UINT64_C(1) << 62);
    assert_int_equal(sim_status(sim).period, 2 * 101 * 103 * 7);
    assert_true(sim_status(sim).computed < 10 * sim_status(sim).period);
    sim_destroy(sim);
    grid_free(&grid);
}

// A large circuit is looked at only as a recorded cycle starts.
TEST(the_smallest_period_need_not_be_a_multiple_of_the_recorded_cycle)
{
    static const uint64_t cycles[] = {7, 14, 15, 336};
    Grid grid = grid_create(vec3(2400, 5, 1), NEIGHBORS_26);
    add_ring(&grid, vec3(0, 0, 0), 6);
    for (int32_t i = 0; i < 20; i++) {
        Circuit *circuit = grid_to_circuit(&grid);
        circuit_set_run(circuit, vec3(0, 4, 0), grid.size.x, CELL_CONDUCTOR);
        circuit->timing.of[TIMING_CYCLE] = cycles[i % 4];
        Sim *sim = start_circuit(circuit, some_engine(i / 4));
        const Circuit *cells = cells_at(sim, 14 * UINT64_C(1000000000000) + 1);
        assert_int_equal(sim_status(sim).period, 14);
        assert_int_equal(circuit_get(cells, vec3(3, 0, 0)), CELL_HEAD);
        sim_destroy(sim);
    }
    grid_free(&grid);
}

TEST(separate_pieces_skip_their_own_cycles)
{
    const int32_t primes[] = {5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (int32_t turn = 0; turn < 4; turn++) {
        // A ring of period 2p is where the reference has it after the remainder. A dead one stays.
        const uint64_t target = UINT64_C(1000000000000000) + (uint64_t)turn;
        Grid grid = grid_create(vec3(45, 44, 1), NEIGHBORS_26), expected = grid_copy(&grid);
        uint64_t period = 2;
        for (int32_t i = 0; i < 10; i++) {
            Grid ring = grid_create(grid.size, NEIGHBORS_26);
            add_ring(&grid, vec3(0, 4 * i, 0), primes[i] - 1);
            add_ring(&ring, vec3(0, 4 * i, 0), primes[i] - 1);
            grid_step(&ring, target % (2 * (uint64_t)primes[i]));
            for (uint64_t cell = 0; cell < vec3_volume(grid.size); cell++)
                expected.cells[cell] |= ring.cells[cell];
            period *= (uint64_t)primes[i];
            grid_free(&ring);
        }
        grid_set(&grid, vec3(9, 42, 0), CELL_CONDUCTOR);
        grid_set(&expected, vec3(9, 42, 0), CELL_CONDUCTOR);

        Sim *sim = start(&grid, some_engine(turn), &(Vec3){{3, 4, 0}});
        cells_at(sim, target / 3);
        assert_same_cells(cells_at(sim, target), &expected);
        assert_int_equal(sim_status(sim).period, period);
        assert_int_equal(trace_total(sim_trace(sim, 0)), (target - 1) / 14 + 1);
        assert_int_equal(trace_next(sim_trace(sim, 0), 14 * UINT64_C(1000000007)),
                         14 * UINT64_C(1000000007) + 1);
        sim_destroy(sim);
        grid_free(&grid);
        grid_free(&expected);
    }
}

// Random blobs in a row, with a wire from each to the next. A diode in it may face either way.
static Grid random_chain(void)
{
    const int32_t blobs = 2 + random_below(4), pitch = 16;
    Grid grid = grid_create(vec3(blobs * pitch, 7, 2), all_neighborhoods[random_below(2)]);
    for (int32_t left = 0; left < grid.size.x; left += pitch) {
        for (int32_t x = 0; x < pitch; x++)
            grid_set(&grid, vec3(left + x, 3, 0), CELL_CONDUCTOR);
        for (int32_t i = 0; i < 14; i++) {
            const Cell cell =
                random_below(14) ? CELL_CONDUCTOR : (Cell)(CELL_HEAD + random_below(2));
            grid_set(&grid, vec3(left + random_below(5), random_below(7), !random_below(6)), cell);
        }
        if (!random_below(5))
            continue;
        grid_set(&grid, vec3(left + 10 + !random_below(4), 3, 0), CELL_EMPTY);
        for (int32_t i = 0; i < 4; i++)
            grid_set(&grid, vec3(left + 10 + i % 2, 2 + i / 2 * 2, 0), CELL_CONDUCTOR);
    }
    return grid;
}

// Steps the grid, and compares the probe's trace with it at every generation.
static void follow_trace(Grid *grid, Vec3 probe, const Trace *trace, uint64_t generations)
{
    for (uint64_t generation = 1; generation <= generations; generation++) {
        grid_step(grid, 1);
        assert_int_equal(trace_fired(trace, generation, generation),
                         grid_get(grid, probe) == CELL_HEAD);
    }
}

TEST(partitions_have_the_reference_s_cells_and_traces_or_change_nothing)
{
    random_seed(19);
    int32_t reached = 0;
    for (int32_t i = 0; i < 1500; i++) {
        Grid grid = random_chain();
        const Vec3 probe = random_wire_cell(&grid);
        const uint64_t target =
            i % 2 ? (uint64_t)random_below(300) + 1 : UINT64_C(1000000000000) + (uint64_t)i;
        const RunOptions options = {{some_engine(i / 2), .cpu_only = true},
                                    {pool, GL_ANY_DEVICE, .probes = &probe, .probe_count = 1}};
        Partition whole;
        assert_succeeds(partition_create(&whole, grid_to_circuit(&grid), &options, &error));
        recorder_watch(&whole.recorder, 0, 0);
        assert_succeeds(decompose_advance(&whole, target, INFINITY, &error));
        const Trace *trace = &whole.recorder.channels[0].trace;
        if (partition_generation(&whole) == target) {
            uint64_t generation = MIN(target, 400);
            follow_trace(&grid, probe, trace, generation);
            const uint64_t period = i % 2 ? UINT64_MAX : reference_period(&grid, &generation);
            grid_step(&grid, (target - generation) % period);
            assert_true(i % 2 || whole.own_cycle.period == period);
            assert_int_equal(trace_fired(trace, target, target),
                             grid_get(&grid, probe) == CELL_HEAD);
            reached++;
        } else {
            assert_int_equal(partition_generation(&whole) + trace_total(trace), 0);
        }
        assert_same_cells(whole.driver.circuit, &grid);
        partition_free(&whole);
        grid_free(&grid);
    }
    assert_true(reached > 750);
}

static uint64_t same_for_all(Engine *engine)
{
    return 42;
}

TEST(equal_fingerprints_alone_prove_nothing)
{
    Grid grid = grid_create(vec3(600, 1, 1), NEIGHBORS_26);
    for (int32_t x = 0; x < grid.size.x; x++)
        grid.cells[x] = x ? CELL_CONDUCTOR : CELL_HEAD;
    EngineClass careless = engine_graph;
    careless.fingerprint = same_for_all;
    Sim *sim = start(&grid, &careless, NULL);
    grid_step(&grid, 500);
    assert_same_cells(cells_at(sim, 500), &grid);
    assert_int_equal(sim_status(sim).period, 0);
    sim_destroy(sim);
    grid_free(&grid);
}

TEST(a_trace_counts_through_skipped_cycles)
{
    Grid grid = grid_create(vec3(6, 3, 1), NEIGHBORS_26);
    add_ring(&grid, vec3(0, 0, 0), 4);
    for (int32_t turn = 0; turn < ENGINE_COUNT; turn++) {
        Sim *sim = start(&grid, some_engine(turn), &(Vec3){{3, 0, 0}}); // a head at 1, 11, 21, ...
        cells_at(sim, 1000000005);
        cells_at(sim, 2000000001);
        const Trace *trace = sim_trace(sim, 0);
        assert_true(sim_status(sim).computed < 100000);
        assert_int_equal(trace_total(trace), 200000001);
        for (uint64_t since = 999999980; since < 1000000030; since++) {
            const uint64_t next = (since + 8) / 10 * 10 + 1;
            assert_int_equal(trace_next(trace, since), next);
            assert_int_equal(trace_count_since(trace, since), (2000000001 - next) / 10 + 1);
        }
        assert_int_equal(trace_next(trace, 2000000002), UINT64_MAX);
        sim_destroy(sim);
    }
    grid_free(&grid);
}

// A repeat's period reaches back at random, and so often into earlier repeats.
TEST(a_trace_with_repeats_equals_the_plain_list)
{
    random_seed(11);
    Trace trace = {0}, copy = {0};
    ARRAY(uint64_t) plain = {0};
    uint64_t now = 0;
    for (int32_t part = 0; part < 200; part++) {
        const int32_t longest_gap = part % 8 < 4 ? 1 : 5;
        for (int32_t i = part ? random_below(4) : 1; i; i--) {
            now += 1 + (uint64_t)random_below(longest_gap);
            assert_succeeds(trace_add(&trace, now, &error));
            ARRAY_PUSH(plain, now);
        }
        const uint64_t reach = 1 + (uint64_t)random_below(20), period = MIN(now, reach);
        const uint64_t cycles = (uint64_t)random_below(4);
        assert_succeeds(trace_repeat(&trace, now, period, cycles, &error));
        for (size_t i = 0; i < plain.count; i++) {
            const uint64_t later = plain.items[i] + period;
            if (later > now && later <= now + cycles * period)
                ARRAY_PUSH(plain, later);
        }
        now += cycles * period;
        assert_succeeds(trace_add(&trace, *ARRAY_LAST(plain), &error)); // which adds nothing
    }
    assert_succeeds(trace_append(&copy, &trace, &error));
    assert_int_equal(trace_total(&copy), plain.count);
    for (uint64_t generation = 0, before = 0; before < plain.count; generation++) {
        assert_int_equal(trace_count_before(&copy, generation), before);
        assert_int_equal(trace_firing(&copy, before), plain.items[before]);
        size_t end = before;
        while (end + 1 < plain.count && plain.items[end + 1] == plain.items[end] + 1)
            end++;
        assert_int_equal(trace_end_of_beat(&copy, generation, 1), plain.items[end]);
        before += plain.items[before] == generation;
    }
    trace_free(&trace);
    trace_free(&copy);
    ARRAY_FREE(plain);
}

static void edit_both(Sim *sim, Grid *grid)
{
    const Vec3 at = random_wire_cell(grid);
    const Box box = box_overlap((Box){at, vec3_add(at, vec3(random_below(3), random_below(2), 0))},
                                box_of_size(grid->size));
    const Edit edit = random_below(2) ? EDIT_CUT : EDIT_WIRE;
    assert_succeeds(sim_edit(sim, edit, box, &error));
    for (uint64_t i = 0; i < vec3_volume(box_size(box)); i++) {
        const Vec3 cell = box_cell(box, i);
        if (edit == EDIT_CUT || grid_get(grid, cell) == CELL_EMPTY)
            grid_set(grid, cell, edit == EDIT_CUT ? CELL_EMPTY : CELL_CONDUCTOR);
    }
}

static void run_both(Sim *sim, Grid *grid, Vec3 port)
{
    const uint64_t start = sim_generation(sim),
                   end = start + 1 + (uint64_t)random_below(random_below(2) ? 6 : 400);
    assert_succeeds(sim_advance(sim, end, &error));
    for (uint64_t generation = start + 1; generation <= end; generation++) {
        grid_step(grid, 1);
        assert_int_equal(trace_fired(sim_trace(sim, 0), generation, generation),
                         grid_get(grid, port) == CELL_HEAD);
    }
    Cell cell = CELL_STATES;
    assert_succeeds(sim_cell(sim, port, &cell, &error));
    assert_int_equal(cell, grid_get(grid, port));
}

TEST(any_mixture_of_runs_pulses_and_edits_follows_the_reference)
{
    random_seed(12);
    for (int32_t i = 0; i < 48; i++) {
        Grid grid = random_wires(vec3(30, 14, 1 + i % 5), all_neighborhoods[i / 4 % 3], 4, 15);
        const Vec3 port = random_wire_cell(&grid);
        Sim *sim = start(&grid, some_engine(i), &port);
        for (int32_t action = 0; action < 25; action++) {
            const int32_t roll = random_below(10);
            const Vec3 at = roll == 1 ? random_wire_cell(&grid) : port;
            if (roll == 0) {
                edit_both(sim, &grid);
            } else if (roll < 4 && grid_get(&grid, at) != CELL_EMPTY) {
                assert_succeeds(sim_pulse(sim, at, &error));
                grid_set(&grid, at, CELL_HEAD);
            } else {
                run_both(sim, &grid, port);
            }
        }
        assert_same_cells(cells_at(sim, sim_generation(sim)), &grid);
        sim_destroy(sim);
        grid_free(&grid);
    }
}

TEST(an_edit_forgets_the_period_and_restore_undoes_it)
{
    Grid grid = grid_create(vec3(6, 3, 1), NEIGHBORS_26);
    add_ring(&grid, vec3(0, 0, 0), 4);
    Circuit *original = grid_to_circuit(&grid), *copy = NULL;
    const Box scenery = {vec3(0, 0, 0), vec3(0, 0, 0)}, wire = {vec3(2, 2, 0), vec3(2, 2, 0)};
    circuit_set_color(original, scenery.low, 0xff123456);
    assert_succeeds(copy = circuit_copy(original, &error));
    Sim *sim = start_circuit(copy, &engine_simd);
    cells_at(sim, 1000);
    assert_succeeds(sim_edit(sim, EDIT_CUT, wire, &error));
    cells_at(sim, 2000);
    assert_int_equal(sim_status(sim).period, 1);

    // This leaves the wire as it was, and only the paint gone.
    assert_succeeds(sim_edit(sim, EDIT_WIRE, wire, &error) &&
                    sim_edit(sim, EDIT_WIRE, scenery, &error) &&
                    sim_edit(sim, EDIT_CUT, scenery, &error) && sim_restore(sim, original, &error));
    grid_step(&grid, 3);
    assert_same_cells(cells_at(sim, 1003), &grid);
    assert_int_equal(circuit_color(sim_layout(sim), scenery.low), 0xff123456);
    circuit_destroy(original);
    sim_destroy(sim);
    grid_free(&grid);
}

static bool (*real_write)(Engine *engine, Error *error), (*real_read)(Engine *engine, Error *error);
static int32_t transfers;

static bool counted_write(Engine *engine, Error *error)
{
    transfers++;
    return real_write(engine, error);
}

static bool counted_read(Engine *engine, Error *error)
{
    transfers++;
    return real_read(engine, error);
}

TEST(a_pulse_at_a_port_copies_no_other_cell)
{
    EngineClass counting = engine_simd;
    real_write = counting.write;
    real_read = counting.read;
    counting.write = counted_write;
    counting.read = counted_read;
    Grid grid = grid_from_text("######");
    Sim *sim = start(&grid, &counting, &(Vec3){{5, 0, 0}});
    for (uint64_t round = 1; round <= 50; round++)
        assert_succeeds(sim_pulse(sim, vec3(5, 0, 0), &error) &&
                        sim_advance(sim, 3 * round, &error));
    assert_int_equal(trace_total(sim_trace(sim, 0)), 50);
    assert_int_equal(transfers, 1);
    sim_destroy(sim);
    grid_free(&grid);
}

static Forecast free_of_charge(const Workload *workload)
{
    return (Forecast){0, 1e-12};
}

// One generation a batch, and slowly.
static bool dawdle(Engine *engine, Batch *batch, Error *error)
{
    for (const double start = clock_seconds(); clock_seconds() < start + 0.002;)
        continue;
    batch->generations = 1;
    return engine_simd.advance(engine, batch, error);
}

static bool fail_later(Engine *engine, Batch *batch, Error *error)
{
    batch->generations = MIN(batch->generations, 7);
    return engine_simd.advance(engine, batch, error) && fail_memory(error);
}

static bool fail_at_once(Engine *engine, Error *error)
{
    return fail_memory(error);
}

static void count_engine(void *engines, const Engine *engine, const char *reason)
{
    ++*(int32_t *)engines;
}

TEST(another_engine_takes_over_from_one_that_is_slow_or_fails)
{
    random_seed(18);
    EngineClass unusable = engine_simd;
    unusable.forecast = free_of_charge;
    unusable.write = fail_at_once;
    for (int32_t i = 0; i < 6; i++) {
        EngineClass favourite = engine_simd;
        favourite.forecast = free_of_charge;
        favourite.advance = i % 2 ? dawdle : fail_later;
        const EngineClass *const candidates[] = {&unusable, &favourite, some_engine(1 + i / 2),
                                                 NULL};
        int32_t engines = 0;
        const EngineChoice choice = {
            .candidates = candidates, .listener = count_engine, .listener_context = &engines};
        const SimOptions options = {{choice,
                                     {pool, GL_ANY_DEVICE},
                                     .expected_generations = 100 * 1000,
                                     .cycle_patience = 100 * 1000},
                                    .probes_ports = true};

        Grid grid = random_grid(vec3(20, 12, 2), NEIGHBORS_26, 40, 5);
        const Vec3 port = random_wire_cell(&grid);
        Circuit *circuit = grid_to_circuit(&grid);
        Sim *sim = NULL;
        assert_succeeds(ports_place(circuit, "p", port, &error) &&
                        (sim = sim_create(circuit, &options, &error)) &&
                        sim_watch(sim, 0, 0, &error));
        while (sim_generation(sim) < 2000)
            run_both(sim, &grid, port);
        assert_same_cells(cells_at(sim, sim_generation(sim)), &grid);
        assert_true(engines >= 2);
        sim_destroy(sim);
        grid_free(&grid);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_finds_the_smallest_period_and_the_right_cells),
        cmocka_unit_test(unequal_rings_repeat_at_their_least_common_multiple),
        cmocka_unit_test(the_smallest_period_need_not_be_a_multiple_of_the_recorded_cycle),
        cmocka_unit_test(separate_pieces_skip_their_own_cycles),
        cmocka_unit_test(another_engine_takes_over_from_one_that_is_slow_or_fails),
        cmocka_unit_test(partitions_have_the_reference_s_cells_and_traces_or_change_nothing),
        cmocka_unit_test(equal_fingerprints_alone_prove_nothing),
        cmocka_unit_test(a_trace_counts_through_skipped_cycles),
        cmocka_unit_test(a_trace_with_repeats_equals_the_plain_list),
        cmocka_unit_test(any_mixture_of_runs_pulses_and_edits_follows_the_reference),
        cmocka_unit_test(an_edit_forgets_the_period_and_restore_undoes_it),
        cmocka_unit_test(a_pulse_at_a_port_copies_no_other_cell),
    };
    pool = pool_create(2);
    const int failures = cmocka_run_group_tests_name("sim", tests, NULL, NULL);
    pool_destroy(pool);
    return failures != 0;
}
