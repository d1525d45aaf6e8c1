#!/usr/bin/env bats
# No output damages an input, another output, or the file behind a descriptor.
load ../support/cli

# spares FRAGMENT COMMAND...: it is refused, and no file in the folder is made or changed.
spares() {
    cp -a . "$SCRATCH/before"
    refuses 2 "$@"
    diff -r --no-dereference . "$SCRATCH/before"
    rm -r "$SCRATCH/before"
}

@test "no output of test replaces a script, a circuit or a golden file" {
    cp "$PATTERNS"/xor.ww .
    mkdir kept
    cp xor.ww kept/1-a-2-t.actual.ww
    ln -s xor.ww link.xml
    ln xor.ww hard.xml
    printf '%s\n' 'circuit xor.ww' 'test t' 'expect state kept/1-a-2-t.actual.ww' 'expect state new.ww' >a.txt
    for report in xor.ww link.xml hard.xml a.txt kept/../kept/1-a-2-t.actual.ww new.ww; do
        spares 'also an input' wwsim test a.txt --junit $report --update
    done
    spares 'also an input' wwsim test a.txt --artifacts kept
    spares 'also an input' sh -c 'cat a.txt | wwsim test - --junit xor.ww'
    spares 'would write the same file' wwsim test a.txt --artifacts new --junit new/1-a-2-t.vcd
}

@test "the outputs of a run are checked against each other" {
    cp "$PATTERNS"/or.ww .
    ln -s a.vox link.ww
    spares 'named by both -o and --vcd' wwsim or.ww -o a.vox --vcd a.vox
    spares 'would write the same file' wwsim or.ww -o a.vox -o link.ww
    spares 'would write the same file' wwsim or.ww -n 20 --every 5 -o 'g{gen}.ww' --vcd g00000015.ww
    spares 'would write the same file' wwsim or.ww -n 3 --slices new -o new/z0000-g00000003.png
    spares 'would write the same file' wwsim or.ww --slices new -o new/../a.vox --vcd a.vox
    spares 'would write the same file' wwsim view or.ww -o a.png --picture ./a.png
    spares 'both go to standard output' wwsim or.ww -o - --vcd /dev/fd/1
    succeeds_silently wwsim or.ww -n 20 --every 5 -o 'g{gen}.ww' --vcd g00000016.ww
    succeeds_silently wwsim or.ww -o a.vox -o ./a.vox -o /dev/null --vcd /dev/null
}

@test "a sequence that would reach its input is refused before the first step" {
    cp "$PATTERNS/rover.vox" g00000010.rle
    wwsim "$PATTERNS/via.ww" --slices layers
    cp layers/z0000-g00000000.png f00000002.png
    spares 'would lose the scenery' wwsim g00000010.rle -n 20 --every 5 -o 'g{gen}.rle'
    spares 'also an input' wwsim render f00000002.png --layers 1 -n 5 -o 'f{frame}.png'
    spares 'also an input' wwsim layers/z0000-g00000000.png --layers 1 --slices layers
    spares 'its place among the slices' wwsim f00000002.png --layers 1 -o f00000002.png
}

@test "a link that waits under a later name of a sequence is not followed to the input" {
    cp "$PATTERNS/or.ww" .
    mkdir out
    ln -s ../or.ww out/z0000-g00000001.png
    refuses 2 'also an input' wwsim or.ww -n 2 --every 1 --slices out
    cmp or.ww "$PATTERNS/or.ww"
}

@test "standard output is not added to an input" {
    cp "$PATTERNS"/or.ww "$PATTERNS"/or.wwtest .
    for command in 'or.ww' 'or.ww -o -' 'info or.ww' 'diff or.ww or.ww' 'test' 'render or.ww -o -'; do
        spares 'also an input' sh -c "wwsim $command >>or.ww"
    done
}

@test "a name for an open descriptor is written through it" {
    wwsim "$PATTERNS/clock6.ww" -n 9 --vcd expected.vcd
    for command in '/dev/stderr 2>>log' '/dev/fd/3 3>>log' '/proc/self/fd/7 7>>log' 'log 2>>log'; do
        echo earlier >log
        sh -c "wwsim '$PATTERNS/clock6.ww' -n 9 -q --vcd $command"
        echo earlier | cat - expected.vcd | cmp - log
    done
    refuses 3 'Bad file descriptor' sh -c "wwsim '$PATTERNS/clock6.ww' --vcd /dev/fd/3 3<log"
    contains log earlier
}

@test "standard streams that do not block lose nothing" {
    soup start.npy 9 200 200
    python - <<'END'
import os, subprocess, time
for arguments in ['-', '-o', '-', '-q'], ['-', '-o', '-', '-q', '--format', 'ww']:
    data = open('start.npy', 'rb').read()
    expected = subprocess.run(['wwsim', *arguments], input=data, capture_output=True).stdout
    (source, feed), (drain, sink) = os.pipe(), os.pipe()
    os.set_blocking(source, False)
    os.set_blocking(sink, False)
    process = subprocess.Popen(['wwsim', *arguments], stdin=source, stdout=sink)
    os.close(sink)
    time.sleep(0.1)
    with open(feed, 'wb') as file:
        file.write(data)
    time.sleep(0.3)
    assert open(drain, 'rb').read() == expected and len(expected) > 65536 and process.wait() == 0
END
}

@test "a .vox written over itself keeps its palette numbers" {
    python -c "
from voxfile import *
save('n.vox', model((4, 1, 1), (0, 0, 0, 3), (1, 0, 0, 1), (2, 0, 0, 2), (3, 0, 0, 2)), palette('102030', '405060', '708090'))"
    draw expected.ww '#~@#'
    succeeds_silently wwsim n.vox --tail 3 --head 1 --conductor 2 -n 1 -o n.vox
    wwsim n.vox --tail 3 --head 1 --conductor 2 -q -o read.ww
    succeeds_silently wwsim diff read.ww expected.ww
    succeeds_silently wwsim diff n.vox expected.ww
}

@test "a .vox whose objects would be lost is not written over" {
    python -c "
from voxfile import *
part = model((2, 1, 1), (0, 0, 0, 1), (1, 0, 0, 1))
save('named.vox', part, scene((0, dict(_name='adder'))), palette())
save('two.vox', part, scene((0, {}), (0, dict(key=dict(_t='1 3 0')))), palette())"
    spares 'would lose its named objects' wwsim named.vox -o named.vox
    spares 'would lose its division into objects' wwsim two.vox -o two.vox
    cp "$PATTERNS/multiplier.vox" tiles.vox
    succeeds_silently wwsim tiles.vox -n 1 -o tiles.vox
}

@test "an .rle written over itself keeps its position, its grid and its text" {
    printf '%s\n' '#CXRLE Pos=-7,4' '#C mine' 'x = 4, y = 1, rule = WireWorld:P30,30' 'BA2C!' 'a remark' >a.rle
    wwsim a.rle -n 1 -o a.rle
    is_equal "$(cat a.rle)" $'#CXRLE Pos=-7,4 Gen=1\n#C mine\nx = 4, y = 1, rule = WireWorld:P30,30\nCBAC!\na remark'
    printf '%s\n' 'x = 4, y = 1, rule = WireWorld:T9,9' 'BA2C!' >centred.rle
    wwsim centred.rle -o centred.rle
    is_equal "$(head -2 centred.rle)" $'#CXRLE Gen=0\nx = 4, y = 1, rule = WireWorld:T9,9'
    printf '%s\n' 'Try this:' 'x = 4, y = 1' 'BA2C!' >paste.rle
    spares 'the text around the pattern' wwsim paste.rle -o paste.rle
}

@test "an array written over itself keeps its type, its shape and its numbers" {
    python -c "
import numpy
numpy.save('a.npy', numpy.asfortranarray(numpy.array([[3, 2, 1, 1], [0, 0, 0, 0]], '>i4')))
numpy.save('expected.npy', numpy.asfortranarray(numpy.array([[1, 3, 2, 1], [0, 0, 0, 0]], '>i4')))"
    succeeds_silently wwsim a.npy --states 0231 -n 1 -o a.npy
    cmp a.npy expected.npy
}

@test "ports whose names differ only in what VCD cannot spell stay apart" {
    draw wire.ww 'port "x y" 0,0,0' 'port x_y 1,0,0' "port x\$y 2,0,0" 'port x_y_2 3,0,0' '@###'
    wwsim wire.ww -n 5 --vcd wire.vcd
    vcd2fst wire.vcd wire.fst
    is_equal "$(fst2vcd wire.fst | awk '/^.var/ { print $5 }' | sort -u | wc -l)" 4
    contains wire.vcd ' b x_y '
}
