"""Random grids, the rule in NumPy, and pictures as text."""

import itertools

import numpy
from PIL import Image

SYMBOLS = {(0, 0, 0): ".", (0, 0, 255): "@", (255, 0, 0): "~", (255, 255, 0): "#"}


def soup(*shape):
    return numpy.random.default_rng(1).choice(4, shape, p=[.75, .01, .01, .23]).astype("uint8")


def step(cells, generations, neighborhood=26):
    reach = {6: 1, 18: 2, 26: 3}[neighborhood]
    for _ in range(generations):
        heads = numpy.pad(cells == 1, 1).astype("uint8")
        count = sum(numpy.roll(heads, shift, (0, 1, 2))
                    for shift in itertools.product((-1, 0, 1), repeat=3)
                    if 0 < numpy.count_nonzero(shift) <= reach)[1:-1, 1:-1, 1:-1]
        fires = (cells == 3) & (count >= 1) & (count <= 2)
        cells = numpy.where(fires, 1, numpy.array([0, 2, 3, 3])[cells]).astype("uint8")
    return cells


def picture_as_text(path):
    rows = numpy.array(Image.open(path).convert("RGB"))
    return "|".join("".join(SYMBOLS[tuple(pixel)] for pixel in row) for row in rows)
