#include "formats/golly/golly.h"

#include "base/parse.h"
#include "circuit/limits.h"

#include <ctype.h>
#include <inttypes.h>

bool golly_parse_rule(Span rule, Board *board, Error *error)
{
    Span grid = rule = span_trim(rule);
    const Span name = span_trim(span_take_until(&grid, ":"));
    if (!span_is_any_case(name, GOLLY_RULE) && !span_is_any_case(name, GOLLY_RULE_3D))
        return fail_input(error, "the rule is '%.*s', which is another automaton than WireWorld",
                          SHOW(name));
    *board = (Board){0};
    if (!grid.size)
        return true;

    const int kind = toupper((uint8_t)grid.at[0]);
    Span height = span_from(grid, 1);
    const Span width = span_take_until(&height, ",");
    board->wraps = kind == 'T';
    if ((kind != 'P' && kind != 'T') || !parse_digits(span_trim(width), 10, &board->size[AXIS_X]) ||
        !parse_digits(span_trim(height.size ? height : width), 10, &board->size[AXIS_Y]))
        return fail_input(error,
                          "the grid of '%.*s' is neither a plane :Pw,h nor a plain torus :Tw,h",
                          SHOW(rule));
    return true;
}

bool golly_check_board(Reader *reader, const Board *board)
{
    if (!board->size[AXIS_X] && !board->size[AXIS_Y])
        return true;
    const Box wire = circuit_wire_bounds(reader->loaded->circuit);
    for (int axis = AXIS_X; axis <= AXIS_Y && !box_is_empty(wire); axis++) {
        const uint64_t extent = (uint64_t)box_size(wire).on[axis], side = board->size[axis];
        if (side && board->wraps && extent >= side)
            return reader_fail(reader, 0, 0,
                               "the grid is a torus %" PRIu64
                               " cells along %c and wire touches both edges; "
                               "wwsim does not wrap around",
                               side, 'x' + axis);
        if (side && extent > side)
            return reader_fail(reader, 0, 0,
                               "the wire spans %" PRIu64
                               " cells along %c, but its bounded grid only %" PRIu64,
                               extent, 'x' + axis, side);
    }
    return true;
}

typedef struct {
    Reader *reader;
    Runs runs;
    const uint64_t *origin; // NULL while measuring
    uint64_t count;         // read so far for the next symbol
    bool counting;
} Walk;

static bool place_run(Walk *walk, uint64_t length, Cell cell)
{
    Runs *runs = &walk->runs;
    const uint64_t *at = runs->reached;
    if (walk->origin) {
        Circuit *circuit = walk->reader->loaded->circuit;
        const Vec3 start = vec3((int32_t)(at[AXIS_X] - walk->origin[AXIS_X]),
                                circuit->size.y - 1 - (int32_t)(at[AXIS_Y] - walk->origin[AXIS_Y]),
                                circuit->size.z - 1 - (int32_t)(at[AXIS_Z] - walk->origin[AXIS_Z]));
        circuit_set_run(circuit, start, (int32_t)length, cell);
        return true;
    }
    for (int axis = 0; axis < AXES; axis++) {
        runs->low[axis] = MIN(runs->low[axis], at[axis]);
        runs->end[axis] = MAX(runs->end[axis], at[axis] + (axis == AXIS_X ? length : 1));
    }
    runs->cells += length;
    return limits_check_cells(runs->cells, walk->reader->error);
}

static Cell cell_of_symbol(char symbol)
{
    if (symbol >= 'A' && symbol <= 'C')
        return (Cell)(symbol - 'A' + CELL_HEAD);
    return symbol == 'o' ? CELL_HEAD : CELL_EMPTY;
}

static bool read_symbol(Walk *walk, Span rest)
{
    Error *error = walk->reader->error;
    const char symbol = rest.at[0];
    if (symbol == ' ' || symbol == '\t')
        return true;
    if (isdigit((uint8_t)symbol)) {
        walk->counting = true;
        walk->count = walk->count * 10 + (uint64_t)(symbol - '0');
        if (walk->count <= LIMIT_SIDE)
            return true;
        return fail_input(error, "this count is over the limit of %d cells a side", LIMIT_SIDE);
    }
    if (walk->counting && (!walk->count || symbol == '!'))
        return fail_input(error, "a count must be 1 or more, and stand before a cell, '$' or '/'");

    const uint64_t length = walk->counting ? walk->count : 1;
    uint64_t *at = walk->runs.reached;
    walk->count = 0;
    walk->counting = false;
    if (symbol == '!') {
        walk->runs.terminated = true;
    } else if (symbol == '$' || symbol == '/') {
        at[AXIS_X] = 0;
        at[AXIS_Y] = symbol == '$' ? at[AXIS_Y] + length : 0;
        at[AXIS_Z] += symbol == '/' ? length : 0;
    } else if (cell_of_symbol(symbol)) {
        if (!place_run(walk, length, cell_of_symbol(symbol)))
            return false;
        at[AXIS_X] += length;
    } else if (symbol == '.' || symbol == 'b') {
        at[AXIS_X] += length;
    } else {
        return fail_input(error, "unexpected %s; WireWorld's cells are '.', 'A', 'B' and 'C'",
                          text_name_character(rest).text);
    }
    return true;
}

static bool walk_runs(Walk *walk)
{
    Runs *runs = &walk->runs;
    Lines lines = runs->lines;
    while (!runs->terminated && lines_next(&lines)) {
        Span data = span_trim(lines.line);
        const char *end = lines.rest.at + lines.rest.size;
        if (span_starts(data, "@RULE")) {
            runs->after = (Span){data.at, (size_t)(end - data.at)};
            break;
        }
        if (runs->prefix ? !span_take_prefix(&data, runs->prefix) : span_starts(data, "#")) {
            runs->has_comments = true;
            continue;
        }
        for (; data.size && !runs->terminated; data = (Span){data.at + 1, data.size - 1})
            if (!read_symbol(walk, data))
                return reader_blame(walk->reader, lines.number,
                                    (uint64_t)(data.at - lines.line.at) + 1);
        if (runs->terminated)
            runs->after = (Span){data.at, (size_t)(end - data.at)};
    }
    if (!walk->counting)
        return true;
    return reader_fail(walk->reader, lines.number, 0, "the data is truncated: it ends in a count");
}

bool golly_measure_runs(Reader *reader, Runs *runs)
{
    Walk walk = {reader,
                 .runs = {runs->lines, runs->prefix, .low = {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                          .after = span_of("")}};
    const bool valid = walk_runs(&walk);
    *runs = walk.runs;
    for (int axis = 0; axis < AXES && !runs->cells; axis++)
        runs->low[axis] = 0;
    return valid;
}

void golly_draw_runs(Reader *reader, const Runs *runs, const uint64_t origin[AXES])
{
    Walk walk = {reader, .runs = {runs->lines, runs->prefix}, .origin = origin};
    walk_runs(&walk);
}
