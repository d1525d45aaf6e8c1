#!/usr/bin/env bats
# The README, docs/ and --help say what the product does.
load ../support/cli

COMMANDS='run build test prove extract faults trace timing diff info render view play engines'

setup_file() { start_display; }
teardown_file() { stop_display; }

# The library, and a wwsim whose window is closed as soon as it opens.
as_a_reader() {
    cp "$PATTERNS"/*.* .
    mkdir "$SCRATCH/bin"
    cat >"$SCRATCH/bin/wwsim" <<END
#!/bin/sh
[ "\$1" = view ] || exec $(command -v wwsim) "\$@"
$(command -v wwsim) "\$@" &
viewer=\$!
while kill -0 \$viewer 2>/dev/null; do
    xdotool search --onlyvisible --name wwsim windowfocus key q 2>/dev/null
    sleep 0.2
done
wait \$viewer
END
    chmod +x "$SCRATCH/bin/wwsim"
    PATH=$SCRATCH/bin:$PATH
}

follow() {
    as_a_reader
    python "$ROOT/tests/support/manual.py" "$ROOT/$1"
}

@test "the README's examples run" {
    follow README.md
    wwsim diff out out.vox
    [ -s rover.png ]
}

@test "the examples of commands.md run, and the video has a frame a generation" {
    follow docs/commands.md
    is_equal "$(ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 clock.mp4)" 48
    is_equal "$(summary .generation state.vox)" 1000000
}

@test "the examples of formats.md run" {
    follow docs/formats.md
    [ -s starter.gif ]
}

@test "the examples of testing.md run" {
    follow docs/testing.md
    is_equal "$(summary .heads golden/quiet.ww)" 0
}

@test "the commands in the CI jobs of testing.md pass" {
    mkdir circuits wwsim
    cp "$PATTERNS"/xor.* circuits
    ln -s "$(dirname "$(command -v wwsim)")" wwsim/build
    grep -o 'wwsim/build/wwsim .*' "$ROOT/docs/testing.md" >job
    exits 0 bash -e job
    is_equal "$(grep -c '^3 passed, 0 failed' "$OUT")" 2
    xmllint --noout report.xml
}

@test "the examples of designs.md run" {
    follow docs/designs.md
    [ -s adder.png ]
}

@test "the examples of building.md run" {
    follow docs/building.md
    [ -s lights.vox ]
}

@test "the examples of hulls.md run" {
    follow docs/hulls.md
    [ -s braking.png ]
}

@test "the examples of memories.md run" {
    follow docs/memories.md
    is_equal "$(wwsim named.vox -q --dump ram=- | head -n 3 | xargs)" '48 41 4c'
}

@test "the examples of proving.md run" {
    follow docs/proving.md
    [ -s adder.aig ]
}

@test "the examples of debugging.md run" {
    follow docs/debugging.md
}

@test "the tutorial runs" {
    follow docs/tutorial.md
    [ -s hello.png ]
}

@test "the examples of rendering.md run" {
    follow docs/rendering.md
    [ -s turn/00000007.png ]
}

@test "the examples of pages.md run" {
    follow docs/pages.md
    [ -s sum.html ]
}

@test "the examples of playing.md run" {
    follow docs/playing.md
    is_equal "$(cat screen.txt)" $'screen\n.......#\n........\n(#) led'
}

# tests/package runs those of library.md, on an installed copy.
@test "the example of performance.md runs" {
    exits 0 follow docs/performance.md
    prints 'generation 1000000000000000'
}

@test "the examples of --help run" {
    as_a_reader
    for command in $COMMANDS; do
        wwsim "$command" --help | sed -n '/^Examples:/,$s/^  \(wwsim .*\)/\1/p' >"$SCRATCH/examples"
        [ -s "$SCRATCH/examples" ]
        while read -r example; do
            [[ $example == *' or.ww xor.ww'* || $example == *' rover.wwtest '*--fatal* ]] && code=1 || code=0
            exits "$code" bash -o pipefail -c "$example" </dev/null
        done <"$SCRATCH/examples"
    done
}

@test "the manual names every option, and no other" {
    for command in '' $COMMANDS; do wwsim ${command:+"$command"} --help; done |
        grep -oE -- '--[a-z][a-z-]*' | sort -u >offered
    grep -ohE -- '--[a-z][a-z-]*' "$ROOT"/docs/{commands,designs,building,memories,proving,formats,testing,debugging,rendering,pages,playing}.md |
        grep -vx -- --verilog-data-width | sort -u >named # which is objcopy's
    diff offered named
}

@test "every link in the manual leads to a file and a heading" {
    python - "$ROOT"/README.md "$ROOT"/{docs,patterns}/*.md <<'END'
import pathlib, re, sys
for page in map(pathlib.Path, sys.argv[1:]):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), (page, path)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (page, anchor)
END
}
