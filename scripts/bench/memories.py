"""The section on the size of memories, and on the time that they take to build."""

import random

from built import FIBONACCI
from measure import Bench, Run, interleave, peak_megabytes, run
from report import at_most, memory, row

RAM = """module ram #(parameter BYTES = 1024) (input clk, write, input [$clog2(BYTES)-1:0] to, from,
                                            input [7:0] data, output reg [7:0] word = 0);
  reg [7:0] words[0:BYTES-1];
  always @(posedge clk) begin
    if (write) words[to] <= data;
    word <= words[from];
  end
endmodule
"""

ROM = """module rom(input [9:0] from, output [7:0] word);
  reg [7:0] words[0:1023];
  initial $readmemh("rom.hex", words);
  assign word = words[from];
endmodule
"""


def build(bench: Bench, source: str, *options: str) -> Run:
    path = bench.folder / "memory.v"
    path.write_text(source)
    result = run([bench.wwsim, "build", path, "--json", *options])
    if "icarus" not in result.summary["checks"]:
        raise SystemExit("a memory was not compared with Icarus Verilog")
    return result


def density(name: str, built: Run, size: int, most: int) -> None:
    cells = built.summary["cells"] / (8 * size)
    row(name, "`build`", f"at most {most} cells a bit", f"{cells:.1f} cells", cells <= most)


def memories(bench: Bench) -> None:
    def ram(size: int) -> Run:
        return build(bench, RAM, "--param", f"BYTES={size}")

    small, large = ram(1024), ram(16384)
    density("1 KiB of RAM", small, 1024, 40)
    cycle = small.summary["cycle"]
    row("1 KiB of RAM", "`build`", "a cycle of at most 1,500", f"{cycle:,}", cycle <= 1500)
    density("16 KiB of RAM", large, 16384, 40)
    memory("16 KiB of RAM", "`build`", 2000, peak_megabytes(large.words))
    times = interleave({"small": lambda: ram(1024).seconds, "large": lambda: ram(16384).seconds}, 3)
    at_most("16 KiB of RAM", "`build`", "the time for 1 KiB", 30, times["large"] / times["small"])

    (bench.folder / "rom.hex").write_text(random.Random(1).randbytes(1024).hex("\n"))
    density("1 KiB of ROM", build(bench, ROM), 1024, 15)
    if FIBONACCI[0].exists():
        built = run([bench.wwsim, "build", *FIBONACCI, "--top", "fibonacci", "--json"])
        cells = built.summary["cells"]
        row("fibonacci.v", "`build`", "at most 500,000 cells", f"{cells:,} cells", cells <= 500_000)
