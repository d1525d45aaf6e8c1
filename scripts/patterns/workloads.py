"""Usage: workloads.py NAME [GENERATION]. Prints an engineered circuit of the benchmark's, as .ww.

The later states of `rings` are known without a simulator.
"""

import random
import sys
from collections.abc import Callable

import arithmetic

Point = tuple[int, int, int]
Cells = dict[Point, str]

RING_PERIODS = [2 * prime for prime in (5, 7, 11, 13, 17, 19, 23, 29, 31, 37)]


def add_wire(cells: Cells, path: list[Point], heads: list[int]) -> None:
    cells.update(dict.fromkeys(path, "#"))
    for index in heads:
        cells[path[index]], cells[path[index - 1]] = "@", "~"


def add_ring(cells: Cells, corner: Point, period: int, head: int = 1) -> None:
    x, y, z = corner
    row = range(1, period // 2)
    path = [*((x + i, y, z) for i in row), (x + period // 2, y + 1, z),
            *((x + i, y + 2, z) for i in reversed(row)), (x, y + 1, z)]
    add_wire(cells, path, [head])


def rings(generation: int) -> Cells:
    cells: Cells = {}
    for number, period in enumerate(RING_PERIODS):
        add_ring(cells, (0, 4 * number, 0), period, (1 + generation) % period)
    return cells


def noise() -> Cells:
    """A feedback shift register: an XOR of its own output after a short and a long delay."""
    width, rows, spacing = 150, 66, 6
    cells: Cells = {}
    xor = ["###.......", "...#......", "..####....", "..#..#####", "..####....", "...#......",
           "###......."]
    cells.update({(x, 6 - y, 0): "#" for y, row in enumerate(xor) for x, cell in enumerate(row)
                  if cell == "#"})
    short = [(10, 2, 0), (10, 1, 0), (10, 0, 0), (10, -1, 0),
             *((x, -2, 0) for x in range(9, -1, -1)), (-1, -1, 0)]
    long = [(10, 4, 0), (11, 5, 0), *((x, 6, 0) for x in range(12, width + 1))]
    for row in range(1, rows):
        across = range(width, 0, -1) if row % 2 else range(1, width + 1)
        long.append((width + 1 if row % 2 else 0, 5 + 2 * row, 0))
        long += [(x, 6 + 2 * row, 0) for x in across]
    # The way back swings out to the left, as far as puts the two delays in step.
    top = 4 + 2 * rows
    for left in range(-3, -3 - spacing, -1):
        back = [*((x, top, 0) for x in range(0, left, -1)),
                *((left, y, 0) for y in range(top - 1, 6, -1)),
                *((x, 6, 0) for x in range(left + 1, 0))]
        if (len(long) + len(back) - len(short)) % spacing == 0:
            break
    long += back
    bits = random.Random(1)
    add_wire(cells, short, [])
    places = range(spacing, len(long) - 2, spacing)
    add_wire(cells, long, [place for place in places if bits.random() < 0.5])
    return cells


def counter32(ports: dict[str, Point]) -> Cells:
    board, _, period = arithmetic.counter_board(32)
    cells = dict.fromkeys(board.cells, "#")
    ports.update(board.ports)
    x, y, z = board.ports["tick"]
    add_ring(cells, (x - 1 - period // 2, y - 1, z), period)
    return cells


def drawing(cells: Cells, ports: dict[str, Point]) -> str:
    xs, ys, zs = ([at[axis] for at in cells] for axis in range(3))
    layers = ("\n".join("".join(cells.get((x, y, z), ".") for x in range(min(xs), max(xs) + 1))
                        for y in range(max(ys), min(ys) - 1, -1))
              for z in range(min(zs), max(zs) + 1))
    return "".join(["wwsim 1\n",
                    *(f"port {name} {x - min(xs)},{y - min(ys)},{z - min(zs)}\n"
                      for name, (x, y, z) in ports.items()),
                    *(f"layer {z}\n{layer}\n" for z, layer in enumerate(layers))])


def main() -> None:
    generation = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    ports: dict[str, Point] = {}
    makers: dict[str, Callable[[], Cells]] = {
        "rings": lambda: rings(generation), "noise": noise, "counter32": lambda: counter32(ports)}
    print(drawing(makers[sys.argv[1]](), ports), end="")


if __name__ == "__main__":
    main()
