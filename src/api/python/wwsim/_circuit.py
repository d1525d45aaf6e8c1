"""One circuit."""

import contextlib
import math
import tempfile
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence, Sized
from ctypes import c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn, SupportsIndex

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import Cells, FileName, InputError, port_name, size_of, states, text, vector

# Python notices Ctrl-C only between calls into the library.
SECONDS_A_CALL = 0.05
MOST_FIRINGS = 50_000_000
BITS_A_STEP = 1 << 20
MOST_CELLS_SHOWN = 20_000_000

DIRECTIONS = {"in": _native.INPUT, "out": _native.OUTPUT}


class Timing(NamedTuple):
    latency: int | None
    spacing: int | None
    cycle: int | None


class Memory(NamedTuple):
    width: int
    depth: int
    first: int


def _box_of_states(cells: ArrayLike) -> Cells:
    array = states(cells)
    if array.ndim > 3:
        raise InputError(f"cells of shape {array.shape} are not [z][y][x]")
    return array


class Circuit:
    """Made from cells, [z][y][x] or [y][x]. Options: neighborhood, engine, threads and memory."""

    def __init__(self, cells: ArrayLike, ports: Mapping[str, Sequence[int]] | None = None,
                 **options: object) -> None:
        array = _box_of_states(cells)
        self._open("create", size_of(array), array.ctypes, _native.option_words(options))
        if ports:
            self._set_ports([_native.Port(port_name(name), vector(at))
                             for name, at in ports.items()])

    def _open(self, how: str, *arguments: object) -> None:
        self._lock = threading.RLock()
        self._handle = c_void_p()
        weakref.finalize(self, _native.library.wwsim_free, self._handle).atexit = False
        _native.call(how, *arguments, self._handle, stacklevel=4)

    def _call(self, name: str, *arguments: object) -> None:
        with self._lock:
            _native.call(name, self._handle, *arguments, stacklevel=4)

    def _info(self) -> _native.Info:
        info = _native.Info()
        self._call("get_info", info)
        return info

    def _ports(self, direction: int | None = None) -> dict[str, tuple[int, int, int]]:
        port, ports = _native.Port(), {}
        with self._lock:
            for number in range(self._info().ports):
                self._call("get_port", number, port)
                if direction in (None, port.direction):
                    ports[port.name.decode()] = (port.at.x, port.at.y, port.at.z)
        return ports

    def _port_number(self, name: str) -> int:
        number = c_size_t()
        self._call("find_port", port_name(name), number)
        return number.value

    def _set_ports(self, ports: list[_native.Port]) -> None:
        self._call("set_ports", (_native.Port * len(ports))(*ports), len(ports))

    def copy(self) -> "Circuit":
        """A separate circuit in the same state."""
        circuit = Circuit.__new__(Circuit)
        with self._lock:
            circuit._open("copy", self._handle)
        return circuit

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Circuit":
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Circuit cannot be pickled; pass its cells, or save it")

    @property
    def size(self) -> tuple[int, int, int]:
        """(x, y, z), the reverse of cells.shape."""
        size = self._info().size
        return size.x, size.y, size.z

    @property
    def generation(self) -> int:
        return int(self._info().generation)

    @property
    def neighborhood(self) -> int:
        return int(self._info().neighborhood)

    @property
    def timing(self) -> Timing:
        info = self._info()
        return Timing(info.latency or None, info.spacing or None, info.cycle or None)

    @property
    def ports(self) -> dict[str, tuple[int, int, int]]:
        return self._ports()

    @property
    def inputs(self) -> list[str]:
        return list(self._ports(_native.INPUT))

    @property
    def outputs(self) -> list[str]:
        return list(self._ports(_native.OUTPUT))

    def set_port(self, name: str, at: Sequence[int],
                 direction: Literal["in", "out"] | None = None) -> None:
        """Adds a port on a wire cell, or moves the one of that name, which keeps its direction."""
        if direction is not None and direction not in DIRECTIONS:
            raise InputError(f"the direction {direction!r} is not 'in', 'out' or None")
        port, old = _native.Port(port_name(name), vector(at)), _native.Port()
        with self._lock:
            with contextlib.suppress(InputError):
                self._call("get_port", self._port_number(name), old)
            port.direction = DIRECTIONS[direction] if direction else old.direction
            self._set_ports([port])

    @property
    def cells(self) -> Cells:
        """A read-only snapshot. To edit, use write(), or assign a whole array."""
        cells = self.read((0, 0, 0), self.size)
        cells.flags.writeable = False
        return cells

    @cells.setter
    def cells(self, cells: ArrayLike) -> None:
        array = _box_of_states(cells)
        if (1, 1, 1, *array.shape)[-3:] != self.size[::-1]:
            raise InputError(f"the shape {array.shape} is not the circuit's, {self.size[::-1]}")
        self.write((0, 0, 0), array)

    def read(self, origin: Sequence[int], size: Sequence[int]) -> Cells:
        """The cells of the box that starts at (x, y, z)."""
        extent = vector(size)
        if any(wanted > whole for wanted, whole in zip(size, self.size)):
            raise InputError(f"a box of {tuple(size)} is not inside the circuit of {self.size}")
        cells = numpy.empty((extent.z, extent.y, extent.x), numpy.uint8)
        self._call("read", vector(origin), extent, cells.ctypes)
        return cells

    def write(self, origin: Sequence[int], cells: ArrayLike) -> None:
        """Replaces one cell, or the box that starts at (x, y, z)."""
        array = _box_of_states(cells)
        self._call("write", vector(origin), size_of(array), array.ctypes)

    def pulse(self, /, *ports: str, **buses: int) -> None:
        """Makes ports heads now: pulse("a", "b"), or pulse(a=5) for the bus a[0], a[1], ..."""
        names = [port_name(name) for name in ports]
        names += [text(f"{bus}={_native.integer(value, 64, bus):d}")
                  for bus, value in buses.items()]
        self._call("pulse", (c_char_p * len(names))(*names), len(names))

    def _firings(self, port: int, room: int) -> list[int]:
        count = c_uint64()
        self._call("firings", port, None, 0, count)
        if count.value > room:
            raise InputError(f"stopped at generation {self.generation}, with more than "
                             f"{MOST_FIRINGS:,} firings to list; pass probes=[], or fewer ports")
        generations = (c_uint64 * count.value)()
        self._call("firings", port, generations, count.value, count)
        return list(generations)

    def _probe(self, probes: Iterable[str] | None) -> dict[str, int]:
        if probes is None:
            probes = self.ports
        names = [probes] if isinstance(probes, str) else probes
        numbers = {name: self._port_number(name) for name in names}
        self._call("probe", (c_size_t * len(numbers))(*numbers.values()), len(numbers))
        return numbers

    def step(self, generations: int = 1,
             probes: Iterable[str] | None = None) -> dict[str, list[int]]:
        """Advances, and returns the generations at which each port was a head.

        `probes` names the ports, and the default is all. No firing is returned twice. After Ctrl-C
        the circuit is whole, at some generation on the way.
        """
        with self._lock:
            last = self.generation + _native.integer(generations, 64, "generations")
            numbers = self._probe(probes)
            fires: dict[str, list[int]] = {name: [] for name in numbers}
            room = MOST_FIRINGS
            while True:
                self._call("step", last - self.generation, SECONDS_A_CALL)
                for name, number in numbers.items():
                    firings = self._firings(number, room)
                    fires[name] += firings
                    room -= len(firings)
                if self.generation == last:
                    return fires

    @property
    def signals(self) -> dict[str, int]:
        """The bits of each register and wire that the circuit has kept from its source."""
        count, signal, signals = c_size_t(), _native.Signal(), {}
        with self._lock:
            self._call("count_signals", count)
            for number in range(count.value):
                self._call("get_signal", number, signal)
                signals[signal.name.decode()] = abs(signal.left - signal.right) + 1
        return signals

    def _take_rows(self, widths: Sequence[int], columns: Iterable[list[int]], most: int) -> None:
        words = [-(-width // 64) for width in widths]
        rows, count = numpy.empty((most, 1 + sum(words)), "<u8"), c_size_t()
        self._call("take_rows", rows.ctypes, most, count)
        first = 1
        for column, size in zip(columns, words):
            values = rows[:count.value, first:first + size]
            column += (values[:, 0].tolist() if size == 1
                       else [int.from_bytes(value.tobytes(), "little") for value in values])
            first += size

    def trace(self, cycles: int, /, *names: str,
              **inputs: int | Sequence[int]) -> dict[str, list[int]]:
        """The values of signals, buses and ports in so many clock cycles, from the next to start.

        An input has one value throughout, or a list with one for each cycle. It is a copy that
        runs, so this circuit stays as it is.
        """
        cycles = _native.integer(cycles, 63, "cycles")
        if not names:
            raise InputError("name a signal, a bus or a port to trace")
        for name, given in inputs.items():
            if not isinstance(given, SupportsIndex | Sized):
                raise InputError(f"{name} is {given!r}, not an integer or a list of them")
            if isinstance(given, Sized) and len(given) != cycles:
                raise InputError(f"{name} has {len(given)} values, for {cycles} cycles")
        copy, widths = self.copy(), (c_uint32 * len(names))()
        copy._call("sample", (c_char_p * len(names))(*map(port_name, names)), len(names), widths)
        _, spacing, cycle = copy.timing
        period = -(-(spacing or 1) // (cycle or 1)) * (cycle or 1)
        copy.step(-copy.generation % period, probes=[])

        columns: dict[str, list[int]] = {name: [] for name in names}
        started, most = 0, 1 if inputs else max(BITS_A_STEP // sum(widths), 1)
        while missing := cycles - len(columns[names[0]]):
            if started < cycles:
                copy.pulse(**{name: given[started] if isinstance(given, Sized) else given
                              for name, given in inputs.items()})
            count = min(missing, most)
            copy.step(count * period, probes=[])
            copy._take_rows(list(widths), columns.values(), count)
            started += count
        return columns

    def signal(self, name: str) -> int:
        """Its value in the cycle that starts now, or next. For many cycles, trace() is faster."""
        return self.trace(1, name)[name][0]

    @property
    def memories(self) -> dict[str, Memory]:
        """The bits of a word, the words and the first address of each RAM and ROM."""
        count, memory, memories = c_size_t(), _native.Memory(), {}
        with self._lock:
            self._call("count_memories", count)
            for number in range(count.value):
                self._call("get_memory", number, memory)
                memories[memory.name.decode()] = Memory(memory.width, memory.depth, memory.first)
        return memories

    def _find_memory(self, name: str) -> tuple[int, _native.Memory]:
        if not isinstance(name, str):
            raise InputError(f"{name!r} is not the name of a memory")
        number, memory = c_size_t(), _native.Memory()
        self._call("find_memory", text(name), number)
        self._call("get_memory", number, memory)
        return number.value, memory

    def memory(self, name: str) -> NDArray[Any]:
        """A copy of its words, as the running cycle leaves them.

        Their type is the least unsigned one that holds them, or Python's int above 64 bits.
        """
        number, memory = self._find_memory(name)
        rows = numpy.empty((memory.depth, -(-memory.width // 8)), numpy.uint8)
        self._call("read_memory", number, rows.ctypes)
        return numpy.array([int.from_bytes(row.tobytes(), "little") for row in rows],
                           numpy.min_scalar_type(2**memory.width - 1))

    def set_memory(self, name: str, words: Iterable[int]) -> None:
        """Sets its first words, and leaves the rest. It works only at the start of a cycle."""
        number, memory = self._find_memory(name)
        if not isinstance(words, Iterable):
            raise InputError(f"{words!r} is not a list of words")
        size = -(-memory.width // 8)
        raw = b"".join(_native.integer(word, memory.width, f"word number {place}")
                       .to_bytes(size, "little") for place, word in enumerate(words))
        self._call("write_memory", number, raw, len(raw) // size)

    def save(self, path: FileName) -> None:
        """In the format of the extension."""
        self._call("save", text(path))

    def save_sheet(self, path: FileName) -> None:
        """A PNG picture of all the layers."""
        self._call("save_sheet", text(path))

    def __repr__(self) -> str:
        x, y, z = self.size
        return f"<wwsim.Circuit {x}x{y}x{z}, generation {self.generation}>"

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. For None it shows the text."""
        if math.prod(self.size) > MOST_CELLS_SHOWN or not self.cells.any():
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sheet.png")
            self.save_sheet(path)
            return path.read_bytes()


def load(path: FileName, **options: object) -> Circuit:
    """Reads a circuit or a design. Options are the program's: cell_size=4 is --cell-size 4."""
    circuit = Circuit.__new__(Circuit)
    circuit._open("load", text(path), _native.option_words(options))
    return circuit
