#!/usr/bin/env bats
# shellcheck disable=SC2016 # Verilog has $ and `
# The files that `wwsim build` is given: languages, test benches, netlists, and what is wrong in them.
load ../support/cli
load ../support/verilog

@test "a .v file may be SystemVerilog, or use its keywords as names" {
    echo 'module m(input logic a, output logic y); always_comb y = !a; endmodule' >m.v
    builds m.v
    holds m.vox 'a -> y' '0 -> 1' '1 -> 0'
    echo 'module m(input logic, output bit); assign bit = !logic; endmodule' >m.v
    builds m.v
    holds m.vox 'logic -> bit' '0 -> 1' '1 -> 0'
}

@test "a mistake is reported as the language that gets furthest sees it" {
    rejects 'bad.v:3: syntax error' 'module m(input logic a, output logic y);' 'always_comb' 'y = ;' 'endmodule'
    rejects 'bad.v:3: syntax error' 'module m(input logic, output y);' 'wire n;' 'assign y = ;' 'endmodule'
}

@test "a complaint has a line, and none of Yosys's own words" {
    rejects "bad.v:3: syntax error, unexpected 'endmodule'" 'module m(input a, output y);' 'assign y = a' 'endmodule'
    rejects "bad.v:3: Module 's' referenced in module 'm' in cell 'u' does not have a port named 'b'" \
        'module s(input a, output y); assign y = a; endmodule' 'module m(input a, output y);' \
        's u(.b(a), .y(y));' 'endmodule'
    rejects "bad.v:2: the first value of 't' is no constant" 'module m(input clk, output y); wire w = 1;' \
        'reg t = w; always @(posedge clk) t <= !t; assign y = t; endmodule'
    rejects "bad.v:1: Can't open include file 'absent.vh'" '`include "absent.vh"' 'module m(output y); assign y = 1; endmodule'
    complains '-I names a folder'
    rejects "bad.v:2: 'p' is a user-defined primitive" '' 'primitive p(y, a); output y; input a;' \
        'table 0 : 1; 1 : 0; endtable endprimitive' 'module m(input a, output y); p g(y, a); endmodule'
}

@test "what only a simulator can do is refused by its cause" {
    while IFS='|' read -r complaint line; do
        rejects "bad.v:3: $complaint" 'module s(input a, output reg [1:0] q = 1); endmodule' \
            'module m(input a, output [1:0] y); wire w; reg r = 0; s u(a, y);' "$line" 'endmodule'
    done <<'END'
'u.q' is a hierarchical name|initial u.q = 2;
'u.q' is a hierarchical name|assign w = u.q[1];
'aa' is not declared|assign w = aa[3];
this block has no '@'|always #5 r = !r;
'forever' has no end|initial forever #5 r = !r;
this initial block waits|initial begin r = 1; #10 r = 0; end
this initial block waits|initial begin r = 1; r <= #10 0; end
'pullup' cannot be built|pullup (w);
'weak1' is a drive strength|assign (weak1, weak0) w = a;
'notif0' is built wrongly|notif0 (w, a, r);
While loops are only allowed|always @* while (r) r = a;
END
}

@test "printing and stopping are left out, and a reset needs no else" {
    echo 'module m(input clk, rst, up, output reg [1:0] n = 0);
        initial begin $dumpfile("m.vcd"); $dumpvars(0, m); $display("%d; ", n); #1; end
        always @(posedge clk) if (n == 2) $finish; else if (n == 3) begin $write("."); $stop; end else $display(m.n);
        always @(posedge clk or posedge rst) begin if (rst) n <= 0; if (up) n <= n + 1; end
        endmodule' >m.v
    builds m.v
    holds m.vox 'rst up -> n' '0 1 -> 0' '0 1 -> 1' '0 1 -> 2' '1 0 -> 0'
}

@test "ports share a declaration, and a parameter keeps its x" {
    echo "module bench; initial #1 \$finish; endmodule
        module m(input [1:0] bench, output reg [1:0] a = 0, (* keep, x = 1 *) output reg [3:0] b = 0, c = 9,
            output reg y);
        localparam ANY = 0 ? 2'b01 : 2'bxx;
        always @* casex (bench) ANY: y = 1; default: y = 0; endcase
        endmodule" >m.v
    builds m.v
    holds m.vox 'bench -> c y' '1 -> 9 1' '2 -> 9 1'
}

@test "a bench may include the design, but does not hide a clock that the design makes" {
    echo 'module m(input a, output y); assign y = !a; endmodule' >m.v
    printf '%s\n' '`include "m.v"' 'module bench; m dut(1, ); endmodule' >bench.v
    builds m.v bench.v
    rejects "bad.v:3: this block has no '@'" 'module bench; t dut(); endmodule' "$(cat m.v)" \
        'module t(output y); reg c = 0; always #5 c = !c; m u(c, y); endmodule'
}

@test "Verilog may have any line ends and a byte-order mark" {
    printf '\xef\xbb\xbfmodule m(input a, output y); // inverts\rassign y = !a;\rendmodule\r' >m.v
    builds m.v
    holds m.vox 'a -> y' '0 -> 1' '1 -> 0'
}

@test "test benches among the files are left out, with what only they use" {
    echo '`timescale 1ns/1ps
        `define INVERT(x) !x
        module bench #(parameter N = 3) ();
        wire clk, y; reg a; ticker t(clk); m dut(a, y);
        initial begin repeat (N) @(posedge clk); wait (y); #5 $display("%b", y); $finish; end
        endmodule
        module ticker(output reg clk); initial forever #1 clk = clk !== 1; endmodule
        primitive unused(y, a); output y; input a; table 0 : 1; endtable endprimitive' >bench.v
    printf '%s\n' 'module m(input a, output y);' '// synthesis translate_off' 'initial forever #1;' \
        '// synthesis translate_on' 'assign y = `INVERT(a); endmodule' >m.v
    builds bench.v m.v
    holds m.vox 'a -> y' '0 -> 1' '1 -> 0'
    builds bench.v m.v --top m
    printf '%s\n' 'module bench; initial #1' '$finish; endmodule' 'module m(output y); assign y = ; endmodule' >bad.v
    refuses 2 'bad.v:3: syntax error' wwsim build bad.v
}

@test "BLIF is built, with its latches, buses and models" {
    printf '%s\r\n' '.model top' '.inputs clk d[0] d[1]' '.outputs y q r' '.subckt either a=d[0] b=d[1] y=y' \
        '.latch y q re clk 1' '.latch q r 0' '.end' \
        '.model either' '.inputs a b' '.outputs y' '.names a b y' '1- 1' '-1 1' '.end' >m.blif
    wwsim build m.blif -o m.vox
    holds m.vox 'd -> y q r' '0 -> 0 1 0' '2 -> 1 0 1' '1 -> 1 1 0' '0 -> 0 1 1'
    refuses 2 "make a circuit of it with 'wwsim build'" wwsim info m.blif
    printf '.model m\n.inputs a\n.outputs y\n.nonsense\n' >bad.blif
    refuses 2 'bad.blif:4: syntax error' wwsim build bad.blif
}

@test "AIGER is built, in both forms and with or without names" {
    printf '%s\n' 'aag 4 2 1 2 1' 2 4 '6 9' 8 6 '8 2 5' '' ' ' >m.aag
    wwsim build m.aag -o m.vox
    holds m.vox 'i0 i1 -> o0 o1' '1 0 -> 1 0' '1 1 -> 0 0' '0 0 -> 0 1'
    wwsim build "$ROOT/patterns/decimal.v" -o first.vox
    wwsim extract first.vox -o first.aig
    wwsim build first.aig -o second.vox
    wwsim prove second.vox "$ROOT/patterns/decimal.v"
    wwsim prove first.vox first.aig
    head -c 40 first.aig >bad.aig
    refuses 2 'bad.aig: ' wwsim build bad.aig
}
