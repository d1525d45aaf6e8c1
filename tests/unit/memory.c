// Each large allocation is refused in turn. That must give an error, and never abort, crash or
// leak. The linker sends the allocations of wwsim's own code through the functions below.
#include "testing.h"

#include "circuit/ports.h"
#include "circuit/topology.h"
#include "formats/save.h"
#include "render/tree.h"
#include "sim/sim.h"
#include "verify/script/script.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum {
    LARGE = 48 << 10 // bytes; only the input makes anything so large
};

static int32_t large_allocations, refused; // 0 refuses none

static bool is_refused(size_t count, size_t size)
{
    return count * size >= LARGE && ++large_allocations == refused;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker names these.
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size),
    *__wrap_reallocarray(void *old, size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return is_refused(count, size) ? NULL : __real_calloc(count, size);
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
    return is_refused(count, size) ? NULL : __real_reallocarray(old, count, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef bool Job(const void *argument, Error *error);

static void refuse_each(Job *job, const void *argument)
{
    large_allocations = refused = 0;
    assert_succeeds(job(argument, &error));
    const int32_t all = large_allocations;
    assert_true(all > 0);
    for (int32_t turn = 1; turn <= all; turn++) {
        large_allocations = 0;
        refused = turn;
        Error error = {0};
        // Some allocations only save time, and the job does without them.
        if (job(argument, &error))
            continue;
        assert_int_equal(error.kind, ERROR_SYSTEM);
        assert_contains(error.message, "out of memory");
    }
    refused = 0;
}

static Circuit *circuit;
static Pool *pool;

static bool convert(const void *options, Error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    Strings warnings = {0};
    Loaded loaded = {0};
    bool converted = save_stream(circuit, stream, options, &warnings, error);
    fclose(stream);
    if (converted)
        converted = load_memory("file", (Span){bytes, size}, &(LoadOptions){0}, &loaded, error);
    if (converted)
        assert_true(circuit_same_cells(loaded.circuit, circuit));
    loaded_free(&loaded);
    strings_free(&warnings);
    free(bytes);
    return converted;
}

TEST(in_every_format)
{
    static const SaveOptions formats[] = {
        {&format_vox}, {&format_ww, true}, {&format_rle}, {&format_png}, {&format_npy}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        refuse_each(convert, &formats[i]);
}

static bool simulate_on(const EngineClass *engine, const Circuit *start, Error *error)
{
    const SimOptions options = {.run = {{engine}, {pool, GL_ANY_DEVICE}}, .probes_ports = true};
    Circuit *copy = circuit_copy(start, error);
    Sim *sim = copy ? sim_create(copy, &options, error) : NULL;
    const bool done = sim && sim_watch(sim, 0, 0, error) && sim_advance(sim, 5, error) &&
                      sim_edit(sim, EDIT_WIRE, (Box){vec3(0, 0, 0), vec3(99, 99, 3)}, error) &&
                      sim_advance(sim, 10, error) && sim_restore(sim, start, error);
    sim_destroy(sim);
    return done;
}

static bool simulate(const void *engine, Error *error)
{
    return simulate_on(engine, circuit, error);
}

static bool simulate_as_logic(const void *start, Error *error)
{
    return simulate_on(&engine_logic, start, error);
}

TEST(in_every_cpu_engine)
{
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        if (!engine_classes[i]->uses_gl && engine_classes[i] != &engine_logic)
            refuse_each(simulate, engine_classes[i]);
}

// An extraction that runs out of memory is abandoned, with what it held.
// The circuit is smaller, since its logic is extracted again for each allocation.
TEST(in_the_logic_engine)
{
    Grid grid = random_grid(vec3(100, 100, 4), NEIGHBORS_26, 6, 10);
    Circuit *smaller = grid_to_circuit(&grid);
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    refuse_each(simulate_as_logic, smaller);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    circuit_destroy(smaller);
    grid_free(&grid);
}

static bool inspect(const void *unused, Error *error)
{
    Topology topology;
    Trees trees = {0};
    const bool done =
        topology_survey(&topology, circuit, 1, error) && trees_build(&trees, circuit, error);
    topology_free(&topology);
    trees_free(&trees);
    return done;
}

TEST(in_the_survey_and_the_ray_casters_trees)
{
    refuse_each(inspect, NULL);
}

static bool parse(const void *text, Error *error)
{
    Script script;
    const bool parsed = script_parse("a.wwtest", span_of(text), (Substitute){0}, &script, error);
    script_free(&script);
    return parsed;
}

TEST(in_a_long_script)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("circuit patterns/xor.ww\n", stream);
    for (int32_t i = 0; i < 4000; i++)
        fprintf(stream, "bus b%d a b\ntest %d\nexpect heads 0\n", i, i);
    for (int32_t i = 0; i < 7000; i++)
        fputs(i ? "1 -> 1\n" : "table t\nlatency 9\na -> out\n", stream);
    fclose(stream);
    refuse_each(parse, text);
    free(text);
}

static int make_circuit(void **state)
{
    random_seed(13);
    Grid grid = random_grid(vec3(260, 260, 9), NEIGHBORS_26, 6, 10);
    circuit = grid_to_circuit(&grid);
    for (uint64_t i = 0; i < vec3_volume(grid.size); i += 7) {
        char *name = memory_format("p%u", (uint32_t)i);
        if (grid.cells[i])
            assert_succeeds(ports_place(circuit, name, grid_position(&grid, i), &error));
        else
            circuit_set_color(circuit, grid_position(&grid, i), 0xff204060 + (Color)(i % 9));
        free(name);
    }
    grid_free(&grid);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_every_format),
        cmocka_unit_test(in_every_cpu_engine),
        cmocka_unit_test(in_the_logic_engine),
        cmocka_unit_test(in_the_survey_and_the_ray_casters_trees),
        cmocka_unit_test(in_a_long_script),
    };
    pool = pool_create(1);
    const int failures = cmocka_run_group_tests_name("memory", tests, make_circuit, NULL);
    circuit_destroy(circuit);
    pool_destroy(pool);
    return failures != 0;
}
