#!/usr/bin/env bats
# The figures of patterns/README.md that take too long for `make test`.
load ../support/cli
load ../support/library

@test "the list gives the coverage of the multipliers' tests, with all their rows" {
    has_listed_coverage "$PATTERNS"/*multiplier.wwtest
}
