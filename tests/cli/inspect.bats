#!/usr/bin/env bats
# info and diff.
load ../support/cli

@test "info lists counts, ports, pieces and wire ends" {
    draw two.ww 'port "é""q" 0,2,0' '~@#' '...' '##.'
    exits 0 wwsim info two.ww --json
    is_equal "$(jq -c '[.size, .heads, .tails, .conductors, .pieces, .ports, (.ends | sort)]' "$OUT")" \
        '[[3,3,1],1,1,3,2,{"é\"q":[0,2,0]},[[0,0,0],[0,2,0],[1,0,0],[2,2,0]]]'
    exits 0 wwsim info two.ww
    prints 'pieces        2'
    prints '2,2,0'
}

@test "diff compares states at equal coordinates, and nothing else" {
    draw a.ww 'generation 5' 'port p 0,0,0' '~@#'
    draw b.ww '....' '~@#.'
    draw c.ww '~#.#'
    succeeds_silently wwsim diff a.ww b.ww
    exits 1 wwsim diff a.ww c.ww
    is_equal "$(cat "$OUT")" '3 cells differ
  1,0,0: first head, second conductor
  2,0,0: first conductor, second empty
  3,0,0: first empty, second conductor'
}

@test "diff --align crops both to their wire" {
    draw a.ww '~@#'
    draw b.ww 'layer 3' '..~@#' '.'
    exits 1 wwsim diff a.ww b.ww
    exits 0 wwsim diff a.ww b.ww --align
}

@test "the picture of a difference has a colour for each kind" {
    draw a.ww '#@#.'
    draw b.ww '##.#'
    exits 1 wwsim diff a.ww b.ww -o diff.png
    python -c "
from PIL import Image
picture = Image.open('diff.png')
same, state, first, second = (
    picture.getpixel((picture.width * (2 * x + 1) // 8, picture.height // 2)) for x in range(4))
bright = lambda color: [channel > 200 for channel in color]
assert [bright(c) for c in (same, state, first, second)] == [[0, 0, 0], [1, 1, 0], [1, 0, 0], [0, 1, 0]]"
}

@test "the picture of a difference in three dimensions shows its height" {
    column() { draw "$1" 'layer 0' "$2" 'layer 1' '#' 'layer 2' '#' 'layer 3' "$3"; }
    column a.ww '#' '#'
    column low.ww '@' '#'
    column high.ww '#' '@'
    exits 1 wwsim diff a.ww low.ww -o low.png
    exits 1 wwsim diff a.ww high.ww -o high.png
    python -c "
from grids import *
def lowest_mark(name):
    return numpy.nonzero((numpy.array(Image.open(name)) == (255, 224, 32)).all(-1))[0].max()
assert lowest_mark('low.png') - lowest_mark('high.png') == 3 * 24"
}
