// Golly's extended RLE, and NDCell's 3D form of it.
#include "formats/format.h"

#include "circuit/coordinates.h"
#include "circuit/scan.h"
#include "formats/golly/golly.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    uint64_t size[AXES];
    uint64_t generation;
    Board board;
} Header;

static bool is_size_line(Span line)
{
    return (span_take_prefix(&line, "x") || span_take_prefix(&line, "X")) &&
           span_starts(span_trim(line), "=");
}

static bool sniff(Span content)
{
    // Digits, dots and spaces could begin a drawing too, so they decide nothing.
    for (Lines lines = lines_of(content); lines_next(&lines);) {
        const Span line = span_trim(lines.line);
        if (span_starts(line, "#CXRLE") || is_size_line(line))
            return true;
        if (!span_starts(line, "#") && !span_only(line, "0123456789./ "))
            return span_only(line, "0123456789.boABC$/! ");
    }
    return false;
}

static bool read_size_line(Span line, Header *header, Error *error)
{
    while (line.size) {
        const Span key = span_trim(span_take_until(&line, "="));
        // The rule comes last, and may hold a comma of its own.
        if (span_is_any_case(key, "rule"))
            return golly_parse_rule(line, &header->board, error);
        const Span value = span_trim(span_take_until(&line, ","));
        int32_t axis;
        if (!parse_axis(key, &axis, error) || !parse_digits(value, 10, &header->size[axis]))
            return fail_input(error, "the header has '%.*s = %.*s', where x, y, z or rule belongs",
                              SHOW(key), SHOW(value));
    }
    return true;
}

static bool read_comment(Reader *reader, Span line, Header *header)
{
    const Span tag = span_take_word(&line);
    if (span_is(tag, "#r"))
        return golly_parse_rule(line, &header->board, reader->error);
    if (!span_is(tag, "#CXRLE"))
        return reader_keep_comment(reader, (Span){tag.at, (size_t)(line.at + line.size - tag.at)});
    span_take_until(&line, "Gen");
    span_take_until(&line, "=");
    return !line.size || parse_count(span_take_word(&line), &header->generation, reader->error);
}

// Leaves `lines` before the first line of data.
static bool read_header(Reader *reader, Lines *lines, Header *header)
{
    for (Lines ahead = *lines; lines_next(&ahead); *lines = ahead) {
        const Span line = span_trim(ahead.line);
        if (line.size && !span_starts(line, "#") && !is_size_line(line))
            break;
        if (!(span_starts(line, "#") ? read_comment(reader, line, header)
                                     : read_size_line(line, header, reader->error)))
            return reader_blame(reader, ahead.number, 0);
    }
    return true;
}

static bool read_rle(Reader *reader, Span content)
{
    Header header = {0};
    Runs runs = {.lines = lines_of(content)};
    if (!read_header(reader, &runs.lines, &header) || !golly_measure_runs(reader, &runs))
        return false;
    if (!runs.terminated && (runs.reached[AXIS_Y] + 1 < header.size[AXIS_Y] ||
                             runs.reached[AXIS_Z] + 1 < header.size[AXIS_Z]))
        reader_warn(
            reader,
            "the data stops short of the header's size with no '!'; the file may be truncated");

    for (int axis = 0; axis < AXES; axis++)
        header.size[axis] = MAX(header.size[axis], runs.end[axis]);
    if (!reader_begin(reader, header.size, NULL))
        return false;
    reader->loaded->circuit->generation = header.generation;
    golly_draw_runs(reader, &runs, (const uint64_t[AXES]){0});
    return golly_check_board(reader, &header.board);
}

enum {
    LINE_WIDTH = 70
};

typedef struct {
    FILE *stream;
    Vec3 size;
    Vec3 next; // the cell after the pending run
    char symbol;
    int32_t length;
    size_t column;
} Encoder;

static void flush_run(Encoder *encoder)
{
    char token[16] = {encoder->symbol};
    if (encoder->length > 1)
        snprintf(token, sizeof token, "%d%c", encoder->length, encoder->symbol);
    if (encoder->column + strlen(token) > LINE_WIDTH) {
        putc_unlocked('\n', encoder->stream);
        encoder->column = 0;
    }
    fputs_unlocked(token, encoder->stream);
    encoder->column += strlen(token);
}

static void add_run(Encoder *encoder, char symbol, int32_t length)
{
    if (length && symbol != encoder->symbol) {
        flush_run(encoder);
        encoder->symbol = symbol;
        encoder->length = 0;
    }
    encoder->length += length;
}

static void encode_cell(void *context, Vec3 at, Cell cell)
{
    Encoder *encoder = context;
    if (at.z != encoder->next.z) {
        add_run(encoder, '/', encoder->next.z - at.z);
        encoder->next = vec3(0, encoder->size.y - 1, at.z);
    }
    if (at.y != encoder->next.y) {
        add_run(encoder, '$', encoder->next.y - at.y);
        encoder->next.x = 0;
    }
    add_run(encoder, '.', at.x - encoder->next.x);
    add_run(encoder, ".ABC"[cell], 1);
    encoder->next = vec3(at.x + 1, at.y, at.z);
}

static bool write_rle(const Writer *writer)
{
    const Vec3 size = writer->circuit->size;
    FILE *stream = writer->stream;
    fprintf(stream, "#CXRLE Pos=0,0%s Gen=%" PRIu64 "\n", size.z > 1 ? ",0" : "",
            writer->circuit->generation);
    for (size_t i = 0; writer->replaced && i < writer->replaced->comments.count; i++)
        fprintf(stream, "%s\n", writer->replaced->comments.items[i]);
    fprintf(stream, "x = %d, y = %d", size.x, size.y);
    if (size.z > 1)
        fprintf(stream, ", z = %d", size.z);
    fputs(", rule = WireWorld\n", stream);

    Encoder encoder = {.stream = stream, .size = size, .next = vec3(0, size.y - 1, size.z - 1)};
    if (!circuit_scan(writer->circuit, SCAN_DOWNWARDS, encode_cell, &encoder, writer->error))
        return false;
    add_run(&encoder, '!', 1);
    flush_run(&encoder);
    fputc('\n', stream);
    return true;
}

const Format format_rle = {
    .name = "rle",
    .keeps = KEEPS_GENERATION,
    .text = true,
    .sniff = sniff,
    .read = read_rle,
    .write = write_rle,
};
