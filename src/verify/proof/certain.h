// Extraction with nothing taken on trust.
#pragma once

#include "extract/extract.h"

// As extract_logic, but OUTPUT_UNSURE is false: any guards are proved to hold, or else the logic is
// read again without them.
bool extract_certainly(const Circuit *circuit, const Protocol *protocol, double deadline,
                       Extracted *extracted, Error *error);
// Logic with only the protocol's inputs and outputs. It fails unless rows keep out of each other's
// way. Free `logic` whatever the result.
bool extract_plainly(const Circuit *circuit, const Protocol *protocol, double deadline,
                     Logic *logic, Error *error);
