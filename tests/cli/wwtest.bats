#!/usr/bin/env bats
# The .wwtest language. The circuit is a wire, so a pulse at `in` reaches `out` 5 generations later.
load ../support/cli

# script LINE...: they start at line 2.
script() {
    draw wire.ww 'port in 0,2,0' 'port out 5,2,0' 'port in2 0,0,0' 'port out2 5,0,0' '######' '.' '######'
    printf '%s\n' 'circuit wire.ww' "$@" >a.wwtest
}

# The leak checker sets ALL_ENGINES, since it cannot run where Mesa does.
passes() {
    script "$@"
    exits 0 wwsim test --engine "${ALL_ENGINES:-all}"
}

# fails FRAGMENT LINE...
fails() {
    script "${@:2}"
    exits 1 wwsim test && prints "$1" && prints '0 passed, 1 failed'
}

# is_invalid FRAGMENT LINE...
is_invalid() {
    script "${@:2}"
    exits 2 wwsim test && complains "$1"
}

@test "every expectation can pass, on every engine" {
    passes 'test firings' 'pulse in' 'run 10' 'pulse in' 'run 5' 'expect in fires at 0 10' \
        'expect out fires at 5 15' 'expect out fires 1 times since 6' 'expect out2 silent' \
        'expect in silent since 11' 'expect out is head' 'expect heads 1' 'expect period 1' \
        'test afresh' 'expect heads 0' 'expect in silent' 'expect state wire.ww'
    prints '2 passed, 0 failed'
}

@test "every expectation can fail, and shows what happened" {
    fails 'a.wwtest:5: expected out fires at 4' 'test t' 'pulse in' 'run 9' 'expect out fires at 4'
    prints 'fires at 5'
    prints 'expected     ____|_____'
    prints 'actual       _____|____'
    fails 'actual: 1 time by' 'test t' 'pulse in' 'run 9' 'expect out fires 2 times'
    fails 'expected in silent' 'test t' 'pulse in' 'expect in silent'
    fails 'actual: tail' 'test t' 'pulse in' 'run 1' 'expect in is head'
    fails 'actual: 0' 'test t' 'expect heads 3'
    fails 'actual: period 1' 'test t' 'expect period 2'
    fails '0,2,0: expected conductor, actual head' 'test t' 'pulse in' 'expect state wire.ww'
    fails 'cannot pulse in at generation 1' 'test t' 'pulse in' 'run 1' 'pulse in' 'expect heads 1'
}

@test "cuts, repairs and shorts act alike on every engine" {
    passes 'test cut' 'pulse in' 'run 1' 'cut 3,0,0..5,2,0' 'run 9' 'expect out silent' 'expect out is empty' \
        'test mended' 'cut 3,2,0' 'pulse in' 'run 1' 'wire 3,2,0' 'run 9' 'expect out fires at 5' \
        'test short' 'wire 2,1,0' 'pulse in' 'run 5' 'expect out2 fires at 5'
    is_invalid 'a.wwtest:3: there is no wire to cut' 'test t' 'cut 2,1,0' 'expect heads 0'
}

@test "tables run afresh or pipelined, with buses, windows and don't-cares" {
    passes 'bus a in in2' 'bus b out out2' \
        'table afresh' 'latency 5' 'a -> b' '0 -> 0' '0b01 -> 1' '0x2 -> 2' '3 -> x' \
        'table pipelined' 'latency 4..6' 'every 3' 'in -> out out2' '1 -> 1 0' '0 -> 0 0' '1 -> 1 0' \
        'table damaged' 'cut 3,0,0' 'latency 5' 'a -> b' '3 -> 2' \
        'test a bus' 'pulse a=2' 'run 5' 'expect out is head' 'expect out2 silent'
    fails 'a.wwtest:6: row in=1' 'table t' 'latency 5' 'in -> out' '0 -> 0' '1 -> 0'
    prints 'out: expected 0, actual 1'
}

@test "mistakes are errors with their line, and suggest the word that was meant" {
    is_invalid "a.wwtest:3: unknown word 'pluse'; did you mean 'pulse'?" 'test t' 'pluse in'
    is_invalid "a.wwtest:3: unknown port 'otu'; did you mean 'out'?" 'test t' 'expect otu silent'
    is_invalid 'the nearest wire cell is 5,2,0' 'port p 9,2,0'
    is_invalid "a.wwtest:2: the test 't' has no expect" 'test t' 'run 5'
    is_invalid 'checks nothing' 'table t' 'latency 5' 'in -> out' '1 -> x'
    is_invalid 'windows overlap' 'table t' 'latency 1..5' 'every 4' 'in -> out' '1 -> 1' '1 -> 1'
    is_invalid 'a.wwtest:4: 4 is too wide' 'bus a in in2' 'test t' 'pulse a=4'
    is_invalid "'t' is given twice" 'test t' 'expect heads 0' 'test t' 'expect heads 0'
    is_invalid "unknown port 'p'" 'port p 1,0,0' 'circuit wire.ww' 'test t' 'expect p silent'
    is_invalid 'holds no test'
}

@test "a declaration or test above the first circuit is an error" {
    for line in 'port p 0,0,0' '"port" p 0,0,0' '"bus" b p' 'test t'; do
        echo "$line" >a.wwtest
        exits 2 wwsim test
        complains "needs a line 'circuit FILE' above it"
    done
}

@test "a file saved on Windows, with a quoted path, runs from another folder" {
    mkdir 'my tests'
    draw 'my tests/a wire.ww' '@#'
    printf '\xef\xbb\xbfcircuit "a wire.ww" --port é=1,0,0 \r\ntest ü\r\n\trun 1 // on\r\n\texpect é is head' \
        >'my tests/A.WWTEST'
    exits 0 wwsim test
    prints '1 passed, 0 failed'
}

@test "nothing passes by accident" {
    refuses 2 'no .wwtest file' wwsim test
    fails 'golden file none.ww is missing' 'test t' 'expect state none.ww'
    exits 2 wwsim test --filter nothing
    complains "matches --filter 'nothing'"
}

@test "the search follows links to folders, and visits each once" {
    script 'test t' 'expect heads 1'
    mkdir real suite && mv a.wwtest wire.ww real
    ln -s ../real suite/link && ln -s . suite/loop
    exits 1 wwsim test suite
    prints '0 passed, 1 failed'
}

@test "a wrong period is reported at once, however long" {
    fails 'actual: period 6' "circuit \"$PATTERNS/clock6.ww\"" 'test t' 'expect period 1e15'
}

@test "a broken file does not hide the others, and results keep their order" {
    script 'test good' 'expect heads 0' 'test bad' 'expect heads 1'
    echo nonsense >b.wwtest
    cp a.wwtest c.wwtest
    exits 2 wwsim test --jobs 3
    is_equal "$(grep -v '^ ' "$OUT" | cut -c1-7 | xargs)" 'ok a FAIL a ERROR b ok c FAIL c 2 passe'
    exits 0 wwsim test a.wwtest c.wwtest --filter good
    prints '2 passed, 0 failed'
}

@test "--update writes missing and differing golden files, but never a circuit" {
    script 'test t' 'pulse in' 'run 2' 'expect state golden/t.ww'
    exits 0 wwsim test --update
    prints 'updated golden/t.ww'
    contains golden/t.ww '#~@###'
    sed -i 's/run 2/run 3/' a.wwtest
    exits 1 wwsim test
    exits 0 wwsim test --update
    contains golden/t.ww '##~@##'
    script 'test t' 'pulse in' 'expect state wire.ww'
    exits 1 wwsim test --update
    is_equal "$(counts wire.ww)" '[0,0,12]'
}

@test "--update fails where two lines want different states of one golden file" {
    script 'test a' 'expect state s.ww' 'test b' 'pulse in' 'expect state ./s.ww'
    exits 1 wwsim test --update
    prints 'a.wwtest:6: --update does not write'
    wwsim diff s.ww wire.ww
}

@test "a failure's waveform reaches the failure through skipped cycles" {
    script "circuit \"$PATTERNS/clock6.ww\"" 'test t' 'run 9000' 'run 9000' 'expect heads 99'
    exits 1 wwsim test --artifacts short
    wwsim "$PATTERNS/clock6.ww" -n 18000 --no-skip --vcd stepped.vcd
    cmp short/*.vcd stepped.vcd

    sed -i 's/run 9000/run 3e12/' a.wwtest
    exits 1 wwsim test --artifacts long
    contains long/*.vcd xa
    # Both runs end after a whole number of periods.
    is_equal "$(tail -4 long/*.vcd | sed 's/#5999999999/#17/; s/#6000000000/#18/')" "$(tail -4 stepped.vcd)"
    vcd2fst long/*.vcd long.fst
}

@test "--artifacts keeps the state, a picture and a waveform of each failure" {
    script 'test good' 'expect heads 0' 'test ../bad: one' 'pulse in' 'run 2' 'expect heads 0'
    exits 1 wwsim test --artifacts kept
    cd kept
    folder_holds 1-a-4-bad-one.actual.ww 1-a-4-bad-one.diff.png 1-a-4-bad-one.vcd
    contains ./*.ww '#~@###'
    vcd2fst ./*.vcd "$SCRATCH/a.fst"
}

@test "prove and an XML parser take the reports, whatever the names hold" {
    local name="<a> & \"b\" 'c' é # TODO"
    script "test $name" 'expect heads 1' $'test \xff\x01' 'expect heads 0'
    exits 1 wwsim test --junit report.xml
    is_equal "$(xmllint --xpath 'string(//testcase[failure]/@name)' report.xml)" "$name"
    is_equal "$(xmllint --xpath 'string(/testsuites/@tests)' report.xml)" 2
    exits 1 prove --exec 'wwsim test --tap' a.wwtest
    prints 'Failed 1/2'
    exits 0 prove --exec 'wwsim test --tap' "$PATTERNS/xor.wwtest"
}

@test "one test's edits leave no trace in the next one's golden file" {
    cp "$PATTERNS/rover.vox" .
    place=$(python -c "
from grids import *
import subprocess
subprocess.run('wwsim rover.vox -q -o rover.png -o rover.npy 2>/dev/null', shell=True, check=True)
cells = numpy.load('rover.npy')
painted = numpy.array(Image.open('rover.png').convert('RGB')).any(-1).reshape(cells.shape)[:, ::-1]
print(*numpy.argwhere(painted & (cells == 0))[0][::-1], sep=',')")
    printf '%s\n' 'circuit rover.vox' 'test edits' "wire $place" "cut $place" 'expect state rover.vox' \
        'test saves' 'expect state golden.vox' >a.wwtest
    exits 0 wwsim test --update
    is_equal "$(summary .scenery golden.vox)" "$(summary .scenery rover.vox)"
}
