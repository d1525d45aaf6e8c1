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
        wwsim "$SAMPLES/vox/$file" --conductor "$color" --head 010203 --tail 010204 -q -o layers.png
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

    for pair in 'scaled4.png:--cell-size 4' 'wire-is-1.npy:--states 0231' 'dot-wire.wi:no conductor'; do
        exits 0 wwsim "${pair%:*}"
        complains "${pair#*:}"
    done
    for pair in 'digits.csv:--states 0123' 'labels.txt:2:11' clock.bmp:BMP goxel-export.txt:Goxel tdcz.vox:Teardown; do
        refuses 2 "${pair#*:}" wwsim "${pair%%:*}"
    done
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
