"""Builds a seeded random memory as banks, and holds it to Icarus Verilog and to a second engine.

Usage: memories.py SEED CYCLES [MOST_ADDRESS_BITS]
"""

import json
import random
import sys
from functools import partial
from pathlib import Path

from icarus import compare, list_pulses, run


def random_writes(chance, width):
    """One word a cycle at most, whole or in lanes, and perhaps made from the old word."""
    address = chance.choice(["a0", "to"])
    value = chance.choice(["data", "data", f"data ^ words[{address}]"])
    lane = chance.choice([width, 8, -(-width // 3)])
    lanes = [f"[{min(low + lane, width) - 1}:{low}]" for low in range(0, width, lane)]
    return [f"wire [{width - 1}:0] value = {value};", "always @(posedge clk) begin",
            *(f"if (enables[{k % 4}]) words[{address}]{bits} <= value{bits};"
              for k, bits in enumerate(lanes)), "end"]


def random_read(chance, port, width, bits, first):
    """Asynchronous; or synchronous, and giving the old word or the new one of the same edge."""
    word = f"reg [{width - 1}:0] word{port} = 0; assign q{port} = word{port}; always @(posedge clk)"
    return chance.choice([
        f"assign q{port} = words[a{port}];",
        f"{word} word{port} <= words[a{port}];",
        f"{word} if (reads[{port}]) word{port} <= words[a{port}];",
        f"reg [{bits - 1}:0] at{port} = {first}; assign q{port} = words[at{port}];\n"
        f"always @(posedge clk) at{port} <= a{port};"])


def random_memory(chance, most_address_bits):
    """Returns its text, and the addresses of its words."""
    width = chance.choice([1, 3, 8, 13, 16, 32, 32, 33, 40])
    bits = chance.randint(2, most_address_bits)
    depth = chance.choice([1 << bits, chance.randint(3, 1 << bits)])
    first = chance.choice([0, chance.randint(0, (1 << bits) - depth)])
    ports = range(chance.randint(1, 3))
    addresses = range(first, first + depth)
    Path("words.hex").write_text("".join(f"{chance.getrandbits(width):x}\n" for _ in addresses))
    return "\n".join([
        "module random(input clk, input [3:0] enables, input [2:0] reads,",
        f"input [{width - 1}:0] data,",
        f"input [{bits - 1}:0] to, {', '.join(f'a{k}' for k in ports)},",
        f"output [{width - 1}:0] {', '.join(f'q{k}' for k in ports)});",
        f'(* ram_style = "block" *) reg [{width - 1}:0] words[{first}:{addresses[-1]}];',
        'initial $readmemh("words.hex", words);',
        *(random_writes(chance, width) if chance.randrange(6) else []),
        *(random_read(chance, port, width, bits, first) for port in ports),
        "endmodule\n"]), addresses


def random_accesses(chance, addresses, inputs, cycles):
    """Most go to a few words, so that reads meet writes, also in the same cycle."""
    usual = [addresses[0], addresses[-1], *chance.choices(addresses, k=2)]
    rows = []
    for _ in range(cycles):
        values = {bus: chance.choice(usual if chance.randrange(5) else addresses)
                  for bus in ["to", "a0", "a1", "a2"]}
        values |= {bus: chance.getrandbits(64) for bus in ["enables", "reads", "data"]}
        bits = (name.rstrip("]").partition("[") for name in inputs)
        rows.append("".join(str(values.get(bus, 0) >> int(bit or 0) & 1) for bus, _, bit in bits))
    return rows


def check(seed, cycles, most_address_bits=6):
    chance = random.Random(seed)
    text, addresses = random_memory(chance, most_address_bits)
    Path("random.v").write_text(text)
    make_rows = partial(random_accesses, chance, addresses)
    compare(cycles, "random", "clk", ["random.v"], make_rows)

    info = json.loads(run("wwsim", "info", "--json", "built.vox"))
    assert info["memories"]["words"]["storage"] == "banks"
    pulses = list_pulses(make_rows(info["inputs"], 8), info["inputs"])
    end = 7 * info["timing"]["cycle"] + chance.randrange(1, info["timing"]["cycle"])
    for engine in "logic", "graph":
        run("wwsim", "built.vox", "-q", "-n", str(end), "--engine", engine, "-o", f"{engine}.vox",
            *pulses)
    run("wwsim", "diff", "logic.vox", "graph.vox")
    run("wwsim", "prove", "built.vox", "random.v")


if __name__ == "__main__":
    check(*map(int, sys.argv[1:]))
