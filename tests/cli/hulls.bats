#!/usr/bin/env bats
# `wwsim build` with --inside, --at and --survive, and the design lines that match them.
load ../support/cli

ROVER=$PATTERNS/rover.vox
PLACES=(--at 'left=40,8,8' --at 'right=40,14,8' --at 'go=2,8,8' --at 'turn=2,14,8')

controller() {
    echo 'module m(input left, right, output go, turn); assign go = left & right, turn = left ^ right; endmodule' >two.v
}

counter() {
    echo 'module m(input clk, tick, output reg [1:0] q = 1); always @(posedge clk) q <= q + tick; endmodule' >count.v
}

# design FILE LINE...
design() {
    printf '%s\n' 'wwsim design 1' "${@:2}" >"$1"
}

# steers CIRCUIT, and counts CIRCUIT: as those two do.
steers() {
    printf '%s\n' "circuit $1" 'table t' 'left right -> go turn' '0 0 -> 0 0' '1 0 -> 0 1' '1 1 -> 1 0' '0 1 -> 0 1' >t.wwtest
    exits 0 wwsim test t.wwtest
}

counts_from_one() {
    printf '%s\n' "circuit $1" 'table t' 'tick -> q' '1 -> 1' '0 -> 2' '1 -> 2' '1 -> 3' '1 -> 0' '0 -> 1' >t.wwtest
    exits 0 wwsim test t.wwtest
}

# The rover's hold is 2,4,7..40,18,10.
is_in_rover() {
    is_equal "$(summary '[.size, .scenery]' info "$1")" "$(summary '[.size, .scenery]' info "$ROVER")"
    wwsim "$1" -q -o cells.npy 2>/dev/null
    python -c "
import numpy
cells = numpy.load('cells.npy')
assert cells.any() and cells.sum() == cells[7:11, 4:19, 2:41].sum()"
}

has_its_places() {
    is_equal "$(summary '.ports | [.left, .right, .go, .turn]' info "$1")" '[[40,8,8],[40,14,8],[2,8,8],[2,14,8]]'
}

@test "Verilog goes inside the rover, with its ports where they are asked for" {
    controller
    succeeds_silently wwsim build two.v --inside "$ROVER" "${PLACES[@]}" -o m.vox --json
    is_equal "$(jq -c '[.gates, .proved]' "$OUT")" '[2,true]'
    steers m.vox
    is_in_rover m.vox
    has_its_places m.vox
    is_equal "$(summary '[.heads, (.ports | length)]' info m.vox)" '[0,4]'
}

@test "so do registers, which keep their names" {
    counter
    succeeds_silently wwsim build count.v --inside "$ROVER" -o m.vox -q
    counts_from_one m.vox
    is_in_rover m.vox
    is_equal "$(summary '.signals | keys' info m.vox)" '["q"]'
    echo 'module m(input clk, d, output q); reg [1:0] r = 2; always @(posedge clk) r <= {r[0], d}; assign q = r[1]; endmodule' >shift.v
    wwsim build shift.v --inside "$ROVER" -o m.vox -q
    is_equal "$(summary .values.r trace m.vox --pulse d@1c --cycles 5 --signal r)" '[2,0,1,2,0]'
}

@test "a design says the same in its own lines, and its Verilog is fitted too" {
    controller
    design m.wwd "part hull \"$ROVER\" bare" 'inside hull' 'part c two.v' 'input left at 40,8,8 -> c.left' \
        'input right at 40, 14, 8 -> c.right' 'output go at 2,8,8 <- c.go' 'output turn at 2,14,8 <- c.turn'
    succeeds_silently wwsim build m.wwd -o m.vox -q
    steers m.vox
    is_in_rover m.vox
    has_its_places m.vox
}

@test "a design takes the options, and may keep the hull's own wire" {
    design m.wwd 'part x xor' 'part n and-not' 'input left -> x.a n.a' 'input right -> x.b' 'link x.out -> n.b' \
        'output go <- n.out' 'output turn <- x.out'
    succeeds_silently wwsim build - --inside "$ROVER" "${PLACES[@]}" -o m.vox -q <m.wwd
    steers m.vox
    is_in_rover m.vox
    has_its_places m.vox
    counter
    design m.wwd "part rover \"$ROVER\"" 'inside rover' 'part c count.v' 'input tick -> c.tick' 'output q <- c.q'
    wwsim build m.wwd -q -o m.vox
    is_in_rover m.vox
    is_equal "$(summary '.fires["rover.lamp"]' trace m.vox -n 50)" '[36,44]'
}

@test "--at needs no hull" {
    controller
    succeeds_silently wwsim build two.v "${PLACES[@]}" -o m.ww -q
    steers m.ww
    has_its_places m.ww
}

@test "no room says how much is needed, and how much there is" {
    echo 'module m(input [3:0] a, b, output [4:0] s); assign s = a + b; endmodule' >add.v
    refuses 2 'add.v: there is no room' wwsim build add.v --inside "$ROVER" -o m.vox
    complains 'free cells to keep apart, and the hull has 2340, in 39x15x4'
    [ ! -e m.vox ]
    refuses 2 'give each of its bits, such as a[0], a place' wwsim build add.v --at a=1,1,1
}

@test "mistakes with a hull or a place are named" {
    design m.wwd 'part g diode' 'input a -> g.in' 'output y <- g.out'
    in_rover() { refuses 2 "$1" wwsim build m.wwd --inside "$ROVER" "${@:2}"; }
    in_rover "--at: there is no input or output 'yy'; did you mean 'y'?" --at yy=5,5,8
    in_rover '--at: a would be at 1,5,8, which is scenery' --at a=1,5,8
    in_rover 'a is at 0,0,18, which is not inside the hull; that spans 2,4,7..40,18,10' --at a=0,0,18
    in_rover '--at: y would touch a at 5,6,8' --at a=5,5,8 --at y=5,6,8
    in_rover "--at: 'a' is not PORT=X,Y,Z" --at a
    in_rover '--at: a is given twice' --at a=5,5,8 --at a=9,5,8
    in_rover 'different compartments of the hull' --at a=5,5,8 --at y=20,11,14
    cp "$ROVER" .
    refuses 2 'rover.vox is also an input' wwsim build m.wwd --inside rover.vox -o rover.vox
    refuses 2 'has no scenery' wwsim build m.wwd --inside "$PATTERNS/xor.ww"
    refuses 2 'it has no inside' wwsim build m.wwd --inside "$PATTERNS/seven-segment.vox"
    design m.wwd 'part hull rover.vox bare' 'inside hul'
    refuses 2 "m.wwd:3: there is no part 'hul'; did you mean 'hull'?" wwsim info m.wwd
    design m.wwd 'part hull rover.vox bare' 'inside hull' 'part g diode' 'input a at 5,5 -> g.in'
    refuses 2 "m.wwd:5: at: '5,5' is not a position" wwsim info m.wwd
}

@test "--survive leaves no fatal cut, with registers or without, and says what it costs" {
    controller
    counter
    wwsim build two.v -q -o plain.vox
    steers plain.vox
    exits 1 wwsim faults t.wwtest --fatal
    succeeds_silently wwsim build two.v --survive -o m.vox --json
    is_equal "$(jq -c '[.proved, .survival.cuts == .cells - 4, .survival.fatal_hits, .survival.plain_cells]' "$OUT")" \
        "[true,true,0,$(summary .conductors info plain.vox)]"
    steers m.vox
    exits 0 wwsim faults t.wwtest --fatal
    exits 0 wwsim build count.v --survive -o m.vox --test m.wwtest
    complains 'hits of radius 1 away from the ports'
    counts_from_one m.vox
    exits 0 wwsim faults t.wwtest m.wwtest --fatal
}

@test "a design survives in its hull, with its ports and keys" {
    design m.wwd "part hull \"$ROVER\" bare" 'inside hull' 'part g and-not' 'input a at 40,11,8 -> g.a' \
        'input b -> g.b' 'output y <- g.out' 'key space a'
    succeeds_silently wwsim build m.wwd --survive -o m.vox -q
    is_in_rover m.vox
    is_equal "$(summary .ports.a info m.vox)" '[40,11,8]'
    exits 0 wwsim info m.vox
    prints space
    printf '%s\n' 'circuit m.vox' 'table t' 'a b -> y' 'for all a & !b' >t.wwtest
    exits 0 wwsim faults t.wwtest --fatal
    design m.wwd 'part l lamp' 'input a -> l.on'
    refuses 2 'has a display or other scenery' wwsim build m.wwd --survive
}

@test "the scout is its source, and no cut changes its steering" {
    exits 0 wwsim prove "$PATTERNS/scout.vox" "$PATTERNS/scout.v"
    exits 0 wwsim faults "$PATTERNS/scout.wwtest" --filter steers --fatal
}

@test "(* keep *) keeps copies of gates, registers and instances, and their voter" {
    vote='assign y = p & q | q & r | p & r; endmodule'
    # figures KEEP BODY: its gates and registers.
    figures() {
        echo "module half(input a, b, output s); assign s = a ^ b; endmodule
            module m(input clk, a, b, output y); ${2//KEEP/$1} $vote" >m.v
        summary '[.gates, .registers]' build m.v --top m -o m.vox "${@:3}"
    }
    for body in 'KEEP wire p = a ^ b, q = a ^ b, r = a ^ b;' \
        'wire p, q, r; KEEP half i(a, b, p); KEEP half j(a, b, q); KEEP half k(a, b, r);'; do
        is_equal "$(figures '' "$body")" '[1,0]'
        # Three XORs, and a majority of four gates or five.
        [[ $(figures '(* keep *)' "$body") == \[[78],0\] ]]
    done
    [[ $(figures '(* keep *)' "$body" --at a=0,0,0) == \[[78],0\] ]]
    body='KEEP reg p = 0, q = 0, r = 0; always @(posedge clk) {p, q, r} <= {3{a & b}};'
    is_equal "$(figures '' "$body")" '[1,1]'
    [[ $(figures '(* keep *)' "$body") == \[[56],3\] ]]
}
