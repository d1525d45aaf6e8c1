#!/usr/bin/env bats
# Everything that runs on several threads, with no GL, so that ThreadSanitizer can watch it.
load ../support/cli

@test "the number of threads changes no cell, slice or waveform" {
    soup start.npy 150 130 130
    port=$(summary '.ends[0] | join(",")' info start.npy)
    for threads in 1 2 5; do
        succeeds_silently wwsim start.npy -n 40 --engine simd --threads $threads --port "p=$port" \
            --slices $threads --slice 0..29 -o $threads/end.vox --vcd $threads/p.vcd
    done
    diff -r 1 2
    diff -r 1 5
}

@test "the number of jobs changes no report" {
    wwsim test "$PATTERNS" --jobs 1 >one.txt
    wwsim test "$PATTERNS" --jobs 4 >four.txt
    cmp one.txt four.txt
}

@test "the number of jobs changes no fault's verdict" {
    for jobs in 1 3; do wwsim faults "$PATTERNS"/{full-adder,clock6}.wwtest --kind short --json -j $jobs >"$jobs.json"; done
    cmp 1.json 3.json
}
