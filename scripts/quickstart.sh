#!/bin/sh
# Usage: quickstart.sh [test | computer]
# Installs what is missing, builds wwsim, and runs a bundled circuit or the tests, or builds the computer.
set -eu
cd "$(dirname "$0")/.."

case ${1:-run} in
run)
    scripts/packages.sh install build gl
    make -j"$(nproc)"
    set -x
    build/wwsim patterns/crossing.vox --steps 1000 -o build/out.vox --slices build/out/
    ;;
test)
    scripts/packages.sh install build gl test
    # Some tests spend most of their time waiting.
    make -j"$(($(nproc) + 1))" --output-sync=target test
    ;;
computer)
    scripts/packages.sh install build gl verilog
    make -j"$(nproc)" all computer
    echo 'To play: build/wwsim play build/computer.vox --speed 20000 --hold 0'
    ;;
*)
    echo "usage: $0 [test | computer]" >&2
    exit 2
    ;;
esac
