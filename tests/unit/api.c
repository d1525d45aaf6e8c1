// libwwsim, through wwsim.h. tests/cli/python.bats goes through the Python module.
#include "testing.h"

#include "api/wwsim.h"
#include "circuits.h"

#include <pthread.h>

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != WWSIM_OK)                                                                    \
            fail_msg("%s", wwsim_message());                                                       \
    } while (0)

#define assert_bad(call, fragment)                                                                 \
    do {                                                                                           \
        assert_int_equal(call, WWSIM_BAD_INPUT);                                                   \
        assert_contains(wwsim_message(), fragment);                                                \
    } while (0)

static const wwsim_vector ORIGIN = {0, 0, 0}, ONE_CELL = {1, 1, 1};

static wwsim_vector vector_of(Vec3 at)
{
    return (wwsim_vector){XYZ(at)};
}

static wwsim_circuit *create(const Grid *grid, const char *engine)
{
    char neighborhood[8];
    snprintf(neighborhood, sizeof neighborhood, "%d", (int)grid->neighborhood);
    const char *const options[] = {"--engine", engine, "--neighborhood", neighborhood, NULL};
    wwsim_circuit *circuit;
    assert_ok(wwsim_create(vector_of(grid->size), grid->cells, options, &circuit));
    return circuit;
}

static void assert_holds(wwsim_circuit *circuit, const Grid *expected)
{
    Grid actual = grid_create(expected->size, expected->neighborhood);
    assert_ok(wwsim_read(circuit, ORIGIN, vector_of(actual.size), actual.cells));
    assert_true(grid_equal(&actual, expected));
    grid_free(&actual);
}

enum {
    LONGEST_STEP = 300
};

// `counted` is whether the port's firing at the present generation has been reported.
static void step_both(wwsim_circuit *circuit, Grid *grid, Vec3 port, bool *counted)
{
    wwsim_info info;
    assert_ok(wwsim_get_info(circuit, &info));
    const uint64_t length = (uint64_t)random_below(random_below(2) ? 3 : LONGEST_STEP);
    uint64_t expected[LONGEST_STEP], actual[LONGEST_STEP], fired = 0, count;
    for (uint64_t i = 0; i <= length; i++) {
        grid_step(grid, i > 0);
        *counted &= i == 0;
        if (grid_get(grid, port) == CELL_HEAD && !*counted) {
            expected[fired++] = info.generation + i;
            *counted = true;
        }
    }
    assert_ok(wwsim_step(circuit, length, 0));
    assert_ok(wwsim_firings(circuit, 0, actual, LONGEST_STEP, &count));
    assert_int_equal(count, fired);
    assert_memory_equal(actual, expected, fired * sizeof *actual);
}

static void disturb_both(wwsim_circuit *circuit, Grid *grid, Vec3 port)
{
    const Vec3 at = grid_position(grid, (uint64_t)random_below((int32_t)vec3_volume(grid->size)));
    const uint8_t cell = (uint8_t)random_below(CELL_STATES);
    const int32_t choice = random_below(5);
    if (choice == 0) {
        assert_ok(wwsim_pulse(circuit, (const char *[]){"p"}, 1));
        grid_set(grid, port, CELL_HEAD);
    } else if (choice == 1 && !vec3_equal(at, port)) {
        assert_ok(wwsim_write(circuit, vector_of(at), ONE_CELL, &cell));
        grid_set(grid, at, cell);
    } else if (choice == 2) {
        assert_ok(
            wwsim_set_ports(circuit, &(wwsim_port){"q", vector_of(random_wire_cell(grid))}, 1));
    }
}

TEST(steps_pulses_and_edits_give_the_cells_and_firings_of_the_reference)
{
    static const char *const engines[] = {"auto", "simd", "graph", "hashlife", "logic"};
    random_seed(1);
    for (size_t round = 0; round < 24; round++) {
        Grid grid = random_wires(vec3(12, 9, 4), all_neighborhoods[round % 3], 4, 40);
        const Vec3 port = random_wire_cell(&grid);
        wwsim_circuit *circuit = create(&grid, engines[round % COUNT_OF(engines)]);
        assert_ok(wwsim_set_ports(circuit, &(wwsim_port){"p", vector_of(port)}, 1));
        assert_ok(wwsim_probe(circuit, &(size_t){0}, 1));
        bool counted = false;
        for (int32_t i = 0; i < 12; i++) {
            step_both(circuit, &grid, port, &counted);
            disturb_both(circuit, &grid, port);
        }
        assert_holds(circuit, &grid);
        wwsim_free(circuit);
        grid_free(&grid);
    }
}

enum {
    STACK_GENERATIONS = 9
};

static void check_stack(size_t count, Vec3 size, Neighborhood neighborhood)
{
    const size_t volume = vec3_volume(size);
    Grid *grids = memory_zeroed(count, sizeof *grids);
    uint8_t *cells = memory_zeroed(count, volume);
    uint8_t(*fired)[2][STACK_GENERATIONS + 1] = memory_zeroed(count, sizeof *fired);
    for (size_t k = 0; k < count; k++) {
        grids[k] = random_grid(size, neighborhood, 10 + random_below(90), 1 + random_below(45));
        memcpy(cells + k * volume, grids[k].cells, volume);
    }
    const Vec3 last = box_of_size(size).high;
    assert_ok(wwsim_step_many(cells, count, vector_of(size), (int32_t)neighborhood,
                              STACK_GENERATIONS, (wwsim_vector[]){ORIGIN, vector_of(last)}, 2,
                              fired[0][0]));
    for (size_t k = 0; k < count; k++) {
        for (size_t generation = 0; generation <= STACK_GENERATIONS; generation++) {
            grid_step(&grids[k], generation > 0);
            assert_int_equal(fired[k][0][generation], grids[k].cells[0] == CELL_HEAD);
            assert_int_equal(fired[k][1][generation], grid_get(&grids[k], last) == CELL_HEAD);
        }
        assert_memory_equal(cells + k * volume, grids[k].cells, volume);
        grid_free(&grids[k]);
    }
    free(fired);
    free(cells);
    free(grids);
}

TEST(a_stack_steps_as_its_circuits_do_alone)
{
    static const size_t counts[] = {1, 63, 65, 128, 129, 400};
    random_seed(2);
    for (size_t round = 0; round < 3 * COUNT_OF(counts); round++)
        check_stack(counts[round / 3],
                    vec3(1 + random_below(6), 1 + random_below(5), 1 + random_below(4)),
                    all_neighborhoods[round % 3]);
}

typedef struct {
    Grid grid;
    char path[32];
    bool has_own_message;
} Work;

// It asserts nothing, since cmocka's assertions are for the main thread.
static void *work_alone(void *context)
{
    Work *work = context;
    const wwsim_vector size = vector_of(work->grid.size);
    wwsim_circuit *circuit;
    wwsim_create(size, work->grid.cells, NULL, &circuit);
    for (int32_t i = 0; i < 5; i++)
        wwsim_step(circuit, 4, 0);
    wwsim_read(circuit, ORIGIN, size, work->grid.cells);
    wwsim_free(circuit);
    wwsim_load(work->path, NULL, &circuit);
    work->has_own_message = strstr(wwsim_message(), work->path) != NULL;
    return NULL;
}

TEST(separate_circuits_run_on_separate_threads)
{
    random_seed(3);
    Work works[4];
    Grid expected[COUNT_OF(works)];
    pthread_t threads[COUNT_OF(works)];
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        works[i].grid = random_grid(vec3(70, 20, 12), NEIGHBORS_26, 25, 5);
        expected[i] = grid_copy(&works[i].grid);
        snprintf(works[i].path, sizeof works[i].path, "missing%zu.ww", i);
    }
    for (size_t i = 0; i < COUNT_OF(works); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_alone, &works[i]), 0);
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        pthread_join(threads[i], NULL);
        grid_step(&expected[i], 20);
        assert_true(grid_equal(&works[i].grid, &expected[i]));
        assert_true(works[i].has_own_message);
        grid_free(&works[i].grid);
        grid_free(&expected[i]);
    }
}

TEST(a_circuit_is_not_made_from_bad_arguments)
{
    wwsim_circuit *circuit;
    assert_bad(wwsim_load(NULL, NULL, &circuit), "path is NULL");
    assert_null(circuit);
    assert_bad(wwsim_create(ONE_CELL, NULL, NULL, NULL), "circuit is NULL");
    assert_bad(wwsim_create((wwsim_vector){1, -1, 1}, NULL, NULL, &circuit), "holds no cell");
    assert_bad(wwsim_create((wwsim_vector){INT32_MAX, 1, 1}, NULL, NULL, &circuit), "limit");
    assert_bad(wwsim_create(ONE_CELL, &(uint8_t){4}, NULL, &circuit), "not a state");
    assert_bad(wwsim_create(ONE_CELL, NULL, (const char *[]){"--engine=compute", NULL}, &circuit),
               "auto|simd");
    assert_bad(wwsim_create(ONE_CELL, NULL, (const char *[]){"simd", NULL}, &circuit),
               "not an option");
    assert_bad(wwsim_copy(NULL, &circuit), "circuit is NULL");
    assert_bad(wwsim_step_many(&(uint8_t){0}, 1, ONE_CELL, 8, 1, NULL, 0, NULL), "26, 18 or 6");
    assert_bad(wwsim_step_many(&(uint8_t){0}, 1, ONE_CELL, 6, 1, &ONE_CELL, 1, (uint8_t[2]){0}),
               "not inside");
}

TEST(a_bad_argument_leaves_the_circuit_as_it_was)
{
    Grid grid = grid_from_text("@###");
    wwsim_circuit *circuit = create(&grid, "auto");
    const wwsim_vector far = {INT32_MAX, INT32_MIN, 0};
    uint8_t cells[] = {0, 9};
    assert_ok(wwsim_set_ports(circuit, &(wwsim_port){"end", {3, 0, 0}}, 1));
    assert_bad(wwsim_write(circuit, ORIGIN, (wwsim_vector){2, 1, 1}, cells), "not a state");
    assert_bad(wwsim_write(circuit, far, ONE_CELL, cells), "not inside");
    assert_bad(wwsim_read(circuit, ORIGIN, (wwsim_vector){5, 1, 1}, cells), "not inside");
    assert_bad(wwsim_set_ports(circuit, &(wwsim_port){"a", far}, 1), "not inside");
    assert_bad(wwsim_set_ports(circuit, &(wwsim_port){"\xff"}, 1), "UTF-8");
    assert_bad(wwsim_get_port(circuit, 1, &(wwsim_port){0}), "no port number 1");
    assert_bad(wwsim_probe(circuit, &(size_t){1}, 1), "no port number 1");
    assert_bad(wwsim_pulse(circuit, (const char *[]){"end", "ned"}, 2), "no port 'ned'");
    assert_bad(wwsim_find_port(circuit, "ned", &(size_t){0}), "no port 'ned'");
    assert_bad(wwsim_firings(circuit, 0, NULL, 0, &(uint64_t){0}), "not probed");
    assert_bad(wwsim_save(circuit, "-"), "prints nothing");
    assert_bad(wwsim_step(circuit, UINT64_MAX, 0), "limit");
    assert_bad(wwsim_save(circuit, "circuit.doc"), "names no format");
    assert_ok(wwsim_step(circuit, 1, 0));
    grid_step(&grid, 1);
    assert_holds(circuit, &grid);
    wwsim_free(circuit);
    grid_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_pulses_and_edits_give_the_cells_and_firings_of_the_reference),
        cmocka_unit_test(a_stack_steps_as_its_circuits_do_alone),
        cmocka_unit_test(separate_circuits_run_on_separate_threads),
        cmocka_unit_test(a_circuit_is_not_made_from_bad_arguments),
        cmocka_unit_test(a_bad_argument_leaves_the_circuit_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
