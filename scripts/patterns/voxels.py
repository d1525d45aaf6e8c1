"""Models with scenery, as MagicaVoxel files."""

import gzip
import struct
from itertools import product

from wavefront import Cell


def box(low: Cell, high: Cell) -> set[Cell]:
    return set(product(range(low[0], high[0] + 1), range(low[1], high[1] + 1),
                       range(low[2], high[2] + 1)))


def chunk(name: bytes, content: bytes, children: bytes = b"") -> bytes:
    return name + struct.pack("<2i", len(content), len(children)) + content + children


def to_vox(size: Cell, cells: dict[Cell, str], palette: dict[str, str], names: str = "") -> bytes:
    """One bare model, and lines such as `display` of a .ww; wwsim adds the ports."""
    voxels = sorted(cells.items())
    numbers = {name: number for number, name in enumerate(palette, 1)}
    return b"VOX " + struct.pack("<i", 150) + chunk(b"MAIN", b"", (
        chunk(b"SIZE", struct.pack("<3i", *size))
        + chunk(b"XYZI", struct.pack("<i", len(voxels))
                + b"".join(bytes([*cell, numbers[name]]) for cell, name in voxels))
        + chunk(b"RGBA", bytes.fromhex("".join(palette.values())).ljust(1024, b"\0"))
        + (chunk(b"wwNM", gzip.compress(names.encode())) if names else b"")))
