// What the script of a page is told: names, controls and times. script/manifest.ts has its type.
#pragma once

#include "circuit/circuit.h"
#include "page/options.h"

// JSON, to be freed; or NULL if the options name outputs that cannot be read as text.
char *manifest_describe(const Circuit *circuit, const PageOptions *options, Error *error);
