"""The section that runs a processor's cells beside Icarus and Verilator on its source."""

from pathlib import Path

from built import FIBONACCI
from measure import Bench, interleave, run
from report import count, duration, faster, row

CYCLES = 10**6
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


def machine(bench: Bench) -> None:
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
