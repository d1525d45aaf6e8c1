"""wwsim.h in the terms of ctypes, and the checks that keep Python's values from wrapping round."""

import ctypes
import operator
import os
import warnings
from collections.abc import Sequence, Sized
from ctypes import (POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64,
                    c_void_p)
from pathlib import Path
from typing import SupportsIndex

import numpy
from numpy.typing import ArrayLike, NDArray

Cells = NDArray[numpy.uint8]
FileName = str | os.PathLike[str]

BAD_INPUT = 2
INPUT, OUTPUT = 1, 2


class Error(Exception):
    """Anything that wwsim reports."""


class InputError(Error, ValueError):
    """A bad file, option or argument."""


class SystemFailure(Error):
    """Memory ran out, or a write failed."""


class Vector(ctypes.Structure):
    _fields_ = [("x", c_int32), ("y", c_int32), ("z", c_int32)]


class Port(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("at", Vector), ("direction", c_int)]


class Signal(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("left", c_int32), ("right", c_int32)]


class Memory(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("width", c_uint32), ("depth", c_uint32), ("first", c_int32)]


class Info(ctypes.Structure):
    _fields_ = [("size", Vector), ("neighborhood", c_int32), ("generation", c_uint64),
                ("latency", c_uint64), ("spacing", c_uint64), ("cycle", c_uint64),
                ("ports", c_size_t)]


# The build and the installation put a link to the library beside this file.
library = ctypes.CDLL(str(Path(__file__).with_name("libwwsim.so.0")))
library.wwsim_version.restype = library.wwsim_message.restype = c_char_p
library.wwsim_free.restype = None
library.wwsim_free.argtypes = [c_void_p]
library.wwsim_load.argtypes = [c_char_p, POINTER(c_char_p), POINTER(c_void_p)]
library.wwsim_create.argtypes = [Vector, c_void_p, POINTER(c_char_p), POINTER(c_void_p)]
library.wwsim_copy.argtypes = [c_void_p, POINTER(c_void_p)]
library.wwsim_save.argtypes = library.wwsim_save_sheet.argtypes = [c_void_p, c_char_p]
library.wwsim_get_info.argtypes = [c_void_p, POINTER(Info)]
library.wwsim_get_port.argtypes = [c_void_p, c_size_t, POINTER(Port)]
library.wwsim_find_port.argtypes = [c_void_p, c_char_p, POINTER(c_size_t)]
library.wwsim_set_ports.argtypes = [c_void_p, POINTER(Port), c_size_t]
library.wwsim_read.argtypes = library.wwsim_write.argtypes = [c_void_p, Vector, Vector, c_void_p]
library.wwsim_pulse.argtypes = [c_void_p, POINTER(c_char_p), c_size_t]
library.wwsim_probe.argtypes = [c_void_p, POINTER(c_size_t), c_size_t]
library.wwsim_step.argtypes = [c_void_p, c_uint64, c_double]
library.wwsim_firings.argtypes = [c_void_p, c_size_t, c_void_p, c_size_t, POINTER(c_uint64)]
library.wwsim_count_signals.argtypes = [c_void_p, POINTER(c_size_t)]
library.wwsim_get_signal.argtypes = [c_void_p, c_size_t, POINTER(Signal)]
library.wwsim_sample.argtypes = [c_void_p, POINTER(c_char_p), c_size_t, POINTER(c_uint32)]
library.wwsim_take_rows.argtypes = [c_void_p, c_void_p, c_size_t, POINTER(c_size_t)]
library.wwsim_count_memories.argtypes = [c_void_p, POINTER(c_size_t)]
library.wwsim_get_memory.argtypes = [c_void_p, c_size_t, POINTER(Memory)]
library.wwsim_find_memory.argtypes = [c_void_p, c_char_p, POINTER(c_size_t)]
library.wwsim_read_memory.argtypes = [c_void_p, c_size_t, c_void_p]
library.wwsim_write_memory.argtypes = [c_void_p, c_size_t, c_void_p, c_size_t]
library.wwsim_step_many.argtypes = [c_void_p, c_size_t, Vector, c_int32, c_uint64, POINTER(Vector),
                                    c_size_t, c_void_p]


def version() -> str:
    return os.fsdecode(library.wwsim_version())


def call(name: str, *arguments: object, stacklevel: int = 3) -> None:
    status = getattr(library, f"wwsim_{name}")(*arguments)
    message = os.fsdecode(library.wwsim_message())
    if status:
        raise InputError(message) if status == BAD_INPUT else SystemFailure(message)
    for line in message.splitlines():
        warnings.warn(line, stacklevel=stacklevel)


def text(value: FileName) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise InputError(f"{value!r} holds a null character")
    return encoded


def port_name(name: str) -> bytes:
    if not isinstance(name, str):
        raise InputError(f"{name!r} is not the name of a port")
    return text(name)


def option_words(options: dict[str, object]) -> "ctypes.Array[c_char_p]":
    """cell_size=4 is --cell-size=4, as_drawn=True is --as-drawn, and a list repeats its option."""
    words = [text(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
             for name, given in options.items()
             for value in (given if isinstance(given, list) else [given]) if value is not False]
    return (c_char_p * (len(words) + 1))(*words, None)


def integer(value: int, bits: int, what: str) -> int:
    if not isinstance(value, SupportsIndex):
        raise InputError(f"{what} is {value!r}, not an integer")
    if not 0 <= operator.index(value) < 2**bits:
        raise InputError(f"{what} is {value}, not from 0 to 2**{bits} - 1")
    return operator.index(value)


def vector(xyz: Sequence[int]) -> Vector:
    if not isinstance(xyz, Sized) or len(xyz) != 3:
        raise InputError(f"{xyz!r} is not (x, y, z)")
    return Vector(*(integer(value, 31, "a coordinate") for value in xyz))


def size_of(cells: Cells) -> Vector:
    """Of the last three dimensions; those that are missing are 1."""
    return vector((*reversed(cells.shape), 1, 1, 1)[:3])


def states(cells: ArrayLike) -> Cells:
    """Always a copy."""
    if isinstance(cells, (str, os.PathLike)):
        raise InputError(f"{cells!r} is not an array of cells; wwsim.load() reads a file")
    array = numpy.asarray(cells)
    if array.dtype.kind not in "iu":
        raise InputError(f"cells must be integers from 0 to 3, not {array.dtype}")
    if array.size and not 0 <= array.min() <= array.max() <= 3:
        raise InputError(f"cells must be from 0 to 3, not {array.min()} to {array.max()}")
    return numpy.array(array, numpy.uint8, order="C")
