#!/usr/bin/env bats
# Files as people make them. Each gives the clock below, or says what would.
load ../support/cli

# is_clock FILE [OPTION...]
is_clock() {
    draw "$SCRATCH/clock.ww" '.~@##...' '#....###' '.####...'
    succeeds_silently wwsim diff --align "$SCRATCH/clock.ww" "$@"
}

# doubts FRAGMENT FILE [OPTION...]: it is refused, unless it is said to be right.
doubts() {
    exits 0 wwsim --as-drawn "${@:2}"
    exits 2 wwsim "${@:2}"
    complains "$1"
}

# picture PYTHON: `pixels` is the clock, in the default colours.
picture() {
    python -c "
from grids import *
colors = {symbol: color for color, symbol in SYMBOLS.items()}
pixels = numpy.array([[colors[cell] for cell in row] for row in ('.~@##...', '#....###', '.####...')], 'uint8')
$1"
}

@test "an enlarged picture names its cell size, with or without grid lines" {
    picture "
for size in 2, 3, 4, 7:
    large = pixels.repeat(size, 0).repeat(size, 1)
    Image.fromarray(large).save(f'plain-{size}.png')
    lined = numpy.pad(large, ((0, 1), (0, 1), (0, 0)))
    lined[::size] = lined[:, ::size] = 60
    Image.fromarray(lined).save(f'lined-{size}.png')"
    for file in *.png; do
        doubts "use --cell-size ${file//[^0-9]/}" "$file"
        is_clock "$file" --cell-size "${file//[^0-9]/}"
        is_equal "$(summary .size "$file" --cell-size "${file//[^0-9]/}")" '[8,3,1]'
    done
    refuses 2 'would lose its layout' wwsim lined-4.png --cell-size 4 -o lined-4.png
    wwsim lined-4.png --cell-size 4 -q -o own.png
    wwsim diff own.png lined-4.png --cell-size 4
}

@test "a picture that was enlarged with smoothing names its cell size" {
    picture "
framed = Image.fromarray(numpy.pad(pixels, ((1, 1), (1, 1), (0, 0))))
for size in 5, 8, 12:
    for name in 'BILINEAR', 'BICUBIC', 'LANCZOS':
        framed.resize((10 * size, 5 * size), getattr(Image, name)).save(f'{name}-{size}.png')"
    for file in *.png; do
        exits 2 wwsim "$file" --colors classic
        complains "use --cell-size ${file//[^0-9]/}"
        is_clock "$file" --cell-size "${file//[^0-9]/}"
    done
}

@test "no colour scheme is suggested that finds no conductor" {
    picture "
own = {(255, 255, 0): (20, 70, 160), (0, 0, 255): (255, 255, 255), (255, 0, 0): (60, 220, 20), (0, 0, 0): (0, 0, 0)}
Image.fromarray(numpy.array([[own[tuple(pixel)] for pixel in row] for row in pixels], 'uint8')).save('own.png')"
    exits 2 wwsim own.png
    is_equal "$(grep -c -- --colors "$ERR")" 0
    doubts 'no conductor' own.png --colors golly
    complains '--conductor'
    is_clock own.png --conductor 1446a0 --head ffffff --tail 3cdc14
}

@test "layers side by side have z = 0 at the left, and y = 0 in the first row" {
    draw expected.ww 'size 5 2 2' 'layer 0' '.....' '~@#..' 'layer 1' '....#' '...#.'
    picture "
strip = numpy.array([[colors[cell] for cell in row] for row in ('~@#.....#.', '.........#')], 'uint8')
Image.fromarray(strip).save('strip.png')
Image.fromarray(strip.repeat(3, 0).repeat(3, 1)).save('large.png')"
    succeeds_silently wwsim diff strip.png expected.ww --layers-across 2
    succeeds_silently wwsim diff large.png expected.ww --layers-across 2 --cell-size 3
    doubts 'with --layers-across 2' strip.png --layers 2
    refuses 2 'do not divide' wwsim strip.png --layers-across 3
    refuses 2 'not both' wwsim strip.png --layers-across 2 --layers 2
}

@test "an array with other numbers names --states, and is written in them again" {
    python -c "
import numpy
numpy.save('own.npy', numpy.array([[0, 1, 1, 1, 1, 0, 0, 0], [1, 0, 0, 0, 0, 1, 1, 1], [0, 3, 2, 1, 1, 0, 0, 0]]))"
    doubts '--states 0231' own.npy
    is_clock own.npy --states 0231
    wwsim own.npy --states 0,2,3,1 -q -o copy.npy
    is_clock copy.npy --states 0231
    refuses 2 'four digits' wwsim own.npy --states ' HT.'
    refuses 2 'not four different characters' wwsim own.npy --states 0112
}

@test "a drawing in its own alphabet shows --states, which gives the circuit" {
    printf '%s\n' ' *@..' '.    ...' ' ....' >dots.wi
    printf '%s\n' ' TH..' '.    ...' ' ....' >upper.txt
    printf '%s\n' '_xoWW___' 'W____WWW' '_WWWW___' >own.wire
    printf '%s\n' '·○●██···' '█····███' '·████···' >blocks.txt
    printf '%s\n' '.BACC...' 'C....CCC' '.CCCC...' >letters.txt
    doubts "'*' touches wire, but is no state" dots.wi
    complains "--states ' @*.'"
    refuses 2 "--states ' HT.'" wwsim upper.txt
    complains 'upper.txt:1:2:'
    refuses 2 "--states '_oxW'" wwsim own.wire
    refuses 2 "11 of '█'" wwsim - < <(sed '1s/···/··█/' blocks.txt)
    doubts "--states '.ABC'" letters.txt
    is_clock dots.wi --states ' @*.'
    is_clock upper.txt --states ' HT.'
    is_clock own.wire --states _oxW
    is_clock blocks.txt --states '·●○█'
    is_clock letters.txt --states .ABC
}

@test "a size may share the first row, and a label is placed" {
    printf '%s\n' '12 3 ~@##' '    #    ###' '     ####' >sized.txt
    printf '%s\n' '.QE##...' '#....###.out' '.####...' >labelled.txt
    is_clock sized.txt
    refuses 2 "labelled.txt:2:10: 'o'" wwsim labelled.txt
    exits 0 wwsim labelled.txt --states .EQ#
    complains "line 2, column 10: 'o'"
}

@test "blanks among digits are empty cells, and keep their places" {
    printf '%s\n' ' 2133' '3    3333' ' 3333' >blanks.txt
    draw expected.ww '.~@##' '#....####' '.####'
    succeeds_silently wwsim diff blanks.txt expected.ww --states 0123
    wwsim blanks.txt --states ' 123' -q -o - | wwsim diff - expected.ww
}

@test "a grid of digits loads however its cells are parted" {
    printf '%s\n' 02133000 30000333 03333000 >together.txt
    sed 's/./&,/g; s/,$//' together.txt >commas.csv
    sed 's/./&;/g; s/0//g; s/$/\r/' together.txt >blanks.csv
    sed 's/./&\t/g' together.txt >tabs.tsv
    sed 's/./& /g; 1i 3 8' together.txt >sized.txt
    sed '1i 8 3' together.txt >sized-together.txt
    sed 's/./&.000e+00 /g; 1i # from NumPy' together.txt >reals.txt
    sed 's/./&, /g; s/.*/ [&],/' together.txt >list.txt
    for file in *; do
        refuses 2 '--states 0123' wwsim "$file"
        is_clock "$file" --states 0123
    done
    refuses 2 "'3' is not one of the digits" wwsim commas.csv --states 0124
    refuses 2 'gives the size 4 by 8' wwsim - --states 0123 < <(sed '1s/3/4/' sized.txt)
    sed '1s/^./#REF!/' commas.csv >broken.csv
    refuses 2 "'#REF!' is not a digit" wwsim broken.csv --states 0123
    refuses 2 ':4:1: a gap' wwsim - --states 0123 < <(cat commas.csv <(echo) commas.csv)
}

@test "RLE pasted from a forum or a chat loads" {
    local header='x = 8, y = 3, rule = WireWorld' cells=".BA2C\$C4.3C\$.4C!" fence='```'
    printf 'Code: Select all\n\n%s\n%s\n' "$header" "$cells" >forum.txt
    printf 'Try this:\n%s\n%s\n%s\n%s\nThanks!\n' "$fence" "$header" "${cells%!}" "$fence" >fenced.md
    printf '[code]%s\n%s[/code]' "$header" "$cells" >tagged.txt
    printf '> %s\r\n> %s\r\n' "$header" "$cells" >quoted.txt
    printf '%s\n%s\n' "${header// /$'\xc2\xa0'}" $'\xe2\x80\x8b'"$cells" >nbsp.rle
    printf '#C a clock %s %s' "$header" "$cells" >one-line.rle
    printf '%s:P20,20 %s' "$header" "$cells" >bounded.rle
    printf '%s%s' "$header" "$cells" >glued.rle
    printf '%s %s' "${header%,*}" "$cells" >no-rule.rle
    for file in *; do is_clock "$file"; done
    refuses 2 'B3/S23' wwsim - <<<"look: x = 3, y = 1, rule = B3/S23 3o!"
    refuses 2 'Wireworld++' wwsim - <<<"look: x = 3, y = 1, rule = Wireworld++ 3C!"
    cat forum.txt forum.txt >twice.txt
    doubts 'another pattern follows' twice.txt
}

@test "a format that wwsim does not read is named, with what to do" {
    picture "[Image.fromarray(pixels).save('clock.' + kind) for kind in ('bmp', 'jpg', 'gif', 'tiff', 'ppm')]"
    for file in clock.*; do refuses 2 'as a PNG' wwsim "$file"; done
    printf '# Goxel 0.11.0\n0 0 0 ffff00\n' >export.txt
    refuses 2 "Goxel's text export; export it as MagicaVoxel .vox" wwsim export.txt
    python -c "
from voxfile import *
save('game.vox', chunk('SIZE', ints(1, 1, 1)), chunk('TDCZ', ints(1, 1, 1)))"
    refuses 2 Teardown wwsim game.vox
    refuses 2 "run it with 'wwsim test'" wwsim "$PATTERNS/xor.wwtest"
}

@test "a macrocell's tags may be followed by a tab" {
    refuses 2 "'Generations'" wwsim - < <(printf '[M2]\n#R\tGenerations\n1 3 0 0 0\n')
    is_equal "$(printf '[M2]\n#R\tWireWorld\n#G\t7\n#Really a remark\n1 3 0 0 0\n' | summary .generation -)" 7
}

@test "options may follow the file whatever POSIXLY_CORRECT says" {
    printf '%s\n' "circuit \"$PATTERNS/or.ww\" --neighborhood 26" 'test t' 'expect heads 0' >a.wwtest
    is_equal "$(POSIXLY_CORRECT=1 summary .generation "$PATTERNS/or.ww" --steps 5)" 5
    POSIXLY_CORRECT=1 succeeds_silently wwsim test a.wwtest -q
}

@test "a hint is given only where it helps" {
    exits 0 wwsim "$PATTERNS/or.ww" -o a.ww --format rle
    complains '--format rle was ignored'
    succeeds_silently wwsim "$PATTERNS/or.ww" -o a.ww -o b --format vox
    exits 2 wwsim render "$PATTERNS/or.ww" --blorp 3
    is_equal "$(cat "$ERR")" "wwsim: error: unknown option '--blorp'"
    printf '%s\n' "circuit \"$PATTERNS/or.ww\"" 'test t' 'expect state a.mc' >a.wwtest
    exits 1 wwsim test
    prints 'a.mc is missing, and wwsim does not write that format'
}

@test "a no-break space is named, in a drawing, a design and a test" {
    local blank=$'\xc2\xa0'
    draw a.ww "port${blank}a 0,0,0" '#'
    refuses 2 U+00A0 wwsim info a.ww
    printf '%s\n' 'wwsim design 1' "part gate${blank}xor" >a.wwd
    refuses 2 U+00A0 wwsim info a.wwd
    printf '%s\n' "circuit \"$PATTERNS/or.ww\"" 'test t' "run${blank}5" >a.wwtest
    exits 2 wwsim test
    complains U+00A0
}
