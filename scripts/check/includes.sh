#!/bin/sh
# Usage: includes.sh OBJECT_FOLDER
# Checks that includes between the folders of src/ run one way, that GL stays where it belongs, and
# that only cli/ prints or exits.
set -eu
objects=$(realpath "$1")
cd "$(dirname "$0")/../.."

# A folder, with its sub-folders, may include itself and those of earlier levels.
levels='base os,logic circuit image formats,gl,extract engines sim synth render page verify viewer api cli'

grep -rE '^#include "[a-z]+/' src | grep -v '"glsl/' | awk -F / -v levels="$levels" '
    BEGIN {
        for (i = split(levels, level, " "); i; i--)
            for (j = split(level[i], folder, ","); j; j--) rank[folder[j]] = i
    }
    {
        split($0, quoted, "\"")
        used = substr(quoted[2], 1, index(quoted[2], "/") - 1)
    }
    used != $2 && !(rank[used] && rank[used] < rank[$2]) { print "against the order: " $0; wrong = 1 }
    END { exit wrong }'

# The compiler has listed those of our headers that each file sees.
for file in $(find src -name '*.c' | grep -vE '^src/(gl|engines/gpu|render|page/wasm|viewer)/'); do
    headers=$(sed -n 's/:$//p' "$objects/${file%.c}.d")
    # shellcheck disable=SC2086 # one word a header
    if grep -qE '^# *include .(epoxy|GLFW)/' "$file" $headers; then
        echo "$file sees a GL header" >&2
        exit 1
    fi
done

if grep -rnE '(^|[^/_[:alnum:]])(stdout|stderr)\b|\b(_?exit|printf|puts|putchar|perror)\(' src --exclude-dir=cli --exclude-dir=python; then
    echo 'only src/cli may print or exit' >&2
    exit 1
fi
