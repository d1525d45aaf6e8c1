# For the tests of patterns/.

# has_listed_coverage SCRIPT...: each catches the share of its circuit's faults that the list gives.
has_listed_coverage() {
    local circuit percent
    # Each job would step a good machine of its own, and other tests keep the other cores busy.
    exits 0 wwsim faults --jobs 1 "$@"
    sed -n 's/.*\/\(.*\): .* caught by .*, \(.*%\)$/\1 \2/p' "$OUT" >measured
    is_equal "$(wc -l <measured)" $#
    while read -r circuit percent; do
        grep -F "]($circuit)" "$PATTERNS/README.md" >row
        contains row "| $percent |"
    done <measured
}
