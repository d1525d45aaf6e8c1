// Judges a test on one faulty copy, with the engines. They skip cycles, as a batch cannot.
#pragma once

#include "sim/sim.h"
#include "verify/faults/batch.h"

// Whether the test runs so far in one go that it must count on skipping.
bool alone_suits(const Test *test);
bool alone_judge(const FaultTest *fault_test, const FaultList *fault_list, size_t fault,
                 SimOptions options, bool *caught, Error *error);
