# What the tests of the .wwtest language share. The circuit is two wires: a pulse at `in` reaches `out`
# 5 generations later, and one at `in2` reaches `out2`.

# script LINE...: they start at line 2.
script() {
    draw wire.ww 'port in 0,2,0' 'port out 5,2,0' 'port in2 0,0,0' 'port out2 5,0,0' '######' '.' '######'
    printf '%s\n' 'circuit wire.ww' "$@" >a.wwtest
}

# The leak checker sets ALL_ENGINES, since it cannot run where Mesa does.
passes() {
    script "$@"
    exits 0 wwsim test --engine "${ALL_ENGINES:-all}"
}

# fails FRAGMENT LINE...
fails() {
    script "${@:2}"
    exits 1 wwsim test && prints "$1" && prints '0 passed, 1 failed'
}

# is_invalid FRAGMENT LINE...
is_invalid() {
    script "${@:2}"
    exits 2 wwsim test && complains "$1"
}
