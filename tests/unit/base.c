// Numbers, words and the wire's topology.
#include "testing.h"

#include "base/narrowing.h"
#include "base/parse.h"
#include "circuit/topology.h"

TEST(counts_are_exact)
{
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {
        {"0", 0},          {"1_000", 1000},    {"1e15", 1000000000000000},        {"2.5E3", 2500},
        {"2^20", 1048576}, {"1e+06", 1000000}, {"9223372036854775807", INT64_MAX}};
    static const char *const bad[] = {"",   "-1", "1.5",  "1.000", "1,000", "1e",
                                      "_1", "1_", "0x10", "1e-3",  "ten",   "2^"};
    static const char *const huge[] = {"2^63", "1e19", "18446744073709551616", "9^999999999999"};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_succeeds(parse_count(span_of(good[i].text), &value, &error));
        assert_int_equal(value, good[i].value);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(parse_count(span_of(bad[i]), &value, &error), "not a whole number");
    for (size_t i = 0; i < COUNT_OF(huge); i++)
        assert_refused(parse_count(span_of(huge[i]), &value, &error), "limit");
}

TEST(words_may_be_quoted)
{
    Strings words = {0};
    assert_succeeds(
        text_split(span_of(" a//b\t\"c // d\" \"e\"\"f\" \"\" // rest"), &words, &error));
    assert_int_equal(words.count, 4);
    assert_string_equal(words.items[0], "a//b");
    assert_string_equal(words.items[1], "c // d");
    assert_string_equal(words.items[2], "e\"f");
    assert_string_equal(words.items[3], "");
    assert_refused(text_split(span_of("\"open"), &words, &error), "never closed");
    strings_free(&words);
}

TEST(printable_text_keeps_letters_and_replaces_the_rest)
{
    char *text = text_printable(span_of("é\x1b[\xff<"));
    assert_string_equal(text, "é\xef\xbf\xbd[\xef\xbf\xbd<");
    free(text);
}

TEST(pieces_and_ends_depend_on_the_neighborhood)
{
    // A chain of four whose links are a face, an edge and a corner, across a brick's border.
    static const uint64_t pieces[] = {1, 2, 3}, ends[] = {2, 3, 4};
    Circuit *circuit = circuit_create(vec3(10, 3, 2));
    const Vec3 cells[] = {vec3(6, 0, 0), vec3(7, 0, 0), vec3(8, 1, 0), vec3(9, 2, 1)};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        circuit_set(circuit, cells[i], CELL_CONDUCTOR);
    for (size_t n = 0; n < COUNT_OF(all_neighborhoods); n++) {
        circuit->neighborhood = all_neighborhoods[n];
        Topology topology;
        assert_succeeds(topology_survey(&topology, circuit, 1, &error));
        assert_int_equal(topology.pieces, pieces[n]);
        assert_int_equal(topology.end_count, ends[n]);
        assert_true(vec3_equal(topology.ends.items[0], cells[0]));
        topology_free(&topology);
    }
    circuit_destroy(circuit);
}

TEST(a_multiple_is_narrowed_to_the_period_if_it_is_one)
{
    for (uint64_t period = 1; period <= 100; period++) {
        for (uint64_t multiple = 1; multiple <= 1000; multiple++) {
            Narrowing narrowing = narrowing_begin(multiple);
            uint64_t passed = 0; // since the last equal state
            bool equal;
            do {
                assert_true(narrowing.distance > passed);
                equal = narrowing.distance % period == 0;
                passed = equal ? 0 : narrowing.distance;
            } while (narrowing_continues(&narrowing, equal));
            assert_int_equal(equal ? narrowing.multiple : 0, multiple % period ? 0 : period);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact),
        cmocka_unit_test(a_multiple_is_narrowed_to_the_period_if_it_is_one),
        cmocka_unit_test(words_may_be_quoted),
        cmocka_unit_test(printable_text_keeps_letters_and_replaces_the_rest),
        cmocka_unit_test(pieces_and_ends_depend_on_the_neighborhood),
    };
    return cmocka_run_group_tests_name("base", tests, NULL, NULL) != 0;
}
