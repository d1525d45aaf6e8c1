#include "verify/script/table.h"

#include "circuit/limits.h"

#include <inttypes.h>
#include <string.h>

bool line_latency(const Line *line)
{
    Table *table = &line->test->table;
    if (table->has_latency || line->count != 2)
        return fail_input(line->error, "a table has one line 'latency N' or 'latency A..B'");
    table->has_latency = true;
    return parse_range(span_of(line->words[1]), &table->latency, line->error);
}

bool line_every(const Line *line)
{
    Table *table = &line->test->table;
    if (table->every || line->count != 2)
        return fail_input(line->error, "a table has at most one line 'every N'");
    if (!parse_count(span_of(line->words[1]), &table->every, line->error))
        return false;
    if (!table->every)
        return fail_input(line->error, "rows must be at least 1 generation apart");
    return true;
}

// `owners` has, for each port, the column of the input that it belongs to, plus one.
static bool add_column(const Line *line, const char *name, Names *names, Map *owners)
{
    Table *table = &line->test->table;
    Signal signal;
    if (!line_find_signal(line, name, &signal))
        return false;
    if (names_find(names, name) != NAME_MISSING)
        return fail_input(line->error, "the name '%s' is given twice", name);
    for (uint32_t i = 0; i < signal.width && table->columns.count < table->inputs; i++) {
        const uint64_t owner = map_get(owners, signal.ports[i]);
        if (owner)
            return fail_input(line->error, "the inputs '%s' and '%s' share a port",
                              table->columns.items[owner - 1].name, name);
        if (!map_try_put(owners, signal.ports[i], table->columns.count + 1, line->error))
            return false;
    }
    if (!names_add(names, name, line->error))
        return false;
    return ARRAY_TRY_PUSH(table->columns, line->error, signal);
}

static bool parse_header(const Line *line, const Strings *words, size_t inputs)
{
    line->test->table.inputs = inputs;
    if (inputs == words->count)
        return fail_input(line->error,
                          "the header names no output after '->', so the table checks nothing");
    Names names = {0};
    Map owners = {0};
    bool parsed = true;
    for (size_t i = 0; i < words->count && parsed; i++)
        parsed = add_column(line, words->items[i], &names, &owners);
    names_free(&names);
    map_free(&owners);
    return parsed;
}

static bool parse_row(const Line *line, const Strings *words, size_t inputs)
{
    Table *table = &line->test->table;
    if (inputs != table->inputs || words->count != table->columns.count)
        return fail_input(
            line->error, "the row has %zu -> %zu values, and the header %zu -> %zu names", inputs,
            words->count - inputs, table->inputs, table->columns.count - table->inputs);
    for (size_t i = 0; i < words->count; i++) {
        Entry entry = {.ignored = span_is_any_case(span_of(words->items[i]), "x")};
        if (entry.ignored && i < inputs)
            return fail_input(line->error, "only an output can be 'x'; '%s' is an input",
                              table->columns.items[i].name);
        if (!entry.ignored &&
            !line_parse_value(line, words->items[i], &table->columns.items[i], &entry.number))
            return false;
        if (!ARRAY_TRY_PUSH(table->entries, line->error, entry))
            return false;
    }
    return ARRAY_TRY_PUSH(table->row_lines, line->error, line->number);
}

static bool parse_sides(const Line *line, Strings *words)
{
    Span outputs = line->text;
    if (!text_split(text_take_until_unquoted(&outputs, "->"), words, line->error))
        return false;
    const size_t inputs = words->count;
    if (!text_split(outputs, words, line->error))
        return false;
    if (line->test->table.columns.count)
        return parse_row(line, words, inputs);
    return parse_header(line, words, inputs);
}

bool line_arrow(const Line *line)
{
    Strings words = {0};
    const bool parsed = parse_sides(line, &words);
    strings_free(&words);
    return parsed;
}

void table_take_timing(Table *table, const Timing *timing)
{
    const uint64_t latency = timing->of[TIMING_LATENCY], cycle = timing->of[TIMING_CYCLE];
    if (table->has_latency || !latency)
        return;
    table->has_latency = true;
    table->latency = (Range){latency, latency};
    if (cycle && !table->every)
        table->every = roundup(MAX(timing->of[TIMING_SPACING], cycle), cycle);
}

bool table_check(const Test *test, Error *error)
{
    const Table *table = &test->table;
    const uint64_t rows = table->row_lines.count;
    bool checks = false;
    for (size_t i = 0; i < table->entries.count; i++)
        checks |= i % table->columns.count >= table->inputs && !table->entries.items[i].ignored;
    if (!checks)
        return fail_input(error,
                          "the table '%s' checks nothing: it needs a header such as 'a b -> out', "
                          "and a row with an output that is not 'x'",
                          test->name);
    if (!table->has_latency)
        return fail_input(error,
                          "the table '%s' needs a line 'latency N': how many generations after its "
                          "inputs a row is read",
                          test->name);
    if (table->every && rows > 1 && table->latency.last - table->latency.first >= table->every)
        return fail_input(error,
                          "the rows' windows overlap: latency %" PRIu64 "..%" PRIu64
                          " is longer than every %" PRIu64,
                          table->latency.first, table->latency.last, table->every);
    const uint64_t end = test->generations + table->latency.last;
    if (end <= LIMIT_GENERATION && table->every <= (LIMIT_GENERATION - end) / rows)
        return true;
    return fail_input(error, "the table runs past the limit of %" PRIu64 " generations",
                      LIMIT_GENERATION);
}
