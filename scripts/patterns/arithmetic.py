"""Adders, a counter and a multiplier. Each returns a board and the text of its test."""

from collections.abc import Iterable
from itertools import product

from wavefront import SPACING, Board, Gate, Netlist

STOREY = 8  # along z, from one bit to the next


def add_gate(netlist: Netlist, kind: str, first: str, second: str) -> str:
    name = f"n{len(netlist)}"
    netlist[name] = Gate(kind, (first, second))
    return name


def half_adder(netlist: Netlist, a: str, b: str) -> tuple[str, str]:
    """The sum and the carry: where a is set and the sum is not, b was set too."""
    total = add_gate(netlist, "xor", a, b)
    return total, add_gate(netlist, "andnot", a, total)


def full_adder(netlist: Netlist, a: str, b: str, c: str) -> tuple[str, str]:
    partial, first_carry = half_adder(netlist, a, b)
    total, second_carry = half_adder(netlist, c, partial)
    # The two carries are never both set, and xor is the shorter gate.
    return total, add_gate(netlist, "xor", first_carry, second_carry)


def bus(name: str, prefix: str, width: int) -> str:
    return f"bus {name} " + " ".join(f"{prefix}{bit}" for bit in reversed(range(width))) + "\n"


def table(title: str, latency: int, every: int, header: str, rows: Iterable[str]) -> str:
    lines = [f"latency {latency}", f"every {every}", "strict", header, *rows]
    return f"\ntable {title}\n" + "".join(f"  {line}\n" for line in lines)


def stacked_adder(bits: int) -> tuple[Board, int]:
    """One full adder on each storey. The carry climbs; the other signals only wait."""
    board, x = Board(), 1
    netlist: Netlist = {}
    total, carry = full_adder(netlist, "a", "b", "c")
    ends = []
    board.ports["cin"] = (0, 4, 0)
    board.line((0, 4, 0), (x, 4, 0))
    for bit in range(bits):
        z = bit * STOREY
        for name, y in (("a", 0), ("b", 2)):
            board.ports[f"{name}{bit}"] = (0, y, z)
            board.line((0, y, z), (x, y, z))
        x = board.logic(x, z, netlist, {"a": 0, "b": 2, "c": 4}, [(total, 0), (carry, 4)])
        ends.append((x, 0, z))
        if bit + 1 < bits:
            board.line((x, 4, z), (x + STOREY + 1, 4, z + STOREY))
            x += STOREY + 1
    for bit, end in enumerate([*ends, (x, 4, (bits - 1) * STOREY)]):
        board.ports[f"s{bit}"] = (x + 1, end[1], end[2])
        board.line(end, board.ports[f"s{bit}"])
    return board, x + 1


def adder(bits: int) -> tuple[Board, str]:
    board, latency = stacked_adder(bits)
    board.timing = f"latency {latency} spacing {SPACING}"
    rows = ["for all a + b + cin"]
    return board, (bus("a", "a", bits) + bus("b", "b", bits) + bus("sum", "s", bits + 1)
                   + table("it adds every input", latency, SPACING, "a b cin -> sum", rows))


def counter_board(bits: int) -> tuple[Board, int, int]:
    """The board, its latency and its period.

    Each storey adds the carry to a bit that circles back to it beneath the floor.
    """
    board, x, period = Board(), 1, 0
    netlist: Netlist = {}
    total, carry = half_adder(netlist, "carry", "old")
    ends = []
    board.ports["tick"] = (0, 4, 0)
    board.line((0, 4, 0), (x, 4, 0))
    for bit in range(bits):
        start, z = x, bit * STOREY
        x = board.logic(start, z, netlist, {"old": 0, "carry": 4},
                        [(total, -2), (total, 0), (carry, 4)])
        board.line((x, 0, z), (x + 1, 0, z - 3))
        board.line((x, 0, z - 4), (start, 0, z - 4))
        board.line((start, 0, z - 4), (start - 1, 0, z - 1))
        period = 2 * (x - start) + 8
        ends.append((x, -2, z))
        if bit + 1 < bits:
            board.line((x, 4, z), (x + STOREY + 1, 4, z + STOREY))
            x += STOREY + 1
    for bit, end in enumerate([*ends, (x, 4, (bits - 1) * STOREY)]):
        name = f"q{bit}" if bit < bits else "overflow"
        board.ports[name] = (x + 3, end[1], end[2])
        board.line(end, board.ports[name])
    return board, x + 3, period


def counter(bits: int) -> tuple[Board, str]:
    board, latency, period = counter_board(bits)
    board.timing = f"latency {latency} spacing {period} cycle {period}"
    ticks = [1] * 2**bits + [1, 0] * 2**bits
    counts = [sum(ticks[:row + 1]) % 2**bits for row in range(len(ticks))]
    rows = (f"{tick:<4} -> {count:<5} {int(tick and not count)}"
            for tick, count in zip(ticks, counts))
    return board, bus("count", "q", bits) + table(
        "it counts ticks, holds between them and wraps", latency, period, "tick -> count overflow",
        rows)


def multiplier_netlist(bits: int) -> tuple[Netlist, list[str]]:
    """Partial products, then adders on each column until one signal is left in it."""
    netlist: Netlist = {}
    columns: list[list[str]] = [[] for _ in range(2 * bits + 1)]
    for i, j in product(range(bits), repeat=2):
        lacking = add_gate(netlist, "andnot", f"a{i}", f"b{j}")
        columns[i + j].append(add_gate(netlist, "andnot", f"a{i}", lacking))
    for column, above in zip(columns, columns[1:]):
        while len(column) > 1:
            terms, column[:3] = column[:3], []
            total, carry = (full_adder(netlist, *terms) if len(terms) == 3
                            else half_adder(netlist, *terms))
            column.append(total)
            above.append(carry)
    return netlist, [column[0] for column in columns[:-1]]


def multiplier(bits: int) -> tuple[Board, str]:
    netlist, results = multiplier_netlist(bits)
    inputs = {f"{name}{bit}": 8 * bit + y
              for bit in range(bits) for name, y in (("a", 0), ("b", 4))}
    board = Board(ports={name: (0, y, 0) for name, y in inputs.items()})
    for at in board.ports.values():
        board.cells.add(at)
    end = board.logic(1, 0, netlist, inputs, [(name, 4 * bit) for bit, name in enumerate(results)])
    board.ports |= {f"p{bit}": (end, 4 * bit, 0) for bit in range(2 * bits)}
    board.timing = f"latency {end} spacing {SPACING}"

    # The last line is proved. `wwsim faults` is quicker with rows for wire that is seldom used.
    rare = [(255, 255), (239, 223), (126, 183), (122, 157), (115, 239), (113, 11), (223, 126),
            (140, 223), (243, 255), (179, 237), (247, 189)]
    rows = [*(f"{a} {b} -> {a * b}" for a, b in rare), "for all a * b"]
    return board, (bus("a", "a", bits) + bus("b", "b", bits) + bus("product", "p", 2 * bits)
                   + table("it multiplies", end, SPACING, "a b -> product", rows))
