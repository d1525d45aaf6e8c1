// MCell's .mcl files.
#include "formats/format.h"

#include "base/parse.h"
#include "formats/golly/golly.h"
#include "os/files.h"

// WireWorld in the "Rules table" family: three flags, then ten entries for each state.
#define WIREWORLD_TABLE                                                                            \
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3"

typedef struct {
    Span game;
    Bytes rule; // its lines joined
    Board board, golly_board;
    uint64_t generation;
} Header;

static bool sniff(Span content)
{
    Lines lines = lines_of(content);
    while (lines_next(&lines) && !lines.line.size)
        continue;
    return span_starts(lines.line, "#MCell");
}

static bool read_line(Span line, Header *header, Error *error)
{
    const Span tag = span_take_word(&line);
    if (span_is(tag, "#GAME"))
        header->game = line;
    if (span_is(tag, "#WRAP"))
        header->board.wraps = !span_is(line, "0");
    for (size_t i = 0; span_is(tag, "#RULE") && i < line.size; i++)
        if (!ARRAY_TRY_PUSH(header->rule, error, line.at[i]))
            return false;
    if (span_is(tag, "#GOLLY"))
        return golly_parse_rule(line, &header->golly_board, error);
    if (span_is(tag, "#GEN"))
        return parse_count(line, &header->generation, error);
    if (span_is(tag, "#BOARD")) {
        if (parse_digits(span_trim(span_take_until(&line, "x")), 10, &header->board.size[AXIS_X]) &&
            parse_digits(span_trim(line), 10, &header->board.size[AXIS_Y]))
            return true;
        return fail_input(error, "#BOARD takes a size such as 60x60");
    }
    if (!tag.size || span_starts(tag, "#"))
        return true;
    return fail_input(error, "every line of an MCell file starts with '#'");
}

static bool is_wireworld_table(Span rule)
{
    // Entries left off the end are zeroes, so a writer may add some.
    return span_take_prefix(&rule, WIREWORLD_TABLE) && span_only(rule, ",0");
}

static bool read_header(Reader *reader, Span content, Header *header)
{
    for (Lines lines = lines_of(content); lines_next(&lines);)
        if (!read_line(lines.line, header, reader->error))
            return reader_blame(reader, lines.number, 0);
    const Span rule = header->rule.count ? bytes_span(&header->rule) : span_of("");
    if (span_is_any_case(rule, "WireWorld"))
        return true;
    if ((header->game.size && !span_is_any_case(header->game, "Rules table")) ||
        (rule.size && !is_wireworld_table(rule)))
        return reader_fail(
            reader, 0, 0,
            "the rule is '%.*s' of the game '%.*s', which is another automaton than WireWorld",
            SHOW(rule), SHOW(header->game));
    return true;
}

static bool read_mcell(Reader *reader, Span content)
{
    Header header = {.game = span_of("")};
    Runs runs = {.lines = lines_of(content), .prefix = "#L"};
    const bool valid = read_header(reader, content, &header) && golly_measure_runs(reader, &runs);
    ARRAY_FREE(header.rule);

    uint64_t size[AXES];
    for (int axis = 0; axis < AXES; axis++)
        size[axis] = runs.end[axis] - runs.low[axis];
    if (!valid || !reader_begin(reader, size, NULL))
        return false;
    reader->loaded->circuit->generation = header.generation;
    golly_draw_runs(reader, &runs, runs.low);
    return (!header.board.wraps || golly_check_board(reader, &header.board)) &&
           golly_check_board(reader, &header.golly_board);
}

const Format format_mcl = {
    .name = "mcl",
    .keeps = KEEPS_GENERATION,
    .text = true,
    .sniff = sniff,
    .read = read_mcell,
};
