#!/usr/bin/env bats
# Inner signals, and clock cycles. signals.ww is two plain wires with a cycle of 4, so every value
# follows from the pulses: y and z are a and b, cpu.shift.past holds the last three values of a, and
# letter is 'H' + 2 * b + a.
load ../support/cli

SIGNALS=$ROOT/tests/kept/signals.ww

# values NAME ARGUMENT...: one column of the table.
values() {
    summary ".values[\"$1\"] | join(\" \")" trace "$SIGNALS" --signal "$1" "${@:2}"
}

script() {
    printf '%s\n' "circuit $SIGNALS" "$@" >a.wwtest
}

# held FILE PATH: each time and value of a variable, as GTKWave reads them.
held() {
    vcd2fst "$1" "$SCRATCH/a.fst" >/dev/null
    fst2vcd "$SCRATCH/a.fst" | awk -v path="$2" '
        $1 == "$scope" { scopes[++depth] = $3 }
        $1 == "$upscope" { depth-- }
        $1 == "$var" { name = ""; for (i = 1; i <= depth; i++) name = name scopes[i] "."; if (name $5 == path) id = $4 }
        /^#/ { time = substr($0, 2) }
        /^b/ { if ($2 == id) value[time] = substr($1, 2) }
        /^[01x]/ { if (substr($0, 2) == id) value[time] = substr($0, 1, 1) }
        END { for (t = 0; t <= time + 0; t++) if (t in value && value[t] "" != last) print t ":" (last = value[t] "") }' | xargs
}

@test "signals and regions are kept by .ww and .vox, and other formats warn" {
    wwsim "$ROOT/tests/kept/signals.vox" -q -o again.ww -o again.vox
    cmp again.ww "$SIGNALS"
    wwsim again.vox -q -o - | cmp - "$SIGNALS"
    is_equal "$(summary '[.signals["odd name$"], (.signals | length), .memories]' info again.vox)" '[{"width":2,"left":0,"right":1},4,{}]'
    exits 0 wwsim info again.vox
    prints 'cpu.shift.past [2:0]'
    exits 0 wwsim again.vox -o a.rle
    complains 'does not keep the ports and the names of signals'
}

@test "damaged names are refused, and those whose wire is gone are dropped with a warning" {
    for damage in 's/ 7,2,0@3//|has 3 bits, and the line gives 2' 's/@3/@x/|is not a bit such as' \
        's/letter/cpu.not_b/|given twice' 's/wwsim 3/wwsim 2/|wwsim 3' 's/^region cpu .*/region cpu/|a region is written'; do
        sed "${damage%|*}" "$SIGNALS" >bad.ww
        refuses 2 "${damage#*|}" wwsim info bad.ww
    done
    cp "$ROOT/tests/kept/signals.vox" bad.vox
    printf x | dd of=bad.vox bs=1 seek=$(($(wc -c <bad.vox) - 20)) conv=notrunc status=none
    refuses 2 'the chunk with the names of its signals' wwsim info bad.vox
    LC_ALL=C sed s/wwNM/skip/ "$ROOT/tests/kept/signals.vox" >edited.vox
    exits 0 wwsim info edited.vox
    complains 'saved it without the names'

    sed '$s/.*/#####.#######/' "$SIGNALS" >cut.ww
    exits 2 wwsim trace cut.ww --signal cpu.not_b
    complains "the signal 'cpu.not_b' is left out"
    sed 's/,2,0@/,1,0@/g' "$SIGNALS" >shifted.ww
    exits 0 wwsim info shifted.ww --json
    complains 'the names of signals and modules are left out'
    is_equal "$(jq -c .signals "$OUT")" '{}'
}

@test "a part of a circuit keeps the signals that lie in it, where they now are" {
    script 'test t' 'expect state part.ww within 4,0,0..12,1,0'
    wwsim test --update
    is_equal "$(grep '^signal' part.ww)" 'signal cpu.not_b[0:0] !1,0,0@5'
    contains part.ww 'region cpu "" 8,0,0'
}

@test "cycles stand for generations in options" {
    is_equal "$(summary .generation "$SIGNALS" -n 2e2c)" 800
    is_equal "$(summary .generation "$PATTERNS/xor.ww" --until 3c)" 15
    wwsim "$SIGNALS" -n 2c --every 1c -q -o '{gen}.ww'
    folder_holds 00000000.ww 00000004.ww 00000008.ww
    is_equal "$(summary '.fires | [.a, .b]' trace 00000004.ww -n 4c --pulse a@1c..2c --pulse b@3c..)" '[[8,12],[16,20]]'
    is_equal "$(summary .timing.latency info "$SIGNALS" --timing latency=2c,cycle=6)" 12
    is_equal "$(summary .arrivals.a.y timing "$SIGNALS" -n 4c)" 12
    wwsim render "$SIGNALS" --from 1c -n 2c --every 1c --exposure 1c --color-by activity --size 32x32 -o 'f{gen}.png'
    [ -s f00000008.png ]
    draw bare.ww 'port a 0,0,0' '##'
    refuses 2 '--steps: the circuit records no cycle' wwsim bare.ww -n 1c
    refuses 2 'records no cycle' wwsim bare.ww --pulse a@0..
    refuses 2 'runs backwards' wwsim "$SIGNALS" --pulse a@2c..1c
    refuses 2 'over the limit' wwsim "$SIGNALS" -n 2^62c
}

@test "the command that resumes a run goes on with its ranges of pulses" {
    env --default-signal=INT wwsim "$SIGNALS" -n 1e14c --pulse a@0c.. --pulse b@1c..1e13c -v -o out.ww 2>"$ERR" &
    eventually grep -q '^wwsim: engine' "$ERR"
    kill -TERM $!
    wait $! || true
    reached=$(summary .generation out.partial.vox)
    next=$((4 - reached % 4))
    complains "a@$next.."
    complains "b@$next..$((4 * 10 ** 13 - reached))"
}

@test "trace shows a table of cycles by default, and the same on every CPU engine" {
    succeeds_silently wwsim trace "$SIGNALS" -n 3c --pulse a@1c..2c --signal 'cpu.*' --signal letter --hex
    is_equal "$(cat "$OUT")" 'cycle  a  b  y  z  cpu.shift.past  cpu.not_b  letter
    0  0  0  0  0               0          1      48
    1  1  0  1  0               1          1      49
    2  1  0  1  0               3          1      49'
    is_equal "$(wwsim trace "$SIGNALS" --pulse a@2c | wc -l)" 23
    exits 0 wwsim trace "$SIGNALS" --waveform --pulse a
    prints 'fires at 12'
    for engine in simd graph hashlife logic; do
        is_equal "$(values cpu.shift.past --cycles 7 --pulse a@1c..2c --pulse a@4c --engine $engine)" '0 1 3 6 5 2 4'
    done
    is_equal "$(values 'cpu.shift.past[2:1]' --cycles 2..4 --pulse a@1c..2c)" '1 3 2'
    is_equal "$(values 'odd name$' --cycles 2 --pulse a --pulse b@1c)" '3 0'
    wwsim "$SIGNALS" -n 9 --pulse a@2c -q -o later.ww
    is_equal "$(summary '[.cycle, .values["cpu.shift.past"]]' trace later.ww --cycles 2 --signal '*past')" '[[3,4],[2,4]]'
    refuses 2 'goes on with cycle 3' wwsim trace later.ww --cycles 2..5
}

@test "trace picks rows, prints text, and says what it cannot show" {
    pulses=(--pulse a@1c..3c --pulse b@2c..)
    is_equal "$(wwsim trace "$SIGNALS" --cycles 5 "${pulses[@]}" --text letter)" HIKKJ
    is_equal "$(wwsim trace "$SIGNALS" --cycles 5 "${pulses[@]}" --text letter --when y --when cpu.not_b=0)" KK
    is_equal "$(summary .cycle trace "$SIGNALS" --cycles 5 "${pulses[@]}" --when "letter='J'")" '[4]'
    is_equal "$(summary . trace "$SIGNALS" --cycles 5 --when y)" '{"cycle":[],"values":{"a":[],"b":[],"y":[],"z":[]}}'
    is_equal "$(summary '.values.s' trace "$PATTERNS/adder4.vox" --cycles 3 --pulse a=9@0c.. --pulse b=5@1c)" '[9,14,9]'
    refuses 2 "did you mean 'cpu.shift.past'" wwsim trace "$SIGNALS" --signal past
    refuses 2 'needs a value' wwsim trace "$SIGNALS" --when letter
    refuses 2 'could never hold' wwsim trace "$SIGNALS" --when letter=128
    refuses 2 'do not go with' wwsim trace "$SIGNALS" --cycles 2 --probe 1,0,0
    exits 0 wwsim trace "$SIGNALS" --cycles 5 --pulse a --timing latency=11
    complains 'y fires at generation 12, between'
}

@test "values wider than 64 bits are whole, and long tables take no more memory than short ones" {
    sed "s/^signal letter.*/signal wide[69:0] 6,2,0@6 $(printf '0 %.0s' {1..68})1/" "$SIGNALS" >wide.ww
    exits 0 wwsim trace wide.ww --cycles 2 --pulse a --signal wide --json
    prints '"wide": [590295810358705651713, 1]'
    exits 0 wwsim trace wide.ww --cycles 1 --pulse a --signal wide --hex
    prints ' 200000000000000001'
    refuses 2 'a byte has 8' wwsim trace wide.ww --text wide

    wwsim trace wide.ww --cycles 30000 --pulse a@29000c..29001c --signal wide --json >long.json
    python -c 'import json
table = json.load(open("long.json"))
assert table["cycle"] == list(range(30000))
assert table["values"]["wide"] == [1 + 2**69 * (n in (29000, 29001)) for n in range(30000)]'
    peak() {
        python -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' env ASAN_OPTIONS="${ASAN_OPTIONS:-}:quarantine_size_mb=0" \
            wwsim trace "$PATTERNS/counter.vox" --pulse tick --json --cycles "$1"
    }
    (($(peak 1e6) < $(peak 100) + 4096))
}

@test "a test reads signals, in tables and in single cycles, and takes characters" {
    script 'table t' 'run 1c' 'every 1c' 'latency 3c' 'a b -> y cpu.shift.past cpu.not_b letter' \
        "1 0 -> 1 1 1 'I'" "0 1 -> 0 2 0 'J'" "for all a, x, !b, 'H' + 2 * b + a" \
        'test u' 'pulse a' 'run 4c' "expect letter is 'I' at 0" 'expect cpu.shift.past[2:1] is 2 at 1c' \
        'expect y is 1 at 0c' 'expect y fires at 3c' 'expect period 1 within 1c'
    exits 1 wwsim test
    prints 'expected cpu.shift.past[2:1] is 2 at 4'
    prints 'actual: 1'
    sed -i 's/is 2 at/is 1 at/' a.wwtest
    exits 0 wwsim test --engine logic

    # The cells agree with each of these, and a constant bit does not.
    script 'table t' 'a -> letter' "0 -> ' ' // space" "0 -> '\"'" "1 -> '\\t'"
    exits 1 wwsim test --artifacts kept
    prints 'letter: expected 32, actual 72'
    prints 'letter: expected 34, actual 72'
    prints 'letter: expected 9, actual 73'
    is_equal "$(grep -c '^port' kept/*.actual.ww)" 4
}

@test "a signal is refused where a test could not read it truly" {
    refused() {
        script "${@:2}"
        exits 2 wwsim test
        complains "$1"
    }
    refused 'may only stand after' 'table t' 'letter -> y' '0 -> 0'
    refused 'may only stand after' 'test t' 'expect cpu.not_b silent'
    refused 'a strict table cannot' 'table t' strict 'a -> letter' '0 -> 0'
    refused 'which line 3 cuts' 'table t' 'cut 5,0,0' 'a -> cpu.not_b' '0 -> 1'
    refused 'into the circuit' 'table t' 'run 1' '-> cpu.not_b' '-> 1'
    refused 'reads no cell' 'table t' 'a -> letter[6:3]' '0 -> 9'
    refused "add 'run 2'" 'test t' 'run 1c' 'expect letter is 0 at 0'
    refused 'no cycle starts' 'test t' 'run 9c' 'expect letter is 0 at 1'
    refused 'not one ASCII character' 'table t' 'a -> letter' "0 -> 'Hi'"
}

@test "for all proves what a signal is" {
    {
        printf '%s\n' 'wwsim 3' 'timing latency 5 spacing 4' "signal n[13:0] 1$(printf ' !3,%d,0@3' $(seq 24 -2 0))"
        for bit in {0..12}; do printf '%s\n' "port a$bit 0,$((2 * bit)),0 in"; done
        printf '######\n.\n%.0s' {1..12}
        echo '######'
    } >wires.ww
    for claim in '0 ~a' '1 ~a ^ (a == 4097)' '1 ~a ^ (a == 4097) << 13'; do
        printf '%s\n' 'circuit wires.ww' 'table t' 'a -> n' "for all ${claim#* }" >a.wwtest
        exits "${claim%% *}" wwsim test
    done
    prints 'row a=4097'
}

@test "faults are caught by signals, and the missed ones are named" {
    script 'table t' 'b -> cpu.not_b' '1 -> 0' 'test u' 'pulse a' 'run 3c' 'expect cpu.shift.past[1] is 1 at 1c'
    exits 0 wwsim faults
    prints '12 of 22 cuts caught'
    prints 'missed 6 from 6,0,0 to 11,0,0, next to z, in module cpu'
    prints 'missed 4 from 8,2,0 to 11,2,0, next to y, in cpu.shift.past[0] (module cpu.shift)'
    is_equal "$(summary '.circuits[0].missed_by_module' faults)" '{"cpu":6,"cpu.shift":4}'
}

@test "prove names where a wrong output lies, and modules have colours" {
    sed '$s/.*/#######.#####/' "$SIGNALS" >cut.ww
    exits 1 wwsim prove cut.ww "$SIGNALS"
    prints 'z at 12,0,0 is in module cpu'
    wwsim render "$SIGNALS" --color-by module --size 160x90 -o modules.png
    wwsim render "$SIGNALS" --color-by piece --size 160x90 -o pieces.png
    exits 1 cmp -s modules.png pieces.png
    refuses 2 'records no modules' wwsim render "$PATTERNS/xor.ww" --color-by module -o a.png
}

@test "a waveform holds each signal for a cycle, in its scope and beside a clock" {
    wwsim "$SIGNALS" -n 7c --pulse a@1c..2c -q --vcd a.vcd
    is_equal "$(held a.vcd source.cpu.shift.past)" '0:000 4:001 8:011 12:110 16:100 20:xxx'
    is_equal "$(held a.vcd source.y)" '0:0 4:1 12:0 20:x'
    is_equal "$(held a.vcd source.odd_name_)" '0:01 4:11 12:01 20:xx'
    is_equal "$(held a.vcd source.clk | cut -d' ' -f1-5)" '0:0 4:1 6:0 8:1 10:0'
    is_equal "$(held a.vcd circuit.y)" '0:0 16:1 17:0 20:1 21:0'

    wwsim "$SIGNALS" -n 7c --pulse a@1c..2c -q --vcd b.vcd --every 3 -o state.ww
    cmp a.vcd b.vcd
    wwsim state.ww -n 4c --pulse a -q --vcd b.vcd
    is_equal "$(held b.vcd source.y)" '0:0 4:1 12:0 20:x 28:1 32:0 36:x'
    wwsim "$SIGNALS" -n 1e12c --pulse a -q --vcd long.vcd
    is_equal "$(grep '^#' long.vcd | tail -1)" '#4000000000000'
}

@test "the waveform of a built circuit has the values that Icarus Verilog's has" {
    cat >m.v <<'END'
module stage(input clk, input [3:0] d, output reg [3:0] q = 9);
  always @(posedge clk) q <= q + d;
endmodule
module m(input clk, input [3:0] a, output y);
  wire [3:0] first, second;
  stage one(clk, a, first), two(clk, first, second);
  assign y = ^second;
endmodule
END
    wwsim build m.v --no-icarus -o m.vox
    cycle=$(summary .timing.cycle info m.vox)
    cat >bench.v <<END
module bench;
  reg clk = 0;
  m source(.clk(clk), .a(4'd3));
  initial begin
    \$dumpfile("icarus.vcd");
    \$dumpvars(0, source);
    #$cycle repeat (20) begin clk = 1; #$((cycle / 2)) clk = 0; #$((cycle - cycle / 2)); end
  end
endmodule
END
    iverilog -o bench bench.v m.v
    vvp bench
    wwsim m.vox -n 20c --pulse a=3@0c.. -q --vcd m.vcd
    for path in clk one.q two.q; do
        ours=$(held m.vcd "source.$path" | cut -d' ' -f1-12)
        is_equal "$ours" "$(held icarus.vcd "bench.source.$path" | cut -d' ' -f1-12)"
        is_equal "$(wc -w <<<"$ours")" 12
    done
}

@test "a waveform that lags its checkpoint is continued, and unknown in between" {
    wwsim "$SIGNALS" -n 10c --pulse a@0c.. -q -o state.ww --vcd a.vcd
    sed -i '/^#32$/,$d' a.vcd
    wwsim state.ww -n 5c --pulse a@2c -q --vcd a.vcd
    is_equal "$(held a.vcd source.a)" '0:1 30:x 40:1 44:0 48:1 52:x'
    is_equal "$(held a.vcd circuit.b)" '0:0 30:x 40:0'
}
