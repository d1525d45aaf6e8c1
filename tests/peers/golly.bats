#!/usr/bin/env bats
# Against Golly, as Debian's package installs it.
load ../support/cli

GOLLY=/usr/share/golly

# golly GENERATIONS INPUT OUTPUT
golly() {
    bgolly -q -q -a RuleLoader -s $GOLLY/Rules/ -m "$1" -i "$1" -o "$3" "$2" >/dev/null
}

gather_circuits() {
    mkdir circuits
    cp $GOLLY/Patterns/WireWorld/* circuits
    unzip -qj circuits/*.zip '*.mc' -d circuits
    rm circuits/*.zip
    is_equal "$(find circuits -type f | wc -l)" 13
}

@test "extract says what Golly's gates compute" {
    for gate in 'AND &' 'OR |' 'XOR ^'; do
        exits 0 wwsim extract "$GOLLY/Patterns/WireWorld/gate-${gate% *}.mcl"
        prints "out_3 = a_3 ${gate#* } b_3"
    done
    exits 0 wwsim extract $GOLLY/Patterns/WireWorld/gate-NOT.mcl
    prints 'out_2 = !a_2'
}

@test "Golly's 13 circuits have bgolly's cells after 1, 100 and 5,000 generations" {
    gather_circuits
    for circuit in circuits/*; do
        start=$(summary .generation "$circuit")
        for generations in 1 100 5000; do
            golly $((start + generations)) "$circuit" expected.rle
            for engine in simd graph hashlife; do
                succeeds_silently wwsim "$circuit" -n $generations --engine $engine -o actual.rle.gz
                wwsim diff --align actual.rle.gz expected.rle
            done
        done
    done
}

@test "hashlife and auto have bgolly's cells on all 13 after 2^20 generations, also in little memory" {
    gather_circuits
    for circuit in circuits/*; do
        # The plain rule drops an .mcl file's board, on which Golly would not hash.
        bgolly -q -q -a RuleLoader -s $GOLLY/Rules/ -r WireWorld -i $((2 ** 20)) \
            -m $(($(summary .generation "$circuit") + 2 ** 20)) -o expected.rle "$circuit" >/dev/null
        for options in '' '--engine hashlife' '--engine hashlife --memory 16M'; do
            # shellcheck disable=SC2086
            succeeds_silently wwsim "$circuit" -n 2^20 $options -q -o actual.rle.gz
            wwsim diff --align actual.rle.gz expected.rle
        done
    done
}

@test "the GL engines have bgolly's cells on the Quinapalus computer after 5,000 generations" {
    golly 5000 $GOLLY/Patterns/WireWorld/primes.mc expected.rle
    for engine in compute vertex fragment; do
        wwsim $GOLLY/Patterns/WireWorld/primes.mc -n 5000 --engine $engine -o actual.rle
        wwsim diff --align actual.rle expected.rle
    done
}

@test "bgolly reads the RLE that wwsim writes" {
    soup start.npy 1 200 300
    wwsim start.npy -o start.rle
    golly 50 start.rle expected.rle
    wwsim start.npy -n 50 -o actual.ww
    wwsim diff --align actual.ww expected.rle
}

@test "bgolly refuses RLE of several layers, which it would scramble" {
    soup deep.npy 2 5 5
    wwsim deep.npy -q -o deep.rle
    exits 10 golly 1 deep.rle out.rle
    [ ! -e out.rle ]
}
