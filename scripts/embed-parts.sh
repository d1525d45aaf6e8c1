#!/bin/sh
# Usage: embed-parts.sh CIRCUIT...
# Prints the C source of the table in src/synth/cells/library.h.
set -eu

echo '#include "synth/cells/library.h"'
echo 'const LibraryPart library_parts[] = {'
for file; do
    echo "{\"$(basename "${file%.*}")\", (const uint8_t[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo "}, $(wc -c <"$file")},"
done
echo '{0}};'
