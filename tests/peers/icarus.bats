#!/usr/bin/env bats
# Circuits built from Verilog, beside Icarus Verilog's run of the source.
load ../support/cli

@test "seeded random Verilog with registers, enables, resets and a memory" {
    for seed in {1..16}; do
        python -m icarus random "$seed" >random.v
        python -m icarus compare 100 random clk random.v
    done
}

@test "seeded random Verilog with both edges, divided and gated clocks, latches and buses" {
    for seed in {1..16}; do
        python -m icarus clocks "$seed" >random.v
        python -m icarus compare 100 random clk random.v
    done
}
