#!/usr/bin/env bats
# wwsim faults. tests/unit/faults.c holds its verdicts to the reference stepper.
load ../support/cli

# A wire from `in` to `out`, with a dead end of three cells that leaves it at 3,0,0.
spur() {
    draw spur.ww 'port in 0,0,0' 'port out 7,0,0' '...#....' '...#....' '...#....' '...#....' '########'
    printf '%s\n' 'circuit spur.ww' 'test passes' 'pulse in' 'run 7' 'expect out fires at 7' "$@" >a.wwtest
}

missed() {
    summary '.circuits[0].missed | map(join(",")) | join(" ")' faults "$@"
}

@test "it lists what is missed by wire, and in JSON by cell" {
    spur
    succeeds_silently wwsim faults
    # The signal goes round a cut at 3,0,0 through 3,1,0, in the same time.
    is_equal "$(cat "$OUT")" 'spur.ww: 5 of 10 cuts caught by 1 test, 50%
  missed 5 from 3,0,0 to 3,4,0, 3 cells from in'
    is_equal "$(summary . faults a.wwtest)" \
        '{"circuits":[{"circuit":"spur.ww","faults":10,"caught":5,"missed":[[3,0,0],[3,1,0],[3,2,0],[3,3,0],[3,4,0]]}]}'
}

@test "a circuit's tests count together, from any file, and their ports are spared" {
    spur
    mkdir sub
    printf '%s\n' 'circuit ../spur.ww' 'port tip 3,4,0' 'test spur' 'pulse in' 'run 9' 'expect tip fires 1 times' >sub/b.wwtest
    is_equal "$(summary '.circuits | map([.faults, .caught])' faults)" '[[9,8]]'
    is_equal "$(missed --filter passes)" '3,0,0 3,1,0 3,2,0 3,3,0 3,4,0'
}

@test "a golden state does not compare the missing cell itself" {
    spur 'test rests' 'expect state spur.ww'
    is_equal "$(summary '.circuits[0].caught' faults --filter rests)" 0
}

@test "cuts along one wire differ where a test counts heads, or lays wire beside it" {
    draw line.ww 'port in 0,0,0' 'port out 0,2,0' '#.......' '........' '########'
    printf '%s\n' 'circuit line.ww' 'test t' 'pulse in' 'run 4' 'expect heads 1' >a.wwtest
    is_equal "$(missed)" '5,0,0 6,0,0 7,0,0'
    printf '%s\n' 'circuit line.ww' 'test t' 'wire 4,1,0' 'wire 1,2,0..3,2,0' 'pulse in' 'run until out' >a.wwtest
    is_equal "$(missed)" '4,0,0 5,0,0 6,0,0 7,0,0'
}

@test "a strict table catches a fault that only leaves an electron behind" {
    # The wire is quiet at generation 4, unless a short makes it a cell longer.
    draw stub.ww 'port in 0,0,0' 'port out 1,0,0' '...#.' '####.'
    printf '%s\n' 'circuit stub.ww' 'table t' 'latency 1' 'in -> out' '1 -> 1' >a.wwtest
    is_equal "$(missed --kind short)" '4,0,0 0,1,0 1,1,0 2,1,0 4,1,0'
    sed -i 's/^table t/&\nstrict/' a.wwtest
    is_equal "$(missed --kind short)" '0,1,0 1,1,0 2,1,0'
}

@test "hits and shorts" {
    spur
    is_equal "$(missed --radius 1)" '3,2,0 3,3,0 3,4,0'
    draw pair.ww 'port a 0,0,0' 'port b 0,2,0' '##..' '....' '##..'
    printf '%s\n' 'circuit pair.ww' 'test apart' 'pulse a' 'run 9' 'expect b silent' >b.wwtest
    is_equal "$(summary '.circuits[0] | [.faults, .caught]' faults b.wwtest --kind short)" '[3,3]'
    refuses 2 'a short is one cell' wwsim faults --kind short --radius 1
    refuses 2 "'open' is not cut or short" wwsim faults --kind open
}

@test "a test of a billion generations is judged too" {
    is_equal "$(summary '.circuits[0].missed' faults "$PATTERNS/clock6.wwtest" --filter never)" '[]'
}

@test "--min-coverage sets the exit code" {
    spur
    succeeds_silently wwsim faults --min-coverage 50%
    exits 1 wwsim faults --min-coverage 50.1 -q
    prints '5 of 10'
    complains 'spur.ww: 50% is below --min-coverage 50.1'
}

@test "tests that fail or are broken with no fault are an error" {
    spur 'test wrong' 'expect heads 1'
    refuses 2 "the test 'wrong' fails with no fault" wwsim faults
    spur 'nonsense'
    refuses 2 "a.wwtest:6: unknown word" wwsim faults
    spur
    refuses 2 "matches --filter 'none'" wwsim faults --filter none
}

@test "a map has a colour for caught and one for missed, and harms no input" {
    spur
    exits 0 wwsim faults -o map.vox -o map.png --size 400x240
    is_equal "$(counts map.vox)" '[5,2,5]'
    python -c "
from grids import *
red, _, blue = numpy.array(Image.open('map.png').convert('RGB'), int)[:200].transpose(2, 0, 1)
assert (red - blue > 100).sum() > 500 and (blue - red > 50).sum() > 500"
    cp "$PATTERNS"/rover.* .
    refuses 2 'a map shows one circuit' wwsim faults -o map.vox
    refuses 2 'also an input' wwsim faults rover.wwtest -o rover.vox
    refuses 2 'a map is a .vox or a .png' wwsim faults a.wwtest -o map.rle
}

@test "the rover has single points of failure, and the rugged one has none" {
    # Its dynamo's ring of 8, 2 cells up to the fork, and 2 after the gate.
    is_equal "$(summary '.circuits | map(.caught)' faults "$PATTERNS"/{,rugged-}rover.wwtest --filter 'lamp is lit')" '[12,0]'
}

@test "--fatal lists and paints what the tests catch, and exits 1 if there is any" {
    spur
    exits 1 wwsim faults --fatal -o map.vox
    is_equal "$(cat "$OUT")" 'spur.ww: 5 of 10 cuts fatal to 1 test
  fatal 3 from 4,0,0 to 6,0,0, next to out
  fatal 2 from 1,0,0 to 2,0,0, next to in'
    is_equal "$(summary '.fires.p[0]' trace map.vox --port p=1,0,0 -n 1)" 0
    exits 1 wwsim faults --fatal --json
    is_equal "$(jq -c '.circuits[0].fatal | map(.[0])' "$OUT")" '[1,2,4,5,6]'
    succeeds_silently wwsim faults "$PATTERNS/rugged-rover.wwtest" --filter 'lamp is lit' --fatal -q
    is_equal "$(cat "$OUT")" ''
    refuses 2 'give one of them' wwsim faults --fatal --min-coverage 50
}

@test "--min-coverage does not take a fraction for a percentage" {
    spur
    refuses 2 'write 95, or 0.95%' wwsim faults --min-coverage 0.95
    exits 0 wwsim faults --min-coverage 0.95%
}
