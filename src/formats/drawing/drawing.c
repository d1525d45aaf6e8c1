// Flat circuits drawn as text. '.' is wire in one dialect and empty in the others, so the dialect
// is decided by the other characters, or by --states. A drawing that they do not decide is refused.
#include "formats/format.h"

#include "base/parse.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    StateSymbols symbols;  // a space is empty too
    const char *telltales; // characters that no other dialect uses
} Dialect;

static const Dialect dialects[] = {
    {"Quinapalus", {true, {'.', '@', '~', '#'}}, "@~"},
    {"P_wireworld", {true, {'.', 'E', 'Q', '#'}}, "EQ"},
    {"Rosetta Code", {true, {' ', 'H', 't', '.'}}, "Ht"},
};
static const Dialect *const quinapalus = &dialects[0];

typedef struct {
    Lines lines; // before the first row
    bool has_size;
    size_t covered; // bytes of the first row that the size takes up
    uint64_t size[AXES];
    SymbolTally tally;
} Drawing;

static bool take_number(Span *rest, uint64_t *number)
{
    *rest = span_trim(*rest);
    return parse_digits(span_take_all(rest, DECIMAL_DIGITS), 10, number);
}

// The size is a line of its own, or is typed over the start of the first row.
static Drawing find_rows(Span content)
{
    Drawing drawing = {.lines = lines_of(content)};
    Lines ahead = drawing.lines;
    while (lines_next(&ahead) && !ahead.line.size)
        drawing.lines = ahead;

    Span rest = ahead.line;
    uint64_t width, height;
    if (!take_number(&rest, &width) || !take_number(&rest, &height))
        return drawing;
    return (Drawing){rest.size ? drawing.lines : ahead,
                     true,
                     rest.size ? ahead.line.size - rest.size : 0,
                     {width, height}};
}

// Moves to the next row, and returns the column at which its cells start.
static bool next_row(const Drawing *drawing, Lines *lines, Span *cells, size_t *column)
{
    const bool is_first = lines->number == drawing->lines.number;
    if (!lines_next(lines))
        return false;
    *column = is_first ? drawing->covered : 0;
    *cells = span_from(lines->line, *column);
    return true;
}

static void measure(Drawing *drawing)
{
    uint64_t rows = 0;
    Span cells;
    size_t width;
    for (Lines lines = drawing->lines; next_row(drawing, &lines, &cells, &width);) {
        rows++;
        if (!cells.size)
            continue;
        for (; cells.size; width++) {
            const int32_t code = text_take_character(&cells);
            if (code != ' ')
                tally_add(&drawing->tally, code, 1);
        }
        drawing->size[AXIS_X] = MAX(drawing->size[AXIS_X], width);
        drawing->size[AXIS_Y] = MAX(drawing->size[AXIS_Y], rows);
    }
}

// A dialect's characters, or so few others that they may be an alphabet of someone's own.
static bool sniff(Span content)
{
    enum {
        SAMPLE_BYTES = 1 << 16
    };
    Drawing drawing = find_rows(content);
    const Span rows = span_from(drawing.lines.rest, drawing.covered);
    if (span_only(rows, "@~#EQHt. \t\r\n"))
        return !span_only(rows, " \t\r\n");
    drawing.lines.rest.size = MIN(drawing.lines.rest.size, SAMPLE_BYTES);
    measure(&drawing);
    return drawing.tally.count <= CELL_STATES && drawing.size[AXIS_Y] > 1 &&
           text_check_plain(rows, &(Error){0});
}

static uint64_t cells_explained(const Drawing *drawing, const Dialect *dialect)
{
    uint64_t cells = 0;
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++)
        cells += tally_uses(&drawing->tally, dialect->symbols.code[cell]);
    return cells;
}

// Of the dialects whose electrons occur, the one that explains the most. The others' characters are
// then reported where they stand.
static const Dialect *choose_dialect(const Drawing *drawing)
{
    const Dialect *chosen = NULL;
    for (const Dialect *dialect = dialects; dialect < dialects + COUNT_OF(dialects); dialect++) {
        if (!tally_uses(&drawing->tally, dialect->telltales[0]) &&
            !tally_uses(&drawing->tally, dialect->telltales[1]))
            continue;
        if (dialect == quinapalus && drawing->has_size)
            return dialect;
        if (!chosen || cells_explained(drawing, dialect) > cells_explained(drawing, chosen))
            chosen = dialect;
    }
    return !chosen && tally_uses(&drawing->tally, '#') ? quinapalus : chosen;
}

typedef struct {
    Reader *reader;
    const Dialect *dialect;
    bool lenient; // other characters are empty
    bool warned;
} Pen;

static bool meet_stranger(Pen *pen, Span text, uint64_t line, size_t column)
{
    Reader *reader = pen->reader;
    const CharacterName name = text_name_character(text);
    // Nobody knows how many columns a tab or a wide character was meant to take.
    if (text.at[0] <= ' ' || text.at[0] > '~')
        return reader_fail(reader, line, column + 1, "%s is ambiguous in a drawing; %s", name.text,
                           reader->loaded->advice.text);
    if (!pen->lenient)
        return reader_fail(reader, line, column + 1,
                           "%s is ambiguous in a %s drawing; remove it if it is a label, or else "
                           "see to the alphabet: %s",
                           name.text, pen->dialect->name, reader->loaded->advice.text);
    if (!pen->warned) {
        reader_warn(reader,
                    "line %" PRIu64
                    ", column %zu: %s and any other character that is no state is read as empty; "
                    "remove any label, since some of its characters may be states",
                    line, column + 1, name.text);
        reader->loaded->not_carried = "its other characters";
    }
    pen->warned = true;
    return true;
}

static bool draw(Pen *pen, const Drawing *drawing)
{
    Circuit *circuit = pen->reader->loaded->circuit;
    int64_t y = circuit->size.y - 1;
    Span cells;
    size_t x;
    for (Lines lines = drawing->lines; next_row(drawing, &lines, &cells, &x); y--) {
        for (; cells.size; x++) {
            const Span here = cells;
            const int32_t code = text_take_character(&cells);
            const Cell cell = symbols_state(&pen->dialect->symbols, code);
            if (cell == CELL_STATES && code != ' ' && !meet_stranger(pen, here, lines.number, x))
                return false;
            if (cell != CELL_STATES && cell != CELL_EMPTY)
                circuit_set(circuit, vec3((int32_t)x, (int32_t)y, 0), cell);
        }
    }
    return true;
}

// A label stands apart from the wire. A character that touches it was more likely meant as a state.
static void doubt_strangers(const Pen *pen, const Drawing *drawing)
{
    const Circuit *circuit = pen->reader->loaded->circuit;
    int32_t y = circuit->size.y - 1;
    Span cells;
    size_t x;
    for (Lines lines = drawing->lines; next_row(drawing, &lines, &cells, &x); y--) {
        for (; cells.size; x++) {
            const Span here = cells;
            const int32_t code = text_take_character(&cells);
            if (code == ' ' || symbols_state(&pen->dialect->symbols, code) != CELL_STATES ||
                !circuit_count_around(circuit, vec3((int32_t)x, y, 0)))
                continue;
            reader_doubt(pen->reader,
                         "line %" PRIu64 ", column %zu: %s touches wire, but is no state; %s",
                         lines.number, x + 1, text_name_character(here).text,
                         pen->reader->loaded->advice.text);
            return;
        }
    }
}

static bool read_drawing(Reader *reader, Span content)
{
    Drawing drawing = find_rows(content);
    measure(&drawing);
    reader->loaded->advice = tally_advise(&drawing.tally);
    const Dialect own = {"--states", reader->options->states};
    if (own.symbols.given && symbols_state(&own.symbols, ' ') % CELL_STATES != CELL_EMPTY)
        return reader_fail(reader, 0, 0,
                           "--states: a space can only be empty, since editors trim lines");
    Pen pen = {reader, own.symbols.given ? &own : choose_dialect(&drawing)};
    if (!pen.dialect)
        return reader_fail(
            reader, 0, 0,
            "the drawing is ambiguous, since no known dialect's electrons are in it: %s",
            reader->loaded->advice.text);

    // Quinapalus calls any other character empty, which would also turn a page of prose into a
    // circuit. It is believed only where a size or the extension vouches for the dialect.
    const bool vouched = drawing.has_size || path_ends_with(reader->name, ".wi");
    pen.lenient = own.symbols.given || (pen.dialect == quinapalus && vouched);
    if (!reader_begin(reader, drawing.size, NULL) || !draw(&pen, &drawing))
        return false;
    if (pen.warned)
        doubt_strangers(&pen, &drawing);
    return true;
}

const Format format_wi = {
    .name = "wi",
    .other_extension = "txt",
    .text = true,
    .takes_states = true,
    .sniff = sniff,
    .read = read_drawing,
};
