// The expectations that look at every cell, judged on all the copies: heads, period and state.
#pragma once

#include "verify/faults/fault_sim.h"
#include "verify/script/script.h"

// `failing` has a place for each group, which starts empty. Leaves the copies as they were.
bool state_check(FaultSim *sim, const Step *step, Lanes *failing, Error *error);
