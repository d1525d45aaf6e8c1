"""Rovers of scenery. The lamp of two is fed by two looms, one along each side.

The third, the scout, is an empty hull for `wwsim build` to fill.
"""

from itertools import product

from voxels import box, to_vox
from wavefront import SHAPES, Board, Cell

SIZE = (44, 23, 19)
MIDDLE, DECK = 11, 8  # the y and z of the harness
PALETTE = {
    "conductor": "ffff00ff", "head": "0000ffff", "tail": "ff0000ff", "chassis": "4a525cff",
    "tyre": "25272bff", "hub": "b8bec6ff", "hull": "9fc4dc28", "glass": "58c8e850",
    "lens": "fff2c0ff", "trim": "d0763cff",
}
PORTS = {"dynamo": (7, MIDDLE, DECK), "lamp": (40, MIDDLE, DECK)}
RUGGED_PORTS = {"right": (8, MIDDLE - 5, DECK), "left": (8, MIDDLE + 5, DECK),
                "lamp": PORTS["lamp"]}
SCOUT_SIZE = (68, 33, 19)
SCOUT_PORTS = {"left_whisker": (57, 24, 10), "right_whisker": (57, 8, 10),
               "left_wheels": (10, 28, 9), "right_wheels": (10, 4, 9)}


def shell(low: Cell, high: Cell) -> set[Cell]:
    """A box with no inside and no floor."""
    return box(low, high) - box((low[0] + 1, low[1] + 1, low[2]),
                                (high[0] - 1, high[1] - 1, high[2] - 1))


def wheels(axles: list[int], sides: list[int], size: int) -> list[tuple[str, set[Cell]]]:
    return [(name, {(x, y, z)
                    for x, y, z in box((axle - size, side, 0), (axle + size, side + 2, 2 * size))
                    if (x - axle)**2 + (z - size)**2 <= radius**2})
            for axle, side in product(axles, sides)
            for name, radius in (("tyre", size + 0.5), ("hub", 1.5))]


def body() -> dict[Cell, str]:
    parts = [
        ("hull", shell((1, 3, 7), (41, 19, 11))),
        ("glass", shell((14, 5, 12), (30, 17, 16))),
        ("trim", box((13, 4, 17), (29, 18, 17)) | box((42, 3, 5), (43, 19, 6))),
        ("chassis", box((1, 3, 5), (41, 19, 6))),
        ("lens", box((41, MIDDLE - 2, DECK), (42, MIDDLE + 2, DECK + 2))),
        *wheels([8, 21, 34], [0, 20], 4),
    ]
    return {cell: name for name, cells in parts for cell in cells}


def scout_body() -> dict[Cell, str]:
    parts = [
        ("hull", shell((1, 3, 8), (58, 29, 18))),
        ("chassis", box((1, 3, 6), (58, 29, 7))),
        ("trim", box((59, 3, 6), (60, 29, 7))),
        ("lens", box((58, 14, 13), (59, 18, 15))),
        ("hub", {(59 + step, 16 + side * (8 + step // 2), 10)
                 for step, side in product(range(9), (-1, 1))}),
        *wheels([10, 30, 50], [0, 30], 5),
    ]
    return {cell: name for name, cells in parts for cell in cells}


def dynamo(x: int, y: int) -> dict[Cell, str]:
    """A clock of period 8, which ends at x + 4."""
    ring = [(1, 1), (2, 1), (3, 1), (4, 0), (3, -1), (2, -1), (1, -1), (0, 0)]
    states = ["tail", "head", *["conductor"] * 6]
    return {(x + along, y + across, DECK): state for (along, across), state in zip(ring, states)}


def harness() -> dict[Cell, str]:
    """One dynamo, a fork, and an OR gate that joins the two looms again."""
    board = Board()
    board.line(PORTS["dynamo"], (9, MIDDLE, DECK))
    for side in (-1, 1):
        board.line((9, MIDDLE, DECK), (27, MIDDLE + 6 * side, DECK))
        board.line((27, MIDDLE + 6 * side, DECK), (33, MIDDLE + side, DECK))
    board.cells |= {(34 + step, MIDDLE + y, DECK + z)
                    for step, plane in enumerate(SHAPES["or"]) for y, z in plane}
    board.cells.add(PORTS["lamp"])
    return {**dict.fromkeys(board.cells, "conductor"), **dynamo(2, MIDDLE)}


def rugged_harness() -> dict[Cell, str]:
    """A dynamo for each loom, and no gate: the looms meet only in the lamp's own cell.

    One head or two fire that cell alike. What it sends back along a dead loom dies at the break.
    """
    board = Board()
    dynamos: dict[Cell, str] = {}
    for side in (-1, 1):
        dynamos |= dynamo(3, MIDDLE + 5 * side)
        board.line((8, MIDDLE + 5 * side, DECK), (35, MIDDLE + 5 * side, DECK))
        board.line((35, MIDDLE + 5 * side, DECK), PORTS["lamp"])
    return {**dict.fromkeys(board.cells, "conductor"), **dynamos}


def vox(wiring: dict[Cell, str]) -> bytes:
    return to_vox(SIZE, {**body(), **wiring}, PALETTE)


def scout_vox() -> bytes:
    return to_vox(SCOUT_SIZE, scout_body(), PALETTE)
