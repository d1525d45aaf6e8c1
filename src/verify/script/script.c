#include "verify/script/script.h"

#include "circuit/coordinates.h"
#include "circuit/ports.h"
#include "formats/table.h"
#include "os/command_line.h"
#include "os/files.h"
#include "synth/open.h"
#include "verify/script/play.h"
#include "verify/script/steps.h"
#include "verify/script/table_rows.h"
#include "verify/script/table_timing.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Script *script;
    Substitute substitute;
    Fixture *fixture;
    Test *test;
    uint64_t blamed_line;
} Parser;

static const OptionGroup loading_groups[] = {{"Loading", load_option_table, 0}, {0}};

static char *circuit_path(const Parser *parser, const CommandLine *line)
{
    if (parser->substitute.path)
        return text_copy(parser->substitute.path);
    return path_beside(parser->script->path, line->operands.items[0]);
}

static bool load_circuit(const Parser *parser, const CommandLine *line, const LoadOptions *options,
                         Loaded *loaded, Error *error)
{
    if (line->operands.count != 1)
        return fail_input(error,
                          "write 'circuit FILE [OPTION...]', with quotes if the path has spaces");
    if (parser->substitute.circuit) {
        loaded->circuit = circuit_copy(parser->substitute.circuit, error);
        return loaded->circuit != NULL;
    }
    char *path = circuit_path(parser, line);
    const bool makes_sense =
        open_circuit(path, options, loaded, error) && load_require_sense(path, loaded, error);
    free(path);
    return makes_sense;
}

static bool declare_circuit(Parser *parser, const Strings *words, Error *error)
{
    Script *script = parser->script;
    if (!ARRAY_TRY_RESERVE(script->fixtures, script->fixtures.count + 1, error))
        return false;
    CommandLine line = {0};
    LoadOptions options = {.beside = script->path};
    Loaded loaded = {0};
    bool valid = command_line_parse(loading_groups, (const char *const *)words->items + 1,
                                    words->count - 1, &options, &line, error);
    if (valid)
        valid = load_circuit(parser, &line, &options, &loaded, error);
    strings_append(&script->warnings, &loaded.unused_options);
    strings_append(&script->warnings, &loaded.warnings);
    if (valid) {
        ARRAY_PUSH(script->fixtures, (Fixture){circuit_path(parser, &line), loaded.circuit,
                                               loaded.circuit->generation});
        const uint64_t cycle = loaded.circuit->timing.of[TIMING_CYCLE];
        if (cycle && loaded.circuit->generation % cycle)
            debug_forget_memories(&loaded.circuit->debug);
        loaded.circuit->generation = 0;
        loaded.circuit = NULL;
        parser->fixture = ARRAY_LAST(script->fixtures);
    }
    loaded_free(&loaded);
    options_release(loading_groups, &options);
    command_line_free(&line);
    return valid;
}

static bool check_new_name(const Fixture *fixture, const char *name, bool may_move_port,
                           Error *error)
{
    if ((!may_move_port && ports_find(fixture->circuit, name)) ||
        names_find(&fixture->declared_ports, name) != NAME_MISSING ||
        names_find(&fixture->bus_names, name) != NAME_MISSING)
        return fail_input(error, "the name '%s' is given twice", name);
    return true;
}

static bool declare_port(Fixture *fixture, const Line *line)
{
    if (line->count != 3)
        return fail_input(line->error, "write 'port NAME X,Y,Z'");
    const char *name = line->words[1];
    Vec3 at;
    if (!parse_position(span_of(line->words[2]), &at, line->error))
        return false;
    // Moving one of the circuit's own ports would change the tests above.
    if (!check_new_name(fixture, name, !fixture->tests.count, line->error))
        return false;
    if (!names_add(&fixture->declared_ports, name, line->error))
        return false;
    return ports_place(fixture->circuit, name, at, line->error);
}

static bool declare_bus(Fixture *fixture, const Line *line)
{
    if (line->count < 3 || line->count - 2 > BUS_MOST_PORTS)
        return fail_input(line->error, "write 'bus NAME PORT...', with 1 to %d ports",
                          BUS_MOST_PORTS);
    if (!check_new_name(fixture, line->words[1], false, line->error))
        return false;
    Signal bus = {.name = names_add(&fixture->bus_names, line->words[1], line->error)};
    if (!bus.name)
        return false;
    for (size_t i = 2; i < line->count; i++) {
        Signal port;
        if (!line_find_port(line, line->words[i], &port))
            return false;
        for (uint32_t earlier = 0; earlier < bus.width; earlier++)
            if (bus.ports[earlier] == port.ports[0])
                return fail_input(line->error, "the port '%s' is given twice", port.name);
        bus.ports[bus.width++] = port.ports[0];
    }
    return ARRAY_TRY_PUSH(fixture->buses, line->error, bus);
}

static bool finish_test(Test *test, const Circuit *circuit, Error *error)
{
    if (test->is_table)
        return table_finish(test, circuit, error);
    for (size_t i = 0; i < test->steps.count; i++)
        if (test->steps.items[i].kind >= EXPECT_FIRES_AT ||
            test->steps.items[i].kind == STEP_RUN_UNTIL)
            return true;
    return fail_input(error, "the test '%s' has no expect line, so it could never fail",
                      test->name);
}

typedef struct {
    const Test *test;
    const Circuit *circuit;
    Error *error;
} CutCheck;

// A tap that is cut would read as a value that its signal does not have.
static bool check_tap_is_not_cut(void *context, size_t number, uint64_t since)
{
    const CutCheck *check = context;
    const Port *port = &check->circuit->ports.items[number];
    for (size_t i = 0; i < check->test->steps.count && port->is_tap; i++) {
        const Step *step = &check->test->steps.items[i];
        if (step->kind == STEP_CUT && box_holds(step->box, port->at))
            return fail_input(check->error,
                              "the test reads the %s at %d,%d,%d, which line %" PRIu64 " cuts",
                              port->name, XYZ(port->at), step->line);
    }
    return true;
}

static bool end_test(Parser *parser, Error *error)
{
    Test *test = parser->test;
    parser->test = NULL;
    if (!test)
        return true;
    const Circuit *circuit = ARRAY_LAST(parser->script->fixtures)->circuit;
    if (finish_test(test, circuit, error) &&
        test_visit_reads(test, check_tap_is_not_cut, &(CutCheck){test, circuit, error}))
        return true;
    parser->blamed_line = test->line;
    return false;
}

static bool add_test(Parser *parser, Test test, Error *error)
{
    Fixture *fixture = parser->fixture;
    const size_t twin = names_find(&fixture->test_names, test.name);
    if (twin != NAME_MISSING)
        return fail_input(error, "the name '%s' is given twice; it is also on line %" PRIu64,
                          test.name, fixture->tests.items[twin].line);
    test.saved_generation = fixture->saved_generation;
    test.name = names_add(&fixture->test_names, test.name, error);
    if (!test.name || !ARRAY_TRY_PUSH(fixture->tests, error, test))
        return false;
    parser->test = ARRAY_LAST(fixture->tests);
    return true;
}

// The name is the rest of the line as it stands, quotes and all.
static bool begin_test(Parser *parser, bool is_table, Span name, Error *error)
{
    const uint64_t line = parser->blamed_line;
    if (!end_test(parser, error))
        return false;
    if (!name.size)
        return fail_input(error, "a %s needs a name", is_table ? "table" : "test");
    char *printable = text_printable(name);
    const bool added =
        add_test(parser, (Test){.name = printable, .line = line, .is_table = is_table}, error);
    free(printable);
    return added;
}

static bool parse_test_line(const Line *line)
{
    static const struct {
        const char *word;
        bool (*parse)(const Line *line);
        bool in_test, in_table;
    } kinds[] = {
        {"pulse", line_pulse, true, true},    {"run", line_run, true, true},
        {"cut", line_edit, true, true},       {"wire", line_edit, true, true},
        {"expect", line_expect, true, false}, {"latency", line_latency, false, true},
        {"every", line_every, false, true},   {"strict", line_strict, false, true},
        {"for", line_for, false, true},
    };
    Test *test = line->test;
    const char *word = line->words[0];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(word, kinds[i].word) != 0)
            continue;
        if (!test || !(test->is_table ? kinds[i].in_table : kinds[i].in_test))
            return fail_input(line->error, "'%s' belongs in a %s", word,
                              kinds[i].in_test ? "test" : "table");
        if ((kinds[i].in_test || kinds[i].parse == line_strict) && test->table.columns.count)
            return fail_input(line->error, "'%s' must stand before the table's header", word);
        const size_t most_steps = kinds[i].parse == line_pulse ? line->count : 1;
        if (!ARRAY_TRY_RESERVE(test->steps, test->steps.count + most_steps, line->error))
            return false;
        return kinds[i].parse(line);
    }
    if (test && test->table.columns.count && span_only((Span){word, 1}, DECIMAL_DIGITS))
        return fail_input(line->error, "a row needs '->' between its inputs and its outputs");
    if (test && test->is_table && line_find_output(line, word, &(Signal){0}))
        return fail_input(line->error, "a header needs '->' between its inputs and its outputs");
    static const char *const declarations[] = {"circuit", "port", "bus", "test", "table"};
    const char *known[COUNT_OF(declarations) + COUNT_OF(kinds) + 1] = {0};
    memcpy(known, declarations, sizeof declarations);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        known[COUNT_OF(declarations) + i] = kinds[i].word;
    return line_fail_unknown(line, word, known);
}

static bool fail_for_no_circuit(Span word, Error *error)
{
    return fail_input(error, "'%.*s' needs a line 'circuit FILE' above it", SHOW(word));
}

static bool parse_words(Parser *parser, const Lines *lines, const Strings *words, Error *error)
{
    const Line line = {parser->script,
                       parser->fixture,
                       parser->test,
                       lines->number,
                       text_before_comment(lines->line),
                       words->items,
                       words->count,
                       error};
    const Span first = span_of(words->items[0]);
    const bool has_arrow = parser->test && parser->test->is_table && span_contains(line.text, "->");
    const bool quotes_first = span_starts(span_trim(line.text), "\"");
    if (span_is(first, "circuit") && !(has_arrow && quotes_first)) {
        if (!end_test(parser, error))
            return false;
        return declare_circuit(parser, words, error);
    }
    if (has_arrow)
        return line_arrow(&line);
    if (!span_is(first, "port") && !span_is(first, "bus"))
        return parse_test_line(&line);
    if (!parser->fixture)
        return fail_for_no_circuit(first, error);
    if (span_is(first, "port"))
        return declare_port(parser->fixture, &line);
    return declare_bus(parser->fixture, &line);
}

static bool parse_line(Parser *parser, const Lines *lines, Error *error)
{
    Span rest = text_before_comment(lines->line);
    const Span first = span_take_word(&rest);
    if (!first.size)
        return true;
    if (span_is(first, "test") || span_is(first, "table")) {
        if (!parser->fixture)
            return fail_for_no_circuit(first, error);
        return begin_test(parser, span_is(first, "table"), rest, error);
    }
    Strings words = {0};
    const bool parsed =
        text_split(lines->line, &words, error) && parse_words(parser, lines, &words, error);
    strings_free(&words);
    return parsed;
}

static bool parse_text(Script *script, Span text, Substitute substitute, Error *error)
{
    const char *path = script->path;
    if (!text_check_plain(text, error))
        return fail_within(error, "%s: ", path);
    Parser parser = {script, substitute};
    bool parsed = true;
    for (Lines lines = lines_of(text); parsed && lines_next(&lines);) {
        parser.blamed_line = lines.number;
        parsed = parse_line(&parser, &lines, error);
        if (!parsed && parser.blamed_line == lines.number)
            text_blame_odd_blank(lines.line, error);
    }
    if (!parsed || !end_test(&parser, error))
        return fail_within(error, "%s:%" PRIu64 ": ", path, parser.blamed_line);
    for (size_t i = 0; i < script->fixtures.count; i++)
        if (script->fixtures.items[i].tests.count)
            return true;
    return fail_input(error, "%s:1: the file holds no test", path);
}

bool script_parse(const char *path, Span text, Substitute substitute, Script *script, Error *error)
{
    *script = (Script){.path = path};
    if (parse_text(script, text, substitute, error))
        return true;
    const bool is_circuit =
        path_ends_with(path, ".wwd") || (format_by_path(path) && format_by_content(text));
    if (is_circuit && !script->fixtures.count)
        return fail_input(
            error, "%s is a circuit; give a .wwtest file that names it in a line 'circuit FILE'",
            path);
    return false;
}

static void test_free(Test *test)
{
    for (size_t i = 0; i < test->steps.count; i++) {
        ARRAY_FREE(test->steps.items[i].generations);
        free(test->steps.items[i].path);
        if (test->steps.items[i].specification)
            specification_free(test->steps.items[i].specification);
        free(test->steps.items[i].specification);
    }
    ARRAY_FREE(test->steps);
    table_free(&test->table);
}

void script_free(Script *script)
{
    for (size_t r = 0; r < script->fixtures.count; r++) {
        Fixture *fixture = &script->fixtures.items[r];
        for (size_t i = 0; i < fixture->tests.count; i++)
            test_free(&fixture->tests.items[i]);
        ARRAY_FREE(fixture->tests);
        ARRAY_FREE(fixture->buses);
        names_free(&fixture->bus_names);
        names_free(&fixture->test_names);
        names_free(&fixture->declared_ports);
        names_free(&fixture->other_names);
        circuit_destroy(fixture->circuit);
        free(fixture->path);
    }
    ARRAY_FREE(script->fixtures);
    strings_free(&script->warnings);
}

bool script_selects(const Script *script, const Test *test, const char *filter)
{
    return !filter || strstr(test->name, filter) || strstr(script->path, filter);
}
