# For the tests of `wwsim build` on Verilog.

# holds CIRCUIT LINE...: the lines of a table.
holds() {
    printf '%s\n' "circuit $1" 'table t' "${@:2}" >t.wwtest
    exits 0 wwsim test t.wwtest
}

# rejects FRAGMENT LINE...: without the help of Icarus Verilog.
rejects() {
    printf '%s\n' "${@:2}" >bad.v
    exits 2 wwsim build bad.v --no-icarus -o bad.vox
    complains "$1"
    [ ! -e bad.vox ]
}

# builds ARGUMENT...: into m.vox, with no warning, and Icarus Verilog agrees.
builds() {
    succeeds_silently wwsim build -o m.vox --json "$@"
    is_equal "$(jq -c .checks "$OUT")" '["netlist","icarus"]'
}

# Makes banks.vox and registers.vox. In cycle n they show word 2 + n % 6 of `ram`, and add 1 to it.
# In banks, that write is held for a cycle.
build_counts() {
    echo 'module counts #(parameter STYLE = "block") (input clk, output [9:0] word);
        (* ram_style = STYLE *) reg [9:0] ram[2:7]; reg [2:0] at = 2; integer i;
        initial for (i = 2; i < 8; i = i + 1) ram[i] = 16 * i;
        assign word = ram[at];
        always @(posedge clk) begin ram[at] <= word + 1; at <= at == 7 ? 2 : at + 1; end
        endmodule' >counts.v
    wwsim build counts.v -q -o banks.vox
    wwsim build counts.v -q -o registers.vox --param STYLE=logic
}
