#!/usr/bin/env bats
# The .wwtest language, and `wwsim test`.
load ../support/cli
load ../support/wwtest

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
    mkdir real suite
    mv a.wwtest wire.ww real
    ln -s ../real suite/link
    ln -s . suite/loop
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

@test "--artifacts keeps the state, a picture, a waveform and a page of each failure" {
    script 'test good' 'expect heads 0' 'test ../bad: one' 'pulse in' 'run 2' 'expect heads 0'
    exits 1 wwsim test --artifacts kept
    cd kept
    folder_holds 1-a-4-bad-one.actual.ww 1-a-4-bad-one.diff.png 1-a-4-bad-one.html 1-a-4-bad-one.vcd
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

@test "counts may be bounds, and a beat must be even and not overdue" {
    twice=('test t' 'pulse in' 'run 4' 'pulse in' 'run 8')
    passes "${twice[@]}" 'expect out fires at least 2 times' 'expect out fires at most 2 times' \
        'expect out fires at most 1 time since 6' 'expect out fires every 4'
    fails 'expected out fires at least 3 times' "${twice[@]}" 'expect out fires at least 3 times'
    fails 'expected out fires at most 1 time' "${twice[@]}" 'expect out fires at most 1 times'
    fails 'the beat ends at 9' "${twice[@]}" 'run 1' 'expect out fires every 4'
    fails 'the beat ends at 5' "${twice[@]}" 'expect out fires every 8'
    fails 'actual: 1 time' "${twice[@]}" 'expect out fires every 4 since 6'
    is_invalid 'checks nothing' 'test t' 'expect out fires at least 0 times'
    clock=("circuit \"$PATTERNS/clock6.ww\"" 'test t' 'run 6e12')
    passes "${clock[@]}" 'expect out fires every 6' 'expect out fires every 6 since 3e12'
    fails 'the beat ends at 5999999999999' "${clock[@]}" 'run 2' 'pulse out' 'run 6e12' 'expect out fires every 6'
}

@test "run until stops at the next firing, near or far" {
    passes 'test t' 'pulse in' 'run until out within 5' 'expect out is head' 'pulse in' 'run until out' \
        'expect out fires at 5 10'
    fails 'expected out to fire within 4' 'test t' 'pulse in' 'run until out within 4'
    fails 'silent from 1 to 1000000000000' 'test t' 'pulse in' 'run until in within 1e12'
    fails 'the test has run only to 5' 'test t' 'pulse in' 'run until out' 'expect in silent since 6'
    draw long.ww 'port end 20000,0,0' "@$(printf '#%.0s' {1..20000})"
    printf '%s\n' 'circuit long.ww' 'test t' 'run until end' 'expect end is head' 'expect end fires at 20000' >a.wwtest
    exits 0 wwsim test
}

@test "every expectation that fails is reported, and --update then writes nothing" {
    script 'test t' 'expect heads 1' 'pulse in' 'expect heads 1' 'expect in silent' 'expect state new.ww'
    exits 1 wwsim test --update
    is_equal "$(grep -o 'wwtest:[0-9]' "$OUT" | uniq | xargs)" 'wwtest:3 wwtest:6 wwtest:7'
    [ ! -e new.ww ]
}

@test "a golden box is compared alone, in a file of the box or of the whole circuit" {
    script 'test t' 'pulse in in2' 'run 2' 'expect state box.ww within 1,2,0..3,9,0'
    exits 0 wwsim test --update
    is_equal "$(summary .size box.ww) $(tail -1 box.ww)" '[3,1,1] ~@#'
    passes 'test t' 'pulse in' 'run 2' 'expect state box.ww within 1,2,0..3,2,0' 'expect state wire.ww within 0,0,0..5,1,0'
    fails '2,2,0: expected head, actual conductor' 'test t' 'expect state box.ww within 1,2,0..3,2,0'
    cp wire.ww whole.ww
    script 'test t' 'pulse in in2' 'run 2' 'expect state whole.ww within 0,2,0..5,2,0'
    exits 0 wwsim test --update
    is_equal "$(tail -3 whole.ww | xargs)" '#~@### ...... ######'
    is_invalid 'outside the circuit' 'test t' 'expect state box.ww within 9,9,9'
}

@test "--circuit runs the tests on another circuit, with the options of the circuit line" {
    script 'circuit none.ww --port p=2,0,0' 'test t' 'run 2' 'expect p is head'
    draw other.ww '@##'
    exits 1 wwsim test --circuit wire.ww --filter t
    sed -i 1d a.wwtest
    exits 0 wwsim test --circuit other.ww
    refuses 2 'also an input' wwsim test --circuit other.ww --junit other.ww
}

@test "--json gives each test's status and report" {
    script 'test "good"' 'expect heads 0' 'test bad' 'expect heads 1'
    echo nonsense >b.wwtest
    exits 2 wwsim test --json
    is_equal "$(jq -c '[.passed, .failed, (.tests | map([.name, .line, .status]))]' "$OUT")" \
        '[1,2,[["\"good\"",2,"passed"],["bad",4,"failed"],["cannot be run",1,"error"]]]'
    jq -r '.tests[1].report' "$OUT" | grep -q 'a.wwtest:5: expected heads 1'
}
