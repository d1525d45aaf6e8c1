// Flat circuits drawn as text. '.' is wire in one dialect and empty in the others, so the dialect
// is decided by the other characters, and a drawing that they do not decide is refused.
#include "formats/format.h"

#include "base/parse.h"
#include "os/files.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *name;
    char symbols[CELL_STATES + 1]; // by state; a space is empty too
    const char *telltales;         // characters that no other dialect uses
} Dialect;

static const Dialect dialects[] = {
    {"Quinapalus", ".@~#", "@~"},
    {"P_wireworld", ".EQ#", "EQ"},
    {"Rosetta Code", " Ht.", "Ht"},
};
static const Dialect *const quinapalus = &dialects[0];

typedef struct {
    Lines lines; // before the first row
    bool has_header;
    uint64_t size[AXES];
    bool uses[UINT8_MAX + 1];
} Drawing;

static Drawing find_rows(Span content)
{
    Drawing drawing = {.lines = lines_of(content)};
    Lines ahead = drawing.lines;
    while (lines_next(&ahead) && !ahead.line.size)
        drawing.lines = ahead;

    Span line = ahead.line;
    uint64_t width, height;
    if (parse_digits(span_take_word(&line), 10, &width) && parse_digits(line, 10, &height))
        return (Drawing){.lines = ahead, .has_header = true, .size = {width, height}};
    return drawing;
}

static bool sniff(Span content)
{
    const Span rows = find_rows(content).lines.rest;
    return span_only(rows, "@~#EQHt. \t\r\n") && !span_only(rows, " \t\r\n");
}

static void measure(Drawing *drawing)
{
    uint64_t rows = 0;
    for (Lines lines = drawing->lines; lines_next(&lines);) {
        rows++;
        if (!lines.line.size)
            continue;
        drawing->size[AXIS_X] = MAX(drawing->size[AXIS_X], lines.line.size);
        drawing->size[AXIS_Y] = MAX(drawing->size[AXIS_Y], rows);
        for (size_t x = 0; x < lines.line.size; x++)
            drawing->uses[(uint8_t)lines.line.at[x]] = true;
    }
}

static bool choose_dialect(Reader *reader, const Drawing *drawing, const Dialect **chosen)
{
    *chosen = NULL;
    for (const Dialect *dialect = dialects; dialect < dialects + COUNT_OF(dialects); dialect++) {
        if (!drawing->uses[(uint8_t)dialect->telltales[0]] &&
            !drawing->uses[(uint8_t)dialect->telltales[1]])
            continue;
        if (*chosen == quinapalus && drawing->has_header)
            break;
        if (*chosen)
            return reader_fail(
                reader, 0, 0, "the drawing is ambiguous: it mixes %s's '%s' with %s's '%s'",
                (*chosen)->name, (*chosen)->telltales, dialect->name, dialect->telltales);
        *chosen = dialect;
    }
    if (!*chosen && drawing->uses['#'])
        *chosen = quinapalus;
    if (!*chosen && drawing->uses['.'])
        return reader_fail(
            reader, 0, 0,
            "the drawing is ambiguous: '.' is wire in Rosetta Code's dialect and empty in the "
            "others, and nothing says which this is; draw wire as '#'");
    return *chosen || reader_fail(reader, 1, 0,
                                  "not a WireWorld drawing: it has none of '@~#', 'EQ#' and 'Ht.'");
}

static bool draw(Reader *reader, const Drawing *drawing, const Dialect *dialect)
{
    // Quinapalus calls any other character empty, which would also turn a page of prose into a
    // circuit. It is believed only where a header or the extension vouches for the dialect.
    const bool lenient =
        dialect == quinapalus && (drawing->has_header || path_ends_with(reader->name, ".wi"));
    Circuit *circuit = reader->loaded->circuit;
    bool warned = false;
    int64_t y = circuit->size.y - 1;
    for (Lines lines = drawing->lines; lines_next(&lines); y--) {
        for (size_t x = 0; x < lines.line.size; x++) {
            const char character = lines.line.at[x];
            const char *symbol =
                character == ' ' ? dialect->symbols : strchr(dialect->symbols, character);
            if (symbol && symbol != dialect->symbols)
                circuit_set(circuit, vec3((int32_t)x, (int32_t)y, 0),
                            (Cell)(symbol - dialect->symbols));
            if (symbol)
                continue;
            // Nobody knows how many columns a tab or a multibyte character was meant to take.
            const bool one_column = character > ' ' && character <= '~';
            const CharacterName name = text_name_character(span_from(lines.line, x));
            if (!lenient || !one_column)
                return reader_fail(reader, lines.number, x + 1,
                                   "%s is ambiguous in a %s drawing, whose cells are '%s'",
                                   name.text, dialect->name, dialect->symbols + 1);
            if (!warned)
                reader_warn(reader,
                            "line %" PRIu64
                            ": %s and any other character but '@', '~' and '#' is read as empty",
                            lines.number, name.text);
            warned = true;
        }
    }
    return true;
}

static bool read_drawing(Reader *reader, Span content)
{
    Drawing drawing = find_rows(content);
    const Dialect *dialect;
    measure(&drawing);
    return choose_dialect(reader, &drawing, &dialect) && reader_begin(reader, drawing.size, NULL) &&
           draw(reader, &drawing, dialect);
}

const Format format_wi = {
    .name = "wi",
    .other_extension = "txt",
    .text = true,
    .sniff = sniff,
    .read = read_drawing,
};
