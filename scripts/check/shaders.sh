#!/bin/sh
# Usage: shaders.sh SHADER...
# Validates each shader with every setting that selects other code.
set -eu

sizes='-DLAYERS=4 -DGROUP_COLUMNS=8'
for shader; do
    for settings in '-DNEIGHBORS=26 -DREACH=3 -DFLAT=0' '-DNEIGHBORS=18 -DREACH=2 -DFLAT=1' \
        '-DNEIGHBORS=6 -DREACH=1 -DFLAT=0'; do
        # shellcheck disable=SC2086 # one word a definition
        "$(dirname "$0")/../embed-shaders.sh" --expand "$shader" |
            glslangValidator -l --stdin -S "${shader##*.}" --quiet $sizes $settings ||
            { echo "$shader is not valid with $settings" >&2 && exit 1; }
    done
    case $shader in glsl/render/*)
        "$(dirname "$0")/../embed-shaders.sh" --expand "$shader" | sed '1s/.*/#version 300 es/' |
            glslangValidator -l --stdin -S "${shader##*.}" --quiet ||
            { echo "$shader is not valid in the page" >&2 && exit 1; }
        ;;
    esac
done
