// The `part` line of a design.
#pragma once

#include "synth/design/design.h"

// `text` follows the word "part". Free `part` whatever the result.
bool part_line_parse(const char *design_path, Span text, PartLine *part, Error *error);
void part_line_free(PartLine *part);
