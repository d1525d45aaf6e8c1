"""Lays out logic so that its timing needs no thought.

With 26 neighbours a diagonal step takes one generation, like a straight one. Every wire here
moves one cell along x at each step, whatever it does in y and z, and so does every gate. A
signal's x is therefore its age, and all signals of one input row travel as a single wavefront.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

Cell = tuple[int, int, int]
Tracks = Mapping[str, int]  # a signal's name -> its y

# A gate leaves echoes in its inputs, which must die before the next row arrives.
SPACING = 8

# Each gate is a list of planes along x, and each plane a list of (y, z) around its output.
# The inputs arrive at y = -1 and y = 1. A cell that sees three heads does not fire, so a column
# of three passes a signal only to a pair of prongs (a diode), or else stops its neighbour.
_INPUTS = [(-1, 0), (1, 0)]
_COLUMNS = [(y, z) for y in (-1, 1) for z in (-1, 0, 1)]
_PRONGS = [(y, z) for y in (-1, 1) for z in (-1, 1)]
SHAPES = {
    "xor": [_INPUTS, _COLUMNS, _PRONGS, [(0, 0)], [(0, 0)]],  # two heads fire it, four do not
    "or": [_INPUTS, _COLUMNS, _PRONGS, _INPUTS, [(0, 0)], [(0, 0)]],
    "andnot": [_INPUTS, [(-1, 0), (1, -1), (1, 0), (1, 1)], [(0, 0)], [(0, 0)]],
}


@dataclass(frozen=True)
class Gate:
    kind: str  # a key of SHAPES, or "wire"
    inputs: tuple[str, ...]


Netlist = dict[str, Gate]  # by output; a gate comes after those that feed it


@dataclass
class Board:
    cells: set[Cell] = field(default_factory=set)
    ports: dict[str, Cell] = field(default_factory=dict)  # inputs are those at x = 0
    timing: str = ""

    def line(self, start: Cell, end: Cell) -> None:
        """Moves along all axes at once, each until it arrives."""
        at = start
        self.cells.add(at)
        while at != end:
            x, y, z = (a + (b > a) - (b < a) for a, b in zip(at, end))
            at = x, y, z
            self.cells.add(at)

    def route(self, x: int, z: int, sources: Tracks, sinks: list[tuple[str, int]]) -> int:
        """Takes signals sideways, each at a height where it meets no other. Returns the end x."""
        targets = {name: [y for sink, y in sinks if sink == name] for name in sources}
        heights = _heights({name: [sources[name], *ys] for name, ys in targets.items()})
        climb = max(abs(height) for height in heights.values())
        # Three branches at once would stop the middle one, so the third leaves later.
        waits = {name: 2 * (min(ys) < sources[name] < max(ys) and sources[name] in ys)
                 for name, ys in targets.items()}
        turn = x + climb + max(abs(y - sources[name]) + waits[name] for name, y in sinks)
        for name, y in sinks:
            level = z + heights[name]
            fork = x + climb + (waits[name] if y > sources[name] else 0)
            self.line((x, sources[name], z), (fork, sources[name], level))
            self.line((fork, sources[name], level), (turn, y, level))
            self.line((turn, y, level), (turn + climb, y, z))
        return turn + climb

    def stage(self, x: int, z: int, tracks: Tracks, gates: Netlist) -> tuple[int, Tracks]:
        """One rank of gates, side by side, each as near to its inputs as there is room."""
        centres = _spread({name: (sum(tracks[source] for source in gate.inputs) / len(gate.inputs),
                                  len(gate.inputs)) for name, gate in gates.items()})
        flips = {name: 1 if tracks[gate.inputs[0]] < tracks[gate.inputs[-1]] else -1
                 for name, gate in gates.items()}
        x = self.route(x, z, tracks, [
            (source, centres[name] + flips[name] * (2 * index + 1 - len(gate.inputs)))
            for name, gate in gates.items() for index, source in enumerate(gate.inputs)])
        shapes = {name: SHAPES.get(gate.kind, [[(0, 0)]]) for name, gate in gates.items()}
        end = x + max(len(shape) for shape in shapes.values())
        for name, shape in shapes.items():
            self.cells |= {(x + 1 + step, centres[name] + flips[name] * dy, z + dz)
                           for step, plane in enumerate(shape) for dy, dz in plane}
            self.line((x + len(shape), centres[name], z), (end, centres[name], z))
        return end, centres

    def logic(self, x: int, z: int, netlist: Netlist, inputs: Tracks,
              outputs: list[tuple[str, int]]) -> int:
        """Builds a whole netlist from `x` on, and returns the x of its outputs."""
        tracks = inputs
        for gates in _ranks(netlist, [name for name, _ in outputs]):
            x, tracks = self.stage(x, z, tracks, gates)
        x = self.route(x, z, tracks, outputs)
        for _, y in outputs:
            self.cells.add((x + 1, y, z))
        return x + 1

    def to_ww(self, comment: str) -> str:
        low = [min(cell[axis] for cell in self.cells) for axis in range(3)]
        high = [max(cell[axis] for cell in self.cells) for axis in range(3)]
        lines = ["wwsim 2", *(f"// {line}" for line in comment.splitlines()),
                 f"timing {self.timing}"]
        lines += [f"port {name} " + ",".join(str(a - b) for a, b in zip(at, low))
                  + (" out" if at[0] else " in") for name, at in self.ports.items()]
        for z in range(low[2], high[2] + 1):
            lines += ["", f"layer {z - low[2]}"]
            lines += ["".join(".#"[(x, y, z) in self.cells] for x in range(low[0], high[0] + 1))
                      for y in range(high[1], low[1] - 1, -1)]
        return "\n".join(lines) + "\n"


def _heights(spans: Mapping[str, list[int]]) -> dict[str, int]:
    """Heights 0, 2, -2, 4, ... such that wires at one height stay two cells apart."""
    heights: dict[str, int] = {}
    ends: list[int] = []
    for name in sorted(spans, key=lambda name: min(spans[name])):
        level = next((i for i, end in enumerate(ends) if end + 2 <= min(spans[name])), len(ends))
        ends[level:level + 1] = [max(spans[name])]
        heights[name] = level + 1 if level % 2 else -level
    return heights


def _spread(wishes: Mapping[str, tuple[float, int]]) -> dict[str, int]:
    """Packs items, each with a wanted y and a width in tracks, in the order of their wishes."""
    centres: dict[str, int] = {}
    edge = 0
    for name in sorted(wishes, key=lambda name: wishes[name][0]):
        centres[name] = edge + wishes[name][1]
        edge += 2 * wishes[name][1]
    drift = round(sum(wishes[name][0] - y for name, y in centres.items()) / len(centres))
    return {name: y + drift for name, y in centres.items()}


def _ranks(netlist: Netlist, outputs: list[str]) -> list[Netlist]:
    """Puts each gate as late as it can go, which keeps the fewest signals alive."""
    ranks: list[Netlist] = []
    wanted = dict.fromkeys(outputs)
    remaining = dict(netlist)
    while remaining:
        feeding = {source for gate in remaining.values() for source in gate.inputs}
        rank = {name: remaining.pop(name) if name in remaining and name not in feeding
                else Gate("wire", (name,)) for name in wanted}
        wanted = dict.fromkeys(source for gate in rank.values() for source in gate.inputs)
        ranks.insert(0, rank)
    return ranks
