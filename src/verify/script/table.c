// The lines of a table: latency, every, the header and the rows.
#include "verify/script/lines.h"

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
    return parse_count(span_of(line->words[1]), &table->every, line->error) &&
           (table->every || fail_input(line->error, "rows must be at least 1 generation apart"));
}

static bool share_a_port(const Signal *a, const Signal *b)
{
    for (uint32_t i = 0; i < a->width; i++)
        for (uint32_t j = 0; j < b->width; j++)
            if (a->ports[i] == b->ports[j])
                return true;
    return false;
}

static bool parse_header(const Line *line, const Strings *words, size_t inputs)
{
    Table *table = &line->test->table;
    table->inputs = inputs;
    if (inputs == words->count)
        return fail_input(line->error,
                          "the header names no output after '->', so the table checks nothing");
    for (size_t i = 0; i < words->count; i++) {
        Signal signal;
        if (!line_find_signal(line, words->items[i], &signal))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++) {
            const Signal *other = &table->columns.items[earlier];
            if (other->name == signal.name)
                return fail_input(line->error, "the name '%s' is given twice", signal.name);
            if (i < inputs && share_a_port(other, &signal))
                return fail_input(line->error, "the inputs '%s' and '%s' share a port", other->name,
                                  signal.name);
        }
        ARRAY_PUSH(table->columns, signal);
    }
    return true;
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
        ARRAY_PUSH(table->entries, entry);
    }
    ARRAY_PUSH(table->row_lines, line->number);
    return true;
}

bool line_arrow(const Line *line)
{
    Span outputs = line->text;
    Strings words = {0};
    bool parsed = text_split(span_take_until(&outputs, "->"), &words, line->error);
    const size_t inputs = words.count;
    parsed = parsed && text_split(outputs, &words, line->error) &&
             (line->test->table.columns.count ? parse_row : parse_header)(line, &words, inputs);
    strings_free(&words);
    return parsed;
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
    return (end <= LIMIT_GENERATION && table->every <= (LIMIT_GENERATION - end) / rows) ||
           fail_input(error, "the table runs past the limit of %" PRIu64 " generations",
                      LIMIT_GENERATION);
}
