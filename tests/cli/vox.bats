#!/usr/bin/env bats
# MagicaVoxel files as editors write them, and colours.
load ../support/cli

vox() {
    python -c "from voxfile import *
$1"
}

# The rows of each layer, top row first.
drawing() {
    wwsim "$@" -q -o - | sed '1,/^layer 0/d; s|^layer.*|/|' | xargs
}

@test "a file with no palette and no scene has the default palette" {
    vox "save('a.vox', model((4, 1, 1), (0, 0, 0, 36), (1, 0, 0, 211), (2, 0, 0, 6)))"
    is_equal "$(drawing a.vox)" '~@#.'
}

@test "instances are moved and turned" {
    # 17 turns x into y. The pivot is the corner of the middle voxel.
    vox "save('a.vox', model((3, 1, 1), (0, 0, 0, TAIL), (1, 0, 0, HEAD), (2, 0, 0, CONDUCTOR)),
     scene((0, dict(key=dict(_t='0 0 0'))), (0, dict(key=dict(_t='4 1 1', _r=17)))), palette())"
    is_equal "$(drawing a.vox)" '..... ..... ~@#.. / ....# ....@ ....~'
}

@test "hidden objects and layers are left out, and such a file is not overwritten" {
    vox "save('a.vox', model((1, 1, 1), (0, 0, 0, CONDUCTOR)),
     scene((0, {}), (0, dict(_hidden=1, key=dict(_t='1 0 0'))), (0, dict(layer=3, key=dict(_t='2 0 0')))),
     chunk('LAYR', ints(3) + dictionary(_hidden=1) + ints(-1)), palette())"
    is_equal "$(drawing a.vox)" '#'
    cp a.vox before.vox
    refuses 2 'would lose hidden objects' wwsim a.vox -n 1 -o a.vox
    cmp a.vox before.vox
}

@test "a named object of one wire voxel is a port" {
    vox "save('a.vox', model((1, 1, 1), (0, 0, 0, CONDUCTOR)), model((1, 1, 1), (0, 0, 0, SCENERY)),
     scene((0, {}), (0, dict(_name='süd', key=dict(_t='1 0 0'))), (1, dict(_name='bolt', key=dict(_t='2 0 0')))),
     palette())"
    is_equal "$(summary '[.ports, .scenery]' info a.vox)" '[{"süd":[1,0,0]},1]'
}

@test "where objects overlap the version says who wins, with a warning" {
    vox "for version in 150, 200:
    save(f'{version}.vox', model((1, 1, 1), (0, 0, 0, HEAD)), model((1, 1, 1), (0, 0, 0, TAIL)),
         scene((0, {}), (1, {})), palette(), version=version)"
    is_equal "$(drawing 150.vox --as-drawn) $(drawing 200.vox --as-drawn)" '~ @'
    exits 0 wwsim 200.vox --as-drawn
    complains 'objects overlap with different states'
}

@test "a truncated, looping or foreign file is named with the place and the cause" {
    head -c 100 "$PATTERNS/rover.vox" >short.vox
    vox "save('loop.vox', transform(0, 1), group(1, 0))"
    printf '\1\2\3 not voxels' >foreign.vox
    refuses 2 'short.vox: byte 100: the file is truncated' wwsim short.vox -o out.vox
    refuses 2 'has a cycle' wwsim loop.vox -o out.vox
    refuses 2 'foreign.vox: byte 0: not a MagicaVoxel file' wwsim foreign.vox -o out.vox
    folder_holds foreign.vox loop.vox short.vox
}

@test "a file with no wire lists its colours and the options, which then work" {
    vox "save('a.vox', model((3, 1, 1), (0, 0, 0, 1), (1, 0, 0, 2), (2, 0, 0, 2)), palette('123456', '00aa00'))"
    exits 2 wwsim a.vox
    complains '#00aa00            2 voxels  (palette number 2)'
    complains '--conductor'
    exits 0 wwsim info a.vox
    prints '--conductor'
    wwsim a.vox --conductor 2 --head '#123456' -n 1 -o b.vox
    is_equal "$(drawing b.vox)" '~@#'
}

@test "a shade off a state's colour is refused, until it is said to be wire or scenery" {
    vox "save('a.vox', model((2, 1, 1), (0, 0, 0, 1), (1, 0, 0, 2)), palette('ffff00', '0000ee'))"
    refuses 2 '#0000ee at 1,0,0 lies at the wire and is nearly the head colour' wwsim a.vox
    is_equal "$(counts a.vox --head 0000ff,0000ee)" '[1,0,1]'
    succeeds_silently wwsim a.vox --scenery 0000ee
    printf 'circuit a.vox\ntest quiet\nexpect heads 0\n' >a.wwtest
    exits 2 wwsim test
    sed -i '1s/$/ --scenery 0000ee/' a.wwtest
    exits 0 wwsim test
}

@test "a golden file that differs by a shade says so" {
    vox "save('golden.vox', model((2, 1, 1), (0, 0, 0, 1), (1, 0, 0, 2)), palette('ffff00', '0000ee'))"
    draw a.ww '#@'
    printf 'circuit a.ww\ntest same\nexpect state golden.vox\n' >a.wwtest
    exits 1 wwsim test
    prints 'nearly the head colour'
}

@test "a scheme that finds more wire is pointed out" {
    vox "save('a.vox', model((5, 1, 1), (0, 0, 0, 1), (3, 0, 0, 2), (4, 0, 0, 2)), palette('ffff00', 'ff8000'))"
    refuses 2 '--colors golly would find 2 wire cells' wwsim a.vox
    is_equal "$(counts a.vox --as-drawn)" '[0,0,1]'
}

@test "a circuit in the red and blue of MagicaVoxel's own palette is refused, with a remedy that works" {
    vox "save('a.vox', model((4, 1, 1), (0, 0, 0, 3), (1, 0, 0, 2), (2, 0, 0, 1), (3, 0, 0, 1)),
     palette('ffff00', '0000ee', 'ee0000'))"
    exits 2 wwsim a.vox --steps 1 -o b.vox
    complains '--head 0000ff,0000ee'
    complains '--tail ff0000,ee0000'
    wwsim a.vox --head 0000ff,0000ee --tail ff0000,ee0000 --steps 1 -q -o b.vox
    is_equal "$(drawing b.vox)" '#~@#'
}
