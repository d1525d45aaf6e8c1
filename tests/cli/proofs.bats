#!/usr/bin/env bats
# prove, extract, and the tests that need a proof. tests/unit/extract.c holds them to brute force.
load ../support/cli

adders() {
    echo 'module add #(parameter W = 16) (input [W-1:0] a, b, output [W:0] s); assign s = a + b; endmodule' >add.v
    echo 'module add(input [15:0] a, b, output [16:0] s); assign s = a + b + (a == 48879 && b == 4660); endmodule' >odd.v
    wwsim build odd.v -q -o odd.vox
}

script() {
    printf '%s\n' "${@:2}" >"$1"
}

@test "an adder that is wrong for one pair of inputs is found out, and the test that is written fails" {
    adders
    exits 0 wwsim prove odd.vox odd.v
    exits 1 wwsim prove odd.vox add.v -o differs.wwtest
    prints 'a=48879 b=4660'
    prints "s is $((48879 + 4660 + 1)), and add.v gives $((48879 + 4660))"
    exits 1 wwsim prove odd.vox add.v --json
    is_equal "$(jq -c . "$OUT")" '{"verdict":"differs","inputs":[{"a":48879,"b":4660}]}'
    exits 1 wwsim test differs.wwtest
    is_equal "$(summary .proved build add.v -o add.vox)" true
    exits 0 wwsim test differs.wwtest --circuit add.vox
    exits 1 wwsim prove odd.vox add.vox -o differs.wwtest
    script mine.wwtest 'circuit add.vox'
    refuses 2 'not a test that prove wrote' wwsim prove odd.vox add.v -o mine.wwtest
}

@test "for all takes any number of bits, and reports the row that a proof finds" {
    adders
    wwsim build add.v --param W=40 -q -o add.vox
    script good.wwtest 'circuit add.vox' 'table afresh' 'a b -> s' 'for all a + b' 'x 0 -> x' \
        'table close' 'every spacing' 'strict' 'a b -> s' '1 2 -> 3' 'for all b ? a + b : x'
    exits 0 wwsim test good.wwtest
    script bad.wwtest 'circuit odd.vox' 'table sum' 'every spacing' 'a b -> s' 'for all a + b' \
        'table one half' 'a b -> s' 'for all a == 48879 && b > 4000 && b < 4700 ? a + b : x' \
        'test same' 'expect equivalent add.v' 'table divides' 'a b -> s' 'for all a + b + (a == 48879 && b == 4660) + 0 / (a ^ 77 | b)'
    exits 2 wwsim test bad.wwtest --artifacts failures
    prints 'bad.wwtest:5: row a=48879 b=4660'
    prints 'bad.wwtest:8: row a=48879 b=4660'
    prints 'bad.wwtest:10: expected equivalent to add.v'
    complains 'divides by zero in the row a=77 b=0'
    prints '0 passed, 4 failed'
    script idle.wwtest 'circuit add.vox' 'table t' 'a b -> s' 'for all x + a'
    exits 2 wwsim test idle.wwtest
    complains 'checks nothing'
}

@test "rows that can be played are, where a proof does not settle them" {
    script t.wwtest "circuit \"$PATTERNS/compact-multiplier.vox\"" 'table t' 'every 5' 'a b -> p' 'for all a == 200 && b < 3 ? 1 : a * b'
    exits 1 wwsim test t.wwtest
    prints '3 of 65536 rows are wrong'
}

@test "a proof covers rows that follow each other, and the state after a cut" {
    script t.wwtest "circuit \"$PATTERNS/or.ww\"" 'test whole' "expect equivalent \"$PATTERNS/or.ww\"" \
        'test cut' 'cut 6,2,0' "expect equivalent \"$PATTERNS/or.ww\""
    exits 1 wwsim test t.wwtest
    prints '1 passed, 1 failed'
    exits 0 wwsim prove "$PATTERNS/xor.ww" "$PATTERNS/xor3d.ww"
    exits 1 wwsim prove "$PATTERNS/xor3d.ww" "$PATTERNS/xor.ww" --cycle 4 -o close.wwtest
    exits 1 wwsim test close.wwtest
    refuses 3 "get in each other's way" wwsim extract "$PATTERNS/xor3d.ww" --cycle 4
}

@test "with registers a proof covers all time" {
    counter() {
        echo "module c(input clk, input go, output y); reg [9:0] n = 0;
            always @(posedge clk) if (go) n <= n + 1; assign y = n[0] ^ ($1); endmodule"
    }
    counter 0 >plain.v
    counter 'n == 1000' >late.v
    wwsim build late.v -q -o late.vox
    exits 0 wwsim prove late.vox late.v
    exits 1 wwsim prove late.vox plain.v --json -o late.wwtest
    is_equal "$(jq '.inputs[:-1] | map(.go) | add' "$OUT")" 1000
    exits 1 wwsim test late.wwtest
    wwsim late.vox -n 7 -q -o later.vox
    exits 1 wwsim prove later.vox plain.v -o later.wwtest
    exits 1 wwsim test later.wwtest
}

@test "what is not decided never passes" {
    echo 'module m(input [19:0] a, b, output [19:0] p); assign p = a * b; endmodule' >m.v
    echo 'module m(input [19:0] a, b, output [19:0] p); assign p = a * b[9:0] + (a * b[19:10] << 10); endmodule' >n.v
    wwsim build m.v -q -o m.vox --no-icarus
    exits 3 wwsim prove m.vox n.v --seconds 1 --json --no-icarus
    is_equal "$(jq -r .verdict "$OUT")" undecided
}

@test "without ABC, what needs it says so" {
    adders
    wwsim build add.v --param W=40 -q -o add.vox
    script t.wwtest 'circuit add.vox' 'table t' 'a b -> s' 'for all (a ^ b) + 2 * (a & b)' 'circuit odd.vox' 'table t' 'a b -> s' 'for all a + b'
    exits 1 env PATH=/nowhere "$(command -v wwsim)" test t.wwtest
    prints 'not decided for all rows: it needs the solver ABC'
    prints 'row a=48879 b=4660'
}

@test "ports must match by name" {
    refuses 2 "has the input 'in', and the circuit has not" wwsim prove "$PATTERNS/or.ww" "$PATTERNS/diode.ww"
    echo 'module m(input a, output out); assign out = a; endmodule' >m.v
    refuses 2 "the circuit has the input 'b'" wwsim prove "$PATTERNS/or.ww" m.v
    refuses 2 'the circuit comes first' wwsim prove m.v "$PATTERNS/or.ww"
    echo 'module m(input [3:0] a, b, input cin, output [4:0] s); assign s = a + b + cin; endmodule' >add.v
    exits 0 wwsim prove "$PATTERNS/adder4.vox" add.v
    exits 0 wwsim prove "$PATTERNS/multiplier.vox" "$PATTERNS/compact-multiplier.vox"
}

@test "extract proposes the ports of a bare circuit, or takes them" {
    wwsim "$PATTERNS/and-not.ww" -n 0 -q -o bare.rle 2>/dev/null
    exits 0 wwsim extract bare.rle
    prints 'latency 8'
    is_equal "$(grep -c -- '-> 1' "$OUT")" 1
    is_equal "$(summary '.pieces[0] | [(.inputs, .outputs) | [.[]] | sort]' extract bare.rle)" \
        "$(summary '.ports | [([.a, .b] | sort), [.out]]' info "$PATTERNS/and-not.ww")"
    exits 0 wwsim extract bare.rle --input x=0,4,0 --input y=2,0,0 --output-port z=8,4,0 --latency 8 --cycle 5
    prints 'x y -> z'
    draw ring.ww '.~@.' '#..#' '.##.'
    refuses 2 'no loose ends' wwsim extract ring.ww
}

@test "extracted Verilog runs in Icarus, and ABC finds the AIGER equal to Yosys's" {
    exits 0 wwsim extract "$PATTERNS/counter.vox" -o counter.v -o counter.aig
    prints '4 registers'
    # shellcheck disable=SC2016 # $write is Verilog's
    echo 'module t; reg clk = 0; wire [3:0] q; wire overflow; circuit c(.clk(clk), .tick(1), .q(q), .overflow(overflow));
        initial repeat (17) begin #1 $write("%0d%s", q, overflow ? "! " : " "); clk = 1; #1 clk = 0; end endmodule' >t.v
    iverilog -o t t.v counter.v 2>/dev/null
    is_equal "$(vvp -n t | xargs)" "$(seq 15 | xargs) 0! 1"
    exits 0 wwsim prove "$PATTERNS/counter.vox" counter.v
    wwsim extract "$PATTERNS/compact-multiplier.vox" -q -o ours.aig
    cp "$PATTERNS/compact-multiplier.v" m.v
    yosys -q -p 'read_verilog m.v; synth -auto-top; aigmap; write_aiger -symbols theirs.aig'
    exits 0 berkeley-abc -s -q 'cec ours.aig theirs.aig'
    prints 'Networks are equivalent'
    refuses 2 'extract did not write' wwsim extract "$PATTERNS/or.ww" -o t.v
    exits 0 wwsim extract "$PATTERNS/or.ww" -o counter.v
    exits 0 wwsim prove "$PATTERNS/or.ww" counter.v
}

@test "any names of ports stay names in Verilog" {
    draw odd.ww 'port wire 0,2,0' 'port "a b;" 0,0,0' 'port n3 3,2,0' 'port clk 3,0,0' '####' '....' '####'
    exits 0 wwsim extract odd.ww --input wire --input 'a b;' --output-port n3 --output-port clk -o odd.v
    iverilog -g2012 -o odd odd.v
    is_equal "$(summary .gates build odd.v)" 0
}

@test "faults counts a cut as caught if a proof finds it" {
    script t.wwtest "circuit \"$PATTERNS/or.ww\"" 'test same' "expect equivalent \"$PATTERNS/or.ww\""
    script u.wwtest "circuit \"$PATTERNS/or.ww\"" 'table all' 'every spacing' 'a b -> out' 'for 500 random a | b'
    is_equal "$(summary '.circuits[0].missed' faults t.wwtest)" "$(summary '.circuits[0].missed' faults u.wwtest)"
}

@test "-v says why the logic engine runs a circuit on graph" {
    draw wire.ww '~@######'
    exits 0 wwsim wire.ww -n 3 --engine logic -v
    complains 'graph for now, since it follows no clock'
}
