#!/usr/bin/env bats
# The circuits of patterns/.
load ../support/cli

@test "every circuit passes, and has a test, a picture and a line in the list" {
    succeeds_silently wwsim test "$PATTERNS"
    for circuit in "$PATTERNS"/*.{ww,vox,wwd}; do
        name=$(basename "${circuit%.*}")
        [ "$name" != computer ] || continue # its tests are programs, which computer.bats runs
        prints "$name.wwtest"
        contains "$PATTERNS/README.md" "[$name]($(basename "$circuit"))"
        contains "$PATTERNS/README.md" "$(summary '.size | join("x")' info "$circuit")"
        [ -s "$ROOT/docs/pictures/$name.png" ]
    done
}

@test "all engines agree on them" {
    cp "$PATTERNS"/*.* .
    rm multiplier.* compact-multiplier.* decimal*
    succeeds_silently wwsim test --engine all
    for engine in simd graph; do wwsim test "$PATTERNS"/{*multiplier,decimal*}.wwtest --engine $engine; done
}

@test "cutting the wire beside a port turns each circuit's test red" {
    cp "$PATTERNS/rover.vox" .
    for script in "$PATTERNS"/*.wwtest; do
        circuit=$(awk '$1 == "circuit" { print $2 }' "$script")
        # The last port is cut off, so outputs come last.
        # shellcheck disable=SC2016 # jq's variable
        ports=$(summary '. as $info | [(.ports | keys_unsorted) - .outputs, .outputs] | add
            | map("--port \(.)=\($info.ports[.] | join(","))") | join(" ")' info "$PATTERNS/$circuit")
        timing=$(summary '.timing | to_entries | map(select(.value) | "\(.key)=\(.value)") | join(",")' \
            info "$PATTERNS/$circuit")
        wwsim "$PATTERNS/$circuit" -q -o whole.npy 2>/dev/null
        sed "s/^circuit .*/circuit cut.npy --timing $timing $ports/" "$script" >cut.wwtest
        cp whole.npy cut.npy
        exits 0 wwsim test cut.wwtest
        python -c "
import numpy
cells = numpy.load('whole.npy')
x, y, z = ${ports##*=}
state = cells[z, y, x]
cells[max(z - 1, 0):z + 2, max(y - 1, 0):y + 2, max(x - 1, 0):x + 2] = 0
cells[z, y, x] = state
numpy.save('cut.npy', cells)"
        exits 1 wwsim test cut.wwtest
    done
}

@test "the list gives each circuit's coverage" {
    cp "$PATTERNS"/*.* .
    # A few rows of the multiplier catch all that its 65,536 do, in a fortieth of the time.
    sed -i 's/for all/for 128 random/' multiplier.wwtest
    exits 0 wwsim faults "$PWD"
    sed -n 's/.*\/\(.*\): .* caught by .*, \(.*%\)$/\1 \2/p' "$OUT" >measured
    is_equal "$(wc -l <measured)" "$(find "$PATTERNS" -name '*.wwtest' | wc -l)"
    while read -r circuit percent; do
        grep -F "]($circuit)" "$PATTERNS/README.md" >row
        contains row "| $percent |"
    done <measured
}

@test "the generated circuits are what their generator makes" {
    python "$ROOT/scripts/patterns/generate.py" "$(command -v wwsim)" .
    for file in *; do cmp "$file" "$PATTERNS/$file"; done
    [ -e multiplier.vox ]
}
