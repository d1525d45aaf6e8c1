#!/usr/bin/env bats
# The circuits of patterns/.
load ../support/cli
load ../support/library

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
        name=$(basename "$script" .wwtest)
        circuit=$PATTERNS/$(awk '$1 == "circuit" { print $2 }' "$script")
        # The last port is cut off, so outputs come last.
        # shellcheck disable=SC2016 # jq's variable
        options=$(summary '. as $info | [(.ports | keys_unsorted) - .outputs, .outputs] | add
            | ["--timing", ($info.timing | to_entries | map(select(.value) | "\(.key)=\(.value)") | join(","))]
            + map("--port \(.)=\($info.ports[.] | join(","))") | join(" ")' info "$circuit")
        wwsim "$circuit" -q -o "$name.npy" 2>/dev/null
        sed "s/^circuit .*/circuit $name.npy $options/" "$script" >"$name.wwtest"
        echo "$name ${options##*=}" >>cuts
        exits 0 wwsim test "$name.wwtest"
    done
    python -c "
import numpy
for name, place in map(str.split, open('cuts')):
    cells = numpy.load(name + '.npy')
    x, y, z = map(int, place.split(','))
    state = cells[z, y, x]
    cells[max(z - 1, 0):z + 2, max(y - 1, 0):y + 2, max(x - 1, 0):x + 2] = 0
    cells[z, y, x] = state
    numpy.save(name, cells)"
    # A failure among these rows is one among all 65,536, which wwsim would go on to count.
    sed -i 's/for all/for 100 random/' ./*multiplier.wwtest
    for script in *.wwtest; do exits 1 wwsim test "$script"; done
}

@test "the list gives each circuit's coverage" {
    cp "$PATTERNS"/*.* .
    # These rows catch as much as all 65,536, which tests/manual/coverage.bats plays.
    sed -i 's/for all/for 128 random/' multiplier.wwtest
    sed -i 's/for all/for 500 random/' compact-multiplier.wwtest
    has_listed_coverage "$PWD"/*.wwtest
}

@test "the generated circuits are what their generator makes" {
    python "$ROOT/scripts/patterns/generate.py" "$(command -v wwsim)" .
    for file in *; do cmp "$file" "$PATTERNS/$file"; done
    [ -e multiplier.vox ]
}
