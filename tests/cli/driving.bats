#!/usr/bin/env bats
# Recorded timing, --pulse, and the trace and timing commands.
load ../support/cli

recorded='[.inputs, .outputs, .timing] | (.[0], .[1]) |= sort'

@test "timing survives .ww and .vox, and a circuit with none is still version 1" {
    expected='[["a","b"],["out"],{"latency":9,"spacing":5,"cycle":null}]'
    wwsim "$PATTERNS/xor.ww" -q -o x.vox
    wwsim x.vox -n 3 -q -o x.ww
    for file in x.vox x.ww; do is_equal "$(summary "$recorded" info $file)" "$expected"; done
    is_equal "$(head -1 x.ww)" 'wwsim 2'
    draw plain.ww 'port a 0,0,0' '###'
    is_equal "$(wwsim plain.ww -q -o - | head -1)" 'wwsim 1'
    wwsim plain.ww -q -o - --format vox | grep -qa 'wwsim 1 generation=0'
    is_equal "$(summary "$recorded" info plain.ww)" '[[],[],{"latency":null,"spacing":null,"cycle":null}]'
}

@test "files saved with timing open whole" {
    for file in "$ROOT"/tests/kept/timed.{vox,ww}; do
        is_equal "$(summary "$recorded" info "$file")" '[["a, 100%"],["é"],{"latency":4,"spacing":3,"cycle":6}]'
        is_equal "$(summary '.ports | keys' info "$file")" '["a, 100%","middle","é"]'
    done
}

@test "options record timing, and mistakes in it are named" {
    draw wire.ww '#####'
    is_equal "$(summary "$recorded" info wire.ww --port a=0,0,0:in --port b=4,0,0:out --timing latency=4,cycle=2)" \
        '[["a"],["b"],{"latency":4,"spacing":null,"cycle":2}]'
    refuses 2 "'in' or 'out', not 'up'" wwsim wire.ww --port a=0,0,0:up
    refuses 2 'not latency, spacing or cycle' wwsim wire.ww --timing delay=4
    refuses 2 'at least 1' wwsim wire.ww --timing cycle=0
    draw old.ww 'timing latency 4' '#####'
    refuses 2 "needs 'wwsim 2'" wwsim old.ww
    refuses 2 'latency is given twice' wwsim - <<<$'wwsim 2\ntiming latency 4 latency 5\n#'
}

@test "each library table holds with the recorded latency, and its rows are as close as the recorded spacing" {
    cp "$PATTERNS"/*.* .
    # The decimal counter's table reads inner ports, whose latency is not recorded.
    for script in $(grep -l '^  latency' ./*.wwtest | grep -v decimal-counter | xargs); do
        circuit=$(awk '$1 == "circuit" { print $2 }' "$script")
        is_equal "$(awk '$1 == "every" { print $2 }' "$script")" "$(summary .timing.spacing info "$circuit")"
        sed -i '/^  latency/d' "$script"
    done
    succeeds_silently wwsim test
    for circuit in clock*.ww not.ww starter.vox rover.vox; do
        is_equal "$(summary .timing.cycle info "$circuit")" "$(summary .period "$circuit" -n 1e6)"
    done
}

@test "a table that takes the circuit's latency takes its cycle too, and numbered ports are a bus" {
    printf '%s\n' "circuit $PATTERNS/counter.vox" 'table t' 'tick -> q' '1 -> 1' '0 -> 1' '1 -> 2' >a.wwtest
    succeeds_silently wwsim test a.wwtest
    sed -i 's/^table t/&\nlatency 91/' a.wwtest
    exits 1 wwsim test a.wwtest
}

@test "--pulse drives ports and buses at their times, on every engine" {
    for engine in $ENGINES; do
        is_equal "$(summary .fires trace "$PATTERNS/xor.ww" --pulse b@20 --pulse a --pulse a,b@10 --engine "$engine")" \
            '{"a":[0,10],"b":[10,20],"out":[9,29]}'
    done
    is_equal "$(summary '.fires | [.s4, .s3, .s2, .s1, .s0]' trace "$PATTERNS/adder4.vox" --pulse a=9,b=0xb)" \
        '[[173],[],[173],[],[]]'
    draw bus.ww 'port d[0] 0,0,0' 'port d[1] 2,0,0' 'port x@y,z 4,0,0' '#.#.#'
    is_equal "$(summary .fires trace bus.ww --pulse d=2@1e15 --pulse x@y,z)" \
        '{"d[0]":[],"d[1]":[1000000000000000],"x@y,z":[0]}'
}

@test "a pulse counts from the file's generation, and shows in states, waveforms and pictures" {
    draw wire.ww 'generation 100' 'port a 0,0,0' '#####'
    draw expected.ww '#~@##'
    wwsim wire.ww --pulse a@3 -n 5 -q -o out.ww --vcd a.vcd
    wwsim diff out.ww expected.ww
    contains a.vcd '#103'
    wwsim render wire.ww --pulse a -n 2 --size 64x36 -q -o driven.png
    wwsim render expected.ww --size 64x36 -q -o drawn.png
    cmp driven.png drawn.png
}

@test "a pulse that cannot be given is named" {
    refuses 2 "did you mean 'out'" wwsim "$PATTERNS/xor.ww" --pulse oot
    refuses 2 'needs a value' wwsim "$PATTERNS/adder4.vox" --pulse a
    refuses 2 'too wide' wwsim "$PATTERNS/adder4.vox" --pulse a=16
    exits 0 wwsim "$PATTERNS/xor.ww" --pulse a@9 -n 3
    complains 'never given'
}

@test "trace draws ports and probes, and passes over quiet stretches" {
    exits 0 wwsim trace "$PATTERNS/or.ww" --pulse a --pulse b@1e9 --probe 5,2,0
    prints 'out    ________@___'
    prints '5,2,0  fires at 5 1000000005'
    exits 0 wwsim trace "$PATTERNS/clock6.ww" -n 6e14
    prints '(100000000000000 times)'
    refuses 2 'limit of' wwsim trace "$PATTERNS/clock6.ww" -n 6e14 --json
    refuses 2 'nearest wire cell' wwsim trace "$PATTERNS/or.ww" --probe 8,4,0
}

@test "timing finds every gate of the library in step, and no leak" {
    for circuit in "$PATTERNS"/{and,and-not,or,xor,xor3d,memory,full-adder}.ww "$PATTERNS/adder4.vox"; do
        is_equal "$(summary '[(.joins | map(.skew) | unique), [.leaks[][]]]' timing "$circuit")" '[[0],[]]'
    done
    exits 0 wwsim timing "$PATTERNS/not.ww"
    prints 'in stops out after 8'
    exits 0 wwsim timing "$PATTERNS/xor.ww" -n 3
    prints 'no output in the time that it was followed'
}

@test "timing locates a skew of one or two generations" {
    for skew in 1 2; do
        is_equal "$(summary '.joins | map([.at, .skew])' timing "$PATTERNS/xor.ww" --port a=$skew,6,0)" "[[[5,3,0],$skew]]"
        is_equal "$(summary '.joins | map([.at, .skew])' timing "$PATTERNS/and-not.ww" --port a=$skew,4,0)" "[[[5,3,0],$skew]]"
        is_equal "$(summary '.joins | map(.skew)' timing "$PATTERNS/or.ww" --port b=$skew,0,0)" "[$skew]"
    done
    exits 0 wwsim timing "$PATTERNS/xor.ww" --port a=2,6,0
    prints 'at 5,3,0, b comes 2 generations after a'
    prints 'a reaches out after 7, but the recorded latency is 9'
}

@test "timing finds a leak from one input into another" {
    draw wire.ww '#######'
    exits 0 wwsim timing wire.ww --port a=0,0,0:in --port b=6,0,0:in --port out=2,0,0:out
    prints 'a leaks into b after 6'
    prints 'b reaches out after 4'
    refuses 2 'has no input' wwsim timing "$PATTERNS/clock6.ww"
}

@test "it says when an input is pulsed off the circuit's cycle" {
    exits 0 wwsim trace "$PATTERNS/not.ww" --pulse in@2
    complains "in at generation 2 is off the circuit's cycle of 6, and may be lost; in@6 is on it"
    succeeds_silently wwsim trace "$PATTERNS/not.ww" --pulse in@6
}

@test "timing stops following a pulse once the state repeats" {
    is_equal "$(summary .arrivals.tick.q0 timing "$PATTERNS/counter.vox" -n 1e9)" 91
}
