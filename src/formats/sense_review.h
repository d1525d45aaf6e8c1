// A file may be read without a fault, and still not as it was meant. These checks notice a circuit
// that makes no sense, and name the option that would mend it.
#pragma once

#include "formats/reader.h"

// Adds warnings to what the reader has loaded.
void sense_review(Reader *reader);
