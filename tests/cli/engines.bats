#!/usr/bin/env bats
# Finding GL, doing without it, and choosing an engine.
load ../support/cli

only_gl_42() {
    MESA_GL_VERSION_OVERRIDE=4.2 MESA_GLSL_VERSION_OVERRIDE=420 \
        MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader "$@"
}

# The loader gives up on a library that it finds and cannot read.
without_gl() {
    mkdir -p "$SCRATCH/broken"
    (cd "$SCRATCH/broken" && touch libEGL.so.1 libGL.so.1 libOpenGL.so.0 libGLESv2.so.2)
    LD_LIBRARY_PATH=$SCRATCH/broken "$@"
}

usable='[.engines[] | select(.usable) | .name] | join(" ")'

@test "all engines are usable with no display" {
    is_equal "$(summary "$usable" engines)" "$ENGINES"
    exits 0 wwsim engines
    prints 'GL devices, for --device'
}

@test "on GL 4.2, auto falls back to vertex and a named compute is an error" {
    is_equal "$(only_gl_42 summary .engine "$PATTERNS/clock6.ww" -n 9 --device 0)" vertex
    only_gl_42 refuses 3 'no OpenGL 4.3 context' wwsim "$PATTERNS/clock6.ww" -n 9 --engine compute
}

@test "without GL libraries the CPU engines work, and the rest say why not" {
    is_equal "$(without_gl summary "$usable" engines)" 'simd graph hashlife logic'
    without_gl succeeds_silently wwsim "$PATTERNS/clock6.ww" -n 1000 -o out.vox
    without_gl succeeds_silently wwsim "$PATTERNS/clock6.ww" --engine compute -o converted.vox
    without_gl refuses 3 'be loaded (package lib' wwsim "$PATTERNS/clock6.ww" -n 1 --engine compute
    without_gl refuses 3 'be loaded (package lib' wwsim "$PATTERNS/clock6.ww" -n 1 --engine fragment
    without_gl refuses 3 'be loaded (package lib' wwsim render "$PATTERNS/clock6.ww" -o clock.png
}

@test "where EGL has no driver, a hidden window serves" {
    wwsim "$PATTERNS/rover.vox" -n 50 -o expected.vox
    __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent exits 0 \
        xvfb-run -a wwsim "$PATTERNS/rover.vox" -n 50 --engine compute -v -o actual.vox
    cat "$OUT" "$ERR" | grep 'through GLFW window'
    cmp actual.vox expected.vox
}

@test "a device or kernel that is not there is an error" {
    refuses 3 'no device 99' wwsim "$PATTERNS/or.ww" -n 1 --device 99
    WWSIM_SIMD=mmx refuses 3 "no kernel 'mmx'" wwsim "$PATTERNS/or.ww" -n 1 --engine simd
}

@test "an oversized grid is refused with the limit and both numbers, and auto runs it" {
    draw vast.ww 'size 1000000 1000000 1000000' '~@#'
    refuses 3 'GL_MAX_3D_TEXTURE_SIZE is' wwsim vast.ww -n 1 --engine compute
    complains 'needs 1000000'
    is_equal "$(summary '[.engine, .heads]' vast.ww -n 1)" '["graph",1]'
}

@test "fragment refuses a grid that half floats cannot address" {
    draw long.ww 'size 2000 2000 1' '~@#'
    force_gl_renderer=Mali400 exits 3 wwsim long.ww -n 1 --engine fragment
    complains 'without highp'
}

@test "a ripple counter of 32 bits has counted rightly after 10^12 generations, and more" {
    python "$ROOT/scripts/patterns/workloads.py" counter32 >counter.ww
    # Its clock ticks every 38 generations, and so do the outputs that are set.
    shown() {
        wwsim counter.ww -n $(($1 * 38)) -q -o state.vox "${@:2}"
        summary '[.fires | to_entries[] | select(.key[0:1] == "q") | (.value | length) * pow(2; .key[1:] | tonumber)] | add' \
            trace state.vox -n 37
    }
    start=$(shown 100 --no-skip)
    for ticks in 26315789473 123456789012345678; do
        is_equal "$(shown $ticks)" $(((start + ticks - 100) % 2 ** 32))
    done
    printf '%s\n' 'circuit counter.ww' 'test t' "run $((38 * 2 ** 31 + 38000))" \
        "expect q31 fires 10 times since $((38 * 2 ** 31 + 38000 - 379))" >far.wwtest
    succeeds_silently wwsim test far.wwtest
    # Recorded throughout, each bit is set for half of the counter's whole period.
    printf '%s\n' 'circuit counter.ww' 'test t' "run $((38 * (2 ** 32 + 100) - 1))" \
        "expect q"{0,20,31}" fires $((2 ** 31)) times since 3800" >whole.wwtest
    succeeds_silently wwsim test whole.wwtest
}

@test "-v says why auto chose" {
    soup soup.npy 64 64 64
    exits 0 wwsim soup.npy -n 100 -v --threads 3
    complains 'engine simd on CPU'
    complains '3 threads'
    complains 'simd would take about'
}
