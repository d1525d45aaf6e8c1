#include "formats/ww/ww.h"

#include "circuit/bus.h"
#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "circuit/ports.h"
#include "formats/debug_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// Rows hang from the top of the grid, whose height may be known only at the end. So the text is
// read twice: once to measure, and once to draw. Ports wait for a third pass, since they need wire.
typedef enum {
    PASS_MEASURE,
    PASS_DRAW,
    PASS_PORTS,
} Pass;

typedef struct {
    Reader *reader;
    Pass pass;
    Lines lines;

    uint64_t size[AXES]; // from the `size` line, or 0
    uint64_t drawn[AXES];
    uint64_t generation;
    Neighborhood neighborhood;
    Timing timing;
    bool has_generation, has_ports;
    int32_t version;
    Map layers_seen;

    bool in_layer;
    uint64_t layer, row;
} Parser;

static bool sniff(Span content)
{
    Lines lines = lines_of(content);
    while (lines_next(&lines)) {
        Span line = span_trim(text_before_comment(lines.line));
        if (line.size)
            return span_is(span_take_word(&line), "wwsim");
    }
    return false;
}

static bool read_version(Parser *parser)
{
    Span line = {"", 0};
    while (!line.size && lines_next(&parser->lines))
        line = span_trim(text_before_comment(parser->lines.line));
    if (!span_is(span_take_word(&line), "wwsim") || !line.size)
        return reader_fail(parser->reader, MAX(parser->lines.number, 1), 1,
                           "a .ww file starts with the line 'wwsim 1'");
    if (!settings_parse_version(line, &parser->version))
        return reader_fail(parser->reader, parser->lines.number, 1,
                           "this is .ww version %.*s, and this wwsim reads versions 1 to %d",
                           SHOW(line), VERSION_LATEST);
    return true;
}

static bool enter_layer(Parser *parser, uint64_t layer, Error *error)
{
    parser->in_layer = true;
    parser->layer = layer;
    parser->row = 0;
    if (parser->pass != PASS_MEASURE)
        return true;
    const uint64_t earlier = map_get(&parser->layers_seen, layer);
    if (earlier)
        return fail_input(error, "layer %" PRIu64 " is repeated; it began on line %" PRIu64, layer,
                          earlier);
    parser->drawn[AXIS_Z] = MAX(parser->drawn[AXIS_Z], layer + 1);
    return map_try_put(&parser->layers_seen, layer, parser->lines.number, error);
}

static bool read_size(Parser *parser, Span rest, Error *error)
{
    for (int axis = 0; axis < AXES; axis++) {
        if (!parse_digits(span_take_word(&rest), 10, &parser->size[axis]) || !parser->size[axis] ||
            (axis == AXIS_Z && rest.size))
            return fail_input(error, "size takes three numbers from 1 up, as in 'size 6 2 2'");
        if (!limits_check_side(axis, parser->size[axis], error))
            return false;
    }
    return true;
}

static bool require_version(const Parser *parser, int32_t version, const char *what, Error *error)
{
    if (parser->version < version)
        return fail_input(error, "%s needs 'wwsim %d' as the first line", what, version);
    return true;
}

static bool place_port(const Parser *parser, const Strings *words, Error *error)
{
    Circuit *circuit = parser->reader->loaded->circuit;
    Vec3 at;
    PortDirection direction = PORT_UNDIRECTED;
    if (words->count != 2 && words->count != 3)
        return fail_input(error,
                          "a port is written 'port NAME X,Y,Z', and may end in 'in' or 'out'");
    if (!parse_position(span_of(words->items[1]), &at, error))
        return false;
    if (words->count == 3 &&
        (!direction_parse(span_of(words->items[2]), &direction, error) ||
         !require_version(parser, VERSION_TIMING, "a port's direction", error)))
        return false;
    if (ports_find(circuit, words->items[0]))
        return fail_input(error, "port '%s' is given twice", words->items[0]);
    if (!ports_place(circuit, words->items[0], at, error))
        return false;
    return ports_direct(circuit, words->items[0], direction);
}

static bool read_timing(Parser *parser, Span rest, Error *error)
{
    if (!rest.size)
        return fail_input(error, "timing is written as in 'timing latency 9 spacing 5'");
    while (rest.size) {
        const Span name = span_take_word(&rest);
        if (!timing_set(&parser->timing, name, span_take_word(&rest), error))
            return false;
    }
    return require_version(parser, VERSION_TIMING, "timing", error);
}

static bool record_bus(const Parser *parser, const Strings *words, Error *error)
{
    if (words->count != 1)
        return fail_input(error, "a bus is written as in 'bus a[7:0]'");
    return require_version(parser, VERSION_NAMES, "a bus", error) &&
           bus_record(parser->reader->loaded->circuit, span_of(words->items[0]), error);
}

static bool read_port_or_bus(Parser *parser, Span keyword, Span rest, Error *error)
{
    Strings words = {0};
    const bool read = text_split(rest, &words, error) &&
                      (span_is(keyword, "bus") ? record_bus : place_port)(parser, &words, error);
    strings_free(&words);
    return read;
}

static bool read_debug_line(const Parser *parser, Span keyword, Span rest, Error *error)
{
    return require_version(parser, VERSION_NAMES, "a signal, region, display, key or memory",
                           error) &&
           debug_text_read_line(&parser->reader->loaded->circuit->debug, keyword, rest, error);
}

static bool read_setting(Parser *parser, Span keyword, Span rest, Error *error)
{
    if ((span_is(keyword, "size") && parser->size[AXIS_X]) ||
        (span_is(keyword, "generation") && parser->has_generation) ||
        (span_is(keyword, "neighborhood") && parser->neighborhood))
        return fail_input(error, "%.*s is given twice", SHOW(keyword));
    if (span_is(keyword, "size"))
        return read_size(parser, rest, error);
    if (span_is(keyword, "timing"))
        return read_timing(parser, rest, error);
    if (span_is(keyword, "neighborhood"))
        return parse_neighborhood(rest, &parser->neighborhood, error);
    if (span_is(keyword, "generation")) {
        parser->has_generation = true;
        return parse_count(rest, &parser->generation, error);
    }

    static const char *const keywords[] = {"size", "generation", "neighborhood", "timing", "port",
                                           "bus",  "signal",     "region",       "layer"};
    char *word = span_copy(keyword);
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        suggestion_consider(&suggestion, keywords[i]);
    error_set(error, ERROR_INPUT,
              "'%.*s' is neither a keyword nor a row of '@', '~', '#' and '.'%s", SHOW(keyword),
              suggestion.hint);
    free(word);
    return false;
}

static bool read_statement(Parser *parser, Span line)
{
    Error *error = parser->reader->error;
    const Span keyword = span_take_word(&line);
    const Span arguments = text_before_comment(line);
    bool read;
    if (span_is(keyword, "layer")) {
        int32_t layer;
        read = parse_count_within(arguments, 0, LIMIT_SIDE - 1, &layer, error) &&
               enter_layer(parser, (uint64_t)layer, error);
    } else if (span_is(keyword, "port") || span_is(keyword, "bus")) {
        parser->has_ports = true;
        read = parser->pass != PASS_PORTS || read_port_or_bus(parser, keyword, line, error);
    } else if (debug_text_is_keyword(keyword)) {
        read = parser->pass != PASS_DRAW || read_debug_line(parser, keyword, line, error);
    } else {
        read = parser->pass != PASS_MEASURE || read_setting(parser, keyword, arguments, error);
    }
    if (read)
        return true;
    text_blame_odd_blank(parser->lines.line, error);
    return reader_blame(parser->reader, parser->lines.number,
                        (uint64_t)(keyword.at - parser->lines.line.at) + 1);
}

static bool draw_row(Parser *parser, Span row)
{
    Circuit *circuit = parser->reader->loaded->circuit;
    const Vec3 size = circuit->size;
    for (size_t x = 0; x < row.size && !circuit->refusal; x++) {
        if (row.at[x] == '.' || row.at[x] == ' ')
            continue;
        const char *symbol = strchr(ww_symbols, row.at[x]);
        if (!symbol)
            return reader_fail(
                parser->reader, parser->lines.number, x + 1,
                "unexpected %s; a row holds '@' (head), '~' (tail), '#' (conductor) and '.'",
                text_name_character(span_from(row, x)).text);
        if (x >= (uint64_t)size.x || parser->row >= (uint64_t)size.y ||
            parser->layer >= (uint64_t)size.z)
            return reader_fail(parser->reader, parser->lines.number, x + 1,
                               "this cell is beyond the size %d %d %d", XYZ(size));
        circuit_set(circuit,
                    vec3((int32_t)x, size.y - 1 - (int32_t)parser->row, (int32_t)parser->layer),
                    (Cell)(symbol - ww_symbols));
    }
    return true;
}

static bool read_row(Parser *parser, Span row)
{
    if (!parser->in_layer && !row.size)
        return true;
    if (!parser->in_layer && !enter_layer(parser, 0, parser->reader->error))
        return reader_blame(parser->reader, 0, 0);
    if (parser->pass == PASS_MEASURE && row.size) {
        parser->drawn[AXIS_X] = MAX(parser->drawn[AXIS_X], row.size);
        parser->drawn[AXIS_Y] = MAX(parser->drawn[AXIS_Y], parser->row + 1);
    }
    const bool drawn = parser->pass != PASS_DRAW || draw_row(parser, row);
    parser->row++;
    return drawn;
}

// Slashes within a port's quoted name begin none.
static Span find_comment(Span line)
{
    bool quoted = false;
    for (size_t i = 0; i < line.size; i++) {
        quoted ^= line.at[i] == '"';
        const bool starts_word = i == 0 || line.at[i - 1] == ' ' || line.at[i - 1] == '\t';
        if (!quoted && starts_word && span_starts(span_from(line, i), "//"))
            return span_from(line, i);
    }
    return span_of("");
}

static bool keep_comments(Reader *reader, Span content)
{
    if (!span_contains(content, "//"))
        return true;
    for (Lines lines = lines_of(content); lines_next(&lines);) {
        Span comment = span_trim(find_comment(lines.line));
        if (span_take_prefix(&comment, "//") && !reader_keep_comment(reader, comment))
            return reader_blame(reader, 0, 0);
    }
    return true;
}

static bool run_pass(Parser *parser, Span content, Pass pass)
{
    parser->pass = pass;
    parser->lines = lines_of(content);
    parser->in_layer = false;
    if (!read_version(parser))
        return false;
    while (lines_next(&parser->lines)) {
        const Span text = span_trim(parser->lines.line);
        if (span_starts(text, "//"))
            continue;
        const bool is_statement = text.size && isalpha((uint8_t)text.at[0]);
        if (!(is_statement ? read_statement(parser, text)
                           : read_row(parser, text_before_comment(parser->lines.line))))
            return false;
    }
    return true;
}

static bool read_ww(Reader *reader, Span content)
{
    Parser parser = {.reader = reader};
    const bool measured = run_pass(&parser, content, PASS_MEASURE);
    map_free(&parser.layers_seen);
    if (!measured || !reader_begin(reader, parser.size[AXIS_X] ? parser.size : parser.drawn, NULL))
        return false;
    reader->loaded->circuit->generation = parser.generation;
    reader->loaded->is_saved_state = parser.has_generation;
    reader->loaded->circuit->timing = parser.timing;
    if (parser.neighborhood)
        reader->loaded->circuit->neighborhood = parser.neighborhood;
    if (!keep_comments(reader, content) || !run_pass(&parser, content, PASS_DRAW))
        return false;
    if (parser.has_ports && !run_pass(&parser, content, PASS_PORTS))
        return false;
    return debug_text_finish(reader);
}

const Format format_ww = {
    .name = "ww",
    .keeps = KEEPS_GENERATION | KEEPS_NEIGHBORHOOD | KEEPS_PORTS,
    .text = true,
    .sniff = sniff,
    .read = read_ww,
    .write = ww_write,
};
