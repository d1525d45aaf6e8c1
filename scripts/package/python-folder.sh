#!/bin/sh
# Usage: python-folder.sh PREFIX
# Prints the folder under PREFIX in which python3 looks for modules, or else Debian's name for it.
set -eu
python3 -c '
import site, sys
folders = [*site.getsitepackages(), site.getusersitepackages()]
print(next(folder for folder in folders if folder.startswith(sys.argv[1] + "/lib/")))
' "$1" 2>/dev/null || echo "$1/lib/python3/dist-packages"
