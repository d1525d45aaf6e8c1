"""3D WireWorld circuits: load, edit and step them, one at a time or by the thousand.

Arrays of cells are indexed [z][y][x], and positions are (x, y, z).
"""

from ._circuit import Circuit, Memory, Timing, load
from ._native import Error, InputError, SystemFailure, version
from ._stack import step_many

__version__ = version()
__all__ = ["CONDUCTOR", "EMPTY", "HEAD", "TAIL", "Circuit", "Error", "InputError", "Memory",
           "SystemFailure", "Timing", "load", "step_many"]

EMPTY, HEAD, TAIL, CONDUCTOR = range(4)
