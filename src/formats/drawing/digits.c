// Flat circuits as a grid of digits, as a spreadsheet, NumPy or a homemade simulator prints one. No
// numbering of the states is usual, so --states must give it.
#include "formats/format.h"

#include "base/parse.h"

#include <inttypes.h>

#define SEPARATORS ",;\t"
#define PADDING " \"[]"

typedef struct {
    Lines lines;    // before the first row
    char separator; // between fields, which may be empty; or 0
    bool spaced;    // with no separator: blanks part the cells, and otherwise each character is one
    bool enclosed;  // rows stand in quotes or brackets, so their indentation means nothing
    uint64_t size[AXES];
    SymbolTally tally;
} DigitGrid;

static bool is_one_of(char letter, const char *set)
{
    return letter && strchr(set, letter);
}

// A remark, or the line in which Excel names its separator. "#REF!" is a cell that has gone wrong.
static bool is_remark(Span line)
{
    return span_starts(line, "# ") || span_is(line, "#") || span_starts(line, "sep=");
}

static bool sniff(Span content)
{
    bool has_digits = false;
    for (Lines lines = lines_of(content); lines_next(&lines);) {
        const bool spelled_out = span_contains(lines.line, ".0");
        if (is_remark(lines.line))
            continue;
        if (!span_only(lines.line, spelled_out ? DECIMAL_DIGITS SEPARATORS PADDING ".e+"
                                               : DECIMAL_DIGITS SEPARATORS PADDING))
            return false;
        has_digits |= !span_only(lines.line, SEPARATORS PADDING);
    }
    return has_digits;
}

static Span without_padding(Span text)
{
    span_take_all(&text, PADDING);
    while (text.size && is_one_of(text.at[text.size - 1], PADDING))
        text.size--;
    return text;
}

// Removes a cell from the front of a row. Fails at its end.
static bool take_field(const DigitGrid *grid, Span *row, Span *field)
{
    if (!without_padding(*row).size)
        return false;
    if (grid->separator) {
        *field = without_padding(span_take_until(row, (const char[]){grid->separator, '\0'}));
        return true;
    }
    if (grid->spaced || grid->enclosed)
        *row = without_padding(*row);
    if (grid->spaced) {
        *field = without_padding(span_take_word(row));
        return true;
    }
    *field = span_trim((Span){row->at, 1});
    *row = span_from(*row, 1);
    return true;
}

// The digit that a field spells, as 3 or 3.0e+00; ' ' if it is blank; or 0.
static int32_t digit_of(Span field)
{
    if (!field.size)
        return ' ';
    if (field.size == 1)
        return is_one_of(field.at[0], DECIMAL_DIGITS) ? field.at[0] : 0;
    double value;
    if (!parse_real_within(field, 0, 9, &value, &(Error){0}) || value != (int32_t)value)
        return 0;
    return '0' + (int32_t)value;
}

static bool next_row(Lines *lines)
{
    while (lines_next(lines))
        if (!is_remark(lines->line) && without_padding(lines->line).size)
            return true;
    return false;
}

// The last row is sure not to be a header.
static void choose_separator(DigitGrid *grid, const StateSymbols *states)
{
    Span last = span_of("");
    for (Lines lines = grid->lines; next_row(&lines);) {
        last = without_padding(lines.line);
        grid->enclosed = last.size != span_trim(lines.line).size;
    }
    for (const char *separator = SEPARATORS; *separator && !grid->separator; separator++)
        if (memchr(last.at, *separator, last.size))
            grid->separator = *separator;
    const bool blank_is_state = states->given && symbols_state(states, ' ') != CELL_STATES;
    grid->spaced = !blank_is_state && memchr(last.at, ' ', last.size);
}

static uint64_t count_fields(const DigitGrid *grid, Span row)
{
    uint64_t fields = 0;
    for (Span field; take_field(grid, &row, &field);)
        fields++;
    return fields;
}

// A first line of two numbers is the size, unless the rows are two cells wide and it does not fit
// them.
static bool skip_size_line(Reader *reader, DigitGrid *grid)
{
    Lines rest = grid->lines;
    if (!next_row(&rest))
        return true;
    uint64_t numbers[2];
    Span line = rest.line;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!parse_digits(span_take_all(&line, DECIMAL_DIGITS), 10, &numbers[i]))
            return true;
        span_take_all(&line, SEPARATORS " ");
    }
    uint64_t rows = 0, columns = 0;
    for (Lines lines = rest; next_row(&lines); rows++) {
        const uint64_t fields = count_fields(grid, lines.line);
        columns = MAX(columns, fields);
    }
    const bool fits = (numbers[0] == rows && numbers[1] == columns) ||
                      (numbers[0] == columns && numbers[1] == rows);
    const bool may_be_row =
        MAX(numbers[0], numbers[1]) < 10 && count_fields(grid, rest.line) >= columns;
    if (line.size || !rows || (!fits && may_be_row))
        return true;
    if (!fits)
        return reader_fail(reader, rest.number, 1,
                           "this line gives the size %" PRIu64 " by %" PRIu64 ", but %" PRIu64
                           " rows of %" PRIu64 " follow",
                           numbers[0], numbers[1], rows, columns);
    grid->lines = rest;
    return true;
}

// Measures the grid, and draws it too if there is a circuit.
static bool walk(Reader *reader, DigitGrid *grid, Circuit *circuit)
{
    uint64_t rows = 0, previous_line = 0;
    for (Lines lines = grid->lines; next_row(&lines); rows++) {
        if (rows && lines.number != previous_line + 1)
            return reader_fail(reader, previous_line + 1, 1,
                               "a gap parts the rows; a grid of digits is one layer, so save "
                               "layers as .npy or .ww");
        previous_line = lines.number;
        uint64_t x = 0;
        for (Span row = lines.line, field; take_field(grid, &row, &field); x++) {
            const int32_t digit = digit_of(field);
            const Cell cell =
                digit == ' ' ? CELL_EMPTY : symbols_state(&reader->options->states, digit);
            if (!digit || (circuit && cell == CELL_STATES))
                return reader_fail(reader, lines.number, (uint64_t)(field.at - lines.line.at) + 1,
                                   "'%.*s' is not %s", SHOW(field),
                                   digit ? "one of the digits that --states names" : "a digit");
            if (!circuit && digit != ' ')
                tally_add(&grid->tally, digit, 1);
            if (circuit && cell != CELL_EMPTY)
                circuit_set(circuit, vec3((int32_t)x, circuit->size.y - 1 - (int32_t)rows, 0),
                            cell);
        }
        grid->size[AXIS_X] = MAX(grid->size[AXIS_X], x);
    }
    grid->size[AXIS_Y] = rows;
    return true;
}

static bool read_digits(Reader *reader, Span content)
{
    DigitGrid grid = {lines_of(content)};
    choose_separator(&grid, &reader->options->states);
    if (!skip_size_line(reader, &grid) || !walk(reader, &grid, NULL))
        return false;
    reader->loaded->advice = tally_advise(&grid.tally);
    if (!reader->options->states.given)
        return reader_fail(reader, 0, 0, "a grid of digits does not say which is which state: %s",
                           reader->loaded->advice.text);
    return reader_begin(reader, grid.size, NULL) && walk(reader, &grid, reader->loaded->circuit);
}

const Format format_csv = {
    .name = "csv",
    .other_extension = "tsv",
    .text = true,
    .takes_states = true,
    .sniff = sniff,
    .read = read_digits,
};
