// Fault coverage against one run for each fault on the reference stepper. The tests are random too:
// each grows a line at a time, and keeps the lines with which the undamaged circuit passes.
#include "circuits.h"
#include "referee.h"
#include "testing.h"

#include "circuit/ports.h"
#include "formats/save.h"
#include "verify/faults/alone.h"
#include "verify/faults/coverage.h"

#include <unistd.h>

enum {
    GOLDENS = 4,
    TESTS_A_SCRIPT = 2,
};

static Pool *pool;
static char folder[] = "/tmp/wwsim-faults-XXXXXX";

typedef struct {
    Grid grid;
    Circuit *circuit;
    Grid goldens[GOLDENS];
    int32_t golden_count;
    char *text;
    Referee end; // of the last test, so far
} Sample;

static bool parse(const Sample *sample, const char *text, Script *script)
{
    char *path = memory_format("%s/a.wwtest", folder);
    const bool parsed = script_parse(path, span_of(text), (Substitute){.circuit = sample->circuit},
                                     script, &(Error){0});
    free(path);
    return parsed;
}

static Referee referee_of(const Sample *sample, const Grid *grid)
{
    return (Referee){sample->circuit, sample->goldens, &sample->grid, grid_copy(grid)};
}

// Takes over `lines`.
static bool try_lines(Sample *sample, char *lines)
{
    char *text = memory_format("%s%s", sample->text, lines);
    Script script;
    Referee referee = referee_of(sample, &sample->grid);
    const bool passes = parse(sample, text, &script) &&
                        referee_passes(&referee, ARRAY_LAST(script.fixtures.items[0].tests));
    grid_free(passes ? &sample->end.grid : &referee.grid);
    free(passes ? sample->text : text);
    if (passes) {
        sample->end = referee;
        sample->text = text;
    }
    script_free(&script);
    free(lines);
    return passes;
}

static char *random_box(const Sample *sample)
{
    const Box all = box_of_size(sample->grid.size);
    const Vec3 low =
        box_nearest(all, vec3_add(random_wire_cell(&sample->grid), vec3(0, random_below(2), 0)));
    const Vec3 high = box_nearest(all, vec3_add(low, vec3(random_below(2), random_below(2), 0)));
    return memory_format("%d,%d,%d..%d,%d,%d", XYZ(low), XYZ(high));
}

static char *random_step(const Sample *sample)
{
    const int32_t port = random_below(REFEREE_PORTS), kind = random_below(10);
    if (kind < 3)
        return memory_format("pulse p%d\n", port);
    if (kind < 6)
        return memory_format("run %d\n", random_below(16));
    if (kind < 8)
        return memory_format("run until p%d within %d\n", port, 1 + random_below(30));
    char *box = random_box(sample),
         *step = memory_format("%s %s\n", kind == 8 ? "cut" : "wire", box);
    free(box);
    return step;
}

static char *expect_golden(Sample *sample)
{
    if (sample->golden_count == GOLDENS)
        return memory_format("\n");
    const int32_t number = sample->golden_count++;
    sample->goldens[number] = grid_copy(&sample->end.grid);
    Circuit *state = grid_to_circuit(&sample->end.grid);
    char *path = memory_format("%s/%d.ww", folder, number);
    assert_succeeds(save_edited(state, path, &(SaveOptions){&format_ww}, NULL, &error));
    free(path);
    circuit_destroy(state);
    if (random_below(2))
        return memory_format("expect state %d.ww\n", number);
    return memory_format("expect state %d.ww within 2,1,0..%d,9,9\n", number, 3 + random_below(6));
}

static char *expect_firings(const Sample *sample, int32_t port)
{
    const int32_t now = (int32_t)sample->end.now, since = random_below(2) * random_below(now + 1);
    char list[REFEREE_GENERATIONS] = "";
    int32_t count = 0, last = 0, gap = 0;
    for (int32_t at = since; at <= now; at++) {
        if (sample->end.fired.at[port][at]) {
            sprintf(list + strlen(list), " %d", at);
            count++;
            gap = at - last;
            last = at;
        }
    }
    const int32_t kind = random_below(count > 1 ? 7 : 4);
    if (kind > 3)
        return memory_format("expect p%d fires every %d since %d\n", port, gap, since);
    if (kind == 3)
        return memory_format("expect p%d fires at%s since %d\n", port, list, since);
    static const char *const bounds[] = {"", "at least", "at most"};
    return memory_format("expect p%d fires %s %d times since %d\n", port, bounds[kind], count,
                         since);
}

static char *random_expectation(Sample *sample)
{
    const Grid *grid = &sample->end.grid;
    const int32_t port = random_below(REFEREE_PORTS), wait = random_below(40);
    switch (random_below(8)) {
    case 0:
        return memory_format("expect p%d is %s\n", port,
                             cell_name(grid_get(grid, sample->circuit->ports.items[port].at)));
    case 1:
        return memory_format("expect heads %d\n", (int32_t)grid_heads(grid));
    case 2:
        return memory_format("expect period %d within %d\n",
                             (int32_t)grid_period(grid, (uint64_t)wait, 30), wait);
    case 3:
        return expect_golden(sample);
    default:
        return expect_firings(sample, port);
    }
}

static void add_table(Sample *sample, int32_t number)
{
    const int32_t latency = random_below(8), width = random_below(2) * random_below(12);
    char *step = random_step(sample);
    char *head =
        memory_format("table t%d\n%s%s\nlatency %d..%d p3=%d\n%s%d\np0 p1 -> p2 p3\n", number, step,
                      random_below(2) ? "strict" : "", latency, latency + width, random_below(12),
                      random_below(2) ? "every " : "//", 3 + width + random_below(5));
    bool begun = false;
    for (int32_t row = 0; row < 6; row++) {
        const int32_t inputs = random_below(4);
        bool added = false;
        for (int32_t outputs = 0; outputs < 4 && !added; outputs++)
            added =
                try_lines(sample, memory_format("%s%d %d -> %d %d\n", begun ? "" : head, inputs / 2,
                                                inputs % 2, outputs / 2, outputs % 2));
        begun |= added;
    }
    free(head);
    free(step);
}

static void add_test(Sample *sample, int32_t number)
{
    static const char always[] = "expect p0 fires at most 9999 times\n";
    if (!try_lines(sample, memory_format("test t%d\npulse p0\n%s", number, always)))
        return;
    for (int32_t round = 0; round < 2; round++) {
        for (int32_t i = 0; i < 4; i++)
            try_lines(sample, random_step(sample));
        try_lines(sample, random_expectation(sample));
    }
}

static Sample random_sample(Vec3 size, int32_t wires)
{
    Sample sample = {
        random_wires(size, all_neighborhoods[random_below(3)], wires, random_below(2) * 30),
        .text = memory_format("circuit a\n")};
    if (!random_below(3))
        add_ring(&sample.grid, vec3(0, 0, 0), 3 + random_below(2));
    sample.circuit = grid_to_circuit(&sample.grid);
    for (int32_t port = 0; port < REFEREE_PORTS;) {
        const Vec3 at = random_wire_cell(&sample.grid);
        bool is_new = true;
        for (int32_t earlier = 0; earlier < port; earlier++)
            is_new &= !vec3_equal(sample.circuit->ports.items[earlier].at, at);
        if (is_new)
            assert_succeeds(
                ports_place(sample.circuit, (char[]){'p', (char)('0' + port++), 0}, at, &error));
    }
    for (int32_t number = random_below(TESTS_A_SCRIPT); number < TESTS_A_SCRIPT; number++)
        (random_below(3) ? add_test : add_table)(&sample, number);
    return sample;
}

static void sample_free(Sample *sample)
{
    for (int32_t i = 0; i < sample->golden_count; i++)
        grid_free(&sample->goldens[i]);
    grid_free(&sample->end.grid);
    grid_free(&sample->grid);
    circuit_destroy(sample->circuit);
    free(sample->text);
}

static bool is_port(const Sample *sample, Vec3 at)
{
    for (size_t port = 0; port < REFEREE_PORTS; port++)
        if (vec3_equal(sample->circuit->ports.items[port].at, at))
            return true;
    return false;
}

static bool is_site(const Sample *sample, FaultKind kind, Vec3 at)
{
    const bool is_wire = grid_get(&sample->grid, at) != CELL_EMPTY;
    if (kind == FAULT_CUT)
        return is_wire && !is_port(sample, at);
    int32_t touched = 0;
    for (int32_t i = 0; i < AROUND; i++)
        touched += vec3_manhattan(vec3_around(i), vec3(0, 0, 0)) <=
                       neighborhood_reach(sample->grid.neighborhood) &&
                   grid_get(&sample->grid, vec3_add(at, vec3_around(i))) != CELL_EMPTY;
    return !is_wire && touched >= 2;
}

static bool reference_catches(const Sample *sample, const FaultList *fault_list, Vec3 site,
                              const Test *test)
{
    Referee referee = referee_of(sample, &sample->grid);
    for (uint64_t i = 0; i < vec3_volume(sample->grid.size); i++) {
        const Vec3 at = grid_position(&sample->grid, i);
        if (vec3_distance(at, site) <= fault_list->radius && !is_port(sample, at))
            grid_set(&referee.grid, at,
                     fault_list->kind == FAULT_CUT ? CELL_EMPTY : CELL_CONDUCTOR);
    }
    const bool passes = referee_passes(&referee, test);
    grid_free(&referee.grid);
    return !passes;
}

// Every few faults are also judged alone, as those of a very long test would be.
static bool judge_each_test(const Sample *sample, const Coverage *coverage, size_t fault,
                            SimOptions options)
{
    const FaultList *fault_list = &coverage->fault_list;
    bool caught = false;
    for (size_t i = 0; i < coverage->tests.count; i++) {
        const FaultTest *fault_test = &coverage->tests.items[i];
        const bool expected =
            reference_catches(sample, fault_list, fault_list->sites.items[fault], fault_test->test);
        bool alone = expected;
        if (fault % 5 == 0)
            assert_succeeds(alone_judge(fault_test, fault_list, fault, options, &alone, &error));
        if (alone != expected)
            fail_msg("alone, at %d,%d,%d:\n%s", XYZ(fault_list->sites.items[fault]), sample->text);
        caught |= expected;
    }
    return caught;
}

typedef struct {
    size_t caught, missed, most_faults;
} Tally;

static void check_sample(const Sample *sample, FaultKind kind, int32_t radius, Tally *tally)
{
    Script script;
    Coverage coverage = {{sample->circuit, kind, radius}};
    const bool has_tests = parse(sample, sample->text, &script);
    for (size_t i = 0; has_tests && i < script.fixtures.items[0].tests.count; i++)
        assert_succeeds(coverage_add_test(&coverage, sample->circuit,
                                          &script.fixtures.items[0].tests.items[i], &error));
    CoverageOptions options = {pool, {.run.engine_options = {pool, GL_ANY_DEVICE}}};
    const char *set = instruction_set_names[random_below(INSTRUCTION_SETS)];
    if (instruction_set_choose(set, &(InstructionSet){0}, &(Error){0}))
        options.sim.run.engine_options.instruction_set = set;
    assert_succeeds(coverage_measure(&coverage, &options, &error));

    size_t fault = 0;
    for (uint64_t i = 0; has_tests && i < vec3_volume(sample->grid.size); i++) {
        const Vec3 at = grid_position(&sample->grid, i);
        if (!is_site(sample, kind, at))
            continue;
        assert_true(fault < coverage.fault_list.sites.count &&
                    vec3_equal(coverage.fault_list.sites.items[fault], at));
        const bool caught = judge_each_test(sample, &coverage, fault, options.sim);
        if (coverage.caught[fault++] != caught)
            fail_msg("the fault at %d,%d,%d should be %s:\n%s", XYZ(at),
                     caught ? "caught" : "missed", sample->text);
        *(caught ? &tally->caught : &tally->missed) += 1;
    }
    assert_true(!has_tests || fault == coverage.fault_list.sites.count);
    tally->most_faults = MAX(tally->most_faults, fault);
    coverage_free(&coverage);
    script_free(&script);
}

static void check_kind(FaultKind kind, int32_t radius, int32_t samples)
{
    static const char *const wanted[] = {
        "\nrun until",   "\ncut", "\nwire",     "fires every", "at least", " is ", "expect heads",
        "expect period", ".ww\n", ".ww within", "\nstrict",    "\nevery",  "\n//"};
    size_t seen[COUNT_OF(wanted)] = {0};
    Tally tally = {0};
    random_seed(1 + kind + 2 * (uint64_t)radius);
    for (int32_t i = 0; i < samples; i++) {
        Sample sample = random_sample(vec3(12, 9, 1 + i % 2), 2 + i % 3);
        check_sample(&sample, kind, radius, &tally);
        for (size_t j = 0; j < COUNT_OF(wanted); j++)
            seen[j] += strstr(sample.text, wanted[j]) != NULL;
        sample_free(&sample);
    }
    for (size_t j = 0; j < COUNT_OF(wanted); j++)
        if (seen[j] < 3)
            fail_msg("too few tests have '%s'", wanted[j]);
    assert_true(tally.caught > tally.missed / 10 && tally.missed > tally.caught / 10);
}

TEST(cuts_are_caught_as_on_the_reference)
{
    check_kind(FAULT_CUT, 0, 300);
}

TEST(hits_are_caught_as_on_the_reference)
{
    check_kind(FAULT_CUT, 1, 100);
}

TEST(shorts_are_caught_as_on_the_reference)
{
    check_kind(FAULT_SHORT, 0, 100);
}

TEST(faults_may_fill_several_batches)
{
    Tally tally = {0};
    random_seed(7);
    for (int32_t i = 0; i < 3; i++) {
        Sample sample = random_sample(vec3(20, 14, 5), 14);
        check_sample(&sample, FAULT_SHORT, 0, &tally);
        sample_free(&sample);
    }
    assert_true(tally.most_faults > LANE_COUNT && tally.caught && tally.missed);
}

static void remove_folder(void)
{
    for (int32_t i = 0; i < GOLDENS; i++) {
        char *path = memory_format("%s/%d.ww", folder, i);
        unlink(path);
        free(path);
    }
    rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_are_caught_as_on_the_reference),
        cmocka_unit_test(hits_are_caught_as_on_the_reference),
        cmocka_unit_test(shorts_are_caught_as_on_the_reference),
        cmocka_unit_test(faults_may_fill_several_batches),
    };
    if (!mkdtemp(folder))
        return 1;
    pool = pool_create(2);
    const int failures = cmocka_run_group_tests_name("faults", tests, NULL, NULL);
    pool_destroy(pool);
    remove_folder();
    return failures != 0;
}
