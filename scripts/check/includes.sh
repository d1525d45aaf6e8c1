#!/bin/sh
# Checks that includes between the folders of src/ run one way, and that only cli/ prints or exits.
set -eu
cd "$(dirname "$0")/../../src"

# A folder may include itself and those of earlier levels.
levels='base os circuit image formats,gl engines sim verify,render viewer cli'

grep -rE '^#include "[a-z]+/' . | awk -F '[/"]' -v levels="$levels" '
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

if grep -rnE '\b(stdout|stderr)\b|\b(_?exit|printf|puts|putchar|perror)\(' . --exclude-dir=cli; then
    echo 'only src/cli may print or exit' >&2
    exit 1
fi
