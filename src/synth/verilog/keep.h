// Keeps redundant logic. All that a wire with (* keep *) depends on is built as it is written, and
// is merged with nothing, however alike.
//
// Every tool on the way would merge gates that do the same, so they are made to differ. Each input
// of each such cell is ORed with a new input of the design, a mask. No tool can then tell that two
// copies agree, or that a vote among them is idle. At the very end the masks become 0.
#pragma once

#include "logic/logic.h"
#include "synth/verilog/module.h"

// Returns a new reference to an elaborated design, whose last so many inputs are masks. The design
// that is given stays as it is.
json_t *keep_add_masks(json_t *design, size_t *masks);
// Which nodes the kept wires of the module depend on. To be freed.
bool *keep_find_cone(const Logic *logic, const json_t *module) NEVER_NULL;
// The logic may then have gates that are alike, and must not be restated any more.
void keep_remove_masks(Logic *logic, size_t masks);
