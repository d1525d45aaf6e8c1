#!/usr/bin/env bats
# Verilog as a part, displays, keys, and `wwsim play`.
load ../support/cli

design() {
    printf '%s\n' 'wwsim design 1' "${@:2}" >"$1"
}

# It counts presses of `up` on a matrix and a lamp, and prints a letter for each.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >count.v <<'END'
module count #(parameter STEP = 2) (input clk, input up, output reg [3:0] n = 0,
                                    output odd, output [7:0] char, output print);
  always @(posedge clk) if (up) n <= n + STEP;
  assign odd = n[0], print = up, char = n == 2 ? 27 : "a" + n;
endmodule
END
    design count.wwd 'part cpu count.v --top count --param STEP=1' 'part bar matrix 4x1' \
        'part led lamp' 'input up -> cpu.up' 'link cpu.n -> bar.data' 'link cpu.odd -> led.on' \
        'output n <- cpu.n' 'output char <- cpu.char' 'output print <- cpu.print' 'key up up'
    wwsim build -q count.wwd -o count.vox
    export COUNT=$PWD/count.vox
}

@test "a design keeps the signals and modules of a Verilog part, in step with its inputs" {
    is_equal "$(summary '[.values["cpu.n"], .values.n]' trace "$COUNT" --pulse up@1c..2c --cycles 5 --signal cpu.n)" \
        '[[0,0,1,2,2],[0,0,1,2,2]]'
    wwsim "$COUNT" -q -o count.ww
    is_equal "$(awk '$1 == "region" {print $2}' count.ww | sort -u | xargs -d '\n')" '"" bar cpu led'
}

@test "the outputs of a Verilog part with no inputs stay in step with each other" {
    echo 'module m(input clk, output reg [2:0] n = 0); always @(posedge clk) n <= n + 1; endmodule' >m.v
    design m.wwd 'part cpu m.v' 'output n <- cpu.n'
    is_equal "$(summary .values.n trace m.wwd --cycles 9)" '[0,1,2,3,4,5,6,7,0]'
}

@test "no output replaces a file that a Verilog part reads" {
    mkdir sub sub/include
    echo 'assign y = a;' >sub/include/body.ww
    # shellcheck disable=SC2016 # the backtick is Verilog's
    printf '%s\n' 'module m(input a, output y);' '`include "body.ww"' endmodule >sub/m.v
    design sub/m.wwd 'part m m.v -I include' 'input a -> m.a' 'output y <- m.y'
    exits 2 wwsim sub/m.wwd -o sub/include/body.ww
    complains body.ww
    is_equal "$(cat sub/include/body.ww)" 'assign y = a;'
}

@test "a matrix holds the last of many seeded writes to each row, on the logic engine and on cells" {
    design m.wwd 'part m matrix 5x11' 'input write -> m.write' 'input row -> m.row' 'input data -> m.data'
    wwsim build -q m.wwd -o m.vox
    python - <<'END'
import random, subprocess
random.seed(1)
rows, pulses = [0] * 16, []
for cycle in range(120):
    write, row, data = random.random() < 0.7, random.randrange(16), random.randrange(32)
    rows[row] = data if write else rows[row]
    pulses.append(f"--pulse={'write,' * write}row={row},data={data}@{cycle}c")
expected = ["m"] + [f"{row:05b}".translate({48: ".", 49: "#"}) for row in rows[:11]]
for engine in "simd", "logic":
    shown = subprocess.check_output(["wwsim", "play", "m.vox", "-n", "300c", "--engine", engine, *pulses], text=True)
    assert shown.split() == expected, (engine, shown, expected)
END
}

@test "the logic engine runs a machine with a slow clock, whose pixels have yet to be lit" {
    design m.wwd 'part m matrix 8x8' 'part slow clock1500' 'link slow.out -> m.write' \
        'input row -> m.row' 'input data -> m.data'
    exits 0 wwsim play m.wwd --engine logic --verbose --pulse row=7,data=0x81@50c.. -n 100c
    is_equal "$(tail -1 "$OUT")" '#......#'
    is_equal "$(grep -c 'through graph' "$ERR")" 0
}

@test "a digit and a lamp that are written in every cycle never blink" {
    design d.wwd 'part d digit' 'part l lamp' 'input s -> d.segment' 'input on -> l.on'
    wwsim build -q d.wwd -o d.vox
    for steps in 600 601 602 603 604 605; do
        exits 0 wwsim play d.vox --pulse s=0b1011011,on@0c.. -n $steps
        is_equal "$(cat "$OUT")" $' _  \n _| \n|_   d\n(#) l'
    done
    exits 0 wwsim play d.vox --pulse s=0b1011011,on@0c..9c --pulse s=0b1100110@10c.. -n 600
    is_equal "$(cat "$OUT")" $'    \n|_| \n  |  d\n( ) l'
}

@test "files and turned parts keep displays, and info lists them with the keys" {
    wwsim "$COUNT" -q -o count.ww
    is_equal "$(summary '[.displays, .keys]' info count.ww)" \
        '[{"bar":{"kind":"matrix","width":4,"height":1},"led":{"kind":"lamp","width":1,"height":1}},{"up":["up"]}]'
    design outer.wwd 'part inner count.ww turn z90 mirror z' 'input go -> inner.up'
    exits 0 wwsim play outer.wwd --pulse go@0c..4c -n 20c
    is_equal "$(cat "$OUT")" $'inner.bar\n.#.#\n(#) inner.led'
}

@test "a default picture shows a lit lamp bright, and a dark one dark" {
    design l.wwd 'part l lamp' 'input on -> l.on'
    wwsim render -q l.wwd --pulse on@0c.. -n 120 --size 160x90 --samples 1 -o lit.png
    wwsim render -q l.wwd --pulse on@0c..9c -n 120 --size 160x90 --samples 1 -o dark.png --stamp cycle
    python - <<'END'
from PIL import Image
def green(name):
    return sum(g > 200 and g > max(r, b) + 40 for r, g, b in Image.open(name).convert("RGB").getdata())
assert green("lit.png") > 1000 and green("dark.png") == 0, (green("lit.png"), green("dark.png"))
END
}

@test "mistakes in displays and keys are refused with their line" {
    rejects() {
        design bad.wwd "${@:2}"
        refuses 2 "$1" wwsim info bad.wwd
    }
    rejects "bad.wwd:2: a matrix needs its width and height" 'part m matrix'
    rejects "bad.wwd:2: a matrix has 1 to 64 pixels each way" 'part m matrix 65x2'
    rejects "bad.wwd:2: nothing drives m.write" 'part m matrix 2x2' 'input d -> m.data'
    rejects "bad.wwd:2: a display needs a cycle that is a multiple of 6, and l follows c" \
        'part l lamp' 'part c clock20' 'part g or' 'link c.out -> g.a' 'link g.out -> l.on'
    rejects "bad.wwd:2: --top is only for Verilog" 'part g xor --top m'
    rejects "bad.wwd:3: 'enter' is not a key" 'part g xor' 'key enter a'
    rejects "bad.wwd:4: 'y' is not an input" 'part g xor' 'output y <- g.out' 'key a y'
    refuses 2 "--key: there is no input 'upp'; did you mean 'up'?" wwsim play "$COUNT" --key a=upp
    refuses 2 'play needs a terminal' wwsim play "$COUNT"
    printf '%s\n' 'wwsim 3' 'display d digit 0,0,0@0,0,0..1,0,0' '##' >bad.ww
    refuses 2 "display 'd' has 7 pixels, and the line gives 1" wwsim info bad.ww
}

@test "in a terminal each stroke is a pulse, and text cannot drive the terminal" {
    LANG=C.UTF-8 LC_ALL='' LC_CTYPE='' python - <<'END'
import os
from terminal import Terminal
with Terminal("wwsim", "play", os.environ["COUNT"], "--hold", "0", "--key", "q=up") as terminal:
    terminal.expect("n=0")
    terminal.type("\033[A\033OAqQx\033[B\033[1;2A")
    terminal.expect(r"bar\n· ██· ██\n\(#\) led\nn=5\nab\ufffdde\n")
    terminal.type("\r")
    terminal.expect("paused")
    terminal.type("\033")
    assert terminal.outcome() == "0" and terminal.is_restored()
    assert terminal.text().endswith("bar\n.#.#\n(#) led\nn=5\nab\ufffdde\n"), terminal.text()
END
}

@test "a stroke holds its key for several cycles, and a speed that cannot be held is reported" {
    python - <<'END'
import os
from terminal import Terminal
with Terminal("wwsim", "play", os.environ["COUNT"], "--hold", "10", "--speed", "9e8") as terminal:
    terminal.expect("n=0")
    terminal.type("\033[A")
    terminal.expect("defgh")
    terminal.expect(r"reaching [\d.]+ of 900000000 a second")
    terminal.type("q")
    assert terminal.outcome() == "0"
END
}

@test "the terminal is restored after a signal, and while play is suspended" {
    ulimit -c 0
    python - <<'END'
import os, signal
from terminal import Terminal
for keys, number, outcome in ("\x03", 0, -2), ("\x1c", 0, -3), ("", 15, 143), ("", 1, 129), ("", 6, -6):
    with Terminal("wwsim", "play", os.environ["COUNT"]) as terminal:
        terminal.expect("n=0")
        assert not terminal.is_restored()
        terminal.type(keys)
        if number:
            os.kill(terminal.job, number)
        assert terminal.outcome() == str(outcome) and terminal.is_restored(), outcome
with Terminal("wwsim", "play", os.environ["COUNT"], "--hold", "0") as terminal:
    for presses in range(2):
        terminal.expect(f"n={presses}")
        terminal.type("\x1a")
        assert terminal.outcome() == "stopped" and terminal.is_restored()
        terminal.received = b""
        os.kill(terminal.job, signal.SIGCONT)
        terminal.expect(f"n={presses}")
        terminal.type("\033[A")
    terminal.type("q")
    assert terminal.outcome() == "0" and terminal.is_restored()
END
}
