"""The section that runs two processors' cells beside Icarus and Verilator on their source."""

import re
import sys
from pathlib import Path

from built import FIBONACCI
from measure import Bench, interleave, run
from report import count, duration, faster, row

CYCLES = 10**6
BUTTONS = ["left", "right", "up", "down", "space"]
TEST_BENCH = """
module bench;
  reg clk = 0;
  wire [7:0] value;
  fibonacci machine(.clk(clk), .value(value), .valid());
  initial begin
    repeat ({edges}) #1 clk = !clk;
    #1 $display("%0d", value);
    $finish;
  end
endmodule
"""


def write_test_bench(bench: Bench, cycles: int) -> Path:
    top = bench.folder / f"bench{cycles}.v"
    top.write_text(TEST_BENCH.format(edges=2 * cycles))
    return top


def compile_icarus(bench: Bench, cycles: int) -> list[object]:
    top = write_test_bench(bench, cycles)
    run(["iverilog", "-o", top.with_suffix(".vvp"), "-s", "bench", top, *FIBONACCI])
    return ["vvp", "-n", top.with_suffix(".vvp")]


def compile_simulators(bench: Bench) -> dict[str, list[object]]:
    top, folder = write_test_bench(bench, CYCLES), bench.folder / "verilated"
    run(["verilator", "--binary", "-O3", "-Wno-fatal", "--Mdir", folder, "--top-module", "bench",
         top, *FIBONACCI])
    return {"icarus": compile_icarus(bench, CYCLES), "verilator": [folder / "Vbench"]}


def last_value(bench: Bench, circuit: Path, timing: dict[str, int]) -> int:
    state = bench.folder / "fibonacci-end.vox"
    run([bench.wwsim, circuit, "-n", CYCLES * timing["cycle"] + timing["latency"] - 1, "-o", state])
    fires = run([bench.wwsim, "trace", state, "-n", 1, "--json"]).summary["fires"]
    return sum(len(fires[f"value[{bit}]"]) << bit for bit in range(8))


def fibonacci(bench: Bench) -> None:
    if not FIBONACCI[0].exists():
        row("fibonacci.v", "`auto`", "", f"not measured: there is no {FIBONACCI[0]}", None)
        return
    circuit = bench.folder / "fibonacci.vox"
    run([bench.wwsim, "build", *FIBONACCI, "--top", "fibonacci", "-o", circuit])
    timing = run([bench.wwsim, "info", circuit, "--json"]).summary["timing"]
    simulators = compile_simulators(bench)
    if last_value(bench, circuit, timing) != int(run(simulators["icarus"]).output.split()[0]):
        raise SystemExit("fibonacci.v has ended with another value than in Icarus")
    times = interleave({
        "ours": lambda: run([bench.wwsim, circuit, "-n", CYCLES * timing["cycle"]]).seconds,
        "icarus": lambda: run(simulators["icarus"]).seconds,
        "verilator": lambda: run(simulators["verilator"]).seconds,
    }, 3)
    faster("fibonacci.v", "`auto`", f"{count(CYCLES)} cycles, 3x Icarus", 3, times["ours"],
           times["icarus"])
    row("fibonacci.v", "Verilator", "no target", duration(times["verilator"]), None)


def compile_game(bench: Bench, pulses: list[str]) -> dict[str, list[object]]:
    sources = ["scripts/patterns/computer_bench.v", "patterns/computer.v"]
    presses, compiled, folder = (bench.folder.absolute() / f"game.{ending}"
                                 for ending in ("presses", "vvp", "verilated"))
    presses.write_text("".join(f"{cycle} {1 << BUTTONS.index(button)}\n" for button, cycle
                               in re.findall(r"(\w+)@(\d+)c", " ".join(pulses))))
    run(["iverilog", "-o", compiled, *sources])
    run(["verilator", "--binary", "-O3", "-Wno-fatal", "--Mdir", folder, "--top-module", "bench",
         *sources])
    in_patterns, options = ["env", "-C", "patterns"], [f"+cycles={CYCLES}", f"+presses={presses}"]
    return {"icarus": [*in_patterns, "vvp", "-n", compiled, *options],
            "verilator": [*in_patterns, folder / "Vbench", *options]}


def check_draws(trace: list[object], icarus: list[object]) -> None:
    """Each row that the game draws, and its cycle."""
    table = run([*trace, "--cycles", CYCLES, "--when", "draw", "--json"]).summary
    ours = list(zip(table["cycle"], table["values"]["row"], table["values"]["pixels"]))
    theirs = re.findall(r"^draw (\d+) (\d+) (\d+)", run(icarus).output, re.M)
    if not ours or ours != [tuple(map(int, draw)) for draw in theirs]:
        raise SystemExit("computer.v has drawn another game than in Icarus")


def computer(bench: Bench) -> None:
    alone, design = bench.folder / "computer-alone.vox", bench.folder / "computer-design.vox"
    run([bench.wwsim, "build", "patterns/computer.v", "-o", alone])
    build = run([bench.wwsim, "build", "patterns/computer.wwd", "-o", design, "--json"])
    pulses = run([sys.executable, "-B", "scripts/patterns/game.py", CYCLES]).output.split()
    simulators = compile_game(bench, pulses)
    check_draws([bench.wwsim, "trace", alone, *pulses], simulators["icarus"])
    times = interleave({
        "ours": lambda: run([bench.wwsim, alone, "-n", f"{CYCLES}c", *pulses]).seconds,
        "play": lambda: run([bench.wwsim, "play", design, "-n", f"{CYCLES}c", *pulses]).seconds,
        "icarus": lambda: run(simulators["icarus"]).seconds,
        "verilator": lambda: run(simulators["verilator"]).seconds,
    }, 3)
    faster("computer.v", "`auto`", f"{count(CYCLES)} cycles of its game, 1x Icarus", 1,
           times["ours"], times["icarus"])
    row("computer.v", "Verilator", "no target", duration(times["verilator"]), None)
    row("computer.wwd", "`play`", "no target", duration(times["play"]), None)
    row("computer.wwd", "`build`", "no target",
        f"{build.summary['cells']:,} cells in {duration(build.seconds)}", None)


def machine(bench: Bench) -> None:
    fibonacci(bench)
    computer(bench)
