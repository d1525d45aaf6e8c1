#include "verify/script/table_rows.h"

#include "circuit/ports.h"
#include "verify/script/formula_logic.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_FREE_BITS = 20,
    MOST_GENERATED_ROWS = 1 << MOST_FREE_BITS,
    MOST_PLAYED_BITS = 12, // past that, a proof is quicker
    SAMPLE_ROWS = 256,     // of a line that is proved
};

// `owners` has, for each port, the column of the input that it belongs to, plus one.
static bool add_column(const Line *line, const char *name, Names *names, Map *owners)
{
    Table *table = &line->test->table;
    Signal signal;
    const bool is_input = table->columns.count < table->inputs;
    if (!(is_input ? line_find_signal : line_find_output)(line, name, &signal))
        return false;
    if (names_find(names, name) != NAME_MISSING)
        return fail_input(line->error, "the name '%s' is given twice", name);
    if (signal.is_inner && table->strict)
        return fail_input(line->error,
                          "a strict table cannot read the inner signal '%s', whose cells may fire "
                          "at other times too; give it a table of its own",
                          name);
    for (uint32_t i = 0; i < signal.width && is_input; i++) {
        if (signal.ports[i] == SIGNAL_NO_PORT)
            continue;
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

// The line's entries have been added.
static bool add_rows(const Line *line, uint64_t rows)
{
    Table *table = &line->test->table;
    if (rows > 1 && rows > MOST_GENERATED_ROWS - table->generated_rows)
        return fail_input(line->error, "'for N random' may stand for at most %d rows in a table",
                          MOST_GENERATED_ROWS);
    if (!ARRAY_TRY_PUSH(table->lines, line->error, (RowLine){line->number, table->rows}))
        return false;
    table->generated_rows += rows > 1 ? rows : 0;
    table->rows += rows;
    return true;
}

// The inputs that take any value count together as one number, the last of them fastest. If
// that makes too many rows, the line is proved instead.
static bool add_every_combination(const Line *line)
{
    Table *table = &line->test->table;
    Entry *entries = table->entries.items + table->lines.count * table->columns.count;
    uint64_t bits = 0;
    for (size_t i = table->inputs; i--;) {
        if (entries[i].kind == ENTRY_ANY) {
            entries[i].number = bits;
            bits += table->columns.items[i].width;
        }
    }
    size_t rows = bits <= MOST_FREE_BITS ? (size_t)1 << bits : 0;
    if (bits && rows > MOST_GENERATED_ROWS - table->generated_rows)
        rows = 0;
    if (rows && bits <= MOST_PLAYED_BITS)
        return add_rows(line, rows);
    table->generated_rows += rows;
    for (size_t i = 0; i < table->inputs; i++)
        if (entries[i].kind == ENTRY_ANY)
            entries[i].kind = ENTRY_RANDOM;
    table->rows += SAMPLE_ROWS;
    return ARRAY_TRY_PUSH(table->lines, line->error,
                          (RowLine){line->number, table->rows - SAMPLE_ROWS, true, rows});
}

static bool parse_row(const Line *line, const Strings *words, size_t inputs)
{
    Table *table = &line->test->table;
    if (inputs != table->inputs || words->count != table->columns.count)
        return fail_input(
            line->error, "the row has %zu -> %zu values, and the header %zu -> %zu names", inputs,
            words->count - inputs, table->inputs, table->columns.count - table->inputs);
    for (size_t i = 0; i < words->count; i++) {
        Entry entry = {span_is_any_case(span_of(words->items[i]), "x") ? ENTRY_ANY : ENTRY_VALUE};
        if (entry.kind == ENTRY_VALUE &&
            !line_parse_value(line, words->items[i], &table->columns.items[i], &entry.number))
            return false;
        if (!ARRAY_TRY_PUSH(table->entries, line->error, entry))
            return false;
    }
    return add_every_combination(line);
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

// An input of the header, or a port in one.
static bool find_input(const void *context, const char *name, Variable *variable, Error *error)
{
    const Line *line = context;
    const Table *table = &line->test->table;
    const size_t port = names_find(&line->fixture->circuit->port_names, name);
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < table->inputs; i++) {
        const Signal *input = &table->columns.items[i];
        *variable = (Variable){i, input->width};
        if (strcmp(input->name, name) == 0)
            return true;
        for (uint32_t place = 0; place < input->width; place++) {
            *variable = (Variable){i, 1, true, input->width - 1 - place};
            if (input->ports[place] == port)
                return true;
        }
        suggestion_consider(&suggestion, input->name);
    }
    return fail_input(error, "'%s' is not an input of the table%s", name, suggestion.hint);
}

static bool add_formulas(const Line *line, Span rest)
{
    Table *table = &line->test->table;
    const size_t outputs = table->columns.count - table->inputs;
    size_t count = 0;
    do {
        if (!formula_parse(&rest, find_input, line, &table->terms, line->error))
            return false;
        if (!ARRAY_TRY_PUSH(table->entries, line->error,
                            (Entry){ENTRY_FORMULA, table->terms.count - 1}))
            return false;
        count++;
    } while (span_take_prefix(&rest, ","));
    if (count == outputs)
        return true;
    return fail_input(line->error,
                      "the header has %zu output%s, and the line %zu expression%s; write one for "
                      "each, with commas between",
                      outputs, text_plural(outputs), count, text_plural(count));
}

static bool check_divisions(const Line *line, size_t first_term)
{
    const Table *table = &line->test->table;
    bool divides = false;
    for (const Term *term = table->terms.items + first_term; term <= ARRAY_LAST(table->terms);
         term++)
        divides |= term->kind == TERM_DIVIDE || term->kind == TERM_REMAINDER;
    return !divides ||
           table_check_divisions(table, ARRAY_LAST(table->lines)->first_row, line->error);
}

// `*rows` stays 0 for `for all`.
static bool take_quantifier(const Line *line, Span *rest, uint64_t *rows)
{
    span_take_word(rest);
    const Span how_many = span_take_word(rest);
    if (span_is(how_many, "all"))
        return true;
    if (!span_is(span_take_word(rest), "random"))
        return fail_input(line->error, "write 'for all EXPR, ...' or 'for N random EXPR, ...'");
    if (!parse_count(how_many, rows, line->error))
        return false;
    return *rows || fail_input(line->error, "no rows would check nothing");
}

bool line_for(const Line *line)
{
    Table *table = &line->test->table;
    if (!table->columns.count)
        return fail_input(line->error, "'for' must follow a header such as 'a b -> out'");
    Span rest = line->text;
    uint64_t random_rows = 0;
    if (!take_quantifier(line, &rest, &random_rows))
        return false;
    for (size_t i = 0; i < table->inputs; i++)
        if (!ARRAY_TRY_PUSH(table->entries, line->error,
                            (Entry){random_rows ? ENTRY_RANDOM : ENTRY_ANY}))
            return false;
    const size_t first_term = table->terms.count;
    if (!add_formulas(line, rest))
        return false;
    const bool added = random_rows ? add_rows(line, random_rows) : add_every_combination(line);
    return added && check_divisions(line, first_term);
}

// A formula may check only rows that are too rare to be in a sample.
static bool formulas_may_check(const Table *table, size_t line)
{
    const Entry *entries = table->entries.items + line * table->columns.count;
    Logic logic = logic_create();
    Word *inputs = memory_zeroed(table->inputs + 1, sizeof *inputs);
    for (size_t column = 0; column < table->inputs; column++)
        for (uint32_t bit = 0; bit < table->columns.items[column].width; bit++)
            inputs[column].bits[bit] = logic_add_input(&logic, "");
    bool may_check = false;
    for (size_t column = table->inputs;
         column < table->columns.count && entries[column].kind == ENTRY_FORMULA; column++) {
        FormulaLogic formula = {&logic, inputs};
        formula_to_logic(table->terms.items, entries[column].number, &formula);
        may_check |= formula.unchecked != LITERAL_TRUE;
    }
    free(inputs);
    logic_free(&logic);
    return may_check;
}

bool table_checks_something(const Table *table)
{
    for (size_t row = 0; row < table->rows; row++)
        for (size_t column = table->inputs; column < table->columns.count; column++)
            if (!table_value(table, row, column).unchecked)
                return true;
    for (size_t line = 0; line < table->lines.count; line++)
        if (table->lines.items[line].needs_proof && formulas_may_check(table, line))
            return true;
    return false;
}
