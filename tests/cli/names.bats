#!/usr/bin/env bats
# The names that `wwsim build` keeps.
load ../support/cli
load ../support/verilog

values() { summary ".values | [$1]" trace m.vox --cycles 5 --signal '*' "${@:2}"; }

@test "a register has the source's values, whatever synthesis made of it" {
    echo 'module core(input clk, output y);
        reg [1:0] n = 0, twin = 0, inverse = 3; reg [0:2] state = 1; reg [3:0] fixed = 9, unread = 7;
        reg [7:0] wide = 0; reg [2:0] scratch; integer i;
        always @(posedge clk) begin
            n <= n + 1; twin <= twin + 1; inverse <= inverse - 1; fixed <= 9; unread <= n; wide <= wide + 3;
            case (state) 1: state <= 6; 6: state <= 3; default: state <= 1; endcase
            for (i = 0; i < 2; i = i + 1) scratch = n + i;
        end
        assign y = ^{n, twin[1], inverse[0], fixed, state == 3, wide[0]};
        endmodule
        module m(input clk, output y); core c(clk, y); endmodule' >m.v
    builds m.v
    is_equal "$(summary '.signals | keys' info m.vox)" \
        '["c.fixed","c.inverse","c.n","c.state","c.twin","c.unread","c.wide"]'
    is_equal "$(values '."c.n", ."c.twin", ."c.inverse", ."c.state"')" '[[0,1,2,3,0],[0,1,2,3,0],[3,2,1,0,3],[1,6,3,1,6]]'
    is_equal "$(values '."c.fixed", ."c.unread", ."c.wide"')" '[[9,9,9,9,9],[7,0,1,2,3],[0,3,6,9,12]]'
}

@test "registers are kept where no output depends on any" {
    echo 'module m(input clk, a, output y); assign y = a;
        reg [2:0] cycles = 0; always @(posedge clk) cycles <= cycles + 1; endmodule' >m.v
    builds m.v
    is_equal "$(values .cycles)" '[[0,1,2,3,4]]'
}

@test "a wire is kept when it is asked for, even if nothing reads it" {
    echo 'module m(input [1:0] a, output y);
        wire [2:0] next = a + 1; (* keep *) wire [1:0] inverse = ~a; wire other = &a;
        assign y = a[0];
        endmodule' >m.v
    builds m.v --signal 'ne*'
    is_equal "$(summary '.signals | keys' info m.vox)" '["inverse","next"]'
    is_equal "$(values '.next, .inverse' --pulse 'a[0]@1c' --pulse 'a[0]@3c' --pulse 'a[1]@2c..3c')" '[[1,2,3,4,1],[3,2,1,0,3]]'
    refuses 2 "--signal: there is no wire 'nxt'; did you mean 'next'?" wwsim build m.v --signal nxt
    refuses 2 '--signal is only for Verilog' wwsim build "$ROOT/patterns/multiplexer.wwd" --signal a
}

@test "kept wires keep adders of their own, though only one is used at a time" {
    echo 'module m(input s, input [1:0] a, b, c, output [1:0] y);
        wire [1:0] p = a + b, r = a + c; assign y = s ? p : r; endmodule' >m.v
    builds m.v --signal p --signal r
    is_equal "$(values '.p[1], .r[1], .p[2], .r[2]' --pulse b=1@1c --pulse s,c=2@2c)" '[1,0,0,2]'
}

@test "the words of a memory that is written are signals, and those of a ROM are not" {
    echo 'module m(input clk, output [3:0] y);
        reg [3:0] ram [2:3], rom [0:3]; reg [1:0] n = 0;
        initial begin rom[0] = 5; rom[1] = 6; rom[2] = 7; rom[3] = 8; end
        always @(posedge clk) begin n <= n + 1; ram[2 + n[0]] <= rom[n]; end
        assign y = ram[2 + n[1]];
        endmodule' >m.v
    builds m.v
    is_equal "$(summary '.signals | keys' info m.vox)" '["n","ram[2]","ram[3]"]'
    is_equal "$(summary '.memories | map_values([.width, .depth, .first, .storage])' info m.vox)" \
        '{"ram":[4,2,2,"registers"],"rom":[4,4,0,"gates"]}'
    is_equal "$(values '."ram[2]", ."ram[3]"')" '[[0,5,5,7,7],[0,0,6,6,8]]'
}

@test "a register that two blocks set has no one value, and is not kept" {
    echo 'module m(input clk, a, output reg y);
        reg both; always @(posedge clk) y <= a;
        always @(posedge clk) both <= a; always @(posedge clk) both <= !a;
        endmodule' >m.v
    builds m.v
    is_equal "$(summary '.signals | keys' info m.vox)" '["y"]'
    refuses 2 "m.v:2: --signal: 'both' cannot be kept" wwsim build m.v --signal both
}
