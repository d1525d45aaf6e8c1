// Golly's extended RLE, and NDCell's 3D form of it.
#include "formats/golly/rle.h"

#include "circuit/coordinates.h"
#include "circuit/scan.h"
#include "formats/format.h"
#include "formats/golly/golly.h"
#include "formats/golly/paste.h"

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
    if (paste_has_header(content))
        return true;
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

bool rle_is_certain(Span content)
{
    return memchr(content.at, '=', content.size) || memchr(content.at, '$', content.size) ||
           memchr(content.at, '!', content.size);
}

static bool read_rule(Reader *reader, Span rule, Header *header)
{
    const char *grid = memchr(rule.at, ':', rule.size);
    free(reader->loaded->rle_grid);
    reader->loaded->rle_grid = grid ? span_copy(span_from(rule, (size_t)(grid - rule.at))) : NULL;
    return golly_parse_rule(rule, &header->board, reader->error);
}

static bool read_size_line(Reader *reader, Span line, Header *header)
{
    Error *error = reader->error;
    while (line.size) {
        const Span key = span_trim(span_take_until(&line, "="));
        // The rule comes last, and may hold a comma of its own.
        if (span_is_any_case(key, "rule"))
            return read_rule(reader, line, header);
        const Span value = span_trim(span_take_until(&line, ","));
        int32_t axis;
        if (!parse_axis(key, &axis, error) || !parse_digits(value, 10, &header->size[axis]))
            return fail_input(error, "the header has '%.*s = %.*s', where x, y, z or rule belongs",
                              SHOW(key), SHOW(value));
    }
    return true;
}

// In a #CXRLE line; empty if the key is not there.
static Span value_of(Span line, const char *key)
{
    span_take_until(&line, key);
    span_take_until(&line, "=");
    return span_take_word(&line);
}

static bool read_comment(Reader *reader, Span line, Header *header)
{
    const Span tag = span_take_word(&line);
    if (span_is(tag, "#r"))
        return read_rule(reader, line, header);
    if (!span_is(tag, "#CXRLE"))
        return reader_keep_comment(reader, (Span){tag.at, (size_t)(line.at + line.size - tag.at)});
    const Span position = value_of(line, "Pos"), generation = value_of(line, "Gen");
    if (position.size) {
        free(reader->loaded->rle_position);
        reader->loaded->rle_position = span_copy(position);
    }
    reader->loaded->is_saved_state = generation.size;
    return !generation.size || parse_count(generation, &header->generation, reader->error);
}

// Leaves `lines` before the first line of data.
static bool read_header(Reader *reader, Lines *lines, Header *header)
{
    for (Lines ahead = *lines; lines_next(&ahead); *lines = ahead) {
        const Span line = span_trim(ahead.line);
        if (line.size && !span_starts(line, "#") && !is_size_line(line))
            break;
        const bool read = span_starts(line, "#") ? read_comment(reader, line, header)
                                                 : read_size_line(reader, line, header);
        if (!read)
            return reader_blame(reader, ahead.number, 0);
    }
    return true;
}

static void note_the_rest(Reader *reader, const Runs *runs)
{
    if (!span_only(runs->after, " \t\r\n"))
        reader->loaded->rle_epilogue = span_copy(runs->after);
    if (paste_has_header(runs->after))
        reader_doubt(reader, "another pattern follows the first; keep one in a file");
    if (runs->has_comments)
        reader->loaded->not_carried = "the comments among its cells";
}

static bool read_clean(Reader *reader, Span content)
{
    Header header = {0};
    Runs runs = {.lines = lines_of(content)};
    if (!read_header(reader, &runs.lines, &header) || !golly_measure_runs(reader, &runs))
        return false;
    if (!runs.terminated && (runs.reached[AXIS_Y] + 1 < header.size[AXIS_Y] ||
                             runs.reached[AXIS_Z] + 1 < header.size[AXIS_Z]))
        reader_doubt(
            reader,
            "the data stops short of the header's size with no '!'; the file may be truncated");

    Span rows = span_trim_end(runs.lines.rest);
    span_take_until(&rows, "\n");
    if (!rle_is_certain(content) && !span_only(rows, " \t\r\n"))
        reader_doubt(reader, "with no header and no '$', its lines were read as one row of RLE; if "
                             "it is a drawing, use --states '.ABC' or the like");
    note_the_rest(reader, &runs);

    for (int axis = 0; axis < AXES; axis++)
        header.size[axis] = MAX(header.size[axis], runs.end[axis]);
    if (!reader_begin(reader, header.size, NULL))
        return false;
    reader->loaded->circuit->generation = header.generation;
    golly_draw_runs(reader, &runs, (const uint64_t[AXES]){0});
    return golly_check_board(reader, &header.board);
}

static bool read_rle(Reader *reader, Span content)
{
    Bytes clean = {0};
    bool dropped;
    if (!paste_tidy(content, &clean, &dropped, reader->error))
        return reader_blame(reader, 0, 0);
    const bool read = read_clean(reader, clean.count ? bytes_span(&clean) : content);
    if (dropped)
        reader->loaded->not_carried = "the text around the pattern";
    ARRAY_FREE(clean);
    return read;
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

// Golly puts a pattern with no position in the middle of a bounded grid, so none is made up for
// one.
static void write_header(const Writer *writer)
{
    const Loaded *old = writer->replaced;
    const Vec3 size = writer->circuit->size;
    FILE *stream = writer->stream;
    fputs("#CXRLE", stream);
    if (!old)
        fputs(size.z > 1 ? " Pos=0,0,0" : " Pos=0,0", stream);
    else if (old->rle_position)
        fprintf(stream, " Pos=%s", old->rle_position);
    fprintf(stream, " Gen=%" PRIu64 "\n", writer->circuit->generation);
    for (size_t i = 0; old && i < old->comments.count; i++)
        fprintf(stream, "%s\n", old->comments.items[i]);
    fprintf(stream, "x = %d, y = %d", size.x, size.y);
    if (size.z > 1)
        fprintf(stream, ", z = %d", size.z);
    fprintf(stream, ", rule = %s%s\n", size.z > 1 ? GOLLY_RULE_3D : GOLLY_RULE,
            old && old->rle_grid ? old->rle_grid : "");
}

static bool write_rle(const Writer *writer)
{
    const Vec3 size = writer->circuit->size;
    FILE *stream = writer->stream;
    write_header(writer);
    if (size.z > 1)
        strings_add(
            writer->warnings,
            "this .rle has several layers, so it is for wwsim and NDCell; Golly cannot open it");
    Encoder encoder = {.stream = stream, .size = size, .next = vec3(0, size.y - 1, size.z - 1)};
    if (!circuit_scan(writer->circuit, SCAN_DOWNWARDS, encode_cell, &encoder, writer->error))
        return false;
    add_run(&encoder, '!', 1);
    flush_run(&encoder);
    const char *epilogue = writer->replaced ? writer->replaced->rle_epilogue : NULL;
    fprintf(stream, "%s%s", epilogue && *epilogue == '@' ? "\n" : "", epilogue ? epilogue : "\n");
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
