#!/usr/bin/env bats
# Unusual places to write, and writes that fail.
load ../support/cli

without_privilege() {
    if [ "$(id -u)" = 0 ]; then setpriv --bounding-set=-dac_override "$@"; else "$@"; fi
}

with_small_files() (
    ulimit -f 4
    "$@"
)

into_closed_pipe() {
    "$@" | true
    return "${PIPESTATUS[0]}"
}

@test "a full disk is one line and exit 3" {
    refuses 3 'No space left on device' wwsim "$PATTERNS/or.ww" -o /dev/full
    refuses 3 'No space left on device' wwsim "$PATTERNS/or.ww" -n 9 --vcd /dev/full
    refuses 3 'No space left on device' sh -c "wwsim info '$PATTERNS/or.ww' >/dev/full"
}

@test "a file-size limit leaves the old file whole, and no temporary one" {
    echo old >out.vox
    refuses 3 'out.vox: cannot write: File too large' \
        with_small_files wwsim "$PATTERNS/rover.vox" -n 1 -o out.vox
    refuses 3 'File too large' with_small_files wwsim "$PATTERNS/multiplier.vox" --slices . --slice 0 --scale 4
    is_equal "$(cat out.vox)" old
    folder_holds out.vox
}

@test "a read-only folder or file is found before the run" {
    mkdir shut
    echo old >kept.vox
    chmod a-w shut kept.vox
    for output in --output=shut/a.vox --slices=shut --vcd=shut/a.vcd --output=kept.vox; do
        refuses 3 'Permission denied' without_privilege wwsim "$PATTERNS/or.ww" -n 1e18 --no-skip $output
    done
    folder_holds kept.vox
}

@test "a closed pipe is one line and exit 3" {
    refuses 3 'Broken pipe' into_closed_pipe wwsim "$PATTERNS/multiplier.vox" -o -
}

@test "a symbolic link is followed, and a file keeps its permissions" {
    mkdir real
    touch real/a.ww
    chmod 600 real/a.ww
    ln -s real/a.ww link.ww
    wwsim "$PATTERNS/or.ww" -o link.ww
    [ -L link.ww ]
    wwsim diff real/a.ww "$PATTERNS/or.ww"
    is_equal "$(stat -c %a real/a.ww)" 600
}

@test "a named pipe and /dev/null are written in place" {
    mkfifo pipe.ww
    cat pipe.ww >copy.ww &
    wwsim "$PATTERNS/or.ww" -o pipe.ww -o /dev/null
    wait $!
    [ -p pipe.ww ]
    [ -c /dev/null ]
    wwsim diff copy.ww "$PATTERNS/or.ww"
}

@test "writing onto the input keeps its comments, or is refused" {
    draw wire.ww '// mine' '~@#'
    wwsim wire.ww -n 1 -o wire.ww
    contains wire.ww '// mine'
    contains wire.ww '#~@'
    cp "$PATTERNS/rover.vox" rover.rle
    refuses 2 'would lose the scenery and the ports' wwsim rover.rle -o rover.rle
    refuses 2 'would lose the scenery' sh -c 'wwsim - -o rover.rle <rover.rle'
    refuses 2 'also an input' wwsim rover.rle --vcd rover.rle
    cmp rover.rle "$PATTERNS/rover.vox"
}

@test "no picture is written among the slices that are the input" {
    wwsim "$PATTERNS/via.ww" --slices layers
    cp -r layers before
    refuses 2 'slices of the input' wwsim layers -o layers/z0000-g00000000.png
    refuses 2 'slices of the input' wwsim render layers/ -o layers/view.png
    refuses 2 'also an input' wwsim layers -n 1 --slices ./layers
    diff -r layers before
}

@test "what is printed to a closed stream does not land in an output" {
    wwsim "$PATTERNS/clock6.ww" -n 9 --vcd open.vcd
    wwsim "$PATTERNS/clock6.ww" -n 9 --vcd closed.vcd -v 2>&-
    cmp closed.vcd open.vcd
    refuses 3 'standard output: cannot write' sh -c "wwsim '$PATTERNS/or.ww' -o - >&-"
}
