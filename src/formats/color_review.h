// Colours match exactly, so a circuit drawn a shade off would be misread. These checks say so.
#pragma once

#include "formats/reader.h"

// Adds doubts to what the reader has loaded.
bool color_review(Reader *reader);
void color_review_explain_no_wire(const Loaded *loaded, Error *error);
