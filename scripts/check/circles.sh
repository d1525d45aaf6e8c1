#!/bin/sh
# Usage: circles.sh OBJECT...
# Checks that no files use each other in a circle. If there is one, tsort names its files.
set -eu

nm --extern-only --print-file-name "$@" | awk '
    { file = substr($1, 1, index($1, ":") - 1) }
    $(NF - 1) == "U" { users[++uses] = file; symbols[uses] = $NF; next }
    { home[$NF] = file }
    END { for (i = 1; i <= uses; i++) if (symbols[i] in home) print users[i], home[symbols[i]] }' |
    tsort >/dev/null
