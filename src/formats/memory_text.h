// The `bank` and `memory` lines of debug_text.h. The words are those after the keyword.
#pragma once

#include "circuit/debug_info.h"

void memory_text_write(const DebugInfo *debug, FILE *stream);
bool memory_text_read_bank(DebugInfo *debug, const Strings *words, Error *error);
// Its banks must have been read.
bool memory_text_read_memory(DebugInfo *debug, const Strings *words, Error *error);
