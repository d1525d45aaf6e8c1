// Golly's macrocell files: a quadtree whose equal subtrees are written once. A few lines can hold
// more cells than any memory, so every node is measured as it is read, and drawn only at the end.
#include "formats/format.h"

#include "base/parse.h"
#include "circuit/limits.h"
#include "formats/golly/golly.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    QUADRANTS = 4, // nw, ne, sw, se
    BRICK_LEVEL = 3,
    DEEPEST_LEVEL = 62,
};

typedef struct {
    uint32_t level;            // the node is 2^level cells a side
    uint32_t child[QUADRANTS]; // node numbers; node 0 is empty and 1 to 3 are single cells
    uint64_t cells, bricks;    // these saturate
    uint64_t low[2], high[2];  // around the cells, with y down
    uint64_t planes[2];        // up to BRICK_LEVEL, its cells as in a brick, but with y down
    bool reached;              // from the root
} Node;

typedef ARRAY(Node) Nodes;

static bool sniff(Span content)
{
    Lines lines = lines_of(content);
    while (lines_next(&lines) && !lines.line.size)
        continue;
    return span_starts(lines.line, "[M2]");
}

static uint64_t quadrant_offset(const Node *node, int32_t quadrant, int axis)
{
    return (uint64_t)(quadrant >> axis & 1) << (node->level - 1);
}

static void measure(Node *node, const Nodes *nodes)
{
    node->low[AXIS_X] = node->low[AXIS_Y] = UINT64_MAX;
    for (int32_t quadrant = 0; quadrant < QUADRANTS; quadrant++) {
        const Node *child = &nodes->items[node->child[quadrant]];
        node->cells = MIN(node->cells + child->cells, UINT64_MAX / 2);
        node->bricks = MIN(node->bricks + child->bricks, UINT64_MAX / 2);
        for (size_t plane = 0; plane < 2 && node->level <= BRICK_LEVEL; plane++)
            node->planes[plane] |= child->planes[plane]
                                   << (quadrant_offset(node, quadrant, AXIS_Y) * BRICK_SIDE +
                                       quadrant_offset(node, quadrant, AXIS_X));
        for (int axis = AXIS_X; axis <= AXIS_Y && child->cells; axis++) {
            node->low[axis] =
                MIN(node->low[axis], child->low[axis] + quadrant_offset(node, quadrant, axis));
            node->high[axis] =
                MAX(node->high[axis], child->high[axis] + quadrant_offset(node, quadrant, axis));
        }
    }
    if (node->level == BRICK_LEVEL)
        node->bricks = node->cells > 0;
}

static bool read_node(Span line, Nodes *nodes, Error *error)
{
    if (!isdigit((uint8_t)line.at[0]) && span_only(line, ".*$"))
        return fail_input(error,
                          "this is a pattern of a two-state automaton such as Life, not WireWorld");
    uint64_t numbers[1 + QUADRANTS];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!parse_digits(span_take_word(&line), 10, &numbers[i]) || (i == QUADRANTS && line.size))
            return fail_input(error, "a node is five numbers: level nw ne sw se");
    if (numbers[0] < 1 || numbers[0] > DEEPEST_LEVEL)
        return fail_input(error, "level %" PRIu64 " is outside the limit of 1 to %d", numbers[0],
                          DEEPEST_LEVEL);

    Node node = {.level = (uint32_t)numbers[0]};
    for (int32_t quadrant = 0; quadrant < QUADRANTS; quadrant++) {
        const uint64_t number = numbers[1 + quadrant];
        if (node.level == 1 && number >= CELL_STATES)
            return fail_input(error, "state %" PRIu64 " is not one of WireWorld's 0 to 3", number);
        const uint64_t child =
            node.level == 1 || !number ? number : MIN(number, UINT32_MAX) + CELL_CONDUCTOR;
        if (child >= nodes->count || (child && nodes->items[child].level != node.level - 1))
            return fail_input(error, "%" PRIu64 " is not an earlier node of level %u", number,
                              node.level - 1);
        node.child[quadrant] = (uint32_t)child;
    }
    measure(&node, nodes);
    return ARRAY_TRY_PUSH(*nodes, error, node);
}

// A node in a row of them. `x` is its left edge from that of the circuit, and wraps below zero.
typedef struct {
    const Node *node;
    uint64_t x;
} Placed;

// Eight rows of the cells in one column of bricks.
typedef struct {
    int32_t column;
    uint64_t planes[2];
} Patch;

typedef ARRAY(Patch) Patches;

// The tree is drawn from the top, a row of its smallest squares at a time. They are not in line
// with the bricks, so a row of bricks takes its cells from two rows of squares.
typedef struct {
    Circuit *circuit;
    const Nodes *nodes;
    Error *error;
    ARRAY(Placed) rows[DEEPEST_LEVEL + 1]; // by level; only the nodes with cells, from the left
    Patches upper, lower;                  // the latest two rows of squares, likewise
    int32_t upper_top;                     // from the top of the circuit
} Drawing;

// There must be room.
static inline void add_patch(Patches *patches, int32_t column, uint64_t low, uint64_t high)
{
    if (patches->count && ARRAY_LAST(*patches)->column == column) {
        ARRAY_LAST(*patches)->planes[0] |= low;
        ARRAY_LAST(*patches)->planes[1] |= high;
    } else if (low | high) {
        patches->items[patches->count++] = (Patch){column, {low, high}};
    }
}

// Cuts the present row of squares at the edges of the bricks.
static bool cut_patches(Drawing *drawing)
{
    const Placed *squares = drawing->rows[BRICK_LEVEL].items;
    const size_t count = drawing->rows[BRICK_LEVEL].count;
    if (!ARRAY_TRY_RESERVE(drawing->lower, 2 * count, drawing->error))
        return false;
    Patches patches = drawing->lower;
    const uint32_t shift = squares[0].x % BRICK_SIDE;
    const uint64_t stays = (0xffU >> shift) * UINT64_C(0x0101010101010101);
    for (size_t i = 0; i < count; i++) {
        const uint64_t low = squares[i].node->planes[0], high = squares[i].node->planes[1];
        const int32_t column = (int32_t)(squares[i].x - shift) / BRICK_SIDE;
        add_patch(&patches, column, (low & stays) << shift, (high & stays) << shift);
        add_patch(&patches, column + 1, (low & ~stays) >> (BRICK_SIDE - shift),
                  (high & ~stays) >> (BRICK_SIDE - shift));
    }
    drawing->lower = patches;
    return true;
}

// Of two squares one above the other, the square that starts `y` rows into the upper one.
static uint64_t join_rows(uint64_t upper, uint64_t lower, uint32_t y)
{
    const uint64_t rows =
        y ? upper >> y * BRICK_SIDE | lower << (BRICK_SIDE - y) * BRICK_SIDE : upper;
    return __builtin_bswap64(rows); // a brick has y up
}

static int32_t column_of(Patches patches, size_t i)
{
    return i < patches.count ? patches.items[i].column : INT32_MAX;
}

// Draws the bricks that start in the upper row of patches, each whole and once.
static void draw_bricks(Circuit *circuit, Patches upper, Patches lower, int32_t top)
{
    static const Patch none;
    const int32_t above = circuit->size.y - top;
    const uint32_t y = (uint32_t)above % BRICK_SIDE;
    for (size_t i = 0, j = 0; i < upper.count || j < lower.count;) {
        const int32_t column = MIN(column_of(upper, i), column_of(lower, j));
        const Patch *first =
            i < upper.count && upper.items[i].column == column ? &upper.items[i++] : &none;
        const Patch *second =
            j < lower.count && lower.items[j].column == column ? &lower.items[j++] : &none;
        const uint64_t low = join_rows(first->planes[0], second->planes[0], y),
                       high = join_rows(first->planes[1], second->planes[1], y);
        const Vec3 origin = vec3(column * BRICK_SIDE, above - (int32_t)y - BRICK_SIDE, 0);
        Brick *brick = low | high ? circuit_make_brick(circuit, origin) : NULL;
        if (brick)
            brick_fill_layer(circuit, brick, 0, low, high);
    }
}

// The patches that have been cut, whose top is `top`, become the upper row.
static void move_down(Drawing *drawing, int32_t top)
{
    Patches spent = drawing->upper;
    if (drawing->upper_top + BRICK_SIDE != top) {
        draw_bricks(drawing->circuit, spent, (Patches){0}, drawing->upper_top);
        spent.count = 0;
    }
    draw_bricks(drawing->circuit, spent, drawing->lower, top - BRICK_SIDE);
    spent.count = 0;
    drawing->upper = drawing->lower;
    drawing->lower = spent;
    drawing->upper_top = top;
}

// `top` wraps below zero.
static bool draw_row(Drawing *drawing, uint32_t level, uint64_t top)
{
    const Placed *row = drawing->rows[level].items;
    const size_t count = drawing->rows[level].count;
    if (!count || drawing->circuit->refusal)
        return true;
    if (level == BRICK_LEVEL) {
        if (!cut_patches(drawing))
            return false;
        move_down(drawing, (int32_t)top);
        return true;
    }
    if (!ARRAY_TRY_RESERVE(drawing->rows[level - 1], 2 * count, drawing->error))
        return false;
    Placed *children = drawing->rows[level - 1].items;
    for (uint64_t half = 0; half < 2; half++) {
        size_t kept = 0;
        for (size_t i = 0; i < 2 * count; i++) {
            const Node *child = &drawing->nodes->items[row[i / 2].node->child[2 * half + i % 2]];
            children[kept] = (Placed){child, row[i / 2].x + ((uint64_t)(i % 2) << (level - 1))};
            kept += child->cells > 0;
        }
        drawing->rows[level - 1].count = kept;
        if (!draw_row(drawing, level - 1, top + (half << (level - 1))))
            return false;
    }
    return true;
}

static bool draw_root(Circuit *circuit, const Nodes *nodes, const Node *root, Error *error)
{
    const uint32_t level = MAX(root->level, BRICK_LEVEL);
    Drawing drawing = {circuit, nodes, error};
    if (root->cells)
        ARRAY_PUSH(drawing.rows[level], (Placed){root, -root->low[AXIS_X]});
    const bool drawn = draw_row(&drawing, level, -root->low[AXIS_Y]);
    draw_bricks(circuit, drawing.upper, (Patches){0}, drawing.upper_top);
    for (size_t i = 0; i < COUNT_OF(drawing.rows); i++)
        ARRAY_FREE(drawing.rows[i]);
    ARRAY_FREE(drawing.upper);
    ARRAY_FREE(drawing.lower);
    return drawn;
}

// The root is the last line, so a file cut at a line's end would load as a fragment of itself.
static void warn_if_fragment(Reader *reader, Nodes *nodes)
{
    size_t stray = 0;
    ARRAY_LAST(*nodes)->reached = true;
    for (size_t i = nodes->count - 1; i >= CELL_STATES; i--) {
        stray += !nodes->items[i].reached && nodes->items[i].cells;
        for (int32_t quadrant = 0; quadrant < QUADRANTS && nodes->items[i].reached; quadrant++)
            nodes->items[nodes->items[i].child[quadrant]].reached = true;
    }
    if (stray)
        reader_doubt(reader, "%zu nodes are not part of the last one; the file may be truncated",
                     stray);
}

// Golly takes any blanks after a tag, or none. A longer word and more text is only a comment.
static bool take_tag(Span *line, const char *tag)
{
    Span rest = *line, words = *line;
    if (!span_take_prefix(&rest, tag) || !rest.size)
        return false;
    const bool stands_apart = span_is(span_take_word(&words), tag);
    const bool is_number = span_only(rest, "0123456789");
    if (!stands_apart && (words.size || is_number != (strcmp(tag, "#G") == 0)))
        return false;
    *line = rest;
    return true;
}

static bool read_tree(Reader *reader, Span content, Nodes *nodes)
{
    Board board = {0};
    uint64_t generation = 0;
    for (Lines lines = lines_of(content); lines_next(&lines);) {
        Span line = span_trim(lines.line);
        bool valid = true;
        if (line.size && line.at[0] != '#')
            valid = span_starts(line, "[M2]") || read_node(line, nodes, reader->error);
        else if (take_tag(&line, "#R"))
            valid = golly_parse_rule(line, &board, reader->error);
        else if (take_tag(&line, "#G"))
            valid = parse_count(span_trim(line), &generation, reader->error);
        else if (span_starts(line, "#FRAME"))
            valid = fail_input(reader->error,
                               "this is a timeline of many frames; save one frame from Golly");
        if (!valid)
            return reader_blame(reader, lines.number, 0);
    }

    const uint32_t top = nodes->count > CELL_STATES ? (uint32_t)nodes->count - 1 : 0;
    const Node *root = &nodes->items[top];
    uint64_t size[AXES] = {1, 1, 1};
    for (int axis = AXIS_X; axis <= AXIS_Y && root->cells; axis++)
        size[axis] = root->high[axis] - root->low[axis] + 1;
    if (!limits_check_cells(root->cells, reader->error) ||
        !limits_check_bricks(root->bricks, reader->error))
        return reader_blame(reader, 0, 0);
    if (!reader_begin(reader, size, NULL))
        return false;
    warn_if_fragment(reader, nodes);
    reader->loaded->circuit->generation = generation;
    circuit_expect_bricks(reader->loaded->circuit, root->bricks + root->bricks / 4);
    if (!draw_root(reader->loaded->circuit, nodes, root, reader->error))
        return reader_blame(reader, 0, 0);
    return golly_check_board(reader, &board);
}

static bool read_macrocell(Reader *reader, Span content)
{
    Nodes nodes = {0};
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++)
        ARRAY_PUSH(nodes, (Node){.cells = cell != CELL_EMPTY, .planes = {cell & 1, cell >> 1}});
    const bool read = read_tree(reader, content, &nodes);
    ARRAY_FREE(nodes);
    return read;
}

const Format format_mc = {
    .name = "mc",
    .keeps = KEEPS_GENERATION,
    .text = true,
    .sniff = sniff,
    .read = read_macrocell,
};
