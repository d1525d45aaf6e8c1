// Golly's macrocell files: a quadtree whose equal subtrees are written once. A few lines can hold
// more cells than any memory, so every node is measured as it is read, and drawn only at the end.
#include "formats/format.h"

#include "base/parse.h"
#include "circuit/limits.h"
#include "formats/golly/golly.h"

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
    if (span_only(line, ".*$"))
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

// Of two squares side by side, the square that starts `x` cells into the left one.
static uint64_t join_across(uint64_t left, uint64_t right, uint32_t x)
{
    const uint64_t from_left = (0xffU >> x) * UINT64_C(0x0101010101010101);
    return (left >> x & from_left) | (right << (BRICK_SIDE - x) & ~from_left);
}

// Two by two nodes of one level. The tree's squares are not in line with the bricks, so a brick
// that starts in the first of them may reach into the other three.
typedef struct {
    const Node *nodes[QUADRANTS];
} Window;

static uint64_t window_plane(const Window *window, size_t plane, uint32_t x, uint32_t y)
{
    const Node *const *nodes = window->nodes;
    const uint64_t upper = join_across(nodes[0]->planes[plane], nodes[1]->planes[plane], x),
                   lower = join_across(nodes[2]->planes[plane], nodes[3]->planes[plane], x);
    const uint64_t rows =
        y ? upper >> y * BRICK_SIDE | lower << (BRICK_SIDE - y) * BRICK_SIDE : upper;
    return __builtin_bswap64(rows); // a brick has y up
}

static void draw_brick(Circuit *circuit, const Window *window, int32_t left, int32_t top)
{
    const int32_t above = circuit->size.y - top;
    const uint32_t x = (uint32_t)-left % BRICK_SIDE, y = (uint32_t)above % BRICK_SIDE;
    const uint64_t low = window_plane(window, 0, x, y), high = window_plane(window, 1, x, y);
    const Vec3 origin = vec3(left + (int32_t)x, above - (int32_t)y - BRICK_SIDE, 0);
    Brick *brick = low | high ? circuit_make_brick(circuit, origin) : NULL;
    if (brick)
        brick_fill_layer(circuit, brick, 0, low, high);
}

// Draws each brick that starts in the window's first node, whole and once. x and y are that node's
// corner, from the top left of the circuit; they wrap below zero.
static void draw(Circuit *circuit, const Nodes *nodes, const Window *window, uint32_t level,
                 uint64_t x, uint64_t y)
{
    uint64_t cells = 0;
    for (int32_t i = 0; i < QUADRANTS; i++)
        cells |= window->nodes[i]->cells;
    if (!cells || circuit->refusal)
        return;
    if (level == BRICK_LEVEL) {
        draw_brick(circuit, window, (int32_t)x, (int32_t)y);
        return;
    }
    const Node *children[3][3];
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            children[row][column] = &nodes->items[window->nodes[row / 2 * 2 + column / 2]
                                                      ->child[row % 2 * 2 + column % 2]];
    for (uint64_t row = 0; row < 2; row++) {
        for (uint64_t column = 0; column < 2; column++) {
            const Window part = {{children[row][column], children[row][column + 1],
                                  children[row + 1][column], children[row + 1][column + 1]}};
            draw(circuit, nodes, &part, level - 1, x + (column << (level - 1)),
                 y + (row << (level - 1)));
        }
    }
}

// Bricks may start to the left of the root and above it, so it takes each place of a window in
// turn.
static void draw_root(Circuit *circuit, const Nodes *nodes, const Node *root)
{
    const uint32_t level = MAX(root->level, BRICK_LEVEL);
    const Node *empty = nodes->items;
    for (uint64_t place = 0; place < QUADRANTS; place++) {
        Window window = {{empty, empty, empty, empty}};
        window.nodes[place] = root;
        draw(circuit, nodes, &window, level, -root->low[AXIS_X] - (place % 2 << level),
             -root->low[AXIS_Y] - (place / 2 << level));
    }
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
        if (take_tag(&line, "#R"))
            valid = golly_parse_rule(line, &board, reader->error);
        else if (take_tag(&line, "#G"))
            valid = parse_count(span_trim(line), &generation, reader->error);
        else if (span_starts(line, "#FRAME"))
            valid = fail_input(reader->error,
                               "this is a timeline of many frames; save one frame from Golly");
        else if (line.size && !span_starts(line, "#") && !span_starts(line, "[M2]"))
            valid = read_node(line, nodes, reader->error);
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
    draw_root(reader->loaded->circuit, nodes, root);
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
