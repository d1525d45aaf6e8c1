// The test runner, with engines that lie.
#include "testing.h"

#include "verify/suite.h"

static Pool *pool;
static int32_t writes, faulty_write;

// In one of its runs it loses every electron.
static bool lose_electrons_once(Engine *engine, Error *error)
{
    if (++writes == faulty_write)
        circuit_clear_electrons(engine->circuit);
    return engine_graph.write(engine, error);
}

static bool report_no_firings(Engine *engine, Batch *batch, Error *error)
{
    const bool advanced = engine_graph.advance(engine, batch, error);
    batch->firings.count = 0;
    return advanced;
}

// Returns the report of the script's one test, or NULL if it passed. The caller frees it.
static char *run_against(const EngineClass *other, const char *text)
{
    ScriptSource source = {"a.wwtest", {memory_format("circuit patterns/xor.ww\n%s", text)}};
    source.text.count = strlen(source.text.items);
    const SuiteOptions options = {.sim.run.engine_options = {pool, GL_ANY_DEVICE},
                                  .engines = {&engine_simd, other},
                                  .engine_count = 2};
    writes = 0;
    FileResult result = suite_run_file(&source, 1, &options);
    assert_int_equal(result.tests.count, 1);
    assert_int_equal(result.tests.items[0].kind, ERROR_NONE);
    char *report = result.tests.items[0].report;
    result.tests.items[0].report = NULL;
    file_result_free(&result);
    ARRAY_FREE(source.text);
    return report;
}

static void assert_reports(char *report, const char *fragment)
{
    assert_contains(report ? report : "(passed)", fragment);
    free(report);
}

TEST(engines_must_agree_on_every_row_of_a_table)
{
    // No input gets as far as the output, so the rows hold whatever an engine does.
    static const char table[] = "table t\nlatency 2\na -> out\n1 -> 0\n1 -> 0\n1 -> 0\n";
    EngineClass liar = engine_graph;
    liar.name = "liar";
    liar.write = lose_electrons_once;
    faulty_write = 0;
    assert_null(run_against(&liar, table));
    const int32_t all_writes = writes;
    for (int32_t row = 0; row < 3; row++) {
        faulty_write = all_writes - 2 + row;
        char *expected = memory_format("a.wwtest:%d: the engines simd and liar disagree", 5 + row);
        assert_reports(run_against(&liar, table), expected);
        free(expected);
    }
}

TEST(engines_must_agree_on_ports_that_no_line_reads)
{
    EngineClass liar = engine_graph;
    liar.name = "liar";
    liar.advance = report_no_firings;
    assert_reports(run_against(&liar, "test t\npulse a\nrun 50\nexpect heads 0\n"),
                   "simd and liar disagree");
    assert_reports(run_against(&liar, "test t\npulse a\nrun 50\nexpect out fires at 9\n"),
                   "on engine liar");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_must_agree_on_every_row_of_a_table),
        cmocka_unit_test(engines_must_agree_on_ports_that_no_line_reads),
    };
    pool = pool_create(1);
    const int failures = cmocka_run_group_tests_name("suite", tests, NULL, NULL);
    pool_destroy(pool);
    return failures != 0;
}
