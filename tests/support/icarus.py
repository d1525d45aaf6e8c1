"""Compares built circuits with Icarus Verilog, and writes seeded random Verilog to do so on.

Usage: icarus.py compare CYCLES TOP CLOCK FILE...   (CLOCK is - if there is none)
       icarus.py random SEED
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bit_of_top(name, sources):
    """A port such as a[3] is a bit of the bus a, unless the source has it as an escaped name.
    Icarus then finds that bit itself, whatever the bus's range."""
    if f"\\{name} " in sources:
        return f"top.\\{name} "
    return "top.\\" + re.sub(r"(\[-?\d+])?$", r" \1", name, count=1)


def simulate(rows, info, top, clock, files):
    """The outputs before each clock edge, in the order of the circuit's ports."""
    inputs, outputs = info["inputs"], info["outputs"]
    sources = "".join(Path(file).read_text() for file in files)
    wires = [f"{bit_of_top(name, sources)} = in[{k}]" for k, name in enumerate(inputs)]
    wires += [f"out[{k}] = {bit_of_top(name, sources)}" for k, name in enumerate(outputs)]
    if clock != "-":
        wires.append(f"top.{clock} = clock")
    steps = "".join(f'in = {len(row) + 1}\'b0{row[::-1]}; #1 $display("out=%b", out); '
                    "clock = 1; #1 clock = 0; #1;\n" for row in rows)
    Path("bench.v").write_text(
        f"module bench; reg clock = 0; reg [{len(inputs)}:0] in; wire [{len(outputs) - 1}:0] out;\n"
        f"\\{top} top(); assign {', '.join(wires)};\n"
        f"initial begin #1;\n{steps}end endmodule\n")
    run("iverilog", "-g2012", "-s", "bench", "-o", "bench", "bench.v", *files)
    return [bits[::-1] for bits in re.findall(r"^out=(.*)", run("vvp", "bench"), re.MULTILINE)]


def compare(cycles, top, clock, files):
    """Each output must be a head when Icarus says 1, and at no other time."""
    run("wwsim", "build", "-q", "--top", top, "-o", "built.vox", *files)
    info = json.loads(run("wwsim", "info", "--json", "built.vox"))
    latency = info["timing"]["latency"]
    period = info["timing"]["cycle"] or info["timing"]["spacing"]
    chance = random.Random(1)
    rows = ["".join(chance.choice("01") for _ in info["inputs"]) for _ in range(cycles)]
    expected = simulate(rows, info, top, clock, files)
    assert len(expected) == cycles and set("".join(expected)) <= set("01"), expected

    script = ["circuit built.vox", "test as Icarus has it"]
    for row in rows:
        script += [f"pulse {name}" for name, bit in zip(info["inputs"], row) if bit == "1"]
        script.append(f"run {period}")
    end = (cycles - 1) * period + latency
    script[-1] = f"run {latency}"
    for number, name in enumerate(info["outputs"]):
        due = [latency + k * period for k in range(cycles) if expected[k][number] == "1"]
        assert all(time <= end for time in due)
        script.append(f"expect {name} fires at {' '.join(map(str, due))}" if due
                      else f"expect {name} silent")
    Path("icarus.wwtest").write_text("\n".join(script) + "\n")
    subprocess.run(["wwsim", "test", "icarus.wwtest"], check=True)


def random_module(seed):
    chance = random.Random(seed)
    widths = {name: chance.randint(1, 6) for name in ["a", "b", "c", "r0", "r1", "r2", "r3"]}

    def constant(width):
        return f"{width}'d{chance.randrange(1 << width)}"

    def expression(depth):
        if depth == 0:
            name = chance.choice(list(widths))
            return chance.choice([name, name, f"{name}[{chance.randrange(widths[name])}]",
                                  constant(4), f"memory[{name}[0]]"])
        a, b, c = (expression(chance.randrange(depth)) for _ in range(3))
        operator = chance.choice("+ - * & | ^ ~^ == < >= << >> && ||".split())
        return chance.choice([f"({a} {operator} {b})"] * 4 + [f"(~{a})", f"(^{a})", f"(!{a})",
                                                              f"({a} ? {b} : {c})"])

    inputs = ", ".join(f"input [{widths[name] - 1}:0] {name}" for name in "abc")
    lines = [f"module random(input clk, {inputs}, output [5:0] x, output [-2:3] y,",
             "output [4:1] plain);",
             "reg [2:0] memory[0:1];",
             f"initial begin memory[0] = {constant(3)}; memory[1] = {constant(3)}; end"]
    registers = [name for name in widths if name.startswith("r")]
    lines += [f"reg [{widths[name] - 1}:0] {name} = {constant(widths[name])};"
              for name in registers]
    for name in registers:
        value, reset = f"{name} <= {expression(2)};", f"{name} <= {constant(widths[name])};"
        lines.append(chance.choice([
            f"always @(posedge clk) {value}",
            f"always @(posedge clk) {name} <= {chance.choice(registers)};",
            f"always @(posedge clk) if ({expression(1)}) {value}",
            f"always @(posedge clk) if (a[0] & b[0]) {reset} else {value}",
            f"always @(posedge clk or negedge c[0]) if (!c[0]) {reset} else {value}",
        ]))
    lines += [f"always @(posedge clk) if (b[0]) memory[a[0]] <= {expression(1)};",
              f"assign x = {expression(3)} ^ memory[c[0]], y = {expression(2)} + r0;",
              f"assign plain = {{a[0], r1[0], {constant(2)}}};", "endmodule"]
    return "\n".join(lines)


if __name__ == "__main__":
    if sys.argv[1] == "random":
        print(random_module(int(sys.argv[2])))
    else:
        compare(int(sys.argv[2]), sys.argv[3], sys.argv[4], sys.argv[5:])
