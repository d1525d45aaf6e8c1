// Fault collapsing: finds the cuts that no port can tell apart, so that one can stand for all.
//
// Take a stretch of plain wire: conductors with two neighbours each, which no test pulses or edits.
// A cut anywhere but at its two ends leaves a stub on either side. Electrons in a stub only ever
// travel away from its root, so the rest of the circuit behaves the same however long each stub is.
// Only a test that counts or compares all cells can see the difference.
#pragma once

#include "verify/faults/damage.h"

// Sets each fault's leader: the first of those that act alike. `edited` has the tests' boxes.
bool collapse_cuts(const Damage *damage, const Box *edited, size_t edit_count, uint32_t *leaders,
                   Error *error);
