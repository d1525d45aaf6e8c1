#!/bin/sh
# Usage: python-folder.sh PREFIX
# Prints the folder under PREFIX in which a python3 looks for modules, or else Debian's name for it.
# The first python3 on the path may be pyenv's or a virtual one, which looks only in its own folders.
set -eu
IFS=:
for folder in $PATH /usr/bin; do
    "$folder/python3" -c '
import site, sys
folders = [*site.getsitepackages(), site.getusersitepackages()]
print(next(folder for folder in folders if folder.startswith(sys.argv[1] + "/lib/")))
' "$1" 2>/dev/null && exit
done
echo "$1/lib/python3/dist-packages"
