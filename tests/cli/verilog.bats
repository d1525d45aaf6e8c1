#!/usr/bin/env bats
# `wwsim build` on Verilog and on netlists.
load ../support/cli

# holds CIRCUIT LINE...: the lines of a table.
holds() {
    printf '%s\n' "circuit $1" 'table t' "${@:2}" >t.wwtest
    exits 0 wwsim test t.wwtest
}

# rejects FRAGMENT LINE...
rejects() {
    printf '%s\n' "${@:2}" >bad.v
    exits 2 wwsim build bad.v -o bad.vox
    complains "$1"
    [ ! -e bad.vox ]
}

counter() {
    cat >counter.v <<'END'
module counter(input clk, input enable, clear, output reg [2:0] q = 6, output full);
  always @(posedge clk) if (clear) q <= 1; else if (enable) q <= q + 1;
  assign full = q == 7;
endmodule
END
}

counts_as_it_should() {
    holds "$1" 'enable clear -> q full' '0 0 -> 6 0' '1 0 -> 6 0' '1 0 -> 7 1' '1 0 -> 0 0' \
        '1 0 -> 1 0' '1 1 -> 2 0' '0 0 -> 1 0' '0 0 -> 1 0'
}

@test "a counter starts at its initial value, has no clock port, and comes with its test" {
    counter
    succeeds_silently wwsim build counter.v -o c.vox -o again.ww --test c.wwtest --json
    is_equal "$(jq -c '[.registers, .cycle == .spacing, .cycle % 12]' "$OUT")" '[3,true,0]'
    is_equal "$(summary '[.inputs, .outputs]' info c.vox)" '[["enable","clear"],["q[0]","q[1]","q[2]","full"]]'
    counts_as_it_should c.vox
    wwsim test c.wwtest
    wwsim build counter.v -q -o second.vox
    cmp c.vox second.vox
}

@test "the library's computer finds the first primes" {
    wwsim build "$PATTERNS/primes.v" -q -o primes.vox
    cycle=$(summary .timing.cycle info primes.vox)
    # shellcheck disable=SC2016 # jq's variables
    is_equal "$(summary '.fires as $fires | [$fires.found[] as $time |
        [range(8) | select($fires["prime[\(.)]"] | index($time)) | pow(2; .)] | add][:10]' \
        trace primes.vox -n $((2500 * cycle)))" '[2,3,5,7,11,13,17,19,23,29]'
}

@test "the library's Verilog passes the tests of the circuits that were built from it" {
    for name in compact-multiplier decimal; do
        wwsim build "$PATTERNS/$name.v" -q -o "$name.vox"
        cp "$PATTERNS/$name.wwtest" .
    done
    succeeds_silently wwsim test
}

@test "a built circuit is a part for designs" {
    counter
    wwsim build counter.v -q -o c.vox
    printf '%s\n' 'wwsim design 1' 'part c c.vox' 'part d diode' 'input enable -> d.in' \
        'link d.out -> c.enable' 'input clear -> c.clear' 'output q <- c.q' 'output full <- c.full' >d.wwd
    wwsim build d.wwd -q -o d.vox
    # Its inputs come a cycle late, to be in step with its clock.
    holds d.vox 'enable clear -> q' '1 0 -> 6' '1 0 -> 7' '0 1 -> 0' '0 0 -> 1'
}

@test "outputs may be constant, inverted, repeated or just an input, and buses keep their numbers" {
    echo 'module m(input [5:4] a, input [0:1] b, input unused, output zero, one, same, twin, other, first);
        assign zero = 0, one = 1, same = a[4], twin = a[4], other = !a[5], first = b[0]; endmodule' >m.v
    wwsim build m.v -q -o m.vox
    holds m.vox 'a[4] a[5] b[0] b[1] unused -> zero one same twin other first' \
        '0 0 0 0 0 -> 0 1 0 0 1 0' '1 0 0 1 1 -> 0 1 1 1 1 0' '0 1 1 0 0 -> 0 1 0 0 0 1'
    is_equal "$(summary .timing.cycle info m.vox)" 6
    latency=$(summary .timing.latency info m.vox)
    is_equal "$(summary .fires.one trace m.vox -n $((latency + 6)))" "[$latency,$((latency + 6))]"
}

@test "registers and memories with no initial value start at 0, and two may swap" {
    echo 'module m(input clk, input [1:0] at, output reg started, output old, output reg a = 1, output reg b = 0);
        reg seen[0:3]; assign old = seen[at];
        always @(posedge clk) begin started <= 1; seen[at] <= 1; a <= b; b <= a; end endmodule' >m.v
    wwsim build m.v -q -o m.vox
    holds m.vox 'at -> started old a b' '2 -> 0 0 1 0' '3 -> 1 0 0 1' '2 -> 1 1 1 0' '0 -> 1 0 0 1'
}

@test "a clock is no port even when its registers are optimised away, and escaped names are kept" {
    printf '%s\n' 'module inner(input c, d); reg r; always @(posedge c) r <= d; endmodule
        module m(input clk, circuit, \9 , \a->b , output y); inner i(clk, circuit); assign y = \9 ; endmodule' >m.v
    wwsim build m.v -q -o m.vox
    is_equal "$(summary .inputs info m.vox)" '["circuit","9","a->b"]'
}

@test "an asynchronous reset shows in the same cycle" {
    echo 'module m(input clk, rst, d, output reg q);
        always @(posedge clk or posedge rst) if (rst) q <= 0; else q <= d; endmodule' >m.v
    wwsim build m.v -q -o m.vox
    holds m.vox 'rst d -> q' '0 1 -> 0' '0 1 -> 1' '1 1 -> 0' '0 1 -> 0' '0 0 -> 1'
}

@test "names of files, folders, macros and parameters stay text" {
    # shellcheck disable=SC2016 # it must not be expanded
    folder='in; clude $(touch x) "'
    mkdir "$folder"
    echo '`define SHIFT 1' >"$folder/shift.vh"
    cat >'-m [1]*, ; write_json x.sv' <<'END'
`include "shift.vh"
module m #(parameter N = 0, parameter WORD = "", parameter logic [3:0] MASK = 0) (output logic [7:0] y, output is);
  assign y = (N + `ADD + `FLAG << `SHIFT) ^ MASK;
  assign is = WORD == "a\"); b";
endmodule
END
    wwsim build -q -o m.vox -I "$folder" -D 'ADD=2 + 3' -DFLAG --param N=0x10 --param 'WORD=a"); b' \
        --param "MASK=4'b0011" -- '-m [1]*, ; write_json x.sv'
    holds m.vox '-> y is' '-> 47 1'
    [ ! -e x ] && [ ! -e x.sv ]
    echo 'module m(output y); assign y = 1; endmodule' >m.v
    refuses 2 "--top: 'm; shell' cannot be" wwsim build m.v --top 'm; shell'
    refuses 2 "--param: 'N); x=1' is not NAME=VALUE" wwsim build m.v --param 'N); x=1'
    refuses 2 "--param: the top module has no parameter 'N'" wwsim build m.v --param N=1
    refuses 2 "--top: there is no module 'n'" wwsim build m.v --top n
}

@test "the top is found, or the choices are listed" {
    echo 'module inner(input a, output y); assign y = a; endmodule' >inner.v
    echo 'module outer(input p, output q); inner i(p, q); endmodule' >outer.v
    echo 'module spare(input s, output t); assign t = s; endmodule' >spare.v
    wwsim build inner.v outer.v -q -o m.vox
    is_equal "$(summary .inputs info m.vox)" '["p"]'
    refuses 2 'choose one with --top: outer spare' wwsim build inner.v outer.v spare.v
    wwsim build inner.v outer.v spare.v --top inner -q -o m.vox
    is_equal "$(summary .inputs info m.vox)" '["a"]'
}

@test "a netlist of gates needs no Yosys, and a coarser one goes through it" {
    counter
    yosys -q counter.v -p 'hierarchy -auto-top; proc; write_json coarse.json; synth; write_json gates.json'
    wwsim build coarse.json -q -o coarse.vox
    counts_as_it_should coarse.vox
    program=$(command -v wwsim)
    PATH=/nowhere "$program" build gates.json -q -o gates.vox
    counts_as_it_should gates.vox
    refuses 3 'sudo apt-get install yosys' env PATH=/nowhere "$program" build counter.v
    echo '{"modules": [' >broken.json
    refuses 2 'broken.json:2:0: ' wwsim build broken.json
}

@test "what cannot be built is refused by name, with its line" {
    rejects 'bad.v:2: syntax error' 'module m(output y);' 'assign y = ;' 'endmodule'
    rejects "bad.v:2: 'q' is a latch" 'module m(input e, d, output reg q);' 'always @* if (e) q = d;' 'endmodule'
    rejects "bad.v:2: 'y' is a tristate" 'module m(input e, d, output y);' "assign y = e ? d : 1'bz;" 'endmodule'
    rejects "bad.v:1: 'y' is an inout port" 'module m(input d, inout y, output z); assign z = y & d; endmodule'
    rejects 'is in a combinational loop' 'module m(input s, r, output q);' \
        'wire n = !(s | q); assign q = !(r | n);' 'endmodule'
    rejects 'there are several clocks, ' 'module m(input c1, c2, d, output reg p, q);' \
        'always @(posedge c1) p <= d; always @(posedge c2) q <= d;' 'endmodule'
    rejects "both edges of 'c'" 'module m(input c, d, output reg p, q);' \
        'always @(posedge c) p <= d; always @(negedge c) q <= d;' 'endmodule'
    rejects "the clock 'g' is made by logic" 'module m(input c, e, d, output reg q);' \
        'wire g = c & e; always @(posedge g) q <= d;' 'endmodule'
    rejects "the clock 'c' is also used as data" 'module m(input c, d, output reg q);' \
        'always @(posedge c) q <= d ^ c;' 'endmodule'
    rejects 'multiple conflicting drivers' 'module m(input a, b, output y);' 'assign y = a & b; assign y = a | b;' 'endmodule'
    rejects 'absent' 'module m(input a, output y);' 'absent i(a, y);' 'endmodule'
    rejects 'has no output' 'module m(input a); endmodule'
    rejects 'byte-order mark' $'\xef\xbb\xbfmodule m(output y); assign y = 1; endmodule'
    refuses 2 "make a circuit of it with 'wwsim build'" wwsim info bad.v
    refuses 2 'bad.v is also an input' wwsim build bad.v -o m.vox --test bad.v
}

@test "too many gates are refused before anything is laid out" {
    python -c "
import json
cells = {i: {'type': '\$_NOT_', 'connections': {'A': [i], 'Y': [i + 1]}} for i in range(2, 100003)}
print(json.dumps({'modules': {'m': {'cells': cells}}}))" >big.json
    refuses 2 '100001 gates and registers is over the limit of 100000' wwsim build big.json
}

@test "it hints at SystemVerilog, and at a wire with no driver" {
    rejects 'SystemVerilog needs the extension .sv' 'module m(input logic a, output logic y);' \
        'always_comb y = a;' 'endmodule'
    echo 'module m(input a, output y); wire w; assign y = a | w; endmodule' >loose.v
    exits 0 wwsim build loose.v -o loose.vox
    complains 'a wire with no driver is taken as 0'
    holds loose.vox 'a -> y' 'for all a'
}
