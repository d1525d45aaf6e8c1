// From a file, a folder of slices or standard input to a circuit.
#pragma once

#include "formats/file_plan.h"
#include "formats/table.h"

// A circuit without wire loads too; see load_require_sense. Free `loaded` whatever the result.
bool load_path(const char *path, const LoadOptions *options, Loaded *loaded, Error *error);
bool load_memory(const char *name, Span content, const LoadOptions *options, Loaded *loaded,
                 Error *error);

// The steps of those, for a caller that makes some circuits itself. The first reads a file or
// standard input, and the second replaces gzip by its content. The last applies the options to the
// circuit that the caller has put in `loaded`.
bool load_bytes(const char *path, Bytes *bytes, Error *error);
bool load_inflate(const char *name, Span *content, Bytes *storage, Error *error);
bool load_finish(const char *name, const LoadOptions *options, Loaded *loaded, Error *error);
// Adds the files that the options name to the plan's inputs.
bool load_plan_options(FilePlan *plan, const LoadOptions *options, Error *error);
// What messages call a path.
const char *load_name(const char *path);

void loaded_free(Loaded *loaded);
// Only what it takes to write over the file again: no circuit, and no warnings.
Loaded loaded_copy_for_saving(const Loaded *loaded);

// The error lists the colours that the file does have, and the options that would make them wire.
bool load_require_wire(const char *path, const Loaded *loaded, Error *error);
// Fails if the file looks misread.
bool load_require_no_doubt(const Loaded *loaded, Error *error);
// Both, as whatever runs or converts a circuit needs.
bool load_require_sense(const char *path, const Loaded *loaded, Error *error);
