// Judges one test on many faulty copies of its circuit at once. A copy that has failed stops.
#pragma once

#include "engines/vector/instruction_set.h"
#include "verify/faults/fault_list.h"
#include "verify/faults/lanes.h"
#include "verify/script/script.h"

// A test that passes on its good machine.
typedef struct {
    const Circuit *circuit; // with the ports that the test names
    const Test *test;
    bool ports_only;   // nothing is judged that looks at other cells
    size_t first_rows; // unless 0, only so many of the table's are judged
    InstructionSet instruction_set;
} FaultTest;

typedef struct {
    Lanes caught;
    // These must be judged again. They have passed the first rows, or they have ended a `run until`
    // at another time than most, whose clock all must keep. For that reason not all are postponed.
    Lanes postponed;
} Verdicts;

bool batch_can_judge_first_rows(const Test *test);
// There are `verdicts` for every LANE_COUNT faults, and they start empty.
bool batch_judge(const FaultTest *fault_test, const FaultList *fault_list, const uint32_t *faults,
                 size_t count, Verdicts *verdicts, Error *error);
