"""Many small circuits at once."""

import math
from collections.abc import Sequence
from typing import overload

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import Cells, InputError, Vector

Fired = NDArray[numpy.bool_]

# Python notices Ctrl-C only between calls into the library, so each does only so much.
CELLS_A_CALL = 1 << 24
UPDATES_A_CALL = 1 << 32
LEAST_CIRCUITS = 128  # fewer take as long


def _step_part(cells: Cells, generations: int, neighborhood: int, probes: list[Vector],
               fired: Fired) -> None:
    updates = max(len(cells), LEAST_CIRCUITS) * math.prod(cells.shape[1:])
    stride = max(UPDATES_A_CALL // max(updates, 1), 1)
    for start in range(0, max(generations, 1), stride):
        length = min(stride, generations - start)
        part = numpy.empty((len(cells), len(probes), length + 1), bool)
        _native.call("step_many", cells.ctypes, len(cells), _native.size_of(cells[0]), neighborhood,
                     length, (Vector * len(probes))(*probes), len(probes), part.ctypes)
        if probes:
            fired[:, :, start:start + length + 1] = part


@overload
def step_many(stack: ArrayLike, generations: int, *, neighborhood: int = 26) -> Cells:
    ...


@overload
def step_many(stack: ArrayLike, generations: int, probes: Sequence[Sequence[int]], *,
              neighborhood: int = 26) -> tuple[Cells, Fired]:
    ...


def step_many(stack: ArrayLike, generations: int, probes: Sequence[Sequence[int]] | None = None, *,
              neighborhood: int = 26) -> Cells | tuple[Cells, Fired]:
    """Steps the separate circuits of `stack`, [k][z][y][x], and returns their new cells.

    With `probes`, a list of (x, y, z), it returns (cells, fired), where fired[k][p][g] says whether
    probe p of circuit k was a head at generation g, from 0 to `generations`.
    """
    cells = _native.states(stack)
    if cells.ndim != 4:
        raise InputError(f"a stack of shape {cells.shape} is not [k][z][y][x]")
    generations = _native.integer(generations, 62, "generations")
    neighborhood = _native.integer(neighborhood, 31, "the neighborhood")
    places = [] if probes is None else [_native.vector(at) for at in probes]
    fired = numpy.empty((len(cells), len(places), generations + 1 if places else 0), bool)
    stride = max(CELLS_A_CALL // max(math.prod(cells.shape[1:]), 1), 8 * LEAST_CIRCUITS)
    for first in range(0, len(cells), stride):
        part = slice(first, first + stride)
        _step_part(cells[part], generations, neighborhood, places, fired[part])
    return cells if probes is None else (cells, fired)
