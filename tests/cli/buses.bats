#!/usr/bin/env bats
# Buses that a circuit records, and waveforms.
load ../support/cli

KEPT=$ROOT/tests/kept

# changes FILE NAME: each time and value, as GTKWave reads them.
changes() {
    vcd2fst "$1" "$SCRATCH/a.fst" >/dev/null
    fst2vcd "$SCRATCH/a.fst" | awk -v name="$2" '
        $1 == "$var" { if ($5 == name) { id = $4; print $6 } }
        /^#/ { time = substr($0, 2) }
        /^b/ { if ($2 == id) print time ":" substr($1, 2) }' | xargs
}

@test "a bus keeps its order and range in every format that has ports" {
    wwsim "$KEPT/buses.vox" -q -o again.ww
    cmp again.ww "$KEPT/buses.ww"
    for file in "$KEPT"/buses.{vox,ww}; do
        is_equal "$(summary .buses info "$file")" '{"a":["a[0]","a[1]"],"y":["y[0]","y[-1]"],"c":["c[1]",null]}'
        is_equal "$(summary '.fires | [.["a[0]"], .["a[1]"], .["y[-1]"]]' trace "$file" --pulse a=1)" '[[],[0],[2]]'
    done
    refuses 2 "sets bit 0 of 'c', which has no port" wwsim "$KEPT/buses.ww" --pulse c=1
}

@test "a circuit that records no bus is written as version 2 wrote it" {
    wwsim "$KEPT/0.2.0.ww" -q -o again.ww
    cmp again.ww "$KEPT/0.2.0.ww"
    printf '%s\n' 'wwsim 2' 'port a[0] 0,0,0' 'bus a[0:1]' '#' >early.ww
    refuses 2 "a bus needs 'wwsim 3'" wwsim early.ww
}

@test "a waveform has each bus as a vector, with its range" {
    wwsim "$KEPT/buses.ww" --pulse a=1 --pulse a=2@4 -n 8 -q --vcd a.vcd
    is_equal "$(changes a.vcd a)" '[0:1] 0:01 1:00 4:10 5:00'
    is_equal "$(changes a.vcd y)" '[0:-1] 0:00 2:01 3:00 6:10 7:00'
    wwsim "$PATTERNS/adder4.vox" --pulse a=1,b=5 -n 200 -q --vcd sum.vcd
    changes sum.vcd s >sum.txt
    contains sum.txt ' 173:00110 '
}

@test "a run that resumes continues its waveform, and never erases one that it cannot" {
    cp "$PATTERNS/clock7.ww" .
    wwsim clock7.ww -n 100 -q --vcd whole.vcd
    wwsim clock7.ww -n 40 -q -o state.ww --vcd parts.vcd
    cp state.ww early.ww
    wwsim state.ww --until 100 -q -o state.ww --vcd parts.vcd
    firings() { awk '/^#/ { time = $0 } /^1/ { print time }' "$1"; }
    is_equal "$(firings parts.vcd)" "$(firings whole.vcd)"
    # The waveform may be ahead of the checkpoint.
    wwsim early.ww --until 100 -q --vcd parts.vcd
    is_equal "$(firings parts.vcd)" "$(firings whole.vcd)"

    wwsim clock7.ww -n 10 -q --vcd short.vcd
    cp short.vcd before
    refuses 2 'it ends before the run starts' wwsim state.ww -n 5 --vcd short.vcd
    cmp short.vcd before
}

@test "a waveform replaces no test, source or circuit" {
    for file in a.wwtest a.v a.hex a.vox; do
        echo kept >$file
        refuses 2 'would be lost' wwsim "$PATTERNS/or.ww" -n 1 --vcd $file
        is_equal "$(cat $file)" kept
    done
}
