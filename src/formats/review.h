// A file may be read without a fault, and still not as it was meant. The review notices a circuit
// that makes no sense, and names the option that would mend it.
#pragma once

#include "formats/reader.h"

// Adds doubts to what the reader has loaded from `content`.
bool review_reading(Reader *reader, Span content);
