// The files that `wwsim build` writes.
#pragma once

#include "cli/commands/build/arguments.h"
#include "formats/file_plan.h"
#include "formats/save.h"
#include "synth/product.h"

typedef struct {
    const BuildArguments *arguments;
    FilePlan plan;
    SaveOptions *saves; // of each -o
    const char *tested; // the circuit that --test names
} BuildOutputs;

// Finds out before any work whether all can be written. `design` is NULL unless the source is one.
// Free `outputs` whatever the result.
bool build_outputs_plan(BuildOutputs *outputs, const BuildArguments *arguments,
                        const Strings *sources, const char *design, Error *error);
// Fails if an output is one of these files, which the build turned out to read.
bool build_outputs_protect(BuildOutputs *outputs, const Strings *files_read, Error *error);
// `tests` lacks its `circuit` line.
bool build_outputs_write(const BuildOutputs *outputs, const Product *product, Error *error);
void build_outputs_free(BuildOutputs *outputs);
