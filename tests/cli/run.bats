#!/usr/bin/env bats
# Stepping, and what a run writes.
load ../support/cli

@test "the main job writes the state and a slice a layer" {
    succeeds_silently wwsim "$PATTERNS/crossing.vox" --steps 1000 -o out.vox --slices out/
    prints 'generation 1000'
    folder_holds out.vox out/z0000-g00001000.png out/z0001-g00001000.png out/z0002-g00001000.png
    wwsim diff out.vox out
    is_equal "$(summary '.ports | keys' info out.vox)" '["east","north","south"]'
}

@test "every engine equals the rule in NumPy, in every neighbourhood" {
    soup start.npy 9 21 135
    for neighborhood in 26 18 6; do
        python -c "from grids import *
numpy.save('end.npy', step(numpy.load('start.npy'), 25, $neighborhood))"
        for engine in auto $ENGINES; do
            wwsim start.npy -n 25 --neighborhood $neighborhood --engine "$engine" -o actual.npy
            cmp actual.npy end.npy
        done
    done
}

@test "saving and resuming equals one run, whichever engine resumes" {
    soup start.npy 5 20 40
    wwsim start.npy --neighborhood 18 -n 50 -o whole.ww
    for format in vox ww png vox.gz; do
        wwsim start.npy --neighborhood 18 -n 17 -o "half.$format"
    done
    for engine in $ENGINES; do
        wwsim half.vox --until 50 --engine "$engine" -o - | cmp - whole.ww
    done
    for format in ww png vox.gz; do
        wwsim "half.$format" --until 50 -o - | cmp - whole.ww
    done
}

@test "the JSON summary has the promised keys" {
    exits 0 wwsim "$PATTERNS/clock6.ww" -n 1000 --engine graph --json
    is_equal "$(jq -c 'del(.seconds, .device)' "$OUT")" \
        '{"size":[8,3,1],"generation":1000,"neighborhood":26,"heads":2,"tails":2,"conductors":6,"scenery":0,"period":6,"engine":"graph"}'
    is_equal "$(jq -c '.seconds | keys' "$OUT")" '["load","setup","step","total","write"]'
    is_equal "$(summary '[.engine, .period]' "$PATTERNS/clock6.ww")" '[null,null]'
}

@test "a clock skips to a far generation on every engine" {
    # 10^15 leaves 4 when divided by 6.
    wwsim "$PATTERNS/clock6.ww" -n 16 --no-skip -o near.ww
    for engine in $ENGINES; do
        wwsim "$PATTERNS/clock6.ww" -n 1e15 --engine "$engine" -o far.ww
        contains far.ww 'generation 1000000000000000'
        wwsim diff near.ww far.ww
    done
}

@test "outputs on the way through skipped cycles are right" {
    wwsim "$PATTERNS/clock7.ww" -n 3e4 --every 7001 -o 'skipped/{gen}.ww'
    wwsim "$PATTERNS/clock7.ww" -n 3e4 --every 7001 -o 'stepped/{gen}.ww' --no-skip
    diff -r skipped stepped
}

@test "--every writes at the start, at absolute multiples and at the end" {
    draw wire.ww 'generation 7' '~@####################'
    wwsim wire.ww -n 15 --every 10 -o 'g{gen}.ww'
    folder_holds g00000007.ww g00000010.ww g00000020.ww g00000022.ww wire.ww
    contains g00000020.ww '#############~@#######'
}

@test "slices are seen from above, or with z up, and are never mirrored" {
    draw cube.ww 'layer 0' '@..' '~##' 'layer 1' '..#' '...'
    for axis in x y z; do wwsim cube.ww --slices . --axis $axis; done
    wwsim cube.ww -o large.png --slice 0 --scale 2
    is_equal "$(python -c "
import grids
for name in 'z0000', 'z0001', 'y0001', 'x0000', 'x0002':
    print(grids.picture_as_text(name + '-g00000000.png'), end=' ')
print(grids.picture_as_text('large.png'))")" '@..|~## ..#|... ..#|@.. ..|~@ .#|#. @@....|@@....|~~####|~~####'
}

@test "a waveform is 1 while a port is a head, on every engine" {
    draw wire.ww 'port "a b" 0,0,0' "port \$end 2,0,0" '@##'
    for engine in $ENGINES; do
        wwsim wire.ww -n 5 --engine "$engine" --vcd wire.vcd
        is_equal "$(sed -n '/^#0/,$p' wire.vcd | xargs)" "#0 \$dumpvars 1a 0b \$end #1 0a #2 1b #3 0b #5"
    done
    vcd2fst wire.vcd wire.fst
    is_equal "$(fst2vcd wire.fst | awk '/^.var/ { print $5 }' | xargs)" 'a_b _end'
}

@test "a waveform holds every tick of a clock that could be skipped" {
    wwsim "$PATTERNS/clock6.ww" -n 60000 --vcd clock.vcd
    is_equal "$(grep -c '^1a' clock.vcd)" 10000
}

@test "a dash is standard input or output, and the summary steps aside" {
    exits 0 wwsim - -n 2 -o - --format rle < <(printf 'wwsim 1\n~@###\n' | gzip)
    is_equal "$(cat "$OUT")" $'#CXRLE Pos=0,0 Gen=2\nx = 5, y = 1, rule = WireWorld\n2CBAC!'
    complains 'generation 2'
}

@test "options stand anywhere, in either spelling" {
    is_equal "$(summary .generation --steps=2^10 "$PATTERNS/or.ww")" 1024
    is_equal "$(summary .generation run "$PATTERNS/or.ww" -n 1_000)" 1000
}

@test "a format that drops something says so once" {
    exits 0 wwsim "$PATTERNS/rover.vox" -n 2 --every 1 -o '{gen}.rle' -q
    is_equal "$(cat "$OUT" "$ERR")" 'wwsim: warning: .rle does not keep the scenery and the ports
wwsim: warning: this .rle has several layers, so it is for wwsim and NDCell; Golly cannot open it'
}

@test "bad usage is named before anything is written" {
    cp "$PATTERNS/or.ww" .
    refuses 2 "did you mean '--steps'" wwsim or.ww --stpes 3
    refuses 2 "did you mean 'render'" wwsim rendr or.ww
    refuses 2 'not a whole number' wwsim or.ww -n -1 -o a.vox
    refuses 2 'not both' wwsim or.ww -n 1 --until 2 -o a.vox
    refuses 2 'names no format' wwsim or.ww -o a.vox -o a.doc
    refuses 2 'only reads' wwsim or.ww -o a.mc
    refuses 2 'checkpoint' wwsim or.ww -n 9 --every 3 -o a.rle
    refuses 2 'does not compress' wwsim or.ww --vcd a.vcd.gz
    refuses 2 'no layer 4' wwsim or.ww --slices out --slice 4
    refuses 2 'the nearest wire cell is 8,2,0' wwsim or.ww --port p=20,2,0
    refuses 2 'missing.ww: cannot open' wwsim missing.ww -o a.vox
    refuses 3 'nowhere/a.vox: cannot write' wwsim or.ww -n 1e18 --no-skip -o nowhere/a.vox
    folder_holds or.ww
}

@test "--until needs a generation that is recorded and not yet past" {
    wwsim "$PATTERNS/or.ww" -n 9 -o or.vox -o or.npy
    refuses 2 'already at generation 9' wwsim or.vox --until 8
    refuses 2 'records no generation' wwsim or.npy --until 20
}

@test "a waveform does not keep cycles from being skipped" {
    # A loop of 100,000 cells, whose electron reaches the port at generation 1. It winds to and fro,
    # since simd steps the whole length of any row that holds an electron.
    python -c "
run, right, left = '#' * 497, '#' + '.' * 499 + '#', '#.#'
turns = [right, '#..' + run, left, '#..' + run] * 99
print('wwsim 1', 'port p 3,398,0', '.~@' + run, *turns, right, '.##' + run, sep='\n')" >loop.ww
    exits 0 wwsim loop.ww -n 1e9 --vcd loop.vcd --engine simd
    prints 'period 100000'
    (($(grep -oE '^[0-9]+ generations computed' "$OUT" | cut -d' ' -f1) < 1000000))
    grep -B1 '^1a' loop.vcd | grep '^#' | cmp - <(seq -f '#%.0f' 1 100000 1000000000)
}
