// The chunk in which a .vox keeps signals and regions: the lines of debug_text.h, gzipped. They are
// too many for an object's name. Other programs skip the chunk, and drop it when they save.
#pragma once

#include "formats/reader.h"

// The caller frees `content`, whatever the result.
bool vox_names_encode(const DebugInfo *debug, Bytes *content, Error *error);
// The circuit has its cells.
bool vox_names_read(Reader *reader, Span content);
