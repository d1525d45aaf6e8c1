#!/bin/sh
# Usage: pictures.sh WWSIM FOLDER
# Draws the README's pictures, and a small one of each circuit in patterns/.
set -eu
wwsim=$1
folder=$2
patterns=$(dirname "$0")/../../patterns
mkdir -p "$folder"

"$wwsim" render "$patterns/rover.vox" -n 40 --size 960x540 --samples 16 -o "$folder/hero.png"

computer=$(mktemp --suffix=.vox)
"$wwsim" build "$patterns/primes.v" -o "$computer"
"$wwsim" render "$computer" -n 1368130 --clip z=0..34 --camera 24,42 --zoom 1.17 --look-at 118,56,12 \
    --size 960x540 --samples 16 -o "$folder/primes.png"
rm "$computer"

for rover in rover rugged-rover; do
    "$wwsim" faults "$patterns/$rover.wwtest" -q --filter 'lamp is lit' --size 480x270 -o "$folder/faults-$rover.png"
done
printf '%s\n' 'circuit or.ww' 'table t' 'a b -> out' 'for all a | b' |
    "$wwsim" faults - --circuit "$patterns/or.ww" -q --labels --size 480x270 -o "$folder/faults-or.png"

for circuit in "$patterns"/*.ww "$patterns"/*.vox "$patterns"/*.wwd; do
    name=$(basename "${circuit%.*}")
    case $name in
    clock3) options='--camera -14,52 --labels' ;;
    # Labels would hide these.
    adder4 | compact-multiplier | decimal | seven-segment) options= ;;
    decimal-counter) options='--pulse tick --pulse tick@180 -n 2000' ;;
    rover-monitor) options='-n 40 --clip z=0..10 --camera 32,48' ;;
    counter) options='--camera 48,24' ;;
    multiplier) options='--camera -62,30 --zoom 2' ;;
    rover | rugged-rover) options='-n 40' ;;
    *) options=--labels ;;
    esac
    # shellcheck disable=SC2086 # one word an option
    "$wwsim" render "$circuit" $options --size 320x180 --samples 16 -o "$folder/$name.png"
done
