// Test results on the console, for people, or as TAP or JSON.
#pragma once

#include "cli/command.h"
#include "verify/report/result.h"

#include <jansson.h>

typedef struct {
    FILE *stream;
    bool tap, json, quiet;
    size_t passed, failed;
    ExitCode code;
    json_t *tests, *updated;
} Listing;

void listing_begin(Listing *listing);
void listing_add_file(Listing *listing, const FileResult *file);
void listing_end(const Listing *listing);
