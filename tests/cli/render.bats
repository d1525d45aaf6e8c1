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
    assert numpy.argmin(errors) == number and errors[number] < 4, errors"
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

@test "--clip frames what is left" {
    draw two.ww 'layer 0' "#$(printf '.%.0s' {1..200})##" 'layer 1' "$(printf '.%.0s' {1..201})##"
    render two.ww --clip x=100..202 --background transparent -o picture.png
    pictures "
left, top, right, bottom = Image.open('picture.png').getchannel('A').point(lambda a: a == 255).getbbox()
assert bottom - top > 30 and top > 0 and bottom < 64"
}

@test "a replay is the same as the test's pulses and edits given by hand" {
    local shot=(--camera '0,60' --look-at '4,3,0' --distance 30 --background black --size 400x300)
    printf '%s\n' "circuit \"$PATTERNS/xor.ww\"" 'table t' 'a b -> out' 'for all a ^ b' \
        'test late' 'run 2' 'pulse b' 'run 3' 'cut 0,0,0..9,6,0' 'run 1' 'expect out silent' >xor.wwtest
    wwsim render xor.wwtest --row 3 -n 2 "${shot[@]}" -o row.png
    wwsim render "$PATTERNS/xor.ww" --pulse a -n 2 "${shot[@]}" -o a.png
    wwsim render xor.wwtest --filter late --from 4 "${shot[@]}" -o 'late{gen}.png'
    folder_holds a.png late00000004.png late00000005.png late00000006.png row.png xor.wwtest
    pictures "
def head(name):
    red, _, blue = numpy.array(Image.open(name), int)[40:].transpose(2, 0, 1)
    return numpy.argwhere(blue > red + 80)
assert abs(head('row.png').mean(axis=0) - head('a.png').mean(axis=0)).max() < 25
assert head('late00000004.png')[:, 0].mean() > head('a.png')[:, 0].mean() + 80
assert len(head('late00000006.png')) == 0"
    refuses 2 'pick one with --filter' render xor.wwtest -o a.gif
    refuses 2 'the table has 4 rows' render xor.wwtest --row 5 -o a.gif
    refuses 2 'past the end' render xor.wwtest --filter late --from 9 -o a.gif
}

# Prints the colours of three cells in a row, from the left, as a Python list.
three_colors() {
    wwsim render "$@" --camera 0,90 --ortho --background black --size 500x200 --look-at 2,0,0 -q -o row.png
    pictures "
picture = numpy.array(Image.open('row.png'), int)[:160]
rows, columns = numpy.nonzero(picture.sum(axis=2) > 120)
left, width = columns.min(), columns.max() - columns.min()
print([picture[int(numpy.median(rows)), left + width * tenth // 10].tolist() for tenth in (1, 5, 9)])"
}

@test "colours follow the piece, the layer, the delay and the activity" {
    draw pieces.ww '###.#'
    draw stairs.ww 'layer 0' '#....' 'layer 1' '..#..' 'layer 2' '....#'
    draw wire.ww 'port in 0,0,0' '#####'
    draw busy.ww '@##.#'
    pictures "
def apart(a, b):
    return abs(numpy.subtract(a, b)).max()
first, same, other = $(three_colors pieces.ww --color-by piece)
assert apart(first, same) < 12 and apart(first, other) > 60
for scale in $(three_colors stairs.ww --color-by layer), $(three_colors wire.ww --color-by delay):
    assert [numpy.argmax(color) for color in scale] == [2, 1, 0], scale
fired, also, idle = $(three_colors busy.ww --color-by activity -n 5)
assert min(fired[0], also[0]) > 2 * idle[0]
assert max(color[0] for color in $(three_colors busy.ww --color-by activity -n 20 --exposure 10)) < idle[0] + 12"
}

@test "a sheet has a panel for each layer with wire, and marks where the wire changes layer" {
    draw steps.ww 'layer 0' '#@.' 'layer 1' '..#' 'layer 5' '#..'
    wwsim steps.ww --sheet 'sheet{gen}.png' --scale 7 -n 1 --every 1
    wwsim steps.ww --sheet alone.png --scale 7 --slice 5
    pictures "
def cells(name, color):
    return (numpy.array(Image.open(name))[32:] == color).all(axis=2).sum()
HEAD, UP, DOWN, WIRE = (255, 255, 255), (0x08, 0xa8, 0x50), (0x18, 0x68, 0xe0), (0xe6, 0xb0, 0x4c)
mark = cells('sheet00000000.png', UP)
assert mark > 0 and cells('sheet00000000.png', DOWN) == mark
assert cells('sheet00000000.png', HEAD) == 49 - mark
assert cells('sheet00000000.png', WIRE) == 3 * 49 - mark
assert cells('sheet00000001.png', HEAD) == 2 * 49 - mark
assert cells('alone.png', WIRE) == 49"
    refuses 2 '.png' wwsim steps.ww --sheet sheet.jpg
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
