"""Prints the seconds that step_many takes for 100,000 circuits of 5x5x3 and 40 generations."""

import time

import numpy
import wwsim

stack = numpy.random.default_rng(1).choice(4, (100_000, 3, 5, 5), p=[0.6, 0.02, 0.02, 0.36])
start = time.perf_counter()
cells = wwsim.step_many(stack, 40)
print(time.perf_counter() - start)

for before, after in zip(stack[::1000], cells[::1000]):
    circuit = wwsim.Circuit(before)
    circuit.step(40)
    if (circuit.cells != after).any():
        raise SystemExit("step_many and step disagree")
