// What the reader and the writer of .ww text share.
#pragma once

#include "formats/format.h"

static const char ww_symbols[] = ".@~#"; // by state

bool ww_write(const Writer *writer);
