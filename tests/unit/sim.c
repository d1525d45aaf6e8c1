// The run loop: cycles, skipping, traces, and what auto chooses.
#include "testing.h"

#include "sim/sim.h"

static Pool *pool;

static Sim *start(const Grid *grid, const EngineClass *engine, const Vec3 *probe)
{
    const SimOptions options = {
        .engine = engine,
        .engine_options = {pool, GL_ANY_DEVICE, .probes = probe, .probe_count = probe != NULL}};
    return sim_create(grid_to_circuit(grid), &options);
}

// A ring of 2 * length + 2 cells with one electron, which is therefore its period.
static void add_ring(Grid *grid, int32_t y, int32_t length)
{
    for (int32_t x = 1; x <= length; x++) {
        grid_set(grid, vec3(x, y, 0), x == 1 ? CELL_TAIL : x == 2 ? CELL_HEAD : CELL_CONDUCTOR);
        grid_set(grid, vec3(x, y + 2, 0), CELL_CONDUCTOR);
    }
    grid_set(grid, vec3(0, y + 1, 0), CELL_CONDUCTOR);
    grid_set(grid, vec3(length + 1, y + 1, 0), CELL_CONDUCTOR);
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
        Sim *sim = start(&grid, i % 2 ? &engine_simd : &engine_graph, NULL);
        assert_succeeds(sim_advance(sim, target, &error) && sim_sync(sim, &error));

        uint64_t generation = 0;
        const uint64_t period = reference_period(&grid, &generation);
        grid_step(&grid, (target - generation) % period);
        assert_int_equal(sim->cycle.period, period);
        assert_int_equal(sim->circuit->generation, target);
        assert_same_cells(sim->circuit, &grid);
        sim_destroy(sim);
        grid_free(&grid);
    }
}

TEST(unequal_rings_repeat_at_their_least_common_multiple)
{
    Grid grid = grid_create(vec3(110, 11, 1), NEIGHBORS_26);
    add_ring(&grid, 0, 100);
    add_ring(&grid, 4, 102);
    add_ring(&grid, 8, 6);
    Sim *sim = start(&grid, NULL, NULL);
    assert_succeeds(sim_advance(sim, UINT64_C(1) << 62, &error));
    assert_int_equal(sim->cycle.period, 2 * 101 * 103 * 7);
    assert_true(sim->computed < 10 * sim->cycle.period);
    sim_destroy(sim);
    grid_free(&grid);
}

TEST(equal_fingerprints_alone_prove_nothing)
{
    Grid grid = grid_create(vec3(600, 1, 1), NEIGHBORS_26);
    for (int32_t x = 0; x < grid.size.x; x++)
        grid.cells[x] = x ? CELL_CONDUCTOR : CELL_HEAD;
    CycleFinder finder = {0};
    cycle_restart(&finder, 0, 2);
    for (uint64_t generation = 0; generation < 500; generation++, grid_step(&grid, 1)) {
        Circuit *circuit = grid_to_circuit(&grid);
        circuit->generation = generation;
        if (generation == finder.next)
            cycle_observe(&finder, 42, circuit);
        circuit_destroy(circuit);
    }
    assert_int_equal(finder.period, 0);
    cycle_free(&finder);
    grid_free(&grid);
}

TEST(a_trace_counts_through_skipped_cycles)
{
    Grid grid = grid_create(vec3(6, 3, 1), NEIGHBORS_26);
    add_ring(&grid, 0, 4);
    const Vec3 probe = vec3(3, 0, 0); // a head at 1, 11, 21, ...
    Sim *sim = start(&grid, NULL, &probe);
    assert_succeeds(sim_advance(sim, 1000000005, &error) && sim_advance(sim, 2000000001, &error));
    assert_true(sim->computed < 1000);
    assert_int_equal(trace_count(&sim->trace, 0, 0), 200000001);
    for (uint64_t since = 999999980; since < 1000000030; since++) {
        const uint64_t next = (since + 8) / 10 * 10 + 1;
        assert_int_equal(trace_next(&sim->trace, 0, since), next);
        assert_int_equal(trace_count(&sim->trace, 0, since), (2000000001 - next) / 10 + 1);
    }
    assert_int_equal(trace_next(&sim->trace, 0, 2000000002), UINT64_MAX);
    sim_destroy(sim);
    grid_free(&grid);
}

TEST(an_edit_forgets_the_period_and_restore_undoes_it)
{
    Grid grid = grid_create(vec3(6, 3, 1), NEIGHBORS_26);
    add_ring(&grid, 0, 4);
    Sim *sim = start(&grid, &engine_simd, NULL);
    Circuit *original = circuit_copy(sim->circuit);
    assert_succeeds(sim_advance(sim, 1000, &error) && sim_sync(sim, &error));
    circuit_set(sim->circuit, vec3(2, 2, 0), CELL_EMPTY);
    sim_wire_changed(sim);
    assert_succeeds(sim_advance(sim, 2000, &error));
    assert_int_equal(sim->cycle.period, 1);

    sim_restore(sim, original);
    assert_succeeds(sim_advance(sim, 1003, &error) && sim_sync(sim, &error));
    grid_step(&grid, 3);
    assert_same_cells(sim->circuit, &grid);
    circuit_destroy(original);
    sim_destroy(sim);
    grid_free(&grid);
}

TEST(auto_follows_the_circuit_and_the_run)
{
    random_seed(8);
    Grid soup = random_grid(vec3(256, 128, 128), NEIGHBORS_26, 25, 4);
    Circuit *busy = grid_to_circuit(&soup), *sparse = circuit_create(vec3(2000, 2000, 1000));
    circuit_set_run(sparse, vec3(1, 0, 0), 1999, CELL_CONDUCTOR);
    circuit_set(sparse, vec3(0, 0, 0), CELL_HEAD);

    const Forecast short_run = auto_forecast(busy, 100, 2),
                   long_run = auto_forecast(busy, 1000000, 2),
                   thin = auto_forecast(sparse, 1000000, 2);
    assert_true(short_run.simd_seconds < short_run.graph_seconds);
    assert_true(thin.graph_seconds < thin.simd_seconds);
    assert_false(auto_wants_gpu(&short_run));
    assert_false(auto_wants_gpu(&thin));
    assert_true(auto_wants_gpu(&long_run));

    Reason reason;
    Engine *engine = NULL;
    assert_succeeds(engine = auto_create(busy, 1000000, &(EngineOptions){pool, GL_ANY_DEVICE}, true,
                                         &reason, &error));
    assert_true(engine && (engine->gl ? !engine->gl->software : engine->class == &engine_simd));
    engine_destroy(engine);
    assert_succeeds(engine = engine_create(&engine_graph, busy, &(EngineOptions){pool}, &error));
    assert_true(auto_regrets(engine, 1000));
    engine_destroy(engine);
    circuit_destroy(busy);
    circuit_destroy(sparse);
    grid_free(&soup);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_finds_the_smallest_period_and_the_right_cells),
        cmocka_unit_test(unequal_rings_repeat_at_their_least_common_multiple),
        cmocka_unit_test(equal_fingerprints_alone_prove_nothing),
        cmocka_unit_test(a_trace_counts_through_skipped_cycles),
        cmocka_unit_test(an_edit_forgets_the_period_and_restore_undoes_it),
        cmocka_unit_test(auto_follows_the_circuit_and_the_run),
    };
    pool = pool_create(2);
    const int failures = cmocka_run_group_tests_name("sim", tests, NULL, NULL);
    pool_destroy(pool);
    gl_shutdown();
    return failures != 0;
}
