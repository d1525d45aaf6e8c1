#!/usr/bin/env bats
# shellcheck disable=SC2016 # Verilog has `
# Verilog that does more with its clock than store on one edge, and that has tristate buses.
load ../support/cli
load ../support/verilog

@test "the outputs are read, then the clock rises, and then it falls" {
    echo 'module m(input clk, input [1:0] d, output reg [1:0] rose, fell, both, output level);
        always @(posedge clk) rose <= d;
        always @(negedge clk) fell <= rose;
        always @(posedge clk or negedge clk) both <= both + d[0];
        assign level = clk;
        endmodule' >m.v
    builds m.v
    holds m.vox 'd -> rose fell both level' '1 -> 0 0 0 0' '2 -> 1 1 2 0' '3 -> 2 2 2 0' '0 -> 3 3 0 0'
}

@test "a ripple counter counts, and a gated clock ticks only when it is let" {
    echo 'module stage(input tick, output reg q = 0); always @(negedge tick) q <= !q; endmodule
        module m(input go, input clk, output [2:0] n);
        stage s[2:0]({n[1:0], clk & go}, n);
        endmodule' >m.v
    builds m.v
    holds m.vox 'go -> n' '1 -> 0' '1 -> 1' '0 -> 2' '1 -> 2' '1 -> 3' '1 -> 4' '0 -> 5'
}

@test "a latch follows while it is open, and two of them make a flip-flop" {
    echo 'module m(input clk, open, d, output reg q, output reg [1:0] n = 0);
        always @* if (open) q = d;
        reg [1:0] next = 1;
        always @* if (!clk) next <= n + 1;
        always @* if (clk) n <= next;
        endmodule' >m.v
    builds m.v
    holds m.vox 'open d -> q n' '0 1 -> 0 0' '1 1 -> 1 1' '0 0 -> 1 2' '1 0 -> 0 3' '0 1 -> 0 0'
}

@test "a set, a clear and a load act on their edges, as in a simulator" {
    echo 'module m(input tick, set, clear, d, output reg q = 0, loaded = 0);
        always @(posedge tick or posedge set or posedge clear)
            if (clear) q <= 0; else if (set) q <= 1; else q <= d;
        always @(posedge tick or posedge set) if (set) loaded <= d; else loaded <= 0;
        endmodule' >m.v
    builds m.v
    holds m.vox 'set clear d -> q loaded' '1 0 1 -> 1 1' '1 1 0 -> 0 1' '1 0 0 -> 0 0' '0 0 0 -> 1 0' '0 0 0 -> 0 0'
}

@test "a reset that is made from an input and a register acts as soon as it is on" {
    echo 'module m(input clk, arm, output reg [1:0] n = 0);
        wire over = arm & n[1];
        always @(posedge clk or posedge over) if (over) n <= 0; else n <= n + 1;
        endmodule' >m.v
    builds m.v
    holds m.vox 'arm -> n' '1 -> 0' '1 -> 1' '0 -> 0' '0 -> 1' '0 -> 2' '1 -> 0'
}

@test "an inner reset that is on from the start acts, on any clock and beside a set" {
    echo 'module m(input clk, e, set, output reg p, q, r);
        reg starting = 1; always @(posedge clk) starting <= 0;
        wire gated = clk & e;
        always @(negedge clk or posedge starting) if (starting) p <= 1; else p <= e;
        always @(posedge gated or posedge starting) if (starting) q <= 1; else q <= 0;
        always @(posedge gated or posedge starting or posedge set)
            if (starting) r <= 1; else if (set) r <= 1; else r <= 0;
        endmodule' >m.v
    builds m.v
    holds m.vox 'e set -> p q r' '0 0 -> 1 1 1' '1 0 -> 0 1 1' '0 0 -> 1 0 0' '0 1 -> 0 0 1'
}

@test "an enable that is named after the clock is not taken for it" {
    echo 'module m(input clk_50, clk_inhibit, output reg q = 0);
        wire tick = clk_50 & !clk_inhibit; always @(posedge tick) q <= !q; endmodule' >m.v
    builds m.v
    holds m.vox 'clk_inhibit -> q' '0 -> 0' '1 -> 1' '0 -> 1' '0 -> 0'
}

@test "a reset through a synchroniser costs no more than one that is an input" {
    echo 'module m(input clk, button, output reg [7:0] n);
        reg held; always @(posedge clk) held <= button;
        always @(posedge clk or posedge `RESET) if (`RESET) n <= 0; else n <= n + 1;
        endmodule' >m.v
    direct=$(summary .gates build m.v -D RESET=button)
    is_equal "$(summary .gates build m.v -D RESET=held)" "$direct"
}

@test "a bus carries what one talker says, and is 0 when there is none" {
    echo 'module store(input clk, speaks, listens, inout [3:0] bus);
        reg [3:0] value = 9;
        always @(posedge clk) if (listens) value <= bus;
        assign bus = speaks ? value : 4'"'"'bz;
        endmodule
        module m(input clk, input [1:0] who, input listen, input [3:0] d, output [3:0] bus);
        store a(clk, who == 1, listen, bus), b(clk, who == 2, 1'"'"'b0, bus);
        reg [3:0] said; always @* if (who == 3) said = d; else said = 4'"'"'hz;
        assign bus = said;
        endmodule' >m.v
    builds m.v
    holds m.vox 'who listen d -> bus' '0 0 5 -> 0' '1 0 5 -> 9' '3 1 5 -> 5' '1 0 0 -> 5' '2 1 0 -> 9' '1 0 0 -> 9' \
        '0 1 0 -> 0' '1 0 0 -> 0'
}

@test "an inner wire with one tristate driver is 0 when that is silent" {
    echo "module m(input clk, e, a, output reg q); wire line = e ? a : 1'bz;
        always @(posedge clk) q <= line; endmodule" >m.v
    builds m.v
    holds m.vox 'e a -> q' '1 1 -> 0' '0 1 -> 1' '0 1 -> 0'
}

@test "a transceiver between two buses is no loop" {
    echo "module m(input right, input [1:0] p, q, output [1:0] a, b);
        assign a = right ? p : 2'bz, a = right ? 2'bz : b;
        assign b = right ? a : 2'bz, b = right ? 2'bz : q;
        endmodule" >m.v
    builds m.v
    is_equal "$(jq .registers "$OUT")" 0
    holds m.vox 'right p q -> a b' '1 1 2 -> 1 1' '0 1 2 -> 2 2'
}

@test "talkers that clash give their OR, and that is no disagreement with Icarus Verilog" {
    echo "module m(input clk, e, f, input [1:0] p, q, output reg y = 0, output [1:0] bus);
        assign bus = e ? p : 2'bz, bus = f ? q : 2'bz;
        always @(posedge clk) if (bus[0]) y <= 1; else y <= 0;
        endmodule" >m.v
    exits 0 wwsim build m.v -o m.vox
    complains 'at which the drivers of a bus clash'
    holds m.vox 'e f p q -> bus y' '1 1 1 2 -> 3 0' '0 0 0 0 -> 0 1'
}

@test "several clocks and true loops are refused by name, with their line" {
    rejects "bad.v:2: there are several clock inputs, 'c" 'module m(input c1, c2, d, output reg p, q);' \
        'always @(posedge c1) p <= d; always @(posedge c2) q <= d;' 'endmodule'
    rejects "bad.v:3: there are several clock inputs, 'clk' and 'slow_clk'" \
        'module m(input clk, slow_clk, e, d, output reg p, q);' 'always @(posedge clk) p <= d;' \
        'wire g = slow_clk & e; always @(posedge g) q <= d;' 'endmodule'
    rejects "bad.v:2: the clock is made from several inputs, 'c' and 'e'; call the one that ticks 'clk'" \
        'module m(input c, e, d, output reg q);' 'wire g = c & e; always @(posedge g) q <= d;' 'endmodule'
    rejects "is in a combinational loop" 'module m(input s, r, output q);' \
        'wire n = !(s | q); assign q = !(r | n);' 'endmodule'
    grep -qE "bad.v:[12]: '[qn]' is in" "$ERR"
    rejects "bad.v:2: 'q' is in a loop that need not settle" 'module m(input e, output reg q);' \
        'always @* if (e) q <= !q;' 'endmodule'
    rejects "bad.v:2: 's' has several drivers" 'module m(input e, a, b, output y);' \
        "wire s = a; assign s = e ? b : 1'bz, y = s;" 'endmodule'
}

@test "another clock is no obstacle where no output depends on it" {
    echo 'module m(input clk, other, d, output reg q);
        always @(posedge clk) q <= d;
        reg spare; always @(posedge other) spare <= d;
        endmodule' >m.v
    builds m.v
    is_equal "$(summary '[.inputs, (.signals | keys)]' info m.vox)" '[["d"],["q"]]'
}
