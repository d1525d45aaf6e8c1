#!/bin/sh
# Usage: page.sh FOLDER SCRIPT.ts...
# Lints the scripts of the page. Debian's ESLint reads no TypeScript, so it gets them in FOLDER,
# with the types taken out and the newer syntax spelled out.
set -eu
folder=$1
shift

clang-format --dry-run --Werror "$@"
rm -rf "$folder"
esbuild "$@" --target=es2019 --supported:bigint=true --log-level=warning --outdir="$folder"
# A Node.js that is not Debian's does not look there by itself.
NODE_PATH=/usr/share/nodejs eslint --format unix --no-eslintrc --no-ignore \
    --config "$(dirname "$0")/eslint.json" "$folder"
