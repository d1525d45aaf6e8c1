#!/bin/sh
# Usage: assertions.sh FILE.bats...
# Bats ends a test when a command fails, but not one before an && or after a !. Such a line looks
# like an assertion and can never fail, so it is refused. Quotes, groups and conditions are exempt.
set -eu
awk '{
    code = $0
    gsub(/\047[^\047]*\047|"[^"]*"/, "", code)
    sub(/(^| )#.*/, "", code)
    while (gsub(/\([^()]*\)|\{[^{}]*\}/, "", code))
        continue
    if (code ~ /^ *! / || (code ~ / &&( |$)/ && code !~ /\|\||^ *(if|elif|while|until) /)) {
        print FILENAME ":" FNR ": a failure here would go unnoticed; give each command a line"
        found = 1
    }
} END { exit found }' "$@"
