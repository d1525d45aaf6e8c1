#!/usr/bin/env bats
# Tables: formulas, latencies, strictness, and how they fail.
load ../support/cli
load ../support/wwtest

@test "for all and x go through every value, the last input fastest" {
    passes 'bus a in in2' 'table t' 'latency 5' 'a -> out out2' 'for all a >> 1, in2' 'for 9 random a[1], a & 1' \
        'table u' 'latency 5' 'every 3' 'in in2 -> out' '1 x -> 1' '0b_0 X -> 0'
    fails '3 of 4 rows are wrong' 'table t' 'latency 5' 'in in2 -> out out2' 'x x -> 0 0'
    is_equal "$(grep -o 'row in=. in2=.' "$OUT" | xargs)" 'row in=0 in2=1 row in=1 in2=0 row in=1 in2=1'
}

@test "expressions have the values that C gives them" {
    cat >formulas <<'END'
a + b * 3 - 1
a << 2 + b & 0xf0 | b >> 1 ^ 5
a < b == b >= a != (a <= 3) + (a > b)
-a % 7 + ~b / 3 + !a + +b
a && b || a - 3 ? a ? 1 : 2 : b ? 3 : 4
b ? a / b % (b | 1) : 0x8000000000000000 >> 60
END
    # Eight wires carry the inputs to nowhere, and sixteen silent outputs make each row report its value.
    { echo 'wwsim 1' && for i in {0..23}; do echo "port p$i $((2 * i)),0,0"; done && printf '#.%.0s' {0..23}; } >dots.ww
    while read -r formula; do
        printf '%s\n' 'circuit dots.ww' "bus a $(echo p{0..3})" "bus b $(echo p{4..7})" "bus y $(echo p{8..23})" \
            'table t' 'latency 1' 'a b -> y' "for all $formula" >a.wwtest
        exits 1 wwsim test --artifacts kept
        echo "#include <stdio.h>
int main(void) { for (unsigned long long a = 0; a < 16; a++) for (unsigned long long b = 0; b < 16; b++) {
    unsigned y = ($formula) & 0xffff; if (y) printf(\"%llu %llu %u \", a, b, y); } }" | cc -w -xc -
        is_equal "$(sed -n 's/.*row a=\([0-9]*\) b=\([0-9]*\).*/\1 \2/p; s/.*y: expected \([0-9]*\).*/\1/p' kept/*.rows.txt | xargs)" \
            "$(./a.out | xargs)"
    done <formulas
}

@test "a formula may leave rows unchecked, and name any input" {
    passes 'port "my in" 1,0,0' 'table t' 'latency 4' '"my in" -> out2' 'for all "my in" ? 1 / "my in" : x' \
        'for all 1 << 64 | "my in"'
}

@test "mistakes in formulas name their cause" {
    header=('table t' 'latency 5' 'in in2 -> out')
    is_invalid "a.wwtest:5: 'inn' is not an input of the table; did you mean 'in'?" "${header[@]}" 'for all inn'
    is_invalid "'out' is not an input" "${header[@]}" 'for all out'
    is_invalid "expected ')' at the end" "${header[@]}" 'for all (in + 1'
    is_invalid "expected an operator before '= 1'" "${header[@]}" 'for all in = 1'
    is_invalid 'the header has 1 output, and the line 2' "${header[@]}" 'for all in, in2'
    is_invalid 'divides by zero in the row in=0 in2=0' "${header[@]}" 'for all in % in2'
    is_invalid 'checks nothing' "${header[@]}" 'for all x + 1'
    is_invalid 'at most 1048576 rows' "${header[@]}" 'for 1e12 random in'
    is_invalid 'nested more than' "${header[@]}" "for all $(printf '(%.0s' {1..5000})"
    is_invalid "'for' must follow a header" 'table t' 'for all 1'
}

@test "every spacing needs a circuit that records one" {
    is_invalid "the circuit records no spacing" 'table t' 'latency 5' 'every spacing' 'in -> out' '0 -> 0' '1 -> 1'
}

@test "each output may have its own latency" {
    passes 'port near 2,0,0' 'bus both out near' 'table t' 'latency out=5 near=1..2' 'every 3' 'in in2 -> both' \
        'for all in * 2 + in2' 'table u' 'latency 5' 'latency near=2' 'in2 -> near out2' 'for all in2, in2'
    is_invalid "the output 'out2' has no latency" 'table t' 'latency out=5' 'in -> out out2' '1 -> 1 0'
    is_invalid "'in' is given a latency, but is not an output" 'table t' 'latency 5 in=5' 'in -> out' '1 -> 1'
    is_invalid "'out' is given two latencies" 'table t' 'latency out=5 out=6' 'in -> out' '1 -> 1'
}

@test "strict sees a leak into an input, a late firing, and an electron that stays" {
    for every in '' 'every 9'; do
        passes 'table t' 'latency 5' "$every" strict 'in in2 -> out out2' 'for all in, in2'
        leak=('table t' 'wire 2,1,0' 'latency 5' "$every" 'in in2 -> out' '0 0 -> 0' '1 0 -> 1')
        passes "${leak[@]}"
        fails 'strict: input in2 fires at' "${leak[0]}" strict "${leak[@]:1}"
        prints 'after the row in=1 in2=0'
        fails 'strict: output out fires at 5, outside' 'table t' 'latency 2' "$every" strict 'in -> out' '1 -> 0'
        fails 'strict: 1 head is left at generation 4, at 4,2,0' 'table t' 'latency 1' "$every" strict 'in -> out2' '1 -> 0'
    done
    is_invalid "'strict' must stand before" 'table t' 'latency 5' 'in -> out' strict '1 -> 1'
    is_invalid 'at most 1000000000 generations' 'table t' 'latency 1e9' strict 'in -> out' '1 -> 0'
}

@test "strict allows what would happen with no rows" {
    passes 'table under way' 'pulse in' 'run 3' 'latency 5' strict 'in2 -> out out2' 'for all 0, in2' \
        "circuit \"$PATTERNS/not.ww\"" 'table clocked' strict 'in -> out' 'for all !in'
}

@test "every wrong row is in the artifacts, and the first few on screen with waveforms" {
    script 'table t' 'latency 4' 'in -> out' 'for 40 random 1' '1 -> 1'
    exits 1 wwsim test --artifacts kept
    prints '41 of 41 rows are wrong'
    is_equal "$(grep -c 'read at' "$OUT") $(grep -c 'read at' kept/*.rows.txt)" '8 41'
    # A late firing shows, though the row was read before it.
    is_equal "$(tail -1 kept/*.rows.txt)" "  out          _____|$(printf '_%.0s' {1..29})"
    is_equal "$(grep -c '^1b' kept/*.vcd)" "$(grep -c 'row in=1' kept/*.rows.txt)"
    is_equal "$(tail -3 kept/*.vcd | head -1)" '#4006'
    vcd2fst kept/*.vcd a.fst
}

@test "a newcomer's mistakes in a table are named" {
    is_invalid "a header needs '->'" 'table t' 'latency 5' 'in in2 out'
    is_invalid 'the circuit has: in' 'table t' 'latency 5' 'carry -> out'
    is_invalid 'there is no bit 2 in an input of 2 bits' 'bus a in in2' 'table t' 'latency 5' 'a -> out' 'for all a[2]'
    exits 2 wwsim test "$PATTERNS/or.ww"
    complains 'is a circuit; give a .wwtest file'
}

@test "rows that would enter off the circuit's cycle are an error, whose remedy works" {
    local circuit="circuit \"$PATTERNS/not.ww\""
    script "$circuit" 'table t' 'every 25' 'in -> out' '0 -> 1' '0 -> 1'
    exits 2 wwsim test
    complains "rows every 25 would miss the circuit's cycle of 6; write 'every 30'"
    script "$circuit" 'table NOT is always 0' 'run 2' 'in -> out' 'for all 0'
    exits 2 wwsim test
    complains "add 'run 4' before the header"
    script "$circuit" 'table NOT is always 0' 'run 2' 'run 4' 'in -> out' 'for all 0'
    exits 1 wwsim test
    script "$circuit" 'table t' 'run 2' 'run 4' 'every spacing' 'in -> out' 'for all !in'
    exits 0 wwsim test
}
