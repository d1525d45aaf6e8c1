#!/usr/bin/env bats
# The render command. tests/unit/render.c checks the geometry.
load ../support/cli

render() {
    wwsim render --size 96x64 --samples 1 "$@"
}

pictures() {
    python -c "from grids import *
$1"
}

@test "a picture shows the state after the steps, on every engine" {
    wwsim "$PATTERNS/crossing.vox" -n 9 -o later.vox
    render later.vox -o expected.png
    for engine in $ENGINES; do
        render "$PATTERNS/crossing.vox" -n 9 --engine "$engine" -o actual.png
        cmp actual.png expected.png
    done
    render "$PATTERNS/crossing.vox" -o start.png
    exits 1 cmp start.png expected.png
}

@test "by default a flat, a cubic and a long circuit all fill the frame, and none is cut off" {
    for name in xor.ww rover.vox multiplier.vox; do
        render "$PATTERNS/$name" --background transparent -o picture.png
        pictures "
left, top, right, bottom = Image.open('picture.png').getchannel('A').point(lambda a: a == 255).getbbox()
assert 0 < left and right < 96 and 0 < top and bottom < 64
assert right - left > 60 or bottom - top > 40"
    done
}

@test "a sequence has a picture a generation, and a GIF the same frames in a loop" {
    render "$PATTERNS/clock6.ww" -n 5 -o 'frames/{gen}.png'
    render "$PATTERNS/clock6.ww" -n 5 -o clock.gif --fps 4
    pictures "
gif = Image.open('clock.gif')
assert (gif.n_frames, gif.size, gif.info['loop'], gif.info['duration']) == (6, (96, 64), 0, 250)
frames = [numpy.array(Image.open(f'frames/{number:08}.png'), int) for number in range(6)]
for number in range(6):
    gif.seek(number)
    errors = [abs(numpy.array(gif.convert('RGB')) - frame).mean() for frame in frames]
    assert numpy.argmin(errors) == number and errors[number] < 3, errors"
}

@test "an orbit turns the camera" {
    render "$PATTERNS/xor3d.ww" --camera 0,30 --orbit 360 --frames 4 -o 'a{frame}.png'
    render "$PATTERNS/xor3d.ww" --camera 90,30 --orbit 360 --frames 4 -o 'b{frame}.png'
    pictures "
a1, b0, b1 = (numpy.array(Image.open(f'{name}.png'), int) for name in ('a00000001', 'b00000000', 'b00000001'))
assert abs(a1 - b0).mean() < 0.1 and abs(a1 - b1).mean() > 1"
}

@test "labels, scenery and lights each change the picture" {
    render "$PATTERNS/rover.vox" -o plain.png
    for option in --labels --no-scenery --light=5,5,30:ff0000 --ortho --zoom=2 --clip=z=0..4; do
        render "$PATTERNS/rover.vox" $option -o other.png
        exits 1 cmp plain.png other.png
    done
}

@test "bad picture options are named" {
    cp "$PATTERNS/or.ww" .
    refuses 2 'needs -o' render or.ww
    refuses 2 'WIDTHxHEIGHT' render or.ww -o a.png --size 100
    refuses 2 'leaves nothing' render or.ww -o a.png --clip z=4..5
    refuses 2 'holds one picture' render or.ww -o a.png --orbit 90
    refuses 2 'raise --every' render or.ww -o a.gif -n 1e9
    folder_holds or.ww
}
