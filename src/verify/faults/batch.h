// Judges one test on up to 512 faulty copies of its circuit at once. A copy that has failed stops.
#pragma once

#include "engines/vector/instruction_set.h"
#include "verify/faults/fault_list.h"
#include "verify/faults/lanes.h"
#include "verify/script/script.h"

// A test that passes on its undamaged circuit.
typedef struct {
    const Circuit *circuit; // with the ports that the test names
    const Test *test;
    bool ports_only; // nothing is judged that looks at other cells
    InstructionSet instruction_set;
} FaultTest;

typedef struct {
    Lanes caught;
    // The copies keep one clock, so those that end a `run until` at another time than most must be
    // judged in another batch. Some copy is always judged.
    Lanes postponed;
} Verdicts;

// Lane i has the fault faults[i].
bool batch_judge(const FaultTest *fault_test, const FaultList *fault_list, const uint32_t *faults,
                 size_t count, Verdicts *verdicts, Error *error);
