#!/usr/bin/env bats
# The Python module, on the built library. tests/unit/api.c holds the library to the reference.
load ../support/cli
load ../support/verilog

# Runs standard input, in which a warning is an error.
with_wwsim() {
    cp "$PATTERNS"/{xor.ww,clock6.ww,adder4.vox,rover.vox,multiplexer.wwd} .
    {
        echo "import sys; sys.path.insert(0, '$(dirname "$(command -v wwsim)")/python')"
        echo 'import unittest, wwsim; from grids import *'
        echo 'raises, warns = unittest.TestCase().assertRaisesRegex, unittest.TestCase().assertWarnsRegex'
        cat
    } | python -W error -
}

@test "a circuit is driven, read and saved as by the program" {
    with_wwsim <<'END'
adder = wwsim.load("adder4.vox", engine="graph")
assert (adder.size, adder.timing, adder.outputs) == ((174, 9, 28), (173, 8, None), [f"s{i}" for i in range(5)])
adder.pulse("cin", a=9, b=12)
twin = adder.copy()
fires = adder.step(173, adder.outputs)
assert sum(2**bit for bit in range(5) if fires[f"s{bit}"] == [173]) == 22
twin.step(100)
twin.save("module.vox")
numpy.save("module.npy", twin.cells)
design = wwsim.load("multiplexer.wwd")
design.pulse("b", "s")
assert design.step(60, "out") == {"out": [42]}
END
    wwsim adder4.vox --pulse cin,a=9,b=12 -n 100 -o program.vox
    cmp module.vox program.vox
    wwsim diff module.npy program.vox
}

@test "firings are the same however the steps are cut, and long runs skip time" {
    with_wwsim <<'END'
clock = wwsim.load("clock6.ww")
assert [g for _ in range(30) for g in clock.step()["out"]] == [5, 11, 17, 23, 29]
assert clock.step(10**6)["out"] == list(range(35, 10**6 + 31, 6))
assert clock.step(6 * 10**14, []) == {} and clock.step(2)["out"] == [6 * 10**14 + 10**6 + 31]
with raises(wwsim.InputError, "probes="):
    clock.step(10**15)
END
}

@test "arrays of any layout are cells, and edits keep the scenery" {
    with_wwsim <<'END'
cells = soup(3, 4, 5)
for array in cells.tolist(), numpy.asfortranarray(cells, ">i8"), cells[::-1].copy()[::-1]:
    assert (wwsim.Circuit(array).cells == cells).all()
assert (wwsim.Circuit(cells).read((1, 2, 0), (3, 2, 1)) == cells[:1, 2:, 1:4]).all()
rover = wwsim.load("rover.vox")
with raises(ValueError, "read-only"):
    rover.cells[0, 0, 0] = 3
rover.cells = numpy.where(rover.cells, wwsim.CONDUCTOR, 0)
rover.save("quiet.vox")
END
    is_equal "$(summary '[.heads, .tails, .conductors, .scenery]' quiet.vox)" '[0,0,76,4564]'
}

@test "mistakes are exceptions, losses are warnings, and nothing is printed" {
    succeeds_silently with_wwsim <<'END'
xor = wwsim.load("xor.ww")
for message, call in {
    "cannot open": lambda: wwsim.load("missing.ww"),
    "did you mean '--cell-size'": lambda: wwsim.load("xor.ww", cell_sise=2),
    "null character": lambda: xor.pulse("a\0b"),
    "no port 'c'": lambda: xor.step(1, ["c"]),
    "generations is -1": lambda: xor.step(-1),
    "a coordinate": lambda: xor.write((2**32, 0, 0), 3),
    "0 to 3, not 0 to 256": lambda: wwsim.Circuit([[0, 256]]),
    "integers": lambda: wwsim.Circuit([[0.5]]),
    "holds no cell": lambda: wwsim.step_many(numpy.zeros((1, 0, 1, 1), int), 1),
    "not the circuit's": lambda: setattr(xor, "cells", [[3]]),
    "2 is not the name": lambda: xor.pulse("a", 2),
    "a is '1', not an integer": lambda: xor.pulse(a="1"),
    "1 is not .x, y, z.": lambda: xor.write(wwsim.HEAD, (0, 0, 0)),
    "load.. reads a file": lambda: wwsim.Circuit("xor.ww"),
    "not inside": lambda: xor.read((0, 0, 0), (10**6,) * 3),
    "nearest wire": lambda: xor.set_port("p", (9, 0, 0)),
    "step such circuits singly": lambda: wwsim.step_many(numpy.zeros((1, 99, 99, 99), "u1"), 1),
}.items():
    with raises(wwsim.InputError, message):
        call()
with raises(wwsim.SystemFailure, "cannot write"):
    xor.save("no/such/folder.ww")
with warns(UserWarning, "does not keep the ports"):
    xor.save("xor.rle")
xor.copy().save("xor.ww")
END
    is_equal "$(cat "$OUT")" ''
    is_equal "$(grep '^//' xor.ww)" "$(grep '^//' "$PATTERNS/xor.ww")"
}

@test "a name is only a name, a port that moves keeps its direction, and no firing is lost or doubled" {
    with_wwsim <<'END'
dots = wwsim.Circuit([[3, 0] * 4], {name: (2 * i, 0, 0) for i, name in enumerate(["a", "b", "a,b", "c@1"])})
dots.pulse("a", "b", "c@1")
assert dots.step(0) == {"a": [0], "b": [0], "a,b": [], "c@1": [0]}
assert dots.copy().step(0, ["a"]) == {"a": []}
dots.set_port("a", (0, 0, 0), "in")
dots.set_port("a", (2, 0, 0))
assert dots.inputs == ["a"] and dots.step(0, ["a", "b"]) == {"a": [0], "b": []}
END
}

@test "a circuit that its engine refuses can still be saved" {
    with_wwsim <<'END'
adder = wwsim.load("adder4.vox", engine="simd", memory="1K")
for _ in range(2):
    with raises(wwsim.Error, "memory"):
        adder.step()
adder.save("refused.vox")
END
    wwsim diff refused.vox adder4.vox
}

@test "step_many agrees with step, across the calls that it is cut into" {
    with_wwsim <<'END'
stack = soup(1100 * 3, 4, 5).reshape(1100, 3, 4, 5)
before = stack.copy()
wwsim._stack.CELLS_A_CALL, wwsim._stack.UPDATES_A_CALL = 1, 200_000
cells, fired = wwsim.step_many(stack, 10, [(4, 1, 2)], neighborhood=18)
assert (stack == before).all() and fired.any() and (wwsim.step_many(stack, 10, neighborhood=18) == cells).all()
for k in range(1100):
    circuit = wwsim.Circuit(stack[k], {"p": (4, 1, 2)} if stack[k, 2, 1, 4] else {}, neighborhood=18)
    assert circuit.step(10).get("p", []) == numpy.flatnonzero(fired[k, 0]).tolist()
    assert (circuit.cells == cells[k]).all()
END
}

@test "Ctrl-C stops a long step and leaves a whole circuit, which a forked child can step" {
    with_wwsim <<'END'
import os, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
cells = soup(64, 64, 128)
circuit = wwsim.Circuit(cells, engine="simd", threads=2)
for endless in lambda: circuit.step(10**15), lambda: wwsim.step_many(cells.reshape(-1, 4, 8, 8), 10**15):
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with raises(KeyboardInterrupt, ""):
        endless()
again = wwsim.Circuit(cells)
again.step(circuit.generation)
assert (again.cells == circuit.cells).all()
if os.fork() == 0:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(60)
    circuit.step(100)
    os._exit(0)
assert os.wait()[1] == 0
END
}

@test "a notebook is shown the sheet" {
    with_wwsim <<'END'
with open("shown.png", "wb") as file:
    file.write(wwsim.load("xor.ww")._repr_png_())
assert wwsim.Circuit([[0]])._repr_png_() is None
END
    wwsim xor.ww --sheet sheet.png
    cmp shown.png sheet.png
}

@test "signals are read cycle by cycle, on a copy" {
    cp "$ROOT/tests/kept/signals.ww" .
    with_wwsim <<'END'
circuit = wwsim.load("signals.ww")
assert circuit.signals == {"cpu.shift.past": 3, "cpu.not_b": 1, "letter": 7, "odd name$": 2}
assert circuit.trace(5, "cpu.shift.past", "y", "letter", a=[0, 1, 1, 0, 1], b=1) == {
    "cpu.shift.past": [0, 1, 3, 6, 5], "y": [0, 1, 1, 0, 1], "letter": list(b"JKKJK")}
circuit.pulse("a")
assert (circuit.signal("letter"), circuit.signal("a"), circuit.generation) == (ord("I"), 1, 0)
circuit.step(1)
assert circuit.trace(10**4, "cpu.shift.past")["cpu.shift.past"] == [2, 4] + [0] * 9998
assert wwsim.load("adder4.vox").trace(2, "s", a=9, b=numpy.array([1, 5])) == {"s": [10, 14]}
with raises(wwsim.InputError, "did you mean 'letter'"):
    circuit.signal("leter")
with raises(wwsim.InputError, "2 values, for 3 cycles"):
    circuit.trace(3, "y", a=[0, 1])
circuit.write((5, 0, 0), wwsim.EMPTY)
with raises(wwsim.InputError, "its wire at 5,0,0 is gone"):
    circuit.signal("cpu.not_b")
with warns(UserWarning, "'cpu.not_b' is left out"):
    circuit.save("cut.ww")
END
}

@test "a memory is read and set between steps" {
    build_counts
    with_wwsim <<'END'
for name, engine in ("banks.vox", "logic"), ("banks.vox", "graph"), ("registers.vox", "auto"):
    circuit = wwsim.load(name, engine=engine)
    assert circuit.memories == {"ram": (10, 6, 2)}
    for first in 100, 200:
        circuit.set_memory("ram", numpy.arange(first, first + 6))
        circuit.step(6 * circuit.timing.cycle, [])
        words = circuit.memory("ram")
        assert (words.dtype, list(words)) == (numpy.uint16, list(range(first + 1, first + 7)))
    circuit.set_memory("ram", [7])
    assert circuit.trace(2, "word") == {"word": [7, 202]}
    for wrong, complaint in ([1024], "not from 0 to"), ([0] * 7, "more than the 6"), ([0.5], "not an integer"):
        with raises(wwsim.InputError, complaint):
            circuit.set_memory("ram", wrong)
    circuit.step(3)
    assert circuit.memory("ram")[0] == 8
    with raises(wwsim.InputError, "only at the start of a cycle"):
        circuit.set_memory("ram", [1])
END
}
