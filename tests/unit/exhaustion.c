// Each allocation of some calls to the library is refused in turn, however small. Every call must
// then give the right result or an error, and no file may be left behind. The linker sends the
// allocations of wwsim's own code through the functions below.
#include "testing.h"

#include "api/wwsim.h"
#include "os/files.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_int allocations, refused; // 0 refuses none

static bool is_refused(void)
{
    return ++allocations == refused;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker names these.
#define WRAP(Type, name, parameters, arguments, failure)                                           \
    Type __real_##name parameters;                                                                 \
    Type __wrap_##name parameters;                                                                 \
    Type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return is_refused() ? (failure) : __real_##name arguments;                                 \
    }

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size), NULL)
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
WRAP(char *, strndup, (const char *text, size_t size), (text, size), NULL)
WRAP(FILE *, open_memstream, (char **text, size_t *size), (text, size), NULL)
WRAP(int, vasprintf, (char **text, const char *format, va_list list), (text, format, list), -1)

// An abandoned call leaks, as the manual says.
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static char folder[] = "/tmp/wwsim-test-XXXXXX", saved[64], sheet[64];

static bool worked(wwsim_status status)
{
    if (status) {
        assert_contains(wwsim_message(), "memory");
        assert_int_equal(status, WWSIM_SYSTEM_FAILURE);
    }
    return !status;
}

// The bundled XOR gate answers one input 9 generations later.
static void pulse_the_gate(wwsim_circuit *circuit)
{
    size_t out;
    uint64_t generation, count;
    if (worked(wwsim_find_port(circuit, "out", &out)) && worked(wwsim_probe(circuit, &out, 1)) &&
        worked(wwsim_pulse(circuit, (const char *[]){"a"}, 1)) &&
        worked(wwsim_step(circuit, 30, 0)) &&
        worked(wwsim_firings(circuit, out, &generation, 1, &count))) {
        assert_int_equal(count, 1);
        assert_int_equal(generation, 9);
    }
}

static void simulate(const char *engine)
{
    wwsim_circuit *circuit, *copy = NULL;
    if (worked(
            wwsim_load("patterns/xor.ww", (const char *[]){"--engine", engine, NULL}, &circuit)) &&
        worked(wwsim_copy(circuit, &copy)))
        pulse_the_gate(copy);
    wwsim_free(circuit);
    wwsim_free(copy);
}

static void save_and_load(const char *extension)
{
    snprintf(saved, sizeof saved, "%s/state.%s", folder, extension);
    wwsim_circuit *circuit, *loaded = NULL;
    if (worked(wwsim_load("patterns/xor.ww", NULL, &circuit)) &&
        worked(wwsim_save_sheet(circuit, sheet)) && worked(wwsim_save(circuit, saved)) &&
        worked(wwsim_load(saved, NULL, &loaded)))
        pulse_the_gate(loaded);
    wwsim_free(circuit);
    wwsim_free(loaded);
    unlink(saved);
    unlink(sheet);
}

static void edit(const char *unused)
{
    uint8_t wire[] = {WWSIM_HEAD, WWSIM_CONDUCTOR, WWSIM_CONDUCTOR}, cells[3];
    const wwsim_vector origin = {0, 0, 0}, size = {3, 1, 1};
    wwsim_circuit *circuit;
    if (worked(wwsim_create(size, NULL, NULL, &circuit)) &&
        worked(wwsim_write(circuit, origin, size, wire)) &&
        worked(wwsim_set_ports(circuit, &(wwsim_port){"end", {2, 0, 0}}, 1)) &&
        worked(wwsim_step(circuit, 1, 0)) && worked(wwsim_read(circuit, origin, size, cells)) &&
        worked(wwsim_step_many(wire, 1, size, 26, 1, NULL, 0, NULL))) {
        assert_memory_equal(cells, ((uint8_t[]){WWSIM_TAIL, WWSIM_HEAD, WWSIM_CONDUCTOR}), 3);
        assert_memory_equal(cells, wire, 3);
    }
    wwsim_free(circuit);
}

static void build(const char *design)
{
    wwsim_circuit *circuit;
    if (!worked(wwsim_load(design, NULL, &circuit)))
        assert_null(circuit);
    wwsim_free(circuit);
}

static void refuse_each(void (*calls)(const char *), const char *argument)
{
    for (int32_t turn = 1; turn == 1 || allocations >= turn - 1; turn++) {
        allocations = 0;
        refused = turn;
        calls(argument);
        assert_true(allocations > 0);
    }
    refused = 0;
}

TEST(while_stepping)
{
    static const char *const engines[] = {"auto", "simd", "graph", "hashlife", "logic"};
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        refuse_each(simulate, engines[i]);
}

TEST(while_editing)
{
    refuse_each(edit, NULL);
}

TEST(while_building)
{
    refuse_each(build, "patterns/multiplexer.wwd");
}

TEST(while_saving)
{
    assert_non_null(mkdtemp(folder));
    snprintf(sheet, sizeof sheet, "%s/sheet.png", folder);
    refuse_each(save_and_load, "vox");
    refuse_each(save_and_load, "ww.gz");
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(while_stepping),
        cmocka_unit_test(while_editing),
        cmocka_unit_test(while_building),
        cmocka_unit_test(while_saving),
    };
    return cmocka_run_group_tests_name("exhaustion", tests, NULL, NULL) != 0;
}
