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
