#!/usr/bin/env bats
# A circuit does what its Verilog does in a simulator, also where synthesis would differ.
# shellcheck disable=SC2016 # Verilog has dollars and backticks
load ../support/cli
load ../support/verilog

rom() {
    echo "module m(input [1:0] a, output [15:0] q); reg [15:0] rom[0:3]; integer i;
        initial begin $1 end assign q = rom[a]; endmodule" >"${2:-m.v}"
}

@test "a memory gets its first values in the order of the source" {
    printf '%s\n' 1 2 3 >rom.hex
    rom 'for (i = 0; i < 4; i = i + 1) rom[i] = 9; $readmemh("rom.hex", rom, 0, 2); rom[1] = 7;'
    builds m.v
    holds m.vox 'a -> q' '0 -> 1' '1 -> 7' '2 -> 3' '3 -> 9'
}

@test "a memory file may have any comments, line ends and byte-order mark" {
    rom '$readmemh("rom.hex", rom);'
    for text in '1// add\n2/*a*/3\n4\n' '1 // not /* this\n2 3\n4 // */\n' '1 // a\r2 // b\r3\r4\r' \
        '\xef\xbb\xbf1\r\n2\r\n@3 4\r\n@2 0_3' '/* a\n b */ 1 2\t3 4'; do
        printf '%b' "$text" >rom.hex
        builds m.v
        holds m.vox 'a -> q' 'for all a + 1'
    done
}

@test "a memory file is found beside its source, and through -I" {
    mkdir src data
    rom '$readmemb("rom.txt", rom);' src/m.v
    echo '1 10 11 100' >data/rom.txt
    builds src/m.v -I data
    holds m.vox 'a -> q' 'for all a + 1'
    echo '0 1 10 11' >src/rom.txt
    builds src/m.v -I data
    holds m.vox 'a -> q' 'for all a'
}

@test "a memory file that holds anything but numbers is refused at its line" {
    rom '$readmemh("rom.hex", rom);'
    for word in 12g4 '1,' '#1' ';'; do
        printf '1\n%s\n' "$word" >rom.hex
        refuses 2 "rom.hex:2: '$word' is not a number" wwsim build m.v --no-icarus
    done
    echo '1// add' >rom.hex
    rom '$readmemh({"rom", ".hex"}, rom);'
    refuses 2 'rom.hex:1: Yosys might misread this line' wwsim build m.v --no-icarus
}

@test "a bus is read in its declared order and range, after saving too" {
    echo 'module m(input [0:2] p, input [4:2] q, input [1:-1] r, output [-2:2] total);
        assign total = p + q + r; endmodule' >m.v
    builds m.v -o m.ww --test m.wwtest
    wwsim m.vox -q -o again.ww
    for file in m.vox m.ww again.ww; do
        holds $file 'p q r -> total' 'for all p + q + r'
        holds $file 'p[2] q[2] r[-1] -> total[1] total[2]' '1 1 0 -> 1 0' '1 1 1 -> 1 1'
    done
    wwsim test m.wwtest
}

@test "a vector that holds the clock is still a bus" {
    echo 'module m(input [3:0] io, output reg [2:0] q = 0);
        always @(posedge io[0]) q <= io[3:1]; endmodule' >m.v
    builds m.v
    holds m.vox 'io -> q' '6 -> 0' '8 -> 3' '0 -> 4'
}

@test "unique, priority, full_case and parallel_case change nothing" {
    for keyword in unique priority '(* full_case *)' '(* parallel_case, full_case *)'; do
        echo "module m(input [1:0] s, output logic [1:0] y);
            always_comb begin y = 3; $keyword casez (s) 2'b?1: y = 1; 2'b1?: y = 2; endcase end
            endmodule" >m.sv
        builds m.sv
        holds m.vox 's -> y' '0 -> 3' '1 -> 1' '2 -> 2' '3 -> 1'
    done
    echo "module m(input [1:0] s, output reg [1:0] y); always @* begin y = 3;
        casez (s) // synopsys full_case parallel_case
        2'b?1: y = 1; 2'b1?: y = 2; endcase end endmodule" >m.v
    builds m.v
    holds m.vox 's -> y' '0 -> 3' '1 -> 1' '2 -> 2' '3 -> 1'
}

@test "a case that is promised to be full needs no latch, and an assigned x is 0" {
    echo "module m(input [1:0] s, output reg [1:0] y, z); wire [1:0] t = s == 3 ? 0 : s;
        always @* (* full_case *) case (t) 0: y = 1; 1: y = 2; 2: y = 3; endcase
        always @* begin z = 'bx; if (s[0]) z = 3; end endmodule" >m.v
    builds m.v
    holds m.vox 's -> y z' '0 -> 1 0' '1 -> 2 3' '2 -> 3 0' '3 -> 1 3'
}

@test "a block must wait for all that it reads" {
    rejects "bad.v:2: this block reads 'd' but does not wait for it" \
        'module m(input clk, d, output reg q);' 'always @(clk) q <= d;' 'endmodule'
    rejects "bad.v:1: this block reads 'b'" \
        'module inner(input a, b, output reg y); always @(a) if (b) y = a; else y = 0; endmodule' \
        'module m(input a, b, output y); inner i(a, b, y); endmodule'
    rejects "bad.v:2: this block reads 'b'" \
        'module m(input a, b, output reg y); function f(input x); f = x ^ b; endfunction' \
        'always @* y = f(a); endmodule'
    complains 'as an argument'
    rejects "bad.v:1: a first value reads 'a' only once" \
        'module m(input a, b, output y); reg w = a & b; assign y = w; endmodule'
    echo 'module m(input a, b, output y); logic w = a & b; assign y = w; endmodule' >bad.sv
    refuses 2 "bad.sv:1: a first value reads 'a'" wwsim build bad.sv --no-icarus
    echo 'module unused(input a, b, output reg y); always @(a) y = b; endmodule
        module m #(parameter K = 1) (input a, b, output reg y); reg t, rom[0:1]; wire on = 1;
          initial begin rom[0] = 1; rom[1] = 0; end
          always @(a or b) begin t = rom[a]; y = t & b & K & on; end endmodule' >m.v
    builds m.v --top m
    holds m.vox 'a b -> y' 'for all !a & b'
}

@test "what has no driver is refused where an output depends on it" {
    rejects "bad.v:2: 'totl' has no driver" 'module m(input a, output y); wire total = !a;' \
        'assign y = totl; endmodule'
    rejects "bad.v:1: 'y[1]' has no driver" 'module m(input a, output [1:0] y); assign y[0] = a; endmodule'
    rejects "'r.clk' has no driver" \
        'module r(input clk, d, output reg q); always @(posedge clk) q <= d; endmodule' \
        'module m(input clk, a, output y); r r(.d(a), .q(y)); endmodule'
    rejects "bad.v:1: 'never' has no driver" 'module m(input a, output y); reg never; assign y = a | never; endmodule'
    echo 'module inner(input a, spare, output y, z); assign y = a, z = spare; endmodule
        module m(input a, output y); wire loose; reg one = 1; wire t;
          inner i(.a(a), .y(t)); assign y = t & one | loose & 0; endmodule' >m.v
    builds m.v
    holds m.vox 'a -> y' 'for all a'
}

@test "a second driver is refused, unless it is the same or nothing depends on it" {
    rejects "bad.v:2: 's' has several drivers" 'module m(input a, b, output y);' \
        'wire s = 0; assign s = a ^ b, y = s; endmodule'
    rejects "bad.v:1: 'y' has several drivers" 'module m(output y); assign y = 0; assign y = 1; endmodule'
    rejects "bad.v:1: 'y' has several drivers" 'module m(input a, b, output y); assign y = a, y = b; endmodule'
    rejects "bad.v:1: 'a' is an input" 'module m(input a, output y); assign a = 1, y = a; endmodule'
    echo 'module m(input clk, input [1:0] a, output y, output reg [1:0] p, q); integer i;
        assign y = a[0]; assign y = a[0];
        always @(posedge clk) for (i = 0; i < 2; i = i + 1) p[i] <= a[i];
        always @(posedge clk) for (i = 0; i < 2; i = i + 1) q[i] <= a[1 - i]; endmodule' >m.v
    builds m.v
    holds m.vox 'a -> y p q' '1 -> 1 0 0' '2 -> 0 1 2'
}

@test "a z at an output, and a comparison with x or z, are refused" {
    for value in "e ? 0 : 1'bz" "e ? 'bz : 1" "1'bz"; do
        rejects "'y' is a tristate" "module m(input e, output y); assign y = $value; endmodule"
    done
    for test in "a === 1'bz" "a !== 1'bx" "a === UNKNOWN"; do
        rejects "bad.v:2: 'y' comes from a comparison with x or z" \
            "module m(input a, output y); localparam UNKNOWN = 1'bx;" "assign y = $test; endmodule"
    done
}

@test "a ? in a plain case is refused, or matches nothing" {
    echo "module m(input [1:0] a, output reg [1:0] y);
        always @* case (a) 2'b1?: y = 3; 2'b11: y = 1; default: y = 0; endcase endmodule" >m.v
    if wwsim build m.v --no-icarus -q -o m.vox 2>"$ERR"; then
        holds m.vox 'a -> y' 'for all a == 3'
    else
        complains 'comparison with x or z'
    fi
}

@test "what only Icarus Verilog can notice is refused, and the summary says what was checked" {
    # A simulator keeps the old value where no arm matches.
    echo 'module m(input [1:0] s, output reg y);
        always @* (* full_case *) case (s) 0: y = 0; 1: y = 1; 2: y = 0; endcase endmodule' >m.v
    refuses 2 "m.v:1: 'y' is " wwsim build m.v -o m.vox
    complains 'in Icarus Verilog but'
    exits 0 wwsim build m.v --no-icarus -o m.vox
    is_equal "$(tail -1 "$ERR")" 'proved equal to its netlist'

    mkdir bin
    ln -s "$(command -v yosys)" "$(command -v wwsim)" "$(command -v berkeley-abc || command -v sh)" bin
    exits 0 env PATH="$PWD/bin" wwsim build m.v -o m.vox
    complains 'but not checked against Icarus Verilog, which is not installed'
}

@test "Icarus Verilog starts unset registers at 0 too, and writes no file" {
    echo 'module inner(input clk, output reg [1:0] n); always @(negedge clk) #1 n <= n + 1; endmodule
        module m(input clk, output [1:0] n, output reg seen); reg marks[2:3];
          if (1) begin : named inner i(clk, n); end
          always @(negedge clk) begin marks[n | 2] <= 1; if (!marks[n | 2]) seen <= 0; else seen <= 1; end
          initial begin $dumpfile("m.vcd"); $dumpvars; end
          // synthesis translate_off
          integer file; initial file = $fopen("log.txt");
          // synthesis translate_on
        endmodule' >m.v
    builds m.v
    folder_holds m.v m.vox
    holds m.vox '-> n seen' '-> 0 0' '-> 1 0' '-> 2 0' '-> 3 1'
}

@test "logic that reads a first value is awake in Icarus Verilog" {
    echo 'module m(input clk, output reg [1:0] y = 0); reg [1:0] n = 0, next;
        always @* next = n + 1;
        always @(posedge clk) begin n <= next; if (next != 3) y <= next; else y <= 0; end endmodule' >m.v
    builds m.v
    holds m.vox '-> y' '-> 0' '-> 1' '-> 2' '-> 0'
}

@test "it says that an assert is left out" {
    printf '%s\n' 'module m(input a, output y); assign y = a;' 'always_comb assert (y == a);' endmodule >m.sv
    exits 0 wwsim build m.sv -o m.vox
    complains 'm.sv:2: this assert is left out'
}
