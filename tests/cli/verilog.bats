#!/usr/bin/env bats
# `wwsim build` on Verilog and on netlists.
# shellcheck disable=SC2016 # Verilog has dollars and backticks
load ../support/cli
load ../support/verilog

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
    [ ! -e x ]
    [ ! -e x.sv ]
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
    rejects "bad.v:2: 'y' is a tristate" 'module m(input e, d, output y);' "assign y = e ? d : 1'bz;" 'endmodule'
    rejects "bad.v:1: 'y' is an inout port" 'module m(input d, inout y, output z); assign z = y & d; endmodule'
    rejects "bad.v:1: 'y' has several drivers" 'module m(input a, b, output y);' 'assign y = a & b; assign y = a | b;' 'endmodule'
    rejects "bad.v:2: there is no module 'absent'" 'module m(input a, output y);' 'absent i(a, y);' 'endmodule'
    rejects 'has no output' 'module m(input a); endmodule'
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

@test "the top is found in an array of instances, beside an untaken generate, and by an escaped name" {
    printf '%s\n' 'module f(input a, output y); assign y = ~a; endmodule
        module g(input a, output y); assign y = a; endmodule
        module \2-of (input [1:0] a, output [1:0] y);
          if (1) f u[1:0](a, y); else g v[1:0](a, y);
        endmodule' >m.v
    builds m.v
    holds m.vox 'a -> y' 'for all 3 - a'
}

@test "a module that asks to be kept, or that cannot stand with its defaults, is built" {
    printf '%s\n' 5 6 >two.hex
    echo '(* keep_hierarchy *) module rom #(parameter FILE = "") (input a, output [2:0] q);
          reg [2:0] words[0:1]; initial $readmemh(FILE, words); assign q = words[a]; endmodule
        module m(input a, output [2:0] q); (* keep *) rom #("two.hex") r(a, q); endmodule' >m.v
    builds m.v
    holds m.vox 'a -> q' 'for all 5 + a'
    builds m.v --top rom --param FILE=two.hex
    holds m.vox 'a -> q' 'for all 5 + a'
}

@test "a parameter takes any number that an option takes, and a mistyped one is refused" {
    echo 'module m #(parameter N = 1) (output [7:0] y); assign y = N; endmodule' >m.v
    for pair in 0b11:3 1e2:100 2^4:16 0x1f:31 1_0:10 "8'o17:15" -1e1:246 '"A":65'; do
        builds m.v --param "N=${pair%:*}"
        holds m.vox '-> y' "-> ${pair#*:}"
    done
    refuses 2 "--param: '1O' is not a number" wwsim build m.v --param N=1O
}

@test "powers are built, with signed operands too" {
    echo 'module m(input [1:0] a, b, output [7:0] y, z, output [3:0] s);
        assign y = a ** b, z = 2 ** a + b ** 2, s = $signed({a[1], !0}) ** $signed(b); endmodule' >m.v
    builds m.v
    holds m.vox 'a b -> y z s' '0 0 -> 1 1 1' '3 3 -> 27 17 15' '2 3 -> 8 13 15' '1 2 -> 1 6 1' \
        '3 2 -> 9 12 1'
}

@test "a bit that only resets and holds is no latch" {
    echo 'module m(input clk, rst, output reg [2:0] n);
        always @(posedge clk or posedge rst) if (rst) n <= 1; else n <= n + 2; endmodule' >m.v
    builds m.v
    holds m.vox 'rst -> n' '0 -> 0' '0 -> 2' '1 -> 1' '0 -> 1' '0 -> 3'
}

@test "what would keep Yosys busy for minutes is refused by its limit" {
    rejects "bad.v:2: the memory 'ram' has 4194304 bits, which is over the limit of 1048576" \
        'module m(input clk, input [17:0] at, d, output [15:0] q);' 'reg [15:0] ram[0:262143];' \
        'always @(posedge clk) ram[at] <= d; assign q = ram[at]; endmodule'
    rejects 'bad.v:1: multiplying or dividing 512 bits by 512 is over the limit' \
        'module m(input [511:0] a, b, output [1023:0] y); assign y = a * b; endmodule'
    echo 'module m(input a, output reg y); integer i;
        always @* begin y = a; for (i = 0; i < 1; i = i) y = !y; end endmodule' >loop.v
    refuses 2 'loop.v: a loop or a recursion may have no end' wwsim build loop.v --seconds 1
    folder_holds bad.v loop.v
}

@test "no output replaces a file that the sources read" {
    mkdir lib
    echo '`define N 1' >lib/n.ww
    echo 1 >'the rom.vox'
    echo '1// one' >commented.ww
    echo '`include "n.ww"
        module m(output [2:0] y); reg a[0:0], b[0:0]; assign y = {a[0], b[0]} + `N;
          initial begin $readmemh("the rom.vox", a); $readmemh("commented.ww", b); end endmodule' >m.v
    for file in lib/n.ww 'the rom.vox' commented.ww; do
        cp "$file" before
        refuses 2 'is also an input' wwsim build m.v -I lib -o "$file"
        cmp "$file" before
    done
}

@test "a netlist may have come from a hierarchy, but not from a source with an undriven output" {
    echo 'module inner(input a, output y); assign y = !a; endmodule
        module m(input a, output y); inner i(a, y); endmodule
        module loose(input a, output [1:0] y); assign y[0] = a + 1; endmodule' >m.v
    yosys -q m.v -p 'synth -flatten -top m; write_json m.json'
    PATH=/nowhere "$(command -v wwsim)" build m.json -q -o m.vox
    holds m.vox 'a -> y' 'for all !a'
    for script in 'hierarchy -top loose; proc' 'prep -top loose' 'synth -top loose'; do
        yosys -q m.v -p "$script; write_json loose.json" 2>/dev/null
        refuses 2 "'y[1]' has no driver" wwsim build loose.json
    done
}
