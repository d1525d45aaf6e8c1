#!/usr/bin/env bats
# Files written by other programs. They are not ours to ship, and lie beside the repository.
load ../support/cli

SAMPLES=$ROOT/../shared/samples

@test "every sample .vox gives the expected voxels" {
    local checked=0
    while IFS=$'\t' read -r file voxels _ _ _ checksum _; do
        is_equal "$file $(summary '.heads + .tails + .conductors + .scenery' info "$SAMPLES/vox/$file")" "$file $voxels"
        ((checked += 1))
        ((voxels > 0)) || continue
        # Any colour will do as wire, since a picture shows scenery too.
        color=$(summary '.colors[0].color' info "$SAMPLES/vox/$file")
        size=$(summary '.size | reverse' info "$SAMPLES/vox/$file")
        wwsim "$SAMPLES/vox/$file" --conductor "$color" --head 010203 --tail 010204 --as-drawn -q -o layers.png
        is_equal "$file $(python -c "
from grids import *
import hashlib
Image.MAX_IMAGE_PIXELS = None
picture = Image.open('layers.png')
pixels = numpy.array(picture)
filled = pixels[..., 3] > 0 if 'empty=transparent' in picture.info['wwsim'] else pixels[..., :3].any(-1)
places = numpy.argwhere(filled.reshape($size)[:, ::-1])
lines = ''.join(f'{x} {y} {z}\n' for z, y, x in places - places.min(0))
print(hashlib.sha256(lines.encode()).hexdigest())")" "$file $checksum"
    done < <(tail -n +2 "$SAMPLES/vox/expected.tsv")
    is_equal $checked "$(find "$SAMPLES/vox" -name '*.vox' | wc -l)"
}

@test "NDCell's 3D circuit gives the counts of its README, in both neighbourhoods" {
    local checked=0
    while IFS='|' read -r _ generation with_26 with_18 _; do
        for engine in $ENGINES; do
            set -- "$SAMPLES/ndcell/wireworld_xor_3d.rle" -n "${generation// /}" --engine "$engine"
            is_equal "$(counts "$@") $(counts "$@" --neighborhood 18)" "[${with_26// /}] [${with_18// /}]"
        done
        ((checked += 1))
    done < <(grep '^| [0-9]' "$SAMPLES/ndcell/README.md")
    ((checked > 0))
}

@test "files as people save them give what their README says" {
    cd "$SAMPLES/as-saved" || return
    is_clock() { succeeds_silently wwsim diff --align clock.ww "$@"; }
    is_clock scaled4.png --cell-size 4
    is_clock white-heads.png --conductor 1446a0 --head ffffff --tail 3cdc14
    is_clock dot-wire.wi --states ' @*.'
    is_clock upper-T.txt --states ' HT.'
    is_clock digits.csv --states 0123
    for file in size-overlay.txt forum-paste.txt one-line.rle; do is_clock $file; done
    succeeds_silently wwsim diff strip-horizontal.png strip-right.ww --layers-across 2
    # An array's first row is y = 0, so this is the clock with its rows in the other order.
    succeeds_silently wwsim diff wire-is-1.npy <(head -1 clock.ww && tail -n +2 clock.ww | tac) --states 0231

    for pair in 'scaled4.png:--cell-size 4' 'wire-is-1.npy:--states 0231' 'dot-wire.wi:--states' \
        'digits.csv:--states 0123' 'labels.txt:2:11' clock.bmp:BMP goxel-export.txt:Goxel tdcz.vox:Teardown; do
        exits 2 wwsim "${pair%%:*}"
        complains "${pair#*:}"
    done
}

@test "Verilog as people write it gives what Icarus Verilog gives" {
    cp "$SAMPLES"/as-written/* .
    for build in 'sum - ascending-sum.v' 'next - offset-from-one.v' 'panel - keep-module.v' \
        't - power.v' 't - instance-array.v' '3_way_vote - top-digit.v' 't - unique-case.sv' \
        't - cleared-then-read.v' 't - hex-comment.v' 'line - bus-two-talkers.v' \
        'clocks clk clocks.v' 'count_ones - systemverilog-in-v.v' 'six clk self-clear.v'; do
        # shellcheck disable=SC2086 # three words
        python -m icarus compare 100 $build
    done
    for file in big-empty-rom.v file-parameter.v reset-to-one.v top-digit.v instance-array.v bench-in-file.v; do
        is_equal "$(summary .checks build $file)" '["netlist","icarus"]'
    done
    wwsim build netlist.blif -o either.vox
    printf '%s\n' 'circuit either.vox' 'table or' 'a b -> y' '0 0 -> 0' '0 1 -> 1' '1 0 -> 1' '1 1 -> 1' >or.wwtest
    wwsim test or.wwtest
}

@test "Verilog as people write it is refused with its cause and place" {
    cd "$SAMPLES/as-written" || return
    while read -r file complaint; do
        exits 2 wwsim build "$file" --no-icarus --seconds 2
        complains "$complaint"
    done <<'END'
hex-junk.v junk.hex:2: '12g4' is not a number
x-compare-float.v x-compare-float.v:3: 'open' comes from a comparison with x or z
x-case-query.v comes from a comparison with x or z
sensitivity-both-edges.v sensitivity-both-edges.v:3: this block reads 'd'
constant-and-gate.v constant-and-gate.v:2: 's' has several drivers
open-drain-unsized.v open-drain-unsized.v:2: 'line' is a tristate
misspelt.v misspelt.v:2: 'totl' has no driver
clock-unconnected.v 'u.clk' has no driver
two-blocks.v two-blocks.v:1: 'n[0]' has several drivers
primitive.v primitive.v:1: 'both' is a user-defined primitive
huge-ram.v huge-ram.v:2: the memory 'mem' has 2097152 bits
endless-loop.v over the limit of 2 seconds
END
}

@test "a half adder is built in a box one cell thick" {
    succeeds_silently wwsim build "$SAMPLES/as-written/flat-crossing.wwd" -q -o flat.ww
    is_equal "$(summary '.size[2]' info flat.ww)" 1
}

@test "a design that is too fast for a part is refused with a remedy that works" {
    cp "$SAMPLES"/as-written/too-fast.* .
    refuses 2 "through an 'and' whose other input is a 'clock12'" wwsim build too-fast.wwd
    sed -i 's/link d.out -> g.cin/link d.out -> slow.a/' too-fast.wwd
    printf '%s\n' 'part slow and' 'part c clock12' 'link c.out -> slow.b' 'link slow.out -> g.cin' >>too-fast.wwd
    wwsim test too-fast.wwtest
}

@test "the EPFL circuits give what Icarus Verilog gives" {
    for file in "$SAMPLES"/verilog/epfl/*.v; do
        python -m icarus compare 300 "$(sed -n 's/^module \([a-z0-9]*\).*/\1/p' "$file")" - "$file"
    done
}

@test "a RISC-V core gives the Fibonacci numbers in the cycles that Icarus Verilog does" {
    python -m icarus compare 2000 fibonacci clk "$SAMPLES"/verilog/fibonacci.v "$SAMPLES"/verilog/serv/*.v
    read -r latency cycle < <(summary '.timing | "\(.latency) \(.cycle)"' info built.vox)
    contains icarus.wwtest "expect valid fires at $(seq -s ' ' $((latency + 112 * cycle)) $((246 * cycle)) $((2000 * cycle)))"
}
