// Notices a circuit that has several cells, or pixels, for each one that was meant.
#pragma once

#include "formats/reader.h"

enum {
    // How far smoothing can take the middle of a cell from its colour, in any channel, where cells
    // have three pixels or more.
    ENLARGEMENT_MOST_BLUR = 64
};

// The size of the equal blocks that all the wire is in, or 0.
int32_t enlargement_pitch(const Circuit *circuit);
// Adds a doubt to what the reader has loaded.
void enlargement_review(Reader *reader);
