// One suite for every engine: each must give exactly the reference's cells.
// Usage: engines ENGINE [KERNEL | WORK_SHAPE | gpu]. The Makefile limits the GL version for each
// run, and for `gpu` lets llvmpipe pass for one.
#include "testing.h"

#include "base/numbers.h"
#include "circuits.h"
#include "engines/gpu/volume.h"
#include "engines/table.h"
#include "gl/open.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

static const EngineClass *class;
// Another work shape changes only which invocation steps which cells, so such a run leaves out what
// does not depend on that.
static bool varies_shape;
static EngineOptions defaults = {.device = GL_ANY_DEVICE};

static Engine *create(Circuit *circuit, const EngineOptions *options)
{
    Engine *engine = NULL;
    assert_succeeds(engine = engine_create(class, circuit, options, &error));
    return engine;
}

// `fired` is NULL, or has a row for each generation and a place in it for each probe.
static void advance(Engine *engine, uint64_t generations, bool *fired)
{
    Batch batch = {.deadline = INFINITY};
    for (uint64_t done = 0; done < generations; done += batch.done) {
        batch.generations = generations - done;
        assert_succeeds(engine_advance(engine, &batch, &error));
        assert_in_range(batch.done, 0, generations - done);
        for (size_t i = 0; i < batch.firings.count; i++) {
            const Firing firing = batch.firings.items[i];
            assert_in_range(firing.after, 1, batch.done);
            assert_non_null(fired);
            if (fired)
                fired[(done + firing.after - 1) * engine->options.probe_count + firing.probe] =
                    true;
        }
    }
    ARRAY_FREE(batch.firings);
}

static void check_run(Engine *engine, Grid *grid, uint64_t generations)
{
    advance(engine, generations, NULL);
    grid_step(grid, generations);
    assert_succeeds(engine_read(engine, &error));
    assert_same_cells(engine->circuit, grid);
}

// Frees the grid. Odd and even runs leave the ping-pong images either way round.
static void check_grid(Grid grid, const EngineOptions *options, uint64_t generations)
{
    Circuit *circuit = grid_to_circuit(&grid);
    Engine *engine = create(circuit, options);
    check_run(engine, &grid, 1);
    check_run(engine, &grid, generations);
    engine_destroy(engine);
    circuit_destroy(circuit);
    grid_free(&grid);
}

TEST(sizes_around_every_edge)
{
    // Words of 32 and 64, texels of 4 and 128, columns of 16 by 4, vectors of 8, tiles of 16, and
    // work groups up to 512 wide and high.
    static const int32_t sizes[][AXES] = {
        {1, 1, 1},    {2, 1, 1},    {1, 7, 1},     {1, 1, 9},     {3, 3, 3},     {5, 7, 9},
        {31, 7, 2},   {32, 8, 3},   {33, 9, 1},    {63, 15, 4},   {64, 16, 5},   {65, 17, 3},
        {127, 3, 15}, {128, 4, 16}, {129, 5, 17},  {17, 129, 5},  {4, 33, 130},  {511, 31, 1},
        {512, 32, 2}, {513, 33, 1}, {127, 127, 2}, {128, 128, 1}, {128, 129, 3}, {257, 1, 1},
        {33, 33, 33}, {13, 190, 1},
    };
    random_seed(1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (size_t n = 0; n < COUNT_OF(all_neighborhoods); n++)
            if (!varies_shape || n == i % COUNT_OF(all_neighborhoods))
                check_grid(random_grid(vec3(sizes[i][0], sizes[i][1], sizes[i][2]),
                                       all_neighborhoods[n], 55, 6),
                           &defaults, 6);
}

TEST(every_count_of_heads)
{
    random_seed(2);
    for (int32_t heads = 5; heads < 100; heads += 15) {
        for (size_t n = 0; n < COUNT_OF(all_neighborhoods); n++) {
            Grid grid = grid_create(vec3(70, 9, 9), all_neighborhoods[n]);
            for (uint64_t i = 0; i < vec3_volume(grid.size); i++)
                grid.cells[i] = random_below(100) < heads ? CELL_HEAD : CELL_CONDUCTOR;
            check_grid(grid, &defaults, 2);
        }
    }
}

// A lone electron runs straight through `centre`, into space that has long been asleep.
static Circuit *ray_through(Vec3 size, Vec3 centre, Vec3 direction)
{
    enum {
        BEFORE = 12,
        AFTER = 12
    };
    Circuit *circuit = circuit_create(size);
    for (int32_t i = -BEFORE; i <= AFTER; i++)
        circuit_set(circuit,
                    vec3_add(centre, vec3(i * direction.x, i * direction.y, i * direction.z)),
                    i == -BEFORE ? CELL_HEAD : CELL_CONDUCTOR);
    return circuit;
}

TEST(signals_wake_bricks_through_faces_edges_and_corners)
{
    // 128,256,32 is a corner of compute's bricks and of simd's tiles. Three texels across keep a
    // brick one texel wide.
    const Vec3 size = vec3(384, 272, 64), corner = vec3(128, 256, 32);
    for (int32_t i = 0; i < 27; i++) {
        const Vec3 direction = vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
        if (i == 13 || (class == &engine_fragment && i % 13))
            continue;
        Circuit *circuit = ray_through(size, corner, direction);
        Engine *engine = create(circuit, &defaults);
        advance(engine, 22, NULL);
        assert_succeeds(engine_read(engine, &error));
        // By reasoning: a signal moves one cell a generation.
        assert_int_equal(
            circuit_get(circuit, vec3_add(corner, vec3(10 * direction.x, 10 * direction.y,
                                                       10 * direction.z))),
            CELL_HEAD);
        assert_int_equal(circuit_census(circuit).heads, 1);
        assert_int_equal(circuit_census(circuit).tails, 1);
        engine_destroy(engine);
        circuit_destroy(circuit);
    }
}

// One electron in much wire: the active region grows from nothing to everything.
static Grid spark(Vec3 size, int32_t wire)
{
    Grid grid = random_grid(size, NEIGHBORS_26, wire, 0);
    for (int32_t i = 0; i < 3; i++)
        grid_set(&grid, vec3(random_below(size.x), random_below(size.y), random_below(size.z)),
                 CELL_HEAD);
    return grid;
}

TEST(a_signal_never_outruns_the_awake_region)
{
    // Along each axis in turn, from every phase of the schedule that wakes bricks.
    // The fragment engine has no such region, and is slow on so large a box.
    const Vec3 size = class == &engine_fragment ? vec3(200, 4, 4) : vec3(512, 100, 100);
    for (int32_t i = 0; i < 8 * AXES; i += size.y < 100 ? AXES : 1) {
        Circuit *circuit = circuit_create(size);
        Vec3 at = vec3(100, 1, 1), end = at;
        at.on[i % AXES] += i / AXES;
        end.on[i % AXES] += i / AXES + 85;
        circuit_set(circuit, at, CELL_HEAD);
        while (at.on[i % AXES]++ < end.on[i % AXES])
            circuit_set(circuit, at, CELL_CONDUCTOR);
        Engine *engine = create(circuit, &defaults);
        advance(engine, 85, NULL);
        assert_succeeds(engine_read(engine, &error));
        assert_int_equal(circuit_get(circuit, end), CELL_HEAD);
        engine_destroy(engine);
        circuit_destroy(circuit);
    }
}

TEST(a_full_brick_list_loses_nothing)
{
    random_seed(3);
    for (uint32_t capacity = 1; capacity <= 4; capacity += 3) {
        EngineOptions options = defaults;
        options.brick_capacity = capacity;
        check_grid(spark(vec3(100, 8, 96), 22), &options, 50);
    }
}

TEST(threads_share_long_rounds)
{
    random_seed(4);
    for (int32_t threads = 1; threads <= 5; threads += 2) {
        EngineOptions options = defaults;
        options.pool = pool_create(threads);
        check_grid(random_grid(vec3(64, 64, 150), NEIGHBORS_26, 12, 3), &options, 19);
        check_grid(random_grid(vec3(900, 900, 1), NEIGHBORS_18, 12, 3), &options, 19);
        pool_destroy(options.pool);
    }
}

enum {
    MOST_PROBES = 70,
    LONGEST_LEG = 90
};

// Watches two probes in three, runs on, and compares every firing and then the probed cells.
static void check_leg(Engine *engine, Grid *grid, uint32_t watched[MOST_PROBES])
{
    const EngineOptions *options = &engine->options;
    const uint32_t left_out = (uint32_t)random_below(3);
    size_t count = 0;
    for (uint32_t probe = 0; probe < options->probe_count; probe++)
        if (probe % 3 != left_out)
            watched[count++] = probe;
    assert_succeeds(engine_watch(engine, (WatchList){watched, count}, &error));

    bool fired[LONGEST_LEG * MOST_PROBES] = {0};
    const size_t generations = 1 + (size_t)random_below(random_below(2) ? 4 : LONGEST_LEG);
    advance(engine, generations, fired);
    for (size_t generation = 0; generation < generations; generation++) {
        grid_step(grid, 1);
        for (size_t i = 0; i < options->probe_count; i++)
            assert_int_equal(fired[generation * options->probe_count + i],
                             i % 3 != left_out && grid_get(grid, options->probes[i]) == CELL_HEAD);
    }
    for (uint32_t probe = 0; probe < options->probe_count; probe++) {
        const Cell expected = grid_get(grid, options->probes[probe]);
        Cell cell = CELL_EMPTY;
        if (expected != CELL_EMPTY)
            assert_succeeds(engine_peek(engine, probe, &cell, &error));
        assert_int_equal(cell, expected);
    }
}

// Frees the grid. One probe may be off the wire.
static void check_probes(Grid grid, size_t wanted, int32_t legs, EngineOptions options)
{
    Vec3 probes[MOST_PROBES] = {vec3(0, 0, 0)};
    Map taken = {0};
    map_put(&taken, vec3_key(probes[0]), true);
    for (size_t i = 1; i < wanted; i++) {
        probes[taken.count] = random_wire_cell(&grid);
        map_put(&taken, vec3_key(probes[taken.count]), true);
    }
    options.probes = probes;
    options.probe_count = taken.count;
    Circuit *circuit = grid_to_circuit(&grid);
    Engine *engine = create(circuit, &options);
    uint32_t watched[MOST_PROBES];
    for (int32_t leg = 0; leg < legs; leg++) {
        check_leg(engine, &grid, watched);
        const uint32_t probe = (uint32_t)random_below((int32_t)taken.count);
        if (grid_get(&grid, probes[probe]) == CELL_CONDUCTOR) {
            assert_succeeds(engine_pulse(engine, probe, &error));
            grid_set(&grid, probes[probe], CELL_HEAD);
        }
        assert_succeeds(engine_read(engine, &error));
        assert_same_cells(circuit, &grid);
    }
    engine_destroy(engine);
    circuit_destroy(circuit);
    map_free(&taken);
    grid_free(&grid);
}

TEST(probes_are_watched_read_and_pulsed)
{
    random_seed(5);
    check_probes(random_grid(vec3(140, 20, 19), NEIGHBORS_26, 40, 3), MOST_PROBES, 4, defaults);
    // A pulse must wake a place that has long been asleep.
    check_probes(random_wires(vec3(300, 40, 35), NEIGHBORS_26, 9, 0), 9, 8, defaults);
}

// Only simd has windows, and takes them unasked only on grids too large for a test.
TEST(a_wide_grid_is_swept_a_window_at_a_time)
{
    const uint32_t windows[] = {1, 3, 8};
    random_seed(17);
    for (size_t i = 0; i < (class == &engine_simd ? COUNT_OF(windows) : 1); i++) {
        EngineOptions options = defaults;
        options.tile_window = windows[i];
        check_grid(random_grid(vec3(64, 96, 80), all_neighborhoods[2 - i], 25, 3), &options, 19);
        check_probes(random_wires(vec3(64, 100, 20), NEIGHBORS_26, 40, 20), MOST_PROBES, 1,
                     options);
    }
}

TEST(electrons_meet_and_follow_each_other_anywhere_on_thin_wire)
{
    random_seed(14);
    for (int32_t i = 0; i < (class->uses_gl ? 6 : 150); i++) {
        const Vec3 size = vec3(20 + random_below(50), 3 + random_below(30), i % 2 ? 1 : 5);
        check_probes(
            random_wires(size, all_neighborhoods[i % 3], 1 + random_below(5), i % 5 ? 40 : 300),
            2 + (size_t)random_below(4), 12, defaults);
    }
}

TEST(a_loop_with_no_junction_may_start_in_any_state)
{
    random_seed(15);
    for (int32_t i = 0; i < (class->uses_gl ? 6 : 400); i++) {
        Grid grid = grid_create(vec3(30, 7, 1), NEIGHBORS_26);
        add_ring(&grid, vec3(0, 0, 0), 2 + random_below(27));
        for (int32_t cell = 0; cell < 3; cell++) // the smallest loop
            grid_set(&grid, vec3(cell % 2, 5 + cell / 2, 0), CELL_CONDUCTOR);
        for (int32_t electrons = random_below(20); electrons; electrons--)
            grid_set(&grid, random_wire_cell(&grid), (Cell)(CELL_HEAD + random_below(3)));
        Circuit *circuit = grid_to_circuit(&grid);
        Engine *engine = create(circuit, &defaults);
        for (uint64_t leg = 0; leg < 30; leg++)
            check_run(engine, &grid, 1 + leg / 20 * leg);
        engine_destroy(engine);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
}

TEST(two_electrons_meet_head_on_at_any_distance_on_a_very_long_wire)
{
    // On the CPU it is longer than the longest delay line.
    const int32_t shortest = class->uses_gl ? 399 : 8999;
    for (int32_t length = shortest; length < shortest + 4; length++) {
        Grid grid = grid_create(vec3(length, 1, 1), NEIGHBORS_26);
        memset(grid.cells, CELL_CONDUCTOR, (size_t)length);
        // A second electron follows the left one as closely as it can, and survives.
        grid.cells[0] = grid.cells[3] = grid.cells[length - 1] = CELL_HEAD;
        grid.cells[2] = CELL_TAIL;
        Circuit *circuit = grid_to_circuit(&grid);
        Engine *engine = create(circuit, &defaults);
        advance(engine, (uint64_t)shortest - 9, NULL);
        assert_succeeds(engine_read(engine, &error));
        assert_int_equal(circuit_get(circuit, vec3(shortest - 9, 0, 0)), CELL_HEAD);
        assert_int_equal(circuit_census(circuit).heads, 1);
        engine_destroy(engine);
        circuit_destroy(circuit);
        grid_free(&grid);
    }
}

TEST(written_electrons_replace_the_old_ones)
{
    random_seed(6);
    Grid grid = spark(vec3(130, 40, 40), 20);
    Circuit *circuit = grid_to_circuit(&grid);
    Engine *engine = create(circuit, &defaults);
    for (int32_t round = 0; round < 4; round++) {
        check_run(engine, &grid, 5);
        for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
            const Cell cell =
                random_below(20000) ? CELL_CONDUCTOR : (Cell)(CELL_HEAD + random_below(2));
            grid_set(&grid, cursor.at, cell);
            circuit_set(circuit, cursor.at, cell);
        }
        assert_succeeds(engine_write(engine, &error));
    }
    check_run(engine, &grid, 1);
    engine_destroy(engine);
    circuit_destroy(circuit);
    grid_free(&grid);
}

static void check_period(const Grid *grid, uint64_t period)
{
    Circuit *circuit = grid_to_circuit(grid);
    Engine *engine = create(circuit, &defaults);
    Batch batch = {UINT64_C(1) << 40, INFINITY};
    assert_succeeds(engine_advance(engine, &batch, &error));
    assert_int_equal(batch.period, period);
    engine_destroy(engine);
    circuit_destroy(circuit);
}

TEST(a_state_that_recurs_can_be_told)
{
    Grid grid = grid_from_text(".~@#.|#...#|.###."); // a ring of eight
    Circuit *circuit = grid_to_circuit(&grid);
    Engine *engine = create(circuit, &defaults);
    if (!class->fingerprint)
        check_period(&grid, 8);
    uint64_t prints[17];
    for (size_t i = 0; i < COUNT_OF(prints) && class->fingerprint; i++) {
        assert_succeeds(engine_fingerprint(engine, &prints[i], &error));
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_int_equal(prints[i] == prints[earlier], (i - earlier) % 8 == 0);
        advance(engine, 1, NULL);
    }
    engine_destroy(engine);
    circuit_destroy(circuit);
    grid_free(&grid);
}

TEST(a_fingerprint_tells_an_electron_anywhere_in_a_large_grid)
{
    enum {
        PLACES = 24
    };
    const Vec3 size = vec3(300, 70, 40);
    Circuit *circuit = circuit_create(size);
    // Lone cells: the two far corners, and others at random.
    Vec3 places[PLACES] = {vec3(0, 0, 0), vec3(size.x - 1, size.y - 1, size.z - 1)};
    random_seed(19);
    for (int32_t i = 2; i < PLACES; i++)
        places[i] = vec3(12 * i, random_below(size.y), random_below(size.z));
    for (size_t i = 0; i < PLACES; i++)
        circuit_set(circuit, places[i], CELL_CONDUCTOR);
    Engine *engine = create(circuit, &defaults);
    // Each place holds a head and then a tail, and the last state is the first again.
    uint64_t prints[2 * PLACES + 1];
    for (size_t i = 0; i < COUNT_OF(prints) && class->fingerprint; i++) {
        circuit_set(circuit, places[i / 2 % PLACES], i % 2 ? CELL_TAIL : CELL_HEAD);
        assert_succeeds(engine_write(engine, &error));
        assert_succeeds(engine_fingerprint(engine, &prints[i], &error));
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_int_equal(prints[i] == prints[earlier], i - earlier == 2 * PLACES);
        circuit_set(circuit, places[i / 2 % PLACES], CELL_CONDUCTOR);
    }
    engine_destroy(engine);
    circuit_destroy(circuit);
}

// A memoizing engine may suit its steps to the clock, which the rings set and the rest ignores.
TEST(a_clock_of_any_period_is_followed)
{
    random_seed(18);
    for (int32_t length = 4; length < (class->memoizes ? 15 : 5); length++) {
        Grid grid = grid_create(vec3(290, 70, 1 + length % 2), NEIGHBORS_26);
        for (int32_t x = 0; x < 270; x += 40)
            add_ring(&grid, vec3(x, 1, 0), length);
        const int32_t longest = 100 + random_below(150);
        add_ring(&grid, vec3(0, 66, 0), longest);
        check_probes(grid_copy(&grid), 20, 3, defaults);
        if (!class->fingerprint)
            check_period(&grid, common_period(2 * (uint64_t)length + 2, 2 * (uint64_t)longest + 2));
        check_grid(grid, &defaults, 500);
    }
}

// A memoizing engine fills its table many times over, also in the middle of a leap.
TEST(long_runs_go_on_in_little_memory)
{
    const Vec3 sizes[] = {vec3(300, 140, 1), vec3(1, 150, 270), vec3(140, 3, 70), vec3(40, 36, 9)};
    EngineOptions options = defaults;
    options.memory = class->memoizes ? 400 << 10 : 0;
    random_seed(16);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const Neighborhood neighborhood = all_neighborhoods[i % 3];
        check_grid(random_grid(sizes[i], neighborhood, 50, 5), &options, class->memoizes ? 777 : 9);
        check_probes(random_grid(sizes[i], neighborhood, 50, 5), 12, class->memoizes ? 8 : 1,
                     options);
    }
}

static bool is_tuning(const Engine *engine)
{
    return (class == &engine_compute || class == &engine_vertex) &&
           ((const Volume *)engine)->tuner.phase != TUNING_DONE;
}

// On a GPU, the run goes on until every work shape has had its turn.
TEST(a_ring_comes_round_however_the_run_is_divided)
{
    Grid grid = grid_create(vec3(200, 40, 20), NEIGHBORS_26);
    add_ring(&grid, vec3(0, 15, 8), 149);
    Circuit *circuit = grid_to_circuit(&grid);
    Engine *engine = create(circuit, &defaults);
    assert_true(is_tuning(engine) || !getenv("force_gl_renderer"));
    do {
        for (int32_t i = 0; i < 300 / 5; i++)
            advance(engine, 5, NULL);
        assert_succeeds(engine_read(engine, &error));
        assert_same_cells(circuit, &grid);
    } while (is_tuning(engine));
    engine_destroy(engine);
    circuit_destroy(circuit);
    grid_free(&grid);
}

TEST(a_huge_box_runs_or_is_refused_with_the_limit)
{
    Circuit *circuit = circuit_create(vec3(1 << 20, 1 << 20, 1 << 20));
    circuit_set(circuit, vec3(5, 5, 5), CELL_HEAD);
    circuit_set(circuit, vec3(6, 6, 6), CELL_CONDUCTOR);
    if (class == &engine_graph || class == &engine_hashlife || class == &engine_logic) {
        Engine *engine = create(circuit, &defaults);
        advance(engine, 1, NULL);
        assert_succeeds(engine_read(engine, &error));
        assert_int_equal(circuit_get(circuit, vec3(6, 6, 6)), CELL_HEAD);
        engine_destroy(engine);
    } else {
        assert_refused(engine_create(class, circuit, &defaults, &error), "limit");
    }
    circuit_destroy(circuit);
}

TEST(the_context_is_as_old_as_asked)
{
    const char *limit = getenv(class == &engine_fragment ? "MESA_GLES_VERSION_OVERRIDE"
                                                         : "MESA_GL_VERSION_OVERRIDE");
    char device[256];
    assert_succeeds(engine_is_usable(class, &defaults, device, &error));
    if (limit && class->uses_gl && strstr(device, "llvmpipe"))
        assert_int_equal(epoxy_gl_version(), (limit[0] - '0') * 10 + limit[2] - '0');
    // So WSL's GPU is found, which is behind the software device under a name of its own.
    EngineOptions on_hardware = defaults;
    on_hardware.hardware_only = true;
    assert_int_equal(engine_is_usable(class, &on_hardware, (char[256]){0}, &(Error){0}),
                     !strstr(device, "llvmpipe"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest of_shape[] = {
        cmocka_unit_test(sizes_around_every_edge),
        cmocka_unit_test(every_count_of_heads),
        cmocka_unit_test(signals_wake_bricks_through_faces_edges_and_corners),
        cmocka_unit_test(a_signal_never_outruns_the_awake_region),
        cmocka_unit_test(a_full_brick_list_loses_nothing),
        cmocka_unit_test(probes_are_watched_read_and_pulsed),
        cmocka_unit_test(long_runs_go_on_in_little_memory),
    };
    const struct CMUnitTest others[] = {
        cmocka_unit_test(the_context_is_as_old_as_asked),
        cmocka_unit_test(threads_share_long_rounds),
        cmocka_unit_test(a_wide_grid_is_swept_a_window_at_a_time),
        cmocka_unit_test(electrons_meet_and_follow_each_other_anywhere_on_thin_wire),
        cmocka_unit_test(a_loop_with_no_junction_may_start_in_any_state),
        cmocka_unit_test(two_electrons_meet_head_on_at_any_distance_on_a_very_long_wire),
        cmocka_unit_test(written_electrons_replace_the_old_ones),
        cmocka_unit_test(a_state_that_recurs_can_be_told),
        cmocka_unit_test(a_fingerprint_tells_an_electron_anywhere_in_a_large_grid),
        cmocka_unit_test(a_clock_of_any_period_is_followed),
        cmocka_unit_test(a_ring_comes_round_however_the_run_is_divided),
        cmocka_unit_test(a_huge_box_runs_or_is_refused_with_the_limit),
    };
    const struct CMUnitTest of_gpu[] = {
        cmocka_unit_test(the_context_is_as_old_as_asked),
        cmocka_unit_test(a_ring_comes_round_however_the_run_is_divided),
    };
    class = argc > 1 ? engine_find(argv[1]) : NULL;
    if (!class)
        return 2;
    defaults.instruction_set = argc > 2 ? argv[2] : NULL;
    defaults.work_shape = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
    defaults.pool = pool_create(2);
    varies_shape = class->uses_gl && argc > 2;
    int failures = argc > 2 && strcmp(argv[2], "gpu") == 0
                       ? cmocka_run_group_tests_name(class->name, of_gpu, NULL, NULL)
                       : cmocka_run_group_tests_name(class->name, of_shape, NULL, NULL);
    if (!varies_shape)
        failures += cmocka_run_group_tests_name(class->name, others, NULL, NULL);
    pool_destroy(defaults.pool);
    gl_shutdown();
    return failures != 0;
}
