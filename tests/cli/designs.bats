#!/usr/bin/env bats
# Designs, and `wwsim build` on them.
load ../support/cli

# design FILE LINE...
design() {
    printf '%s\n' 'wwsim design 1' "${@:2}" >"$1"
}

# rejects FRAGMENT LINE...
rejects() {
    design bad.wwd "${@:2}"
    refuses 2 "$1" wwsim info bad.wwd
}

# fires PORT FILE ARGUMENT...
fires() {
    summary ".fires[\"$1\"]" trace "${@:2}"
}

@test "build writes the circuit, a test that passes, and its figures" {
    mkdir out tests
    succeeds_silently wwsim build "$PATTERNS/multiplexer.wwd" -o out/mux.vox -o mux.ww --json \
        --test tests/mux.wwtest
    is_equal "$(jq -c '[keys, .gates, .registers, .spacing, .cycle, .cells <= 121]' "$OUT")" \
        '[["cells","checks","cycle","gates","latency","proved","registers","seconds","size","spacing"],3,0,5,null,true]'
    contains tests/mux.wwtest 'circuit "../out/mux.vox"'
    contains tests/mux.wwtest '0 1 1 -> 1'
    wwsim test tests
    wwsim diff out/mux.vox "$PATTERNS/multiplexer.wwd"
    is_equal "$(summary '[.inputs, .outputs]' info mux.ww)" '[["a","b","s"],["out"]]'
}

@test "a design is a part, from a folder of its own, and buses link whole" {
    mkdir parts
    cp "$PATTERNS/xor.ww" 'parts/my gate.ww'
    design parts/pair.wwd 'part low "my gate.ww"' 'part high "my gate.ww" turn x90' \
        'input a[0] -> low.a' 'input a[1] -> high.a' 'input b[0] -> low.b' 'input b[1] -> high.b' \
        'output y[0] <- low.out' 'output y[1] <- high.out'
    design top.wwd 'part one parts/pair.wwd' 'part two parts/pair.wwd mirror z' 'input a -> one.a' \
        'input b -> one.b' 'input c -> two.b' 'link one.y -> two.a' 'output y <- two.y'
    {
        printf '%s\n' 'circuit top.wwd' 'table three ways' 'every 5' 'a b c -> y'
        for row in {0..63}; do
            echo $((row % 4)) $((row / 4 % 4)) $((row / 16)) '->' $(((row ^ row / 4 ^ row / 16) % 4))
        done
    } >top.wwtest
    succeeds_silently wwsim test top.wwtest
}

@test "turns are right-handed and in order, and at is the corner after them" {
    draw l.ww 'port tip 2,0,0' '#..' '###'
    tip() { design t.wwd "part l l.ww $1 at 10,20,30" && summary '.ports["l.tip"]' info t.wwd; }
    is_equal "$(tip '')" '[12,20,30]'
    is_equal "$(tip 'turn z90')" '[11,22,30]'
    is_equal "$(tip 'turn z270')" '[10,20,30]'
    is_equal "$(tip 'turn y270')" '[10,20,32]'
    is_equal "$(tip 'turn x90 turn z90')" '[10,22,30]'
    is_equal "$(tip 'turn z90 turn x90')" '[11,20,32]'
    is_equal "$(tip 'mirror y')" '[12,21,30]'
    is_equal "$(tip 'crop 1, 0, 0 .. 2,0,0')" '[11,20,30]'
}

@test "quiet stops a clock" {
    design t.wwd 'part a clock6' 'part b clock6 quiet'
    is_equal "$(summary .heads info t.wwd)" 1
}

@test "a delay is met exactly, or the error gives the least that can be" {
    pair() { design t.wwd 'part a diode at 0,5,5' 'part b diode at 30,5,5' "link a.out -> b.in delay $1"; }
    pair 21
    refuses 2 't.wwd:4: a.out -> b.in: a delay of 21 cannot be met; the least that can is 22' wwsim info t.wwd
    for delay in 22 23 24 999; do
        pair $delay
        is_equal "$(fires b.in t.wwd --pulse a.in -n 1100)" "[$((8 + delay))]"
    done
}

@test "a loop with a delay keeps a pulse, and is the design's cycle" {
    design t.wwd 'part o or' 'input a -> o.a' 'link o.out -> o.b delay 40' 'output q <- o.out'
    latency=$(summary .timing.latency info t.wwd)
    is_equal "$(summary .timing.cycle info t.wwd)" 48
    is_equal "$(fires q t.wwd --pulse a -n $((latency + 100)))" "[$latency,$((latency + 48)),$((latency + 96))]"
}

@test "an echo reaches neither an input nor another gate" {
    draw join.ww 'port a 0,2,0' 'port b 0,0,0' 'port out 6,1,0' '###....' '...####' '###....'
    design t.wwd 'part y join.ww' 'part z join.ww' 'input a -> y.a z.a' 'input b -> y.b' \
        'input c -> z.b' 'output o <- y.out' 'output p <- z.out'
    is_equal "$(summary '.fires | [.a, .b, .c, .o, .p] | map(length)' trace t.wwd --pulse b -n 200)" '[0,1,0,1,0]'
    succeeds_silently wwsim build t.wwd -q
}

@test "a port in the middle of a wire can be tapped" {
    design t.wwd 'part c clock12 --port p=3,2,0' 'part d diode' 'link c.p -> d.in delay 9'
    is_equal "$(summary '.fires | [.["c.p"][:3][] + 9] == .["d.in"][:3]' trace t.wwd -n 60)" true
}

@test "new wire stays within its box, and the scenery is whole" {
    is_equal "$(summary '[.size, .scenery]' info "$PATTERNS/rover-monitor.wwd")" \
        "$(summary '[.size, .scenery]' info "$PATTERNS/rover.vox")"
    sed '$a within 10,10,10..45,35,15' "$PATTERNS/multiplexer.wwd" >t.wwd
    wwsim t.wwd -q -o t.npy 2>/dev/null
    python -c "
import numpy
cells = numpy.load('t.npy')
assert cells.any() and cells.sum() == cells[10:16, 10:36, 10:46].sum()"
}

@test "a design that fits a box fits every larger one, however flat" {
    for box in 29,29,0 40,29,0 200,200,0 999,999,0 19,19,2 23,19,2 23,23,5 60,60,60; do
        design t.wwd 'part sum xor' 'part carry and' 'input a -> sum.a carry.a' \
            'input b -> sum.b carry.b' 'output s <- sum.out' 'output c <- carry.out' "within 0,0,0..$box"
        printf '%s\n' 'circuit t.wwd' 'table t' 'a b -> c s' '0 1 -> 0 1' '1 1 -> 1 0' '1 0 -> 0 1' >a.wwtest
        succeeds_silently wwsim test
    done
}

@test "wires that must cross are refused in a flat box, and built in a thicker one" {
    # Each of five inputs meets each other in a gate.
    for i in {0..4}; do
        for ((j = 0; j < i; j++)); do
            set -- "$@" "part g$i$j or" "link i$i -> g$i$j.a" "link i$j -> g$i$j.b"
        done
        set -- "$@" "part d$i diode" "input i$i -> d$i.in"
    done
    rejects 'bad.wwd:2: the wires must cross however the parts are placed' 'within 0,0,0..999,999,1' "$@"
    design t.wwd 'within 0,0,0..999,999,2' "$@"
    succeeds_silently wwsim build t.wwd -q
}

@test "a part is turned to fit a box, unless its line turns it" {
    set -- 'input a -> g.a' 'input b -> g.b' 'output y <- g.out' 'within 0,0,0..2,20,30'
    design t.wwd 'part g xor' "$@"
    succeeds_silently wwsim build t.wwd -q
    rejects 'bad.wwd:2: there is no room for g, which is 10x7x1' 'part g xor mirror y' "$@"
    complains "'within' has 1953 free cells, in 3x21x31"
}

@test "one input reaches hundreds of parts, whose outputs fire together" {
    for i in {1..200}; do
        set -- "$@" "part d$i diode" "link a -> d$i.in" "output o$i <- d$i.out"
    done
    design t.wwd "$@" 'part d diode' 'input a -> d.in'
    is_equal "$(summary '[.fires | to_entries[] | select(.key | test("^o")) | .value] | [length, unique]' \
        trace t.wwd --pulse a -n 300)" "[200,[[$(summary .timing.latency info t.wwd)]]]"
}

@test "a stated latency is met exactly, or refused" {
    set -- 'part g diode' 'input a -> g.in' 'output y <- g.out'
    for latency in 14 15 100; do
        design t.wwd "$@" "latency $latency"
        is_equal "$(fires y t.wwd --pulse a -n 200)" "[$latency]"
    done
    rejects 'bad.wwd:5: a latency of 11 cannot be met; one of 1' "$@" 'latency 11'
    rejects 'bad.wwd:3: a latency needs an output' 'part g diode' 'latency 20'
}

@test "coordinates move only where wire needs room below 0, and it says so" {
    design t.wwd 'part g xor at 0,0,0' 'input a -> g.a'
    exits 0 wwsim info t.wwd
    complains 't.wwd:2: everything was moved by'
}

@test "mistakes are named, with their line" {
    rejects "bad.wwd:2: no built-in part is called 'xro'; did you mean 'xor'?" 'part g xro'
    rejects 'bad.wwd:2: missing.ww: ' 'part g missing.ww'
    rejects "bad.wwd:3: unknown port 'g.c'; g has: a b out" 'part g xor' 'input c -> g.c'
    rejects "bad.wwd:3: the name 'g' is given twice" 'part g xor' 'part g or'
    rejects 'bad.wwd:4: g.a is driven twice: also by a, on line 3' 'part g xor' 'input a -> g.a' 'input b -> g.a'
    rejects 'bad.wwd:3: g.a is an input, so no link can start there' 'part g xor' 'output o <- g.a'
    rejects 'bad.wwd:3: b touches a, of line 2, at ' 'part a diode at 0,0,0' 'part b diode at 9,0,1'
    rejects "bad.wwd:3: g.out -> g.a closes a loop, and a loop needs a 'delay'" 'part g or' 'link g.out -> g.a'
    rejects 'bad.wwd:2: the design bad.wwd includes itself' 'part g bad.wwd'
    rejects 'bad.wwd:2: there is no room for g' 'part g xor' 'within 0,0,0..4,4,4'
    rejects 'bad.wwd:2: g has 6 neighbours, and links need 26' 'part g via --neighborhood 6' 'input a -> g.low'
    rejects 'bad.wwd:4: a.s has 5 bits, and b.a has 4' 'part a adder4' 'part b adder4' 'link a.s -> b.a'
    rejects "bad.wwd:2: turn: 'z45' is not an axis and 90, 180 or 270" 'part g xor turn z45'
    rejects 'bad.wwd:4: a.out -> b.in: every way is blocked' 'part a diode at 0,0,0' 'part b diode at 20,0,0' \
        'link a.out -> b.in' 'within 0,0,0..15,9,9'
}

@test "past a limit it refuses at once" {
    rejects 'bad.wwd:3: delay: ' 'part g or' 'link g.out -> g.a delay 100001'
    { echo 'wwsim design 1' && seq -f 'part g%g or' 2001; } >many.wwd
    refuses 2 'many.wwd:2002: over the limit of 2000 parts' wwsim info many.wwd
    design d0.wwd 'part g or'
    for depth in {1..16}; do design "d$depth.wwd" "part g d$((depth - 1)).wwd"; done
    wwsim info d15.wwd
    refuses 2 'over the limit of 16 designs in one another' wwsim info d16.wwd
}

@test "no output replaces a design or a part" {
    cp "$PATTERNS/xor.ww" "$PATTERNS/multiplexer.wwd" .
    design t.wwd 'part g xor.ww'
    ln -s t.wwd link.ww
    refuses 2 'xor.ww is also an input' wwsim build t.wwd -o xor.ww
    refuses 2 'would lose a source of the design' wwsim t.wwd -o xor.ww
    refuses 2 'would lose a source of the design' wwsim t.wwd -o link.ww
    refuses 2 'multiplexer.wwd is a design' wwsim build t.wwd --test multiplexer.wwd
    refuses 2 'multiplexer.wwd is a design' wwsim xor.ww -n 1 --vcd multiplexer.wwd
    refuses 2 'can use only built-in parts' wwsim build - -o xor.ww <t.wwd
    cmp xor.ww "$PATTERNS/xor.ww"
    cmp multiplexer.wwd "$PATTERNS/multiplexer.wwd"
    is_equal "$(cat t.wwd)" $'wwsim design 1\npart g xor.ww'
}

@test "--test replaces only a test that build wrote" {
    exits 0 wwsim build "$PATTERNS/multiplexer.wwd"
    complains 'the circuit was not saved'
    exits 0 wwsim build "$PATTERNS/multiplexer.wwd" -o mux.vox --test mux.wwtest
    exits 0 wwsim build "$PATTERNS/multiplexer.wwd" -o mux.vox --test mux.wwtest
    echo 'circuit mux.vox' >own.wwtest
    refuses 2 'own.wwtest is not one that it wrote' wwsim build "$PATTERNS/multiplexer.wwd" --test own.wwtest
    is_equal "$(cat own.wwtest)" 'circuit mux.vox'
}

@test "--test keeps tests that were added, and refuses to lose an edit" {
    wwsim build "$PATTERNS/multiplexer.wwd" -q -o mux.vox --test mux.wwtest
    printf '%s\n' '// Mine.' 'test it rests' '  expect heads 0' >>mux.wwtest
    wwsim build "$PATTERNS/multiplexer.wwd" -q -o mux.vox --test mux.wwtest
    is_equal "$(tail -3 mux.wwtest)" $'// Mine.\ntest it rests\n  expect heads 0'
    exits 0 wwsim test mux.wwtest
    prints '2 passed'
    sed -i 's/every spacing/every 50/' mux.wwtest
    cp mux.wwtest before
    refuses 2 'has been edited' wwsim build "$PATTERNS/multiplexer.wwd" -o mux.vox --test mux.wwtest
    cmp mux.wwtest before
}

@test "a test that build wrote holds for a slower circuit with the same logic" {
    design fast.wwd 'part g xor' 'input a -> g.a' 'input b -> g.b' 'output y <- g.out'
    sed 's/xor/xor3d/' fast.wwd >slow.wwd
    wwsim build fast.wwd -q --test a.wwtest
    exits 0 wwsim test a.wwtest --circuit slow.wwd
}

@test "a clock that is too fast for a part is refused, and the remedy works" {
    set -- 'part n not' 'part d diode' 'part g full-adder' 'input a -> g.a0' 'input b -> g.b0' \
        'input c -> n.in' 'link n.out -> d.in' 'output s <- g.s'
    rejects "bad.wwd:10: d.out -> g.cin brings electrons 6 generations apart" "$@" 'link d.out -> g.cin'
    complains "a 'clock12'"
    design good.wwd "$@" 'part slow and' 'part tick clock12' 'link d.out -> slow.a' \
        'link tick.out -> slow.b' 'link slow.out -> g.cin'
    printf '%s\n' 'circuit good.wwd' 'table t' 'a b c -> s' 'for all a + b + !c' >a.wwtest
    exits 0 wwsim test
}

@test "a clock of any even period is built in, and a delay may not miss a tick" {
    for period in 14 16 100; do
        design c.wwd "part c clock$period"
        is_equal "$(summary .period c.wwd -n 1000)" $period
    done
    rejects 'out of step with a clock of period 6' 'part n not' 'input a -> n.in' \
        'part m not' 'link n.out -> m.in delay 11'
}

@test "faults cuts the ports of a design's parts, and spares only its own" {
    design d.wwd 'part g diode' 'input a -> g.in' 'output y <- g.out'
    printf '%s\n' 'circuit d.wwd' 'table t' 'a -> y' 'for all a' >a.wwtest
    is_equal "$(summary '.circuits[0].faults' faults)" $(($(summary .conductors info d.wwd) - 2))
}

@test "a forgotten link is pointed out, and no design of the library has one" {
    grep -v '^link take' "$PATTERNS/multiplexer.wwd" >broken.wwd
    exits 0 wwsim info broken.wwd
    complains 'is a link missing?'
    for source in "$PATTERNS"/*.wwd; do
        # computer.bats builds the computer, which takes long.
        [[ $source == */computer.wwd ]] || succeeds_silently wwsim info "$source"
    done
}
