#!/bin/sh
# Usage: embed-shaders.sh SHADER...     prints C source with one string for each, as glsl_NAME_EXT
#        embed-shaders.sh --expand SHADER   prints one shader with its #include lines resolved
set -eu

expand() {
    awk -v folder="$(dirname "$1")" '
        /^#include "/ {
            split($0, quoted, "\"")
            file = folder "/" quoted[2]
            while ((status = (getline line < file)) > 0) print line
            if (status < 0) { print "cannot read " file > "/dev/stderr"; exit 1 }
            close(file)
            next
        }
        { print }' "$1"
}

if [ "$1" = --expand ]; then
    expand "$2"
    exit
fi
for shader; do
    text=$(expand "$shader")
    # Bytes, since C promises string literals of only 4095 characters.
    echo "const char glsl_$(basename "$shader" | tr . _)[] = {"
    printf '%s\n' "$text" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    echo "0};"
done
