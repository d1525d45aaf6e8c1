#!/bin/sh
# Usage: pictures.sh WWSIM FOLDER
# Draws the manual's pictures, and a small one of each circuit in patterns/.
set -eu
wwsim=$1
folder=$2
patterns=$(dirname "$0")/../../patterns
mkdir -p "$folder"

shot() {
    "$wwsim" render "$@" --samples 16
}

shot "$patterns/rover.vox" -n 40 --size 960x540 -o "$folder/hero.png"

computer=$(mktemp --suffix=.vox)
"$wwsim" build "$patterns/primes.v" -o "$computer"
shot "$computer" -n 1296130 --clip z=0..34 --size 960x540 -o "$folder/primes.png"

"$wwsim" build "$patterns/computer.wwd" -o "$computer"
game="$computer --engine logic --color-by module $(python3 -B "$(dirname "$0")/game.py" 300000)"
# shellcheck disable=SC2086 # one word an option
shot $game -n 300000c --camera 48,12 --size 960x540 -o "$folder/computer.png"
# shellcheck disable=SC2086 # one word an option
"$wwsim" render $game --from 140000c -n 300000c --every 1500c --fps 12 --stamp cycle \
    --background 20242e --camera -20,6 --clip x=560..1200 --zoom 1.08 --size 640x360 --samples 4 -o "$folder/computer.gif"
rm "$computer"

two='--pulse tick --pulse tick@180 -n 2000'
shot "$patterns/adder4.vox" --color-by delay --labels --size 640x360 -o "$folder/color-delay.png"
# shellcheck disable=SC2086 # one word an option
shot "$patterns/decimal-counter.wwd" $two --color-by activity --size 640x360 -o "$folder/color-activity.png"
shot "$patterns/full-adder.wwtest" --row 8 --labels --size 480x270 -o "$folder/sum.gif"
"$wwsim" "$patterns/full-adder.ww" --pulse a0 -n 12 --scale 14 --sheet "$folder/sheet.png"

page=$(mktemp --suffix=.html)
"$wwsim" render "$patterns/adder4.vox" --labels -o "$page"
/usr/bin/python3 -B "$(dirname "$0")/../page/screenshot.py" "$page" "$folder/page.png"
rm "$page"

"$wwsim" render "$patterns/scout.wwtest" --filter 'hit under way' --from 80 -n 140 --camera 15,48 \
    --size 400x225 --samples 4 -o "$folder/scout-hit.gif"

for rover in rover rugged-rover; do
    "$wwsim" faults "$patterns/$rover.wwtest" --fatal --filter 'lamp is lit' --size 480x270 -o "$folder/faults-$rover.png" ||
        [ $? = 1 ]
done
printf '%s\n' 'circuit or.ww' 'table t' 'a b -> out' 'for all a | b' |
    "$wwsim" faults - --circuit "$patterns/or.ww" -q --labels --size 480x270 -o "$folder/faults-or.png"

for circuit in "$patterns"/*.ww "$patterns"/*.vox "$patterns"/*.wwd; do
    name=$(basename "${circuit%.*}")
    case $name in
    computer) continue ;;
    # In so small a picture, labels would crowd these.
    adder4 | multiplier | seven-segment) options= ;;
    compact-multiplier | decimal) options='--color-by delay' ;;
    decimal-counter) options=$two ;;
    rover-monitor) options='-n 40 --clip z=0..10 --camera 32,48' ;;
    rover | rugged-rover | scout) options='-n 40' ;;
    *) options=--labels ;;
    esac
    # shellcheck disable=SC2086 # one word an option
    shot "$circuit" $options --size 320x180 -o "$folder/$name.png"
done
