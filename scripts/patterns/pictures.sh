#!/bin/sh
# Usage: pictures.sh WWSIM FOLDER
# Draws the README's picture, and a small one of each circuit in patterns/.
set -eu
wwsim=$1
folder=$2
patterns=$(dirname "$0")/../../patterns
mkdir -p "$folder"

"$wwsim" render "$patterns/rover.vox" -n 40 --size 960x540 --samples 16 -o "$folder/hero.png"

for circuit in "$patterns"/*.ww "$patterns"/*.vox; do
    name=$(basename "${circuit%.*}")
    case $name in
    clock3) options='--camera -14,52 --labels' ;;
    # Labels would hide these.
    adder4) options= ;;
    counter) options='--camera 48,24' ;;
    multiplier) options='--camera -62,30 --zoom 2' ;;
    rover) options='-n 40' ;;
    *) options=--labels ;;
    esac
    # shellcheck disable=SC2086 # one word an option
    "$wwsim" render "$circuit" $options --size 320x180 --samples 16 -o "$folder/$name.png"
done
