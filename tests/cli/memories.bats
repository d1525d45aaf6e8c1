#!/usr/bin/env bats
# Memories that are built from Verilog, and --load and --dump.
load ../support/cli
load ../support/verilog

setup_file() { cd "$BATS_FILE_TMPDIR" && build_counts; }

with_counts() { cp "$BATS_FILE_TMPDIR"/* .; }
dumped() { wwsim run -q --dump ram=- "$@" | xargs; }
words() { summary .values.word trace "$@"; }

@test "byte enables, several reads, and wide and narrow words act as in Icarus Verilog" {
    echo 'module m(input clk, input [2:0] enables, input [4:0] a, b, input [7:0] data,
                   output reg [35:0] old = 0, output [35:0] now, output [1:0] narrow);
        reg [35:0] wide[4:27]; reg [1:0] pairs[0:127]; integer i;
        initial for (i = 0; i < 128; i = i + 1) begin wide[4 + i % 24] = i * 987654321; pairs[i] = i / 3; end
        always @(posedge clk) begin
            if (enables[0]) wide[a][7:0] <= data;
            if (enables[1]) wide[a][35:8] <= {4{data[6:0]}};
            else if (!enables[0] && enables[2]) wide[b] <= ~old;
            old <= wide[4 + b[3:0]];
            if (data[0]) pairs[{a[2:0], 2'"'"'b10, b[1:0]}] <= narrow + 1;
        end
        assign now = wide[12 + a[3:0]], narrow = pairs[{b[2:0], 1'"'"'b1, a[2:0]}];
        endmodule' >m.v
    python -m icarus compare 300 m clk m.v
    is_equal "$(summary '.memories | map_values([.width, .depth, .first, .storage, .banks])' info built.vox)" \
        '{"pairs":[2,128,0,"banks",1],"wide":[36,24,4,"banks",4]}'
}

@test "a dump has every write up to the end of the running cycle" {
    with_counts
    for storage in banks registers; do
        is_equal "$(summary .memories.ram.storage info $storage.vox)" $storage
        is_equal "$(dumped $storage.vox)" '020 030 040 050 060 070'
        is_equal "$(dumped $storage.vox -n 1)" '021 030 040 050 060 070'
        is_equal "$(dumped $storage.vox -n 8c --engine graph)" '022 032 041 051 061 071'
        cycle=$(summary .timing.cycle info $storage.vox)
        is_equal "$(dumped $storage.vox -n $((8 * cycle + cycle / 2)))" '022 032 042 051 061 071'
    done
    wwsim banks.vox -q -n 2c --every 1c --dump 'ram=at{gen}.bin' --dump ram=last.hex
    is_equal "$(cat at*.bin | od -An -v -tx2 -w12 | cut -c2-15 | xargs)" '0020 0030 0040 0021 0030 0040 0021 0031 0040'
    is_equal "$(xargs <last.hex)" '021 031 040 050 060 070'
}

@test "a load sets the words that its file has, and no held write undoes it" {
    with_counts
    printf '\xef\xbb\xbf// a program\r\n3_FF /* two\r\nlines */ 0000001\r\n@6 2x//end' >some.hex
    printf '\x01\x02\x03\x00' >two.bin
    for storage in banks registers; do
        is_equal "$(words $storage.vox --cycles 8 --load ram=some.hex)" '[1023,1,64,80,32,112,0,2]'
        wwsim $storage.vox -q -n 2c -o later.ww
        is_equal "$(dumped later.ww --load ram=two.bin -n 4c --engine graph)" '201 003 041 051 061 071'
        wwsim $storage.vox -q -n 3c -o later.vox
        is_equal "$(dumped later.vox --load ram=some.hex --load ram=two.bin -n 1c)" '201 003 041 051 020 070'
        wwsim later.vox -q --dump ram=all.bin --dump ram=all.hex
        wwsim later.vox -q --load ram=all.bin --load ram=all.hex -n 2c -o again.vox
        wwsim later.vox -q -n 2c -o plain.vox
        wwsim diff again.vox plain.vox
    done
}

@test "synthesis assumes nothing of words that a load may change" {
    echo 'module m(input clk, at, output [1:0] y); reg late = 0; reg ram[0:1];
        always @(posedge clk) begin ram[at] <= 0; late <= y[0]; end
        assign y = {late, ram[!at]}; endmodule' >m.v
    builds m.v
    echo 0 1 >one.hex
    is_equal "$(summary .values.y trace m.vox --cycles 2 --load ram=one.hex)" '[1,3]'
}

@test "a file that is too long or malformed is refused with its line" {
    with_counts
    bad() { printf '%b' "$3" >"$2" && refuses 2 "--load: $2$1" wwsim banks.vox --load "ram=$2"; }
    bad ":3: the file goes on past the last of the 6 words of 'ram'" a.hex '1 2 3\n4 5 6\n7\n'
    bad ":2: '400' does not fit in the 10 bits of a word of 'ram'" a.hex '3ff\n400\n'
    bad ":1: '@8' is outside 'ram', whose words are at 2 to 7" a.hex '@8 1'
    bad ":1: '@1' is outside" a.hex '@1 1'
    bad ":2: '1,' is not a number" a.hex '\n1, 2'
    bad ":1: ':00000001FF' is not a number, an @address or a comment; if this is Intel HEX" a.hex ':00000001FF'
    bad ':2: this /* has no */' a.hex '1\n/* 2\n3'
    bad ': ' a.hex '\x01\0\0'
    complains 'needs a name that ends in .bin'
    bad ": it has 13 bytes, and 'ram' holds only 12" a.bin '\0\0\0\0\0\0\0\0\0\0\0\0\0'
    bad ": word number 1 has more than the 10 bits of 'ram'" a.bin '\0\0\0\x04'
    refuses 2 'none.hex: cannot open' wwsim banks.vox --load ram=none.hex
    refuses 2 "--load: 'a.hex' is not NAME=FILE" wwsim banks.vox --load a.hex
    refuses 2 "--dump: there is no memory 'rum'; did you mean 'ram'?" wwsim banks.vox --dump rum=b.hex
    printf '\x07' >odd.bin
    exits 0 wwsim banks.vox -q --load ram=odd.bin --dump ram=b.hex
    complains 'odd.bin ends within a word'
    is_equal "$(head -n 2 b.hex | xargs)" '007 030'
}

@test "what cannot be loaded, dumped or traced says why, and harms no file" {
    with_counts
    echo 1 >one.hex
    wwsim banks.vox -q -n 5 -o middle.vox
    refuses 2 "'ram' can be set only at the start of a cycle" wwsim middle.vox --load ram=one.hex
    refuses 2 'one.hex is also an input' wwsim banks.vox --load ram=one.hex --dump ram=one.hex
    refuses 2 'counts.v is Verilog' wwsim banks.vox --dump ram=counts.v
    refuses 2 'middle.vox is a circuit' wwsim banks.vox --dump ram=middle.vox
    refuses 2 "read them with 'wwsim run --dump ram=FILE'" wwsim trace banks.vox --cycles 1 --signal 'ram[3]'
    exits 2 wwsim banks.vox --timing cycle=6,spacing=6 --dump ram=out.hex
    complains 'with another cycle, its memories can no longer be loaded or dumped'
    is_equal "$(cat one.hex)" 1
}

@test "a ROM becomes gates if it is small, and a bank that can be loaded if it is not" {
    seq 0 255 | awk '{ printf "%02x\n", $1 * 7 % 256 }' >rom.hex
    # shellcheck disable=SC2016
    echo 'module m #(parameter N = 8, STYLE = "auto") (input [N-1:0] at, output [7:0] word);
        (* rom_style = STYLE *) reg [7:0] rom[0:2**N-1];
        initial $readmemh("rom.hex", rom); assign word = rom[at]; endmodule' >m.v
    builds m.v
    echo '@c8 2a' >new.hex
    is_equal "$(words m.vox --cycles 2 --pulse at=200 --pulse at=3@1c --load rom=new.hex)" '[42,21]'
    wwsim m.vox -q --dump rom=out.hex
    cmp out.hex rom.hex
    echo 1 2 3 4 >rom.hex
    builds m.v --param N=2
    refuses 2 'declare it with (* rom_style = "block" *)' wwsim m.vox --load rom=rom.hex
    builds m.v --param N=2 --param STYLE=block
    exits 0 wwsim info m.vox
    prints 'rom [0:3]: 4 words of 8 bits, in 1 bank'
}

@test "a loop that clears a large memory takes no time, and one that undoes earlier values still acts" {
    echo 'module m(input clk, input [13:0] at, output [7:0] y); reg [7:0] ram[0:16383]; integer i;
        initial begin for (i = 0; i < 16384; i = i + 1) begin ram[i] = {8{1'"'"'b0}}; end ram[1] = 5; end
        always @(posedge clk) ram[at] <= 1; assign y = ram[at]; endmodule' >m.v
    wwsim build m.v -q -o m.vox --no-icarus
    is_equal "$(dumped m.vox | cut -c-8)" '00 05 00'
    echo 'module m(input [1:0] at, output [3:0] y, z); integer i, k;
        reg [3:0] a[0:3], b[0:3];
        initial begin a[1] = 7; for (i = 0; i < 4; i = i + 1) a[i] = 0; a[2] = 3; end
        initial for (k = 0; k < 2; k = k + 1) begin for (i = 0; i < 4; i = i + 1) b[i] = 0; b[k] = 9; end
        assign y = a[at], z = b[at]; endmodule' >m.v
    wwsim build m.v -q -o m.vox --no-icarus
    holds m.vox 'at -> y z' '0 -> 0 0' '1 -> 0 9' '2 -> 3 0'
    echo 'module m(input a, output y); reg [1:0] vector; integer i; assign y = a ^ |vector;
        initial for (i = 0; i < 2; i = i + 1) vector[i] = 0; endmodule' >m.v
    builds m.v
}

@test "a memory that is too large, or is large and has two writes, is refused in the source's terms" {
    ports='module m(input clk, input [15:0] a, b, output [31:0] y);'
    rejects "bad.v:2: the memory 'ram' may be written at two addresses in one cycle" "$ports" \
        'reg [31:0] ram[0:511]; assign y = ram[a];' \
        'always @(posedge clk) begin ram[a] <= b; ram[b] <= a; end endmodule'
    rejects "bad.v:2: the memory 'ram' takes 3145728 bits, with a copy for each of the 3 places" "$ports" \
        'reg [31:0] ram[0:32767]; assign y = ram[a] + ram[b] + ram[a ^ b];' 'always @(posedge clk) ram[a] <= b; endmodule'
}

@test "a design keeps its parts' memories however they are turned, and files name loads from their folder" {
    mkdir sub
    cp "$BATS_FILE_TMPDIR"/*.vox sub
    echo 5 >sub/five.hex
    echo 9 >sub/nine.hex
    printf '%s\n' 'wwsim design 1' 'part p banks.vox turn y90 mirror x' 'output word <- p.word' >sub/one.wwd
    printf '%s\n' 'circuit one.wwd --load ram=five.hex' 'table five' '-> word' '-> 5' \
        'circuit one.wwd --load p.ram=nine.hex' 'table nine' '-> word' '-> 9' >sub/t.wwtest
    exits 0 wwsim test sub/t.wwtest
    printf '%s\n' 'wwsim design 1' 'part p registers.vox --load ram=five.hex' \
        'part q registers.vox --load ram=nine.hex turn z90' 'output a <- p.word[0]' 'output b <- q.word[0]' >sub/two.wwd
    wwsim build -q sub/two.wwd -o two.vox
    refuses 2 "'ram' may be the memory 'p.ram' or 'q.ram'" wwsim two.vox --dump ram=-
    wwsim two.vox -q -n 7c --dump p.ram=p.hex --dump q.ram=q.hex
    is_equal "$(cat p.hex q.hex | xargs)" '007 031 041 051 061 071 00b 031 041 051 061 071'
}

@test "a proof sees what was loaded, and its test loads the same" {
    with_counts
    mkdir sub
    echo '@4 0' >other.hex
    exits 1 wwsim prove registers.vox counts.v --param STYLE=logic --load ram=other.hex -o sub/t.wwtest
    contains sub/t.wwtest '--load "ram=../other.hex"'
    exits 1 wwsim test sub/t.wwtest
}

@test "a record of a memory that makes no sense is refused at its line" {
    bad() {
        printf '%s\n' 'wwsim 3' 'bank ram 4 0,0,0@0 +x+y+z' "$2" '##' >bad.ww
        refuses 2 "$1" wwsim info bad.ww
        complains bad.ww:3
    }
    bad 'a power of two from 4 to 16384' 'bank ram 5 0,0,0@0 +x+y+z'
    bad 'not three different axes' 'bank rom 4 0,0,0@0 +x+y-x'
    bad 'not the number of a bank above' 'memory m 4x8 0 banks 1 1'
    bad 'lacks the 8 rows' 'memory m 8x8 0 banks 1 0'
    bad "a row cannot have '8' of these words" 'memory m 32x8 0 banks 8 0'
    bad 'needs 2 banks' 'memory m 4x33 0 banks 1 0'
    bad 'it needs 2 bits, and the line gives 1' 'memory m 2x1 0 registers 0'
    bad 'is not a bit' 'memory m 1x1 0 registers 0,0,0~5,0,0'
    bad 'is not words by bits' 'memory m 0x8 0 gates'
}

@test "a write with = leaves a memory unless its block can then read it, and either acts as in Icarus Verilog" {
    ports='module m(input clk, we, input [2:0] a, b, input [8:0] d, output reg [8:0] q = 0);'
    array='reg [8:0] ram[0:7]; integer i; initial for (i = 0; i < 8; i = i + 1) ram[i] = i;'
    for block in 'if (we) ram[a] = d; else q <= ram[b];' \
        'case (a[0]) 0: ram[b][3:0]=d; 1: begin q <= ram[b]; ram[b] = q + ram[a]; end endcase'; do
        echo "$ports $array always @(posedge clk) $block endmodule" >m.v
        builds m.v
        is_equal "$(summary .memories.ram.depth info m.vox)" 8
    done
    for block in 'begin if (we) ram[a] = d; q <= ram[b]; end' \
        'for (k = 0; k < 2; k = k + 1) if (k) q <= ram[b]; else ram[a] = d;'; do
        echo "$ports $array integer k; always @(posedge clk) $block endmodule" >m.v
        exits 0 wwsim build m.v -o m.vox --json
        complains "m.v:1: 'ram' is read after a write with '=', so its 8 words become registers"
        is_equal "$(jq -c .checks "$OUT")" '["netlist","icarus"]'
    done
    rejects "bad.v:3: 'ram' is read after a write with '=', so its 1024 words become registers, which is over" \
        'module m(input clk, input [9:0] a, b, output reg q); reg ram[0:1023];' \
        'always @(posedge clk) begin ram[a] = !q;' 'q <= ram[b]; end endmodule'
    rejects "bad.v:2: 'ram' is written with '=' after '<='" "$ports $array" \
        'always @(posedge clk) begin q <= ram[b]; ram[b] <= 3; ram[a] = d; end endmodule'
}

@test "a dump is right, or refused, wherever a memory's cycle is not the circuit's" {
    with_counts
    echo 'module k(input clk, i, output reg o = 0); always @(posedge clk) o <= o ^ i; endmodule' >k.v
    printf '%s\n' 'wwsim design 1' 'part p registers.vox' 'part k k.v' 'input i -> k.i' 'output o <- k.o' >d.wwd
    wwsim d.wwd -q -o d.vox
    cycles=$(($(summary .timing.cycle info d.vox) / $(summary .timing.cycle info registers.vox)))
    is_equal "$(dumped d.vox -n 1c)" "$(dumped registers.vox -n "${cycles}c")"

    exits 2 wwsim registers.vox --timing cycle=100 -n 100 --dump ram=-
    complains "there is no memory 'ram'"
    wwsim registers.vox -q -n 100 -o later.ww
    printf '%s\n' 'circuit later.ww' 'test it fails' 'run 1c' 'expect heads 9999' >t.wwtest
    exits 1 wwsim test t.wwtest --artifacts art
    exits 2 wwsim art/*.actual.ww --dump ram=-
    complains "there is no memory 'ram'"
}

@test "objcopy's single bytes load as \$readmemh reads them, with a warning" {
    with_counts
    printf '@00000002\r\n01 02 03\r\n' >bytes.hex
    exits 0 wwsim banks.vox -q --load ram=bytes.hex --dump ram=-
    is_equal "$(xargs <"$OUT")" '001 002 003 050 060 070'
    complains '--verilog-data-width=2'
}

@test "a ROM with too many ones to run is still proved and checked" {
    yes fffffffe | head -8192 >ones.hex
    echo 'module m(input [12:0] at, output [31:0] y); (* rom_style = "block" *) reg [31:0] rom[0:8191];' \
        "initial \$readmemh(\"ones.hex\", rom); assign y = rom[at]; endmodule" >m.v
    is_equal "$(summary .proved build m.v -o m.vox --no-icarus)" true
    wwsim m.vox -q --dump rom=- | cmp - ones.hex
}

@test "a part that was saved within a cycle has no memories to dump, and says so" {
    with_counts
    wwsim registers.vox -q -n 100 -o later.vox
    printf '%s\n' 'wwsim design 1' 'part p later.vox' 'output word <- p.word[0]' >d.wwd
    exits 2 wwsim d.wwd -q --dump ram=-
    complains 'd.wwd:2: p was saved in the middle of a cycle'
}
