#!/usr/bin/env bats
# PNG, NumPy and gzip as other programs write them, and files from earlier versions.
load ../support/cli

@test "NumPy arrays of any integer type and order load alike" {
    python -c "
from grids import *
cells = soup(3, 4, 50)
numpy.save('plain.npy', cells)
numpy.save('flat.npy', numpy.array([[2, 1], [0, 3]]))
numpy.save('float.npy', cells.astype('float32'))
numpy.save('seven.npy', numpy.array([[0, 7]]))
for number, kind in enumerate(['i1', '<u2', '>i4', '<i8']):
    numpy.save(f'c{number}.npy', cells.astype(kind))
    numpy.save(f'f{number}.npy', numpy.asfortranarray(cells.astype(kind)))"
    for file in [cf][0-3].npy; do
        wwsim "$file" -o - --format npy | cmp - plain.npy
    done
    draw flat.ww '.#' '~@'
    wwsim diff flat.npy flat.ww
    refuses 2 'not an integer type' wwsim float.npy
    refuses 2 'the value at [0][0][1]' wwsim seven.npy
}

@test "indexed, RGB, RGBA and grey pictures load" {
    python -c "
from grids import *
picture = Image.fromarray(numpy.array([[[255, 0, 0], [0, 0, 255]], [[0, 0, 0], [255, 255, 0]]], 'uint8'))
picture.save('rgb.png')
picture.convert('RGBA').save('rgba.png')
picture.convert('P').save('indexed.PNG', 'png')
Image.fromarray(numpy.array([[True, False]])).save('bits.png')"
    draw expected.ww '~@' '.#'
    for file in rgb.png rgba.png indexed.PNG; do
        succeeds_silently wwsim diff "$file" expected.ww
    done
    is_equal "$(counts bits.png --conductor ffffff)" '[0,0,1]'
}

@test "a stack of 256 layers with five million translucent voxels runs and keeps them" {
    python -c "
from grids import *
pixels = numpy.zeros((256, 256, 512, 4), 'uint8')
pixels[50:150, 50:150, 6:506] = 90, 140, 200, 0
pixels[50:150, 50:150, 6:506, 3] = 1 + numpy.arange(500) // 25
pixels[200, 9, :] = 0, 0, 0, 255
pixels[200, 9, :2] = (0, 255, 255, 255), (255, 255, 0, 255)
Image.fromarray(pixels.reshape(-1, 512, 4)).save('start.png', compress_level=1)
pixels[200, 9, :] = numpy.roll(pixels[200, 9, :], 100, 0)
Image.fromarray(pixels.reshape(-1, 512, 4)).save('end.png', compress_level=1)"
    succeeds_silently wwsim start.png --layers 256 --colors baker --neighborhood 18 -n 100 -o out.png
    prints '5000000 scenery'
    python -c "
from PIL import Image
assert Image.open('out.png').tobytes() == Image.open('end.png').tobytes()"
}

@test "a folder of slices loads back, at any scale and on any axis" {
    wwsim "$PATTERNS/rover.vox" -n 9 -o expected.png
    for axis in x y z; do
        wwsim "$PATTERNS/rover.vox" -n 9 --slices $axis --axis $axis --scale 3
        wwsim $axis -o actual.png
        cmp actual.png expected.png
    done
}

@test "an incomplete or mixed folder, and a lone slice, are refused" {
    wwsim "$PATTERNS/crossing.vox" --slices part
    wwsim "$PATTERNS/crossing.vox" -n 1 --every 1 --slices mixed
    mv part/z0001-g00000000.png lone.png
    refuses 2 'layer 1 of 0..2 is missing' wwsim part
    refuses 2 'differ in generation' wwsim mixed
    refuses 2 "only 1 of a circuit's 3 layers" wwsim lone.png
}

@test "gzip goes both ways, and content counts before the name" {
    wwsim "$PATTERNS/rover.vox" -o plain.vox -o packed.vox.gz
    gunzip <packed.vox.gz | cmp - plain.vox
    gzip <plain.vox >'wrong näme.RLE'
    wwsim diff 'wrong näme.RLE' plain.vox
    head -c 200 packed.vox.gz >short.vox.gz
    refuses 2 'truncated' wwsim short.vox.gz
}

@test "files saved by version 0.2.0 open whole" {
    for file in "$ROOT"/tests/kept/0.2.0.{vox,ww}; do
        is_equal "$(summary '[.size, .generation, .neighborhood, .inputs, .outputs, .timing[]]' info "$file")" \
            '[[300,3,2],1234567890123,18,["in"],["far end"],299,3,6]'
        wwsim diff "$file" "$ROOT/tests/kept/0.1.0.ww"
    done
    for file in "$ROOT"/tests/kept/0.{1,2}.0.png; do
        is_equal "$(summary '[.size, .generation, .neighborhood]' "$file")" '[[300,3,2],1234567890123,18]'
        wwsim diff "$file" "$ROOT/tests/kept/0.1.0.ww"
    done
}

@test "files saved by version 0.3.0 open whole, with their memories, displays and keys" {
    for file in "$ROOT"/tests/kept/0.3.0.{vox,ww}.gz; do
        is_equal "$(summary '[.generation, .timing.cycle, (.signals, .memories | keys)]' info "$file")" \
            '[6912,1152,["cpu.at","cpu.letter","cpu.seen[0]","cpu.seen[1]"],["cpu.ram","cpu.seen"]]'
        wwsim "$file" -q --pulse step@0c -n 3c --dump ram=ram.bin --dump seen=seen.hex -o "$(basename "$file" .gz)"
        is_equal "$(cat ram.bin seen.hex | xargs)" 'JBM!3 2'
    done
    wwsim diff 0.3.0.vox 0.3.0.ww
    grep -q '^key space step' 0.3.0.ww
    exits 0 wwsim play 0.3.0.vox -n 1c
    prints light
}

@test "the design of version 0.3.0 builds" {
    wwsim "$ROOT/tests/kept/0.3.0.wwd" -q --pulse step@0c..3c -n 6c --dump ram=ram.bin
    is_equal "$(cat ram.bin)" 'IBM!'
}

@test "the kept designs and tests pass, and a state that version 0.2.0 saved is never doubted" {
    exits 0 wwsim test "$ROOT/tests/kept"
    prints '4 passed'
    is_equal "$(summary '[.conductors, .scenery]' "$ROOT/tests/kept/0.2.0-near-colour.vox")" '[1,1]'
}

@test "files saved by version 0.1.0 open whole" {
    local expected='[[300,3,2],1234567890123,18,1,1,4,{"far end":[299,0,1],"in":[0,2,0]}]'
    for file in "$ROOT"/tests/kept/0.1.0.{vox,ww}; do
        is_equal "$(summary '[.size, .generation, .neighborhood, .heads, .tails, .conductors,
            (.ports | to_entries | sort_by(.key) | from_entries)]' info "$file")" "$expected"
    done
    wwsim diff "$ROOT"/tests/kept/0.1.0.{vox,ww}
    is_equal "$(summary '[.colors[] | .color + " " + .meaning] | sort' info "$ROOT/tests/kept/0.1.0.vox")" \
        '["#0080ff head","#33669980 scenery","#ff8000 conductor","#ffffff tail"]'
}
