"""Runs programs for the benchmark, and checks what they compute."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPEATS = 5
SOUP_CELLS = 512 * 256 * 256
GOLLY = Path("/usr/share/golly")
GOLLY_CIRCUITS = GOLLY / "Patterns/WireWorld"


@dataclass(frozen=True)
class Run:
    words: Sequence[str]
    seconds: float
    output: str

    @property
    def summary(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def run(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Run:
    words = [str(word) for word in command]
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                          env={**os.environ, **(environment or {})}) as process:
        output = process.stdout.read() if process.stdout else ""
    if process.returncode:
        raise SystemExit(f"exit {process.returncode}: {' '.join(words)}\n{output}")
    return Run(words, time.perf_counter() - start, output)


def peak_megabytes(command: Sequence[object]) -> float:
    """It runs under a small parent, since a child of Python inherits Python's peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["/usr/bin/time", "-f", "%M", "-o", report.name, *command])
        return int(report.read()) * 1024 / 1e6


def interleave(sides: Mapping[str, Callable[[], float]],
               repeats: int = REPEATS) -> dict[str, float]:
    """The median of each side. They take turns, so that the machine's load hits all alike."""
    rounds = [{name: side() for name, side in sides.items()} for _ in range(repeats)]
    return {name: statistics.median(result[name] for result in rounds) for name in sides}


class Bench:
    def __init__(self, build: Path) -> None:
        self.wwsim = build / "wwsim"
        self.folder = build / "bench"
        self.commands: dict[tuple[str, str], Sequence[str]] = {}  # the latest that wrote no file
        self.devices: dict[str, str] = {}
        self.expected: dict[tuple[str, int], tuple[Path, dict[str, Any]]] = {}

    def circuit(self, name: str) -> Path:
        from_golly = {"primes": "primes.mc", "gate": "gate-XOR.mcl"}
        if name in from_golly:
            return GOLLY_CIRCUITS / from_golly[name]
        path = self.folder / ("ant.mc" if name == "ant" else f"{name}.vox")
        if name == "ant" and not path.exists():
            with zipfile.ZipFile(GOLLY_CIRCUITS / "Langtons-ant.zip") as archive:
                path.write_bytes(archive.read(next(member for member in archive.namelist()
                                                   if member.endswith("Langtons-ant.mc"))))
        if name == "upright" and not path.exists():
            self.stand_upright(self.circuit("primes"), path)
        return path

    def stand_upright(self, flat: Path, upright: Path) -> None:
        subprocess.run([self.folder / "workload", "upright", upright], input=flat.read_bytes(),
                       check=True)

    def golly(self, name: str, generations: int, step: int, *more: object) -> Run:
        path = self.circuit(name)
        if path.suffix == ".vox":
            path = path.with_suffix(".rle")
            run([self.wwsim, self.circuit(name), "-o", path])
        return run(["bgolly", "-q", "-q", "-a", "RuleLoader", "-s", f"{GOLLY}/Rules/",
                    "-m", generations, "-i", step, *more, path])

    def baseline(self, generations: int = 3) -> float:
        """Seconds a generation on soup."""
        state = self.folder / "baseline.vox"
        result = run([self.folder / "baseline", self.circuit("soup"), generations, state])
        run([self.wwsim, "diff", state, self.truth("soup", generations, "baseline")[0]])
        return float(result.output)

    def truth(self, name: str, generations: int, engine: str) -> tuple[Path, dict[str, Any]]:
        """The state and its counts, from anything but the engine that is timed."""
        if (name, generations) not in self.expected:
            state = self.folder / f"expected-{name}-{generations}.vox"
            if name in ("primes", "gate", "ant", "noise"):
                state = state.with_suffix(".rle")
                self.golly(name, generations, generations & -generations, "-o", state)
            elif name == "upright":
                self.stand_upright(self.truth("primes", generations, engine)[0], state)
            elif name == "rings":
                state = state.with_suffix(".ww")
                state.write_text(run([sys.executable, "-B", "scripts/patterns/workloads.py", name,
                                      generations]).output)
            elif name.startswith(("idle", "sparse")):
                run([self.folder / "workload", name, state, generations])
            else:
                other = "compute" if engine in ("simd", "auto") else "simd"
                run([self.wwsim, self.circuit(name), "-n", generations, "-o", state, "--engine",
                     "graph" if name in ("corner", "counter32") else other, "--no-skip"])
            self.expected[name, generations] = state, run([self.wwsim, state, "--json"]).summary
        return self.expected[name, generations]

    def simulate(self, name: str, engine: str, generations: int, *more: object,
                 kernel: str = "") -> Run:
        """One whole process, whose counts are checked."""
        result = run([self.wwsim, self.circuit(name), "-n", generations, "--engine", engine,
                      "--json", *more], {"WWSIM_SIMD": kernel})
        expected = self.truth(name, generations, engine)[1]
        if any(result.summary[key] != expected[key] for key in ("heads", "tails", "conductors")):
            raise SystemExit(f"{engine} is wrong on {name}: {result.summary} is not {expected}")
        if "-o" not in more:
            self.commands[name, engine] = result.words
        if not kernel:
            self.devices[result.summary["engine"]] = result.summary["device"]
        return result

    def verify(self, name: str, engine: str, generations: int, *more: object,
               kernel: str = "") -> None:
        """Compares every cell. Also warms the shader cache."""
        state = self.folder / "actual.vox"
        self.simulate(name, engine, generations, *more, "-o", state, kernel=kernel)
        run([self.wwsim, "diff", "--align", state, self.truth(name, generations, engine)[0]])

    def a_generation(self, name: str, engine: str, generations: int,
                     kernel: str = "") -> Callable[[], float]:
        self.verify(name, engine, generations, "--no-skip", kernel=kernel)
        return lambda: float(self.simulate(name, engine, generations, "--no-skip", kernel=kernel)
                             .summary["seconds"]["step"]) / generations

    def whole(self, name: str, engine: str, generations: int,
              *more: object) -> Callable[[], float]:
        return lambda: self.simulate(name, engine, generations, *more).seconds
