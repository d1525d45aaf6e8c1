#include "synth/cells/gates.h"

#include "logic/logic.h"

// These are the shortest shapes that an exhaustive search finds.
const GateType gate_types[GATE_KINDS] = {
    [GATE_INPUT] = {.is_source = true},
    [GATE_REGISTER] = {.is_source = true},
    [GATE_CLOCK] = {.is_source = true},
    [GATE_BUFFER] = {.arity = 1},
    [GATE_STORE] = {.arity = 1},
    [GATE_DELAY] = {.arity = 1},
    [GATE_READ] = {.arity = 1},
    [GATE_AND_NOT] = {false, 2, TABLE_AND_NOT, {"#.# ..# ..#"}},
    [GATE_OR] = {false, 2, TABLE_OR, {".#. .#. .#.", "#.. ... ..."}},
    [GATE_XOR] = {false, 2, TABLE_XOR, {"#.# #.# #.#", ".#. ... .#."}},
    [GATE_AND] = {false,
                  2,
                  TABLE_AND,
                  {"#.. #.# #..", "..# .## ..#", ".## ... .##", "... #.. ..."}},
};

static GridPoint turn(GridPoint at, int32_t turns)
{
    for (; turns; turns--)
        at = (GridPoint){-at.v, at.u};
    return at;
}

Shape shape_of(GateKind kind, int32_t turns)
{
    const char *const *planes = gate_types[kind].planes;
    if (!planes[0])
        return (Shape){0};
    Shape shape = {{turn((GridPoint){-1, 0}, turns), turn((GridPoint){1, 0}, turns)}, .delay = 1};
    for (; shape.delay <= SHAPE_MOST_PLANES && planes[shape.delay - 1]; shape.delay++) {
        for (int32_t i = 0; i < 9; i++) {
            const GridPoint at = turn((GridPoint){i % 3 - 1, i / 3 - 1}, turns);
            if (planes[shape.delay - 1][i + i / 3] == '#')
                shape.cells[shape.count++] = vec3(shape.delay, at.u, at.v);
        }
    }
    return shape;
}

// Where its electron is after so many generations, as planes, u, v.
static Vec3 delay_line_cell(int32_t delay, int32_t step)
{
    const int32_t far_turn = delay / 2 + 2, near_turn = 2 * far_turn - 2;
    if (step <= far_turn)
        return vec3(step, step < far_turn ? -1 : 0, -1);
    if (step <= near_turn)
        return vec3(2 * far_turn - step, 1, step < near_turn ? -1 : 0);
    return vec3(step - delay, 1, 1);
}

Shape shape_of_delay(int32_t delay)
{
    Shape shape = {.delay = delay_line_planes(delay)};
    for (int32_t step = 1; step < shape.delay + delay; step++)
        shape.cells[shape.count++] = delay_line_cell(delay, step);
    return shape;
}
