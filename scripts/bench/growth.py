"""The section that gives ten times the input to whatever should be linear in it, or free."""

import struct
from collections.abc import Callable, Sequence
from pathlib import Path

from measure import Bench, interleave, peak_megabytes, run
from report import at_most

CLOCK = Path("patterns/clock6.ww").resolve()

Case = Callable[[Path, int], list[object]]  # writes its files, and returns wwsim's arguments


def script(folder: Path, size: int, circuit: Path, body: str) -> list[object]:
    path = folder / f"growth{size}.wwtest"
    path.write_text(f'circuit "{circuit}"\n{body}')
    return ["test", path]


def tests(folder: Path, size: int) -> list[object]:
    return script(folder, size, CLOCK,
                  "".join(f"test t{i}\nrun 6\nexpect heads 1\n" for i in range(size)))


def expectations(folder: Path, size: int) -> list[object]:
    return script(folder, size, CLOCK, "test t\n" + "".join(
        f"run 6\nexpect out fires {i + 1} times since 0\n" for i in range(size)))


def unread_firings(folder: Path, size: int) -> list[object]:
    return [*script(folder, size, CLOCK, f"test t\nrun {6 * size}\nexpect heads 1\n"), "--no-skip"]


def dots(folder: Path, size: int, ports: int) -> Path:
    path = folder / f"growth{size}.ww"
    path.write_text("wwsim 1\n" + "".join(f"port p{i} {2 * i},0,0\n" for i in range(ports))
                    + "#." * size + "\n")
    return path


def ports(folder: Path, size: int) -> list[object]:
    return [dots(folder, size, size)]


def pulses(folder: Path, size: int) -> list[object]:
    return script(folder, size, dots(folder, size, 1).resolve(),
                  "test t\n" + "pulse p0\nrun 3\n" * 200_000 + "expect heads 0\n")


def waveform(folder: Path, size: int) -> list[object]:
    path, row = folder / "growth-ring.ww", 50_000 - 1
    path.write_text(f"wwsim 1\nport p 0,1,0\n.~@{'#' * (row - 2)}.\n#{'.' * row}#\n.{'#' * row}.\n")
    return [path, "-n", size, "--vcd", path.with_suffix(".vcd")]


def objects(folder: Path, size: int) -> list[object]:
    def chunk(name: bytes, content: bytes, children: bytes = b"") -> bytes:
        return name + struct.pack("<ii", len(content), len(children)) + content + children

    def entry(key: str, value: str) -> bytes:
        return struct.pack("<i", 1) + b"".join(struct.pack("<i", len(word)) + word.encode()
                                               for word in (key, value))

    def transform(node: int, child: int, name: str, place: str) -> bytes:
        return chunk(b"nTRN", struct.pack("<i", node) + entry("_name", name)
                     + struct.pack("<4i", child, -1, 0, 1) + entry("_t", place))

    parts = [chunk(b"SIZE", struct.pack("<3i", 1, 1, 1)),
             chunk(b"XYZI", struct.pack("<i4B", 1, 0, 0, 0, 1)),
             chunk(b"RGBA", b"\xff\xff\x00\xff" * 256), transform(0, 1, "", "0 0 0"),
             chunk(b"nGRP", struct.pack(f"<{3 + size}i", 1, 0, size, *range(3, 3 + size))),
             chunk(b"nSHP", struct.pack("<5i", 2, 0, 1, 0, 0)),
             *(transform(3 + i, 2, f"n{i % (size // 25)}", f"{i % 1000} {i // 1000} 0")
               for i in range(size))]
    path = folder / f"growth{size}.vox"
    path.write_bytes(b"VOX " + struct.pack("<i", 150) + chunk(b"MAIN", b"", b"".join(parts)))
    return [path]


def diodes(folder: Path, size: int) -> list[object]:
    path = folder / f"growth{size}.wwd"
    path.write_text("wwsim design 1\n" + "".join(
        f"part d{i} diode\noutput o{i} <- d{i}.out\n" for i in range(size))
        + "input a -> " + " ".join(f"d{i}.in" for i in range(size)) + "\n")
    return ["build", path, "-q"]


def growth(bench: Bench) -> None:
    def seconds(command: Sequence[object]) -> float:
        return run(command).seconds

    def ratio(case: Case, size: int, measure: Callable[[Sequence[object]], float],
              larger: int = 0) -> float:
        small, large = ([bench.wwsim, *case(bench.folder, n)] for n in (size, larger or 10 * size))
        figures = interleave({"small": lambda: measure(small), "large": lambda: measure(large)}, 3)
        return figures["large"] / figures["small"]

    for case, size, what, most in (
            (tests, 3000, "tests in a file", 12),
            (expectations, 3000, "lines of `expect ... since`", 12),
            (ports, 1638, "ports", 12),
            (objects, 40_000, "objects in a .vox that share names", 12),
            (pulses, 10_000, "cells around 200,000 pulses", 2),
            (waveform, 10**8, "generations of a waveform of period 100,000", 4)):
        at_most(case.__name__, "", f"the time for 10x {size:,} {what}", most,
                ratio(case, size, seconds))
    at_most("diodes", "`build`", "the time for one input to 150 diodes, for 1,900", 30,
            ratio(diodes, 150, seconds, 1900))
    at_most("firings", "", "the memory for 10x 10^6 firings that no line reads", 1.5,
            ratio(unread_firings, 10**6, peak_megabytes))
