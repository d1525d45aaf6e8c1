// What wwsim_step does for the signals that are sampled, if any are.
#pragma once

#include "api/handle.h"

// Whether their wire is still there, and the rows up to a generation would not be too many to keep.
bool sampling_check(const wwsim_circuit *circuit, uint64_t last, Error *error);
bool sampling_watch(const wwsim_circuit *circuit, Error *error);
bool sampling_collect(wwsim_circuit *circuit, Error *error);
