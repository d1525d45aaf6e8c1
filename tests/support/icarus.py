"""Compares built circuits with Icarus Verilog, and writes seeded random Verilog to do so on.

Usage: icarus.py compare CYCLES TOP CLOCK FILE...   (CLOCK is - if there is none)
       icarus.py random SEED
       icarus.py clocks SEED
"""

import json
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

MOST_SIGNALS = 100


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bit_of_top(name, sources):
    """A port such as a[3] is a bit of the bus a, unless the source has it as an escaped name.
    Icarus then finds that bit itself, whatever the bus's range."""
    if f"\\{name} " in sources:
        return f"top.\\{name} "
    return "top.\\" + re.sub(r"(\[-?\d+])?$", r" \1", name, count=1)


def simulate(rows, info, top, clock, files, signals):
    """Before each rising edge: the outputs, in the order of the ports, and the signals."""
    inputs, outputs = info["inputs"], info["outputs"]
    sources = "".join(Path(file).read_text() for file in files)
    wires = [f"{bit_of_top(name, sources)} = in[{k}]" for k, name in enumerate(inputs)]
    wires += [f"out[{k}] = {bit_of_top(name, sources)}" for k, name in enumerate(outputs)]
    if clock != "-":
        wires.append(f"top.{clock} = clock")
    show = "".join(f'$display("{name}=%b", top.{name}); ' for name in signals)
    steps = "".join(f'in = {len(row) + 1}\'b0{row[::-1]}; #1 show; '
                    "clock = 1; #1 clock = 0; #1;\n" for row in rows)
    Path("bench.v").write_text(
        f"module bench; reg clock = 0; reg [{len(inputs)}:0] in; wire [{len(outputs) - 1}:0] out;\n"
        f"\\{top} top(); assign {', '.join(wires)};\n"
        f'task show; begin $display(" out=%b", out); {show}end endtask\n'
        f"initial begin #1;\n{steps}end endmodule\n")
    run("iverilog", "-g2012", "-s", "bench", "-o", "bench", "bench.v", *files)
    printed = run("vvp", "bench")
    outputs, *values = (re.findall(f"^{re.escape(name)}=(.*)", printed, re.MULTILINE)
                        for name in [" out", *signals])
    return [bits[::-1] for bits in outputs], dict(zip(signals, values))


def compare_signals(rows, inputs, expected):
    """Each must have the value that Icarus gives it, wherever that is known."""
    pulses = list_pulses(rows, inputs)
    traced = json.loads(run("wwsim", "trace", "built.vox", f"--cycles={len(rows)}", "--signal=*",
                            "--json", *pulses))["values"]
    for name, values in expected.items():
        assert len(values) == len(rows), name
        for cycle, bits in enumerate(values):
            actual = f"{int(traced[name][cycle]):0{len(bits)}b}"
            assert all(bit not in "01" or bit == own for bit, own in zip(bits, actual)), (
                name, cycle, bits, actual)


def random_rows(inputs, cycles):
    chance = random.Random(1)
    return ["".join(chance.choice("01") for _ in inputs) for _ in range(cycles)]


def list_pulses(rows, inputs):
    return [f"--pulse={name}@{cycle}c" for cycle, row in enumerate(rows)
            for name, bit in zip(inputs, row) if bit == "1"]


def compare(cycles, top, clock, files, make_rows=random_rows):
    """Each output must be a head when Icarus says 1, and at no other time."""
    run("wwsim", "build", "-q", "--top", top, "-o", "built.vox", *files)
    info = json.loads(run("wwsim", "info", "--json", "built.vox"))
    latency = info["timing"]["latency"]
    period = info["timing"]["cycle"] or info["timing"]["spacing"]
    rows = make_rows(info["inputs"], cycles)
    signals = list(info["signals"])[:MOST_SIGNALS]
    expected, values = simulate(rows, info, top, clock, files, signals)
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
    if signals:
        compare_signals(rows, info["inputs"], values)


def random_constant(chance, width):
    return f"{width}'d{chance.randrange(1 << width)}"


def random_expression(chance, widths, depth):
    if depth == 0:
        name = chance.choice(list(widths))
        return chance.choice([name, name, f"{name}[{chance.randrange(widths[name])}]",
                              random_constant(chance, 4), f"memory[{name}[0]]"])
    a, b, c = (random_expression(chance, widths, chance.randrange(depth)) for _ in range(3))
    operator = chance.choice("+ - * & | ^ ~^ == < >= << >> && ||".split())
    return chance.choice([f"({a} {operator} {b})"] * 4 + [f"(~{a})", f"(^{a})", f"(!{a})",
                                                          f"({a} ? {b} : {c})"])


def random_module(seed):
    chance = random.Random(seed)
    widths = {name: chance.randint(1, 6) for name in ["a", "b", "c", "r0", "r1", "r2", "r3"]}
    constant = partial(random_constant, chance)
    expression = partial(random_expression, chance, widths)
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
              f"(* keep *) wire [5:0] sum = a + {expression(1)}, other = a + {expression(1)};",
              "wire [5:0] chosen = c[0] ? sum : other;",
              f"assign x = {expression(3)} ^ memory[c[0]];",
              f"assign y = {expression(2)} + r0 ^ chosen;",
              f"assign plain = {{a[0], r1[0], {constant(2)}}};", "endmodule"]
    return "\n".join(lines)


def random_clocks(seed):
    """Clocks, latches and buses of every kind, written so that they have no race. A simulator sees
    edges at time 0, so nothing is stored on them until `live` is set."""
    chance = random.Random(seed)
    names = [f"r{k}" for k in range(6)]
    widths = {name: chance.randint(2, 4) for name in ["a", "b", "c", *names]}
    constant = partial(random_constant, chance)
    inputs = ", ".join(f"input [{widths[name] - 1}:0] {name}" for name in "abc")
    lines = ["module talker(input speaks, input [3:0] says, inout [3:0] bus, output [3:0] hears);",
             "assign bus = speaks ? says : 4'bz; assign hears = ~bus; endmodule",
             f"module random(input clk, {inputs}, output [5:0] x, y, z);",
             "reg live = 0, half = 0, quarter = 1, pause = 0, passed = 0; reg [2:0] memory[0:1];",
             f"initial begin memory[0] = {constant(3)}; memory[1] = {constant(3)}; end",
             *(f"reg [{widths[name] - 1}:0] {name} = {constant(widths[name])};" for name in names),
             "always @(posedge clk) begin live <= 1; half <= !half; pause <= a[1]; end",
             "always @(negedge half) if (live) quarter <= !quarter;",
             "always @* if (live & !clk) passed <= pause ^ b[1];",
             "wire gated = clk & c[1], glitching = clk & pause, latched = clk & passed;",
             "wire inverse = !clk;"]
    edges = ["posedge clk", "negedge clk", "posedge half", "negedge quarter", "posedge gated",
             "negedge gated", "posedge glitching", "posedge latched", "posedge inverse",
             "posedge clk or negedge clk"]
    for number, name in enumerate(names):
        value = f"{name} <= {random_expression(chance, widths, 2)};"
        clear, preset = f"{name} <= {constant(widths[name])};", f"{name} <= ~0;"
        flip_flop = f"always @({chance.choice(edges)}) if (live) {value}"
        # What a latch or a reset follows is earlier in the list, so that there is no loop.
        earlier = chance.choice(["a", "b", *names[:number]])
        lines.append(chance.choice([flip_flop] * 4 + [
            f"always @* if (live & {chance.choice(['clk', 'half', 'c[0]', '!clk'])}) "
            f"{name} <= {earlier};",
            f"always @(posedge clk or posedge pause) if (pause) {clear} else {value}",
            f"always @(posedge clk or negedge c[0]) if (!c[0]) {name} <= half; else {value}",
            f"always @(posedge clk or posedge b[0] or negedge c[0]) if (b[0]) {clear} "
            f"else if (!c[0]) {preset} else {value}",
            f"wire over{number} = live && {name} == {(1 << widths[name]) - 1};\n"
            f"always @(posedge clk or posedge over{number}) "
            f"if (over{number}) {name} <= 0; else {name} <= {name} + a[0];",
        ]))
    lines += [f"always @({chance.choice(edges[:4])}) if (live & b[0]) memory[a[0]] <= r0;",
              "wire [3:0] near, far, heard;",
              "talker one(a[0] & b[0], r1 + 4'd0, near, heard);",
              "talker two(a[0] & !b[0], r2 + 4'd0, near, );",
              "assign far = a[0] ? near : 4'bz, near = a[0] ? 4'bz : far;",
              "assign far = a[0] ? 4'bz : r3;",
              f"assign x = {random_expression(chance, widths, 3)} ^ memory[c[0]];",
              "reg [3:0] taken = 0; always @(posedge clk) if (b[1]) taken <= near;",
              "assign y = r4 + r5 + taken, z = {heard, 2'b0} ^ far;", "endmodule"]
    return "\n".join(lines)


if __name__ == "__main__":
    if sys.argv[1] == "compare":
        compare(int(sys.argv[2]), sys.argv[3], sys.argv[4], sys.argv[5:])
    else:
        print({"random": random_module, "clocks": random_clocks}[sys.argv[1]](int(sys.argv[2])))
