#!/usr/bin/env bats
# Memory caps and injected faults, neither of which a sanitizer's runtime allows.
load ../support/cli

# capped MEGABYTES COMMAND...: the cap on processor time only catches a reader that expands.
capped() (
    ulimit -v $(($1 * 1000)) -t 10
    "${@:2}"
)

@test "a small file that describes too much is refused under a 1 GB cap" {
    { printf '[M2]\n#R WireWorld\n1 3 3 3 3\n' && seq 19 | awk '{ print $1 + 1, $1, $1, $1, $1 }'; } >bomb.mc
    { echo 'x = 1, y = 1' && yes '1000000C$' | head -1000; } >bomb.rle
    echo '99999999999999999999C!' >count.rle
    head -c 400M /dev/zero | gzip -1 >bomb.gz
    draw bomb.ww 'size 2000000 1 1' '#'
    python -c "
from voxfile import *
import numpy, zlib
save('bomb.vox', model((1, 1, 1), (0, 0, 0, 6)), transform(0, 1), shape(40, 0),
     *(group(node, node + 1, node + 1) for node in range(1, 40)))
with open('bomb.npy', 'wb') as file:
    numpy.lib.format.write_array_header_1_0(file, dict(descr='|u1', fortran_order=False, shape=(9999,) * 3))
part = lambda name, data: struct.pack('>I', len(data)) + name + data + struct.pack('>I', zlib.crc32(name + data))
open('bomb.png', 'wb').write(b'\x89PNG\r\n\x1a\n' + part(b'IHDR', struct.pack('>IIBBBBB', 99999, 99999, 1, 0, 0, 0, 0))
                             + part(b'IDAT', zlib.compress(bytes(99))) + part(b'IEND', b''))"
    for file in bomb.* count.rle; do
        refuses 2 'limit' capped 1000 wwsim "$file"
    done
}

@test "a vast and nearly empty world takes little memory" {
    draw vast.ww 'size 2000 2000 1000' 'layer 999' '~@###'
    capped 100 wwsim vast.ww -n 2 -o vast.vox
    is_equal "$(capped 100 summary '[.size, .heads]' info vast.vox)" '[[2000,2000,1000],1]'
}

@test "running out of memory is one line and exit 3, and leaves the old file" {
    { echo 'x = 1, y = 1' && yes '100000C$' | head -1000; } >large.rle
    echo old >out.vox
    refuses 3 'out of memory' capped 60 wwsim large.rle -o out.vox
    refuses 3 'out of memory' capped 200 wwsim large.rle -o out.vox
    is_equal "$(cat out.vox)" old
    folder_holds large.rle out.vox
}

@test "a GL error at any point is one line and exit 3, and no result is written" {
    cc -shared -fPIC -o "$SCRATCH/fault.so" "$ROOT/tests/faults/gl_error.c"
    for engine in compute vertex fragment; do
        # The first call checks a new context, and if that fails the next route is tried.
        for call in 2 3 4 5 6; do
            GL_FAILS_AT=$call refuses 3 'ran out of memory while' env LD_PRELOAD="$SCRATCH/fault.so" \
                wwsim "$PATTERNS/clock6.ww" -n 100 --engine $engine -o out.vox
        done
    done
    GL_FAILS_AT=7 refuses 3 'ran out of memory while' env LD_PRELOAD="$SCRATCH/fault.so" \
        wwsim render "$PATTERNS/clock6.ww" --size 32x32 -n 2 -o out.gif
    folder_holds
}

@test "a test keeps only the firings that it reads" {
    draw rings.ww 'port a 0,0,0' 'port b 1,0,0' '#' '~@'
    printf '%s\n' 'circuit rings.ww' 'test t' 'run 3e7' 'expect heads 1' 'expect a is tail' 'expect b silent since 3e7' >a.wwtest
    exits 1 capped 60 wwsim test --no-skip --threads 1
    prints 'actual: 1 time by generation 30000000'
}

@test "two boxes of wire do not get past the limit on cells" {
    draw vast.ww 'size 1000 1000 1000' '#'
    printf '%s\n' 'circuit vast.ww' 'test t' 'wire 0,0,0..999,999,299' 'wire 0,0,300..999,999,599' 'expect heads 0' >a.wwtest
    exits 2 capped 1000 wwsim test
    complains 'a.wwtest:4: 600000000 cells or more is over the limit'
}

@test "a dense engine that would not fit under --memory is refused, and auto takes graph" {
    draw wide.ww 'size 2000 2000 100' '~@###'
    refuses 3 'the memory limit is 64 MiB' wwsim wide.ww -n 1 --engine simd --memory 64M
    is_equal "$(summary .engine wide.ww -n 1 --memory 64M)" graph
    refuses 2 'not a size' wwsim wide.ww --memory lots
}
