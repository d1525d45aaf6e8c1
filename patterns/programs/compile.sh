#!/bin/sh
# Compiles a C program for computer.v. It needs clang and lld.
set -eu
if [ $# -lt 2 ] || [ "${1%.hex}" = "$1" ]; then
    echo "Usage: $0 OUTPUT.hex SOURCE.c... [CLANG'S OPTIONS]" >&2
    exit 2
fi
output=$1
shift
here=$(dirname "$0")
image=$(mktemp)
trap 'rm -f "$image"' EXIT

clang --target=riscv32-unknown-elf -march=rv32i -mabi=ilp32 -mno-relax -std=c11 -O2 -Wall -Wextra \
    -ffreestanding -nostdlib -ffunction-sections -fdata-sections -I "$here" \
    -fuse-ld=lld -T "$here/computer.ld" -Wl,--gc-sections,--oformat=binary \
    -o "$image" "$here/computer.c" "$here/builtins.c" "$@"
od --address-radix=n --output-duplicates --endian=little --format=x4 --width=4 "$image" | tr -d ' ' >"$output"
