// Opens any circuit: a file in one of the formats, or a design, which is built on the way.
#pragma once

#include "formats/file_plan.h"
#include "formats/load.h"
#include "synth/design/fitting.h"
#include "synth/product.h"

extern const Format format_wwd;

// As load_path.
bool open_circuit(const char *path, const LoadOptions *options, Loaded *loaded, Error *error);
// The same, for a design that is not in a file, and so can use only built-in parts.
bool open_memory(const char *name, Span content, Loaded *loaded, Error *error);
// Fails unless the file is a design. Free `product`
// whatever the result.
bool open_design(const char *path, Confines *confines, Product *product, Error *error);
// The scenery of any circuit; or NULL.
Circuit *open_hull(const char *path, Strings *warnings, Error *error);

// Adds to the plan's inputs all that opening `path` reads: the file, and a design's parts.
bool open_plan_sources(FilePlan *plan, const char *path, Error *error);
