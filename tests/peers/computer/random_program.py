"""Usage: random_program.py SEED ASSEMBLY DATA

Writes a random RV32I program, and the bytes from address 4 on as they must be when it has halted.
It is made of short blocks in a shuffled order, so its jumps have all lengths.
"""

import operator
import random
import sys
from pathlib import Path

MASK = 2**32 - 1
SCRATCH, SAVED, CODE = 4, 36, 164  # the addresses of bytes to load and store, registers, and blocks
BLOCKS, BLOCK_SIZE = 380, 20
SUM = 31  # this register adds up every result


def signed(value):
    return value - (value >> 31 << 32)


OPERATIONS = {
    "add": operator.add, "sub": operator.sub, "and": operator.and_, "or": operator.or_,
    "xor": operator.xor, "sltu": operator.lt, "slt": lambda a, b: signed(a) < signed(b),
    "sll": lambda a, b: a << b % 32, "srl": lambda a, b: a >> b % 32,
    "sra": lambda a, b: signed(a) >> b % 32}
CONDITIONS = {
    "beq": operator.eq, "bne": operator.ne, "bltu": operator.lt, "bgeu": operator.ge,
    "blt": OPERATIONS["slt"], "bge": lambda a, b: signed(a) >= signed(b)}
SIZES = {"b": 1, "h": 2, "w": 4}

random.seed(int(sys.argv[1]))
x = [0] * 32
scratch = bytearray(SAVED - SCRATCH)


def write(register, value):
    x[register] = value & MASK if register else 0


def upper(pc):
    rd, value, name = random.randrange(SUM), random.getrandbits(20), random.choice(["lui", "auipc"])
    write(rd, (value << 12) + pc * (name == "auipc"))
    return f"{name} x{rd}, {value}"


def operation(pc, rd):
    first, name = upper(pc), random.choice(list(OPERATIONS))
    a, b = random.choices(range(32), k=2)
    if name == "sub" or random.random() < 0.5:
        write(rd, OPERATIONS[name](x[a], x[b]))
        return [first, f"{name} x{rd}, x{a}, x{b}"]
    value = random.randrange(32) if name in ("sll", "srl", "sra") else random.randrange(-2048, 2048)
    write(rd, OPERATIONS[name](x[a], value & MASK))
    return [first, f"{name[:3]}i{name[3:]} x{rd}, x{a}, {value}"]


def access(pc, rd):
    name = random.choice(["lb", "lbu", "lh", "lhu", "lw", "sb", "sh", "sw"])
    size, base = SIZES[name[1]], random.randrange(1, SUM)
    at, value = random.randrange(0, len(scratch), size), random.randrange(-2000, 2000)
    write(base, value)
    if name[0] == "s":
        scratch[at:at + size] = x[rd].to_bytes(4, "little")[:size]
    else:
        write(rd, int.from_bytes(scratch[at:at + size], "little", signed=name[-1] != "u"))
    return [f"li x{base}, {value}", f"{name} x{rd}, {SCRATCH + at - value}(x{base})"]


def transfer(pc, target):
    """Two instructions, which lead to the target or else halt."""
    name, rd = random.choice(list(CONDITIONS)), random.randrange(SUM)
    a, b = random.choices(range(32), k=2)
    if not CONDITIONS[name](x[a], x[b]):
        write(rd, pc + 8)
        return [f"{name} x{a}, x{b}, 1f", f"jal x{rd}, at{target}"]
    if abs(target - pc) < 4096:
        return [f"{name} x{a}, x{b}, at{target}", "1: ebreak"]
    base, high = random.randrange(1, SUM), (target + 2048) >> 12
    write(base, high << 12)
    write(rd, pc + 8)
    return [f"lui x{base}, {high}", f"jalr x{rd}, {target - (high << 12) + rd % 2}(x{base})"]


end = CODE + BLOCKS * BLOCK_SIZE
order = random.sample(range(CODE, end, BLOCK_SIZE), BLOCKS) + [end]
blocks = {0: [f"j at{order[0]}", f".zero {CODE - 4}"],
          end: [f"sw x{i}, {SAVED + 4 * i}(x0)" for i in range(32)] + ["1: ebreak"]}
for pc, target in zip(order, order[1:]):
    rd = random.randrange(SUM)
    blocks[pc] = random.choice([operation, operation, access])(pc, rd)
    write(SUM, x[SUM] + x[rd])
    blocks[pc] += [f"add x{SUM}, x{SUM}, x{rd}"] + transfer(pc + 12, target)
Path(sys.argv[2]).write_text("".join(f"at{pc}:\n" + "\n".join(blocks[pc]) + "\n"
                                     for pc in sorted(blocks)))
Path(sys.argv[3]).write_bytes(scratch + b"".join(value.to_bytes(4, "little") for value in x))
