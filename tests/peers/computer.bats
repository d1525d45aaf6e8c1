#!/usr/bin/env bats
# patterns/computer.wwd in cells, its source in Icarus Verilog, and its programs.
load ../support/cli

PROGRAMS=$PATTERNS/programs
HELPERS=$BATS_TEST_DIRNAME/computer

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    wwsim build -q "$PATTERNS/computer.wwd" -o computer.vox
    iverilog -o bench.vvp "$ROOT/scripts/patterns/computer_bench.v" "$PATTERNS/computer.v"
    export COMPUTER=$PWD/computer.vox BENCH=$PWD/bench.vvp
}

# assemble NAME: NAME.s, from address 0, into NAME.hex.
assemble() {
    clang --target=riscv32 -march=rv32i -mno-relax -nostdlib -fuse-ld=lld \
        -Wl,-Ttext=0,--entry=0,--oformat=binary "$1.s" -o "$1.bin"
    words "$1.bin" >"$1.hex"
}

words() {
    od -An -v -tx4 -w4 --endian=little "$1" | tr -d ' '
}

# in_icarus PROGRAM.hex CYCLES: prints where it halted, and leaves the memory in ram.hex.
in_icarus() {
    env -C "$PATTERNS" vvp -n "$BENCH" "+program=$PWD/$1" "+cycles=$2" "+dump=$PWD/ram.hex" | sed -n 's/^halted at //p'
}

# on_host PROGRAM.c: into ./host.
on_host() {
    cc -fsanitize=address,undefined -fno-sanitize-recover=all -I "$ROOT" "$1" "$HELPERS/host.c" -o host
}

@test "the .hex files are what Debian 12's clang makes of their sources" {
    exits 0 clang --version
    prints 'version 14.'
    for hex in "$PROGRAMS"/*.hex; do
        succeeds_silently "$PROGRAMS/compile.sh" fresh.hex "${hex%.hex}.c"
        cmp fresh.hex "$hex"
    done
}

@test "a program that does not fit is refused, and leaves no file" {
    echo 'volatile char big[8000]; int main(void) { return big[0]; }' >big.c
    exits 1 "$PROGRAMS/compile.sh" big.hex big.c
    complains 'less than 512 bytes of the 8 KiB'
    refuses 2 Usage "$PROGRAMS/compile.sh" big.c big.hex
    folder_holds big.c
}

@test "the examples of computer.md run, the greeting among them" {
    mkdir build
    ln -s "$COMPUTER" build/
    ln -s "$PATTERNS" patterns
    python "$ROOT/tests/support/manual.py" "$ROOT/docs/computer.md"
    [ -s squares.hex ]
}

@test "the cells pass the test of every instruction" {
    exits 0 wwsim trace "$COMPUTER" --load "ram=$PROGRAMS/instructions.hex" --engine logic \
        --cycles 70000 --text char --when print
    is_equal "$(cat "$OUT")" 'add sub and or xor sll srl sra slt sltu
beq bne blt bge bltu bgeu
addi andi ori xori slli srli srai slti sltiu
lb lbu lh lhu lw sw sh sb
lui auipc jal jalr fence
653 checks, 0 failed'
}

@test "seeded random programs leave what a model of RV32I does, in Icarus and in cells" {
    for seed in 1 2 3 4 5 6; do
        python "$HELPERS/random_program.py" $seed random.s expected.bin
        assemble random
        is_equal "$(in_icarus random.hex 5000)" $(($(wc -c <random.bin) - 4))
        is_equal "$(grep -v // ram.hex | sed -n 2,41p)" "$(words expected.bin)"
    done
    wwsim "$COMPUTER" -q --engine logic --load ram=random.hex -n 5000c --dump ram=cells.hex
    is_equal "$(cat cells.hex)" "$(grep -v // ram.hex)"
}

@test "what would trap halts at that instruction, and changes nothing" {
    # The words are: all zeros, mul, csrrw, ld, sd, lwu, slli by 32, and last a branch by 6 bytes.
    for line in ecall ebreak '.word '{0,0x02108033,0x34001073,0x3083,0x3023,0x6083,0x02009093} \
        'lw t0, 2(t0)' 'lhu t0, 1(t0)' 'sw t0, 1(t0)' 'sh t0, 3(t0)' 'jalr t0, 2(t0)' '.word 0x363'; do
        printf '%s\n' 'li t0, 4' "$line" 'sw t0, 0(zero)' 'j .' >trap.s
        assemble trap
        is_equal "$line: $(in_icarus trap.hex 50)" "$line: 4"
        is_equal "$(grep -v // ram.hex | head -4)" "$(cat trap.hex)"
    done
}

@test "multiplication, division and copying give what they do on this machine" {
    cat >sums.c <<'END'
#include "patterns/programs/computer.h"
typedef struct { uint32_t words[40]; } Block;
volatile int32_t values[] = {1, -1, 7, -10, 46341, INT32_MAX, -INT32_MAX};
Block from = {{[39] = 5}}, to;
int main(void) {
    uint32_t sum = 0;
    for (int i = 0; i < 7; i++)
        for (int k = 0; k < 7; k++) {
            const int32_t a = values[i], b = values[k];
            const uint32_t c = a, d = b;
            sum = 31 * sum + c * d + 3U * (a / b) + 5U * (values[i] % b) + 7 * (c / d) + 9 * (values[i] % d);
        }
    to = from;
    from = (Block){0};
    sum += to.words[values[0] + 38] + 2 * from.words[values[0] + 38];
#ifdef __riscv
    *(volatile uint32_t *)4 = sum;
#else
    __builtin_printf("%08x\n", sum);
#endif
}
END
    on_host sums.c
    "$PROGRAMS/compile.sh" sums.hex sums.c -I "$ROOT"
    [ "$(in_icarus sums.hex 200000)" ]
    is_equal "$(grep -v // ram.hex | sed -n 2p)" "$(./host)"
}

@test "the cells play a game to its end as its C does on this machine" {
    on_host "$PROGRAMS/blocks.c"
    cycle=200000
    python "$ROOT/scripts/patterns/game.py" $cycle >presses
    until ./host <presses | grep 'Game over'; do
        ((cycle < 400000))
        echo "--pulse=space@$((cycle += 6000))c" >>presses
    done
    mapfile -t presses <presses
    exits 0 wwsim play "$COMPUTER" --engine logic "${presses[@]}" -n $((cycle + 10000))c
    is_equal "$(cat "$OUT")" "$(./host <presses)"

    # Each drop has added four cells to the well, and each of three rows has taken ten away.
    prints 'Game over, with a score of 3.'
    is_equal "$(sed -n 2,17p "$OUT" | cut -c 2-11 | tr -cd '#' | wc -c)" $((4 * $(grep -c space presses) - 30))
    is_equal "$(sed -n 3,7p "$OUT" | cut -c 22-24 | xargs)" '### ..# ### ..# ###'
}

@test "in a terminal of 24 lines, a stroke moves the piece once, and the whole screen shows" {
    LC_ALL=C python - <<'END'
import os
from terminal import Terminal
# The first piece is an S, whose upper cells have four columns of the well to their left.
def piece(gap):
    return rf"\n##(\. ){{{gap}}}####(\. ){{{8 - gap}}}##.*\n##(\. ){{{gap - 1}}}####"
with Terminal("wwsim", "play", os.environ["COMPUTER"], "--speed", "20000", "--hold", "0") as terminal:
    terminal.expect(piece(4))
    for key, gap in ("\033[C", 5), ("\033[C", 6), ("\033[D", 5):
        terminal.type(key)
        terminal.expect(piece(gap))
    terminal.type(" ")
    terminal.expect(piece(5) + ".*\nhalted=0\nFalling blocks")
    assert "cycle 0, starting" in terminal.text()
    terminal.type("q")
    assert terminal.outcome() == "0"
END
}
