"""A digit of seven segments on an upright panel. A segment shimmers while ticks reach its port."""

from voxels import box, to_vox
from wavefront import Cell

LENGTH, BREADTH = 26, 8
PALETTE = {"conductor": "ffff00ff", "head": "0000ffff", "tail": "ff0000ff", "panel": "15171bff"}
SIZE = (52, 5, 90)
# Each segment's corner (x, z), and whether it is upright: clockwise from the top, then the middle.
SEGMENTS = [(13, 79, False), (41, 51, True), (41, 13, True), (13, 3, False), (3, 13, True),
            (3, 51, True), (13, 41, False)]
PORTS = {f"segment[{number}]": (x, 4, z) for number, (x, z, _) in enumerate(SEGMENTS)}


def comb() -> set[tuple[int, int]]:
    """Three bands of two cells, fed one after another along a spine."""
    spine = {(1, 0), (0, 1), (0, 2), (1, 3), (0, 4), (0, 5), (1, 6)}
    return spine | {(along, across) for along in range(2, LENGTH) for across in range(BREADTH)
                    if across % 3 != 2}


def pixel(x: int, z: int, stands: bool) -> str:
    """Where wwsim reads a segment, and the box of its face."""
    right, top = (x + BREADTH, z + LENGTH) if stands else (x + LENGTH, z + BREADTH)
    return f"{x},1,{z}@{x},0,{z}..{right - 1},0,{top - 1}"


def vox() -> bytes:
    cells: dict[Cell, str] = dict.fromkeys(box((0, 1, 0), (SIZE[0] - 1, 1, SIZE[2] - 1)), "panel")
    for x, z, stands in SEGMENTS:
        wire = {(x + b, 0, z + a) if stands else (x + a, 0, z + b) for a, b in comb()}
        cells |= dict.fromkeys(wire | box((x, 1, z), (x, 4, z)), "conductor")
    pixels = " ".join(pixel(*segment) for segment in SEGMENTS)
    return to_vox(SIZE, cells, PALETTE, f'display digit digit {pixels}\n')
