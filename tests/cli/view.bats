#!/usr/bin/env bats
# The real window, driven by xdotool.
load ../support/cli

setup_file() { start_display; }
teardown_file() { stop_display; }

open_viewer() {
    wwsim view "$@" --size 200x150 -o state.vox --picture picture.png >"$SCRATCH/printed" 2>"$SCRATCH/viewer" 3>&- &
    VIEWER=$!
    eventually xdotool search --onlyvisible --name ', generation [0-9]+ - wwsim'
    WINDOW=$(xdotool search --onlyvisible --name ' - wwsim')
    xdotool windowfocus --sync "$WINDOW" mousemove --window "$WINDOW" 100 75
}

close_viewer() {
    xdotool key q
    wait "$VIEWER"
}

# press_for FILE KEY...: the last key saves FILE.
press_for() {
    rm -f "$1"
    xdotool key "${@:2}"
    eventually test -e "$1"
}

title_matches() {
    xdotool getwindowname "$WINDOW" | grep -E "$1"
}

@test "N key presses and a save equal --steps N, on every engine" {
    wwsim "$PATTERNS/crossing.vox" -n 7 -o expected.vox
    for engine in $ENGINES; do
        open_viewer "$PATTERNS/crossing.vox" --engine "$engine"
        press_for state.vox n n n n n n n s
        close_viewer
        cmp state.vox expected.vox
    done
}

@test "a range of pulses goes on after a step back, and starts again after a reset" {
    wwsim "$PATTERNS/xor.ww" --pulse a@0c.. -n 6 -o expected.vox
    open_viewer "$PATTERNS/xor.ww" --pulse a@0c.. -n 1c
    press_for state.vox b b n n n s
    cmp state.vox expected.vox
    press_for state.vox r n s
    close_viewer
    cmp state.vox expected.vox
}

@test "--pulse is given anew after a reset" {
    wwsim "$PATTERNS/xor.ww" --pulse a --pulse b@2 -n 3 -o expected.vox
    open_viewer "$PATTERNS/xor.ww" --pulse a --pulse b@2
    press_for state.vox n n n s
    cmp state.vox expected.vox
    press_for state.vox r n n n s
    cmp state.vox expected.vox
    close_viewer
}

@test "it steps back, also over a click, and replays a row" {
    open_viewer "$PATTERNS/full-adder.wwtest" --row 2
    press_for state.vox n n n n n b b s
    close_viewer
    wwsim "$PATTERNS/full-adder.ww" --pulse cin -n 3 -o expected.vox
    wwsim diff state.vox expected.vox

    draw wire.ww '#####'
    open_viewer wire.ww --camera 0,90 --ortho
    xdotool key n click 1
    press_for state.vox n n b s
    draw expected.ww '#@~@#'
    wwsim diff state.vox expected.ww
    press_for state.vox b b s
    wwsim diff state.vox wire.ww
    close_viewer
}

@test "render draws what is on screen, from the options that E prints" {
    open_viewer "$PATTERNS/crossing.vox"
    xdotool mousedown 1 mousemove_relative 30 10 mouseup 1 click 4 mousedown 3 mousemove_relative 9 5 mouseup 3
    # The keys arrive together, with no frame between them.
    kill -STOP "$VIEWER"
    xdotool key n n k bracketleft e p
    kill -CONT "$VIEWER"
    eventually test -e picture.png
    close_viewer
    xargs wwsim render "$PATTERNS/crossing.vox" -o rendered.png <"$SCRATCH/printed"
    python -c "from grids import *
shown, rendered = (numpy.array(Image.open(name), int) for name in ('picture.png', 'rendered.png'))
assert abs(shown - rendered).mean() < 0.5, abs(shown - rendered).mean()"
}

@test "E repeats the row and the pulses, quoted for a shell" {
    open_viewer "$PATTERNS/adder4.wwtest" --row 2 --pulse 'a=3@1'
    press_for picture.png e p
    close_viewer
    contains "$SCRATCH/printed" ' --row 2 --pulse a=3@1 --steps '
}

@test "asked for speed, it makes thousands of generations a frame and says how many" {
    open_viewer "$PATTERNS/clock7.ww"
    xdotool key --repeat 9 plus
    xdotool key space
    eventually title_matches ' a second, generation [0-9]{8,}'
    close_viewer
}

@test "without OpenGL 4.0 it names the remedy" {
    MESA_GL_VERSION_OVERRIDE=3.3 refuses 3 LIBGL_ALWAYS_SOFTWARE=1 wwsim view "$PATTERNS/or.ww"
}

@test "it plays, pauses and resets" {
    open_viewer "$PATTERNS/clock7.ww"
    xdotool key plus plus space
    eventually title_matches 'generation [0-9]{2,}'
    press_for state.vox space s
    wwsim "$PATTERNS/clock7.ww" -n "$(summary .generation state.vox)" -o - --format vox | cmp - state.vox
    press_for state.vox r s
    wwsim "$PATTERNS/clock7.ww" -o - --format vox | cmp - state.vox
    close_viewer
}

@test "a click puts an electron on the cell under the pointer, and a cut uncovers another" {
    draw wire.ww 'layer 0' '#####' 'layer 1' '..#..'
    open_viewer wire.ww --camera 0,90 --ortho
    xdotool click 1
    press_for state.vox s
    draw expected.ww 'layer 0' '#####' 'layer 1' '..@..'
    wwsim diff state.vox expected.ww
    xdotool key r bracketleft click 1
    press_for state.vox s
    draw expected.ww 'layer 0' '##@##' 'layer 1' '..#..'
    wwsim diff state.vox expected.ww
    close_viewer
}

@test "it reloads a changed file with the camera kept, and keeps the circuit if the file is broken" {
    cp "$PATTERNS/crossing.vox" live.vox
    open_viewer live.vox
    press_for picture.png p
    mv picture.png unmoved.png
    xdotool mousedown 1 mousemove_relative 40 10 mouseup 1 click 4
    press_for picture.png p
    exits 1 cmp picture.png unmoved.png
    mv picture.png moved.png

    head -c 90 "$PATTERNS/crossing.vox" >live.vox
    eventually grep truncated "$SCRATCH/viewer"
    press_for state.vox s
    wwsim diff state.vox "$PATTERNS/crossing.vox"

    wwsim "$PATTERNS/crossing.vox" -o - | sed 's/^generation 0/generation 77/' | wwsim - -o live.vox
    eventually title_matches 'generation 77 '
    press_for picture.png p
    cmp picture.png moved.png
    close_viewer
}

@test "it builds a design again when one of its parts changes" {
    cp "$PATTERNS/diode.ww" part.ww
    printf '%s\n' 'wwsim design 1' 'part p part.ww' >inner.wwd
    printf '%s\n' 'wwsim design 1' 'part p inner.wwd' >live.wwd
    open_viewer live.wwd
    cp "$PATTERNS/xor.ww" part.ww
    shows_xor() { press_for state.vox s && wwsim diff state.vox "$PATTERNS/xor.ww"; }
    eventually shows_xor
    close_viewer
}

ticks_used() {
    awk '{ print $14 + $15 }' "/proc/$VIEWER/stat"
}

rests_for_a_second() {
    local before
    before=$(ticks_used)
    sleep 1
    (($(ticks_used) - before <= 1))
}

@test "it uses no processor time while paused" {
    open_viewer "$PATTERNS/rover.vox"
    eventually rests_for_a_second
    close_viewer
}

@test "with no display it points to render" {
    refuses 3 "'wwsim render'" env -u DISPLAY wwsim view "$PATTERNS/or.ww"
    DISPLAY=:9876 refuses 3 "'wwsim render'" wwsim view "$PATTERNS/or.ww"
}

@test "a key of the circuit, and a click on an input, wait for the clock" {
    printf '%s\n' 'wwsim 2' 'timing cycle 4' 'port a 2,0,0 in' '#####' >wire.ww
    wwsim wire.ww --pulse a@4 -n 5 -o expected.ww
    open_viewer wire.ww --camera 0,90 --ortho --key r=a
    press_for state.vox n r n n n n s
    wwsim diff state.vox expected.ww
    xdotool key shift+r n click 1
    press_for state.vox n n n n s
    wwsim diff state.vox expected.ww
    close_viewer
}
