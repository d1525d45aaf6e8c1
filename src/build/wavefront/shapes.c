#include "build/wavefront/shapes.h"

// Each plane is three rows, with the pin a on the left and b on the right. These are the shortest
// shapes that an exhaustive search finds.
static const char *const drawings[][SHAPE_MOST_PLANES] = {
    [NODE_AND_NOT] = {"#.#"
                      "..#"
                      "..#"},
    [NODE_OR] = {".#."
                 ".#."
                 ".#.",

                 "#.."
                 "..."
                 "..."},
    [NODE_XOR] = {"#.#"
                  "#.#"
                  "#.#",

                  ".#."
                  "..."
                  ".#."},
    [NODE_AND] = {"#.."
                  "#.#"
                  "#..",

                  "..#"
                  ".##"
                  "..#",

                  ".##"
                  "..."
                  ".##",

                  "..."
                  "#.."
                  "..."},
};

static Spot turn(Spot at, int32_t turns)
{
    for (; turns; turns--)
        at = (Spot){-at.v, at.u};
    return at;
}

Shape shape_of(NodeKind kind, int32_t turns)
{
    if (kind < NODE_AND_NOT)
        return (Shape){0};
    Shape shape = {{turn((Spot){-1, 0}, turns), turn((Spot){1, 0}, turns)}, .delay = 1};
    for (; shape.delay <= SHAPE_MOST_PLANES && drawings[kind][shape.delay - 1]; shape.delay++) {
        for (int32_t i = 0; i < 9; i++) {
            const Spot at = turn((Spot){i % 3 - 1, i / 3 - 1}, turns);
            if (drawings[kind][shape.delay - 1][i] == '#')
                shape.cells[shape.count++] = vec3(shape.delay, at.u, at.v);
        }
    }
    return shape;
}
