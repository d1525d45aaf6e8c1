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
