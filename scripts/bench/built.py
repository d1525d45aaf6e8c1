"""The section on circuits built from Verilog."""

import math
from collections.abc import Callable
from pathlib import Path

from measure import Bench, interleave, peak_megabytes, run
from report import at_most, duration, faster, memory, row

SAMPLES = Path("../shared/samples/verilog")
FIBONACCI = [SAMPLES / "fibonacci.v", *sorted(SAMPLES.glob("serv/*.v"))]


def product(bench: Bench) -> None:
    built = run([bench.wwsim, "build", "patterns/compact-multiplier.v", "--json"]).summary
    row("8x8 product", "`build`", "at most 45,000 cells and latency 900",
        f"{built['cells']:,} cells, latency {built['latency']}",
        built["cells"] <= 45_000 and built["latency"] <= 900)


def beside_graph(name: str, what: str, job: Callable[[str], float]) -> float:
    times = interleave({"auto": lambda: job("auto"), "graph": lambda: job("graph")}, 3)
    row(name, "`auto`", f"{what} within 1.3x + 10 ms of `graph`",
        f"{duration(times['auto'])} against {duration(times['graph'])}",
        times["auto"] <= 1.3 * times["graph"] + 0.01)
    return times["auto"]


def run_cycles(bench: Bench, circuit: Path, cycles: int, strobe: str, bus: str,
               expected: list[int]) -> Callable[[str], float]:
    """Checks the first values that the bus has while the strobe fires."""
    timing = run([bench.wwsim, "info", circuit, "--json"]).summary["timing"]

    def job(engine: str) -> float:
        result = run([bench.wwsim, "trace", circuit, "--json", "--engine", engine,
                      "-n", (cycles - 1) * timing["cycle"] + timing["latency"]])
        fires = result.summary["fires"]
        values = [sum((time in fires[f"{bus}[{bit}]"]) << bit for bit in range(8))
                  for time in fires[strobe][:len(expected)]]
        if values != expected:
            raise SystemExit(f"{circuit.name} gave {values}")
        return result.seconds

    return job


def computer(bench: Bench) -> None:
    circuit = bench.folder / "computer.vox"
    run([bench.wwsim, "build", "patterns/primes.v", "-o", circuit])
    primes = [n for n in range(2, 100) if math.factorial(n - 1) % n == n - 1]
    beside_graph("primes.v", "100,000 cycles",
                 run_cycles(bench, circuit, 100_000, "found", "prime", primes))


def fibonacci(bench: Bench) -> None:
    circuit = bench.folder / "fibonacci.vox"
    build = [bench.wwsim, "build", *FIBONACCI, "--top", "fibonacci", "-o", circuit]
    times = interleave({
        "ours": lambda: run(build).seconds,
        "yosys": lambda: run(["yosys", "-q", *FIBONACCI, "-p", "synth -flatten -top fibonacci; "
                              "dffunmap; abc -g XOR,OR,ANDNOT"]).seconds,
        "golly": lambda: bench.golly("primes", 2**24, 2**24).seconds,
    }, 3)
    at_most("fibonacci.v", "`build`", f"Yosys's own {duration(times['yosys'])}", 5,
            times["ours"] / times["yosys"])
    memory("fibonacci.v", "`build`", 2000, peak_megabytes(build))
    ours = beside_graph("fibonacci.v", "2,000 cycles", run_cycles(
        bench, circuit, 2000, "valid", "value", [1, 1, 2, 3, 5, 8, 13, 21]))
    faster("fibonacci.v", "`auto`", "2,000 cycles before `bgolly`'s 2^24 of `primes`", 1, ours,
           times["golly"])


def built(bench: Bench) -> None:
    product(bench)
    computer(bench)
    if SAMPLES.exists():
        fibonacci(bench)
    else:
        row("fibonacci.v", "`build`", "", f"not measured: there is no {SAMPLES}", None)
