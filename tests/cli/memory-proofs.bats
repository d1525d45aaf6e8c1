#!/usr/bin/env bats
# Circuits with banks, in proofs and against other simulators. tests/unit/memory_proofs.c has the solver's part.
load ../support/cli
load ../support/verilog

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    echo 'module ram #(parameter BITS = 10, STYLE = "block", FLAW = 0)
            (input clk, write, input [BITS-1:0] to, from, input [31:0] data, output [31:0] word);
        (* ram_style = STYLE *) reg [31:0] words[0:2**BITS-1];
        integer i; initial begin for (i = 0; i < 2**BITS; i = i + 1) words[i] = 0; words[2] = 48879; end
        always @(posedge clk) if (write && !(FLAW && to == 999 && data == 77)) words[to] <= data;
        assign word = words[from]; endmodule' >ram.v
    wwsim build ram.v -q -o large.vox
    wwsim build ram.v -q -o small.ww --param BITS=2
}

with_rams() { cp "$BATS_FILE_TMPDIR"/* .; }

@test "random memories act as in Icarus Verilog, and have the same cells on two engines" {
    for seed in 5 6 12 21 32; do
        python -m memories "$seed" 60
    done
}

@test "the cells of a bank, with no record to say that they are one, are proved to be its Verilog" {
    with_rams
    grep -v '^bank \|^memory ' small.ww >bare.ww
    is_equal "$(summary '.pieces[0] | [.registers, .memory_bits]' extract bare.ww)" '[128,0]'
    exits 0 wwsim prove bare.ww ram.v --param BITS=2 --param STYLE=logic
}

@test "a bank is proved equal to a memory of gates, but not once it is damaged" {
    with_rams
    exits 0 wwsim prove small.ww ram.v --param BITS=2 --param STYLE=logic
    # Its pins then have two accesses in what is taken for one cycle.
    exits 0 wwsim prove small.ww ram.v --param BITS=2 --cycle $((2 * $(summary .timing.cycle info small.ww)))
    IFS=' ,@' read -r _ _ _ x y z _ < <(grep '^bank ' small.ww)
    printf '%s\n' 'circuit small.ww' 'test cut' "cut $((x - 3)),$((y - 3)),$((z - 3))..$((x + 3)),$((y + 3)),$((z + 3))" \
        'expect equivalent ram.v --param BITS=2' >cut.wwtest
    exits 1 wwsim test cut.wwtest
    prints ', and ram.v gives'
}

@test "a proof finds one wrong word or one lost write in a large memory" {
    with_rams
    echo '@3e7 5' >one.hex
    exits 1 wwsim prove large.vox ram.v --load words=one.hex
    prints 'from=999'
    prints 'word is 5, and ram.v gives 0'
    exits 1 wwsim prove large.vox ram.v --param FLAW=1 -o lost.wwtest
    prints 'write=1 to=999'
    prints 'word is 77, and ram.v gives'
    exits 1 wwsim test lost.wwtest
}

@test "extract writes a memory as a Verilog memory, and as the registers of AIGER" {
    with_rams
    exits 0 wwsim extract large.vox -o large.v
    prints '0 gates, 1 memory of 32768 bits'
    contains large.v 'reg [31:0] n0_memory [0:1023];'
    builds large.v
    holds m.vox 'write to from data -> word' '1 2 2 7 -> 48879' '0 2 2 9 -> 7' '0 0 3 0 -> 0'
    wwsim extract small.ww -q -o small.aig
    is_equal "$(head -n 1 small.aig | cut -d ' ' -f 3-5)" '37 128 32'
    exits 0 wwsim prove small.ww small.aig
}

@test "for all reads every word of a large memory" {
    with_rams
    holds large.vox 'every spacing' 'write to from data -> word' '0 x 2 x -> 48879' '0 x 3 x -> 0'
    printf '%s\n' 'circuit large.vox' 'table t' 'write to from data -> word' '1 999 0 5 -> 0' '0 x 999 x -> 0' >t.wwtest
    exits 1 wwsim test t.wwtest
    prints 'word: expected 0, actual 5'
}
