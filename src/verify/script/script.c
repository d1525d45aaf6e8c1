#include "verify/script/script.h"

#include "circuit/coordinates.h"
#include "circuit/ports.h"
#include "formats/load.h"
#include "os/files.h"
#include "verify/script/lines.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Script *script;
    Rig *rig;
    Test *test;
    uint64_t blamed_line;
} Parser;

static const OptionGroup loading_groups[] = {{"Loading", load_option_table, 0}, {0}};

static bool parse_circuit_line(const char *script, const Strings *words, LoadOptions *options,
                               char **path, Error *error)
{
    Strings operands = {0};
    const bool parsed =
        options_parse(loading_groups, (const char *const *)words->items + 1, words->count - 1,
                      options, &operands, error) &&
        (operands.count == 1 ||
         fail_input(error, "write 'circuit FILE [OPTION...]', with quotes if the path has spaces"));
    *path = parsed ? path_beside(script, operands.items[0]) : NULL;
    strings_free(&operands);
    return parsed;
}

static bool declare_circuit(Parser *parser, const Strings *words, Error *error)
{
    Script *script = parser->script;
    LoadOptions options = {0};
    Loaded loaded = {0};
    char *path;
    const bool valid =
        parse_circuit_line(script->path, words, &options, &path, error) &&
        load_path(path, &options, &loaded, error) && load_require_wire(path, &loaded, error) &&
        (!loaded.near_misses.count || fail_input(error, "%s", loaded.near_misses.items[0]));
    for (size_t i = 0; i < loaded.warnings.count; i++)
        strings_add(&script->warnings, "%s", loaded.warnings.items[i]);
    if (valid) {
        loaded.circuit->generation = 0;
        ARRAY_PUSH(script->rigs, (Rig){.circuit = loaded.circuit});
        loaded.circuit = NULL;
        parser->rig = ARRAY_LAST(script->rigs);
    }
    loaded_free(&loaded);
    options_release(loading_groups, &options);
    free(path);
    return valid;
}

static bool declare_name(Rig *rig, const char *name, bool may_move_port, Error *error)
{
    bool taken = !may_move_port && ports_find(rig->circuit, name);
    for (size_t i = 0; i < rig->names.count; i++)
        taken |= strcmp(rig->names.items[i], name) == 0;
    strings_add(&rig->names, "%s", name);
    return !taken || fail_input(error, "the name '%s' is given twice", name);
}

static bool declare_port(Rig *rig, const Line *line)
{
    Vec3 at;
    if (line->count != 3)
        return fail_input(line->error, "write 'port NAME X,Y,Z'");
    // Moving one of the circuit's own ports would change the tests above.
    return parse_position(span_of(line->words[2]), &at, line->error) &&
           declare_name(rig, line->words[1], !rig->tests.count, line->error) &&
           ports_place(rig->circuit, line->words[1], at, line->error);
}

static bool declare_bus(Rig *rig, const Line *line)
{
    if (line->count < 3 || line->count - 2 > BUS_MOST_PORTS)
        return fail_input(line->error, "write 'bus NAME PORT...', with 1 to %d ports",
                          BUS_MOST_PORTS);
    if (!declare_name(rig, line->words[1], false, line->error))
        return false;
    Signal bus = {.name = *ARRAY_LAST(rig->names)};
    for (size_t i = 2; i < line->count; i++) {
        Signal port;
        if (!line_find_port(line, line->words[i], &port))
            return false;
        for (uint32_t earlier = 0; earlier < bus.width; earlier++)
            if (bus.ports[earlier] == port.ports[0])
                return fail_input(line->error, "the port '%s' is given twice", port.name);
        bus.ports[bus.width++] = port.ports[0];
    }
    ARRAY_PUSH(rig->buses, bus);
    return true;
}

static bool end_test(Parser *parser, Error *error)
{
    const Test *test = parser->test;
    parser->test = NULL;
    bool expects = !test || test->is_table;
    for (size_t i = 0; test && i < test->steps.count; i++)
        expects |= test->steps.items[i].kind >= EXPECT_FIRES_AT;
    if (expects && (!test || !test->is_table || table_check(test, error)))
        return true;
    parser->blamed_line = test->line;
    return expects ? false
                   : fail_input(error, "the test '%s' has no expect line, so it could never fail",
                                test->name);
}

// The name is the rest of the line as it stands, quotes and all.
static bool begin_test(Parser *parser, bool is_table, Span name, Error *error)
{
    Rig *rig = parser->rig;
    const uint64_t line = parser->blamed_line;
    if (!end_test(parser, error))
        return false;
    if (!name.size)
        return fail_input(error, "a %s needs a name", is_table ? "table" : "test");
    ARRAY_PUSH(rig->tests,
               (Test){.name = text_printable(name), .line = line, .is_table = is_table});
    parser->test = ARRAY_LAST(rig->tests);
    for (const Test *other = rig->tests.items; other < parser->test; other++)
        if (strcmp(other->name, parser->test->name) == 0)
            return fail_input(error, "the name '%s' is given twice; it is also on line %" PRIu64,
                              other->name, other->line);
    return true;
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
        {"every", line_every, false, true},
    };
    const Test *test = line->test;
    const char *word = line->words[0];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(word, kinds[i].word) != 0)
            continue;
        if (!test || !(test->is_table ? kinds[i].in_table : kinds[i].in_test))
            return fail_input(line->error, "'%s' belongs in a %s", word,
                              kinds[i].in_test ? "test" : "table");
        if (kinds[i].in_test && test->table.columns.count)
            return fail_input(line->error, "'%s' must stand before the table's header", word);
        return kinds[i].parse(line);
    }
    if (test && test->table.columns.count && span_only((Span){word, 1}, "0123456789"))
        return fail_input(line->error, "a row needs '->' between its inputs and its outputs");
    return line_fail_unknown(line, word,
                             (const char *const[]){"circuit", "port", "bus", "test", "table",
                                                   "pulse", "run", "cut", "wire", "expect",
                                                   "latency", "every", NULL});
}

static bool fail_for_no_circuit(Span word, Error *error)
{
    return fail_input(error, "'%.*s' needs a line 'circuit FILE' above it", SHOW(word));
}

static bool parse_words(Parser *parser, const Lines *lines, const Strings *words, Error *error)
{
    const Line line = {
        parser->script, parser->rig,  parser->test, lines->number, text_before_comment(lines->line),
        words->items,   words->count, error};
    const Span first = span_of(words->items[0]);
    if (span_is(first, "circuit"))
        return end_test(parser, error) && declare_circuit(parser, words, error);
    if (parser->test && parser->test->is_table && memmem(line.text.at, line.text.size, "->", 2))
        return line_arrow(&line);
    if (span_is(first, "port"))
        return parser->rig ? declare_port(parser->rig, &line) : fail_for_no_circuit(first, error);
    if (span_is(first, "bus"))
        return parser->rig ? declare_bus(parser->rig, &line) : fail_for_no_circuit(first, error);
    return parse_test_line(&line);
}

static bool parse_line(Parser *parser, const Lines *lines, Error *error)
{
    Span rest = text_before_comment(lines->line);
    const Span first = span_take_word(&rest);
    if (!first.size)
        return true;
    if (span_is(first, "test") || span_is(first, "table"))
        return parser->rig ? begin_test(parser, span_is(first, "table"), rest, error)
                           : fail_for_no_circuit(first, error);
    Strings words = {0};
    const bool parsed =
        text_split(lines->line, &words, error) && parse_words(parser, lines, &words, error);
    strings_free(&words);
    return parsed;
}

bool script_parse(const char *path, Span text, Script *script, Error *error)
{
    *script = (Script){.path = path};
    if (!text_check_plain(text, error))
        return fail_within(error, "%s: ", path);
    Parser parser = {.script = script};
    bool parsed = true;
    for (Lines lines = lines_of(text); parsed && lines_next(&lines);) {
        parser.blamed_line = lines.number;
        parsed = parse_line(&parser, &lines, error);
    }
    if (!parsed || !end_test(&parser, error))
        return fail_within(error, "%s:%" PRIu64 ": ", path, parser.blamed_line);
    for (size_t i = 0; i < script->rigs.count; i++)
        if (script->rigs.items[i].tests.count)
            return true;
    return fail_input(error, "%s:1: the file holds no test", path);
}

bool script_load(const char *path, Script *script, Error *error)
{
    *script = (Script){.path = path};
    Bytes bytes = {0};
    const bool loaded = file_read(path, &bytes, error)
                            ? script_parse(path, bytes_span(&bytes), script, error)
                            : fail_within(error, "%s: ", path);
    ARRAY_FREE(bytes);
    return loaded;
}

static void test_free(Test *test)
{
    for (size_t i = 0; i < test->steps.count; i++) {
        ARRAY_FREE(test->steps.items[i].generations);
        free(test->steps.items[i].path);
    }
    ARRAY_FREE(test->steps);
    ARRAY_FREE(test->table.columns);
    ARRAY_FREE(test->table.row_lines);
    ARRAY_FREE(test->table.entries);
    free(test->name);
}

void script_free(Script *script)
{
    for (size_t r = 0; r < script->rigs.count; r++) {
        Rig *rig = &script->rigs.items[r];
        for (size_t i = 0; i < rig->tests.count; i++)
            test_free(&rig->tests.items[i]);
        ARRAY_FREE(rig->tests);
        ARRAY_FREE(rig->buses);
        strings_free(&rig->names);
        circuit_destroy(rig->circuit);
    }
    ARRAY_FREE(script->rigs);
    strings_free(&script->warnings);
}

void script_list_circuits(const char *path, Strings *circuits)
{
    Bytes bytes = {0};
    Error ignored;
    const Span text = file_read(path, &bytes, &ignored) ? bytes_span(&bytes) : span_of("");
    for (Lines lines = lines_of(text); lines_next(&lines);) {
        Strings words = {0};
        text_split(lines.line, &words, &ignored);
        // Any word might be the file, and protecting too much does no harm.
        for (size_t i = 1; i < words.count && strcmp(words.items[0], "circuit") == 0; i++)
            ARRAY_PUSH(*circuits, path_beside(path, words.items[i]));
        strings_free(&words);
    }
    ARRAY_FREE(bytes);
}
