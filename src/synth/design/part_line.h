// The `part` line of a design.
#pragma once

#include "synth/design/design.h"

// `text` follows the word "part". Free `part` whatever the result.
bool part_line_parse(const char *design_path, Span text, PartLine *part, Error *error);
// The bare part that --inside names. It has no line.
PartLine part_line_of_hull(const char *path);
void part_line_free(PartLine *part);
