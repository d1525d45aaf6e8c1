#pragma once

#include "base/text.h"

// Whether text that looks like RLE has a header or a mark that no drawing would have.
bool rle_is_certain(Span content);
