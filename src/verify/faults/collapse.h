// Fault collapsing: finds the cuts that no port can tell apart, so that one can stand for all.
//
// Take a stretch of plain wire: conductors with two neighbours each, which no test pulses or edits.
// A cut anywhere in it leaves at most a stub on either side. A stub is a head only just after its
// root was, when the root is a tail and cannot be excited. So the rest of the circuit behaves the
// same wherever the cut is, and only a test that counts or compares all cells can tell. A hit that
// takes nothing but cells of one stretch is such a cut too.
#pragma once

#include "verify/faults/fault_list.h"

// Sets each fault's leader: the first of those that act alike. `edited` has the tests' boxes.
bool collapse_cuts(const FaultList *fault_list, const Box *edited, size_t edit_count,
                   uint32_t *leaders, Error *error);
