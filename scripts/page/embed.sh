#!/bin/sh
# Usage: embed.sh PAGE.html PART...
# Prints C source with the page as the string page_template. A line that has only a part's name in
# double braces becomes that file; WebAssembly is first compressed, and put in Base64.
set -eu

expand() {
    page=$1
    shift
    while IFS= read -r line; do
        for part; do
            case $line in "{{${part##*/}}}")
                case $part in
                *.wasm) gzip -9nc "$part" | base64 ;;
                *) cat "$part" ;;
                esac
                continue 2
                ;;
            esac
        done
        printf '%s\n' "$line"
    done <"$page"
}

text=$(expand "$@")
echo 'const unsigned char page_template[] = {'
printf '%s\n' "$text" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
