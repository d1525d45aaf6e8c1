// Test results on the console, for people or as TAP.
#pragma once

#include "cli/command.h"
#include "verify/report/result.h"

typedef struct {
    FILE *stream;
    bool tap, quiet;
    size_t passed, failed;
    ExitCode code;
} Listing;

void listing_begin(const Listing *listing);
void listing_add_file(Listing *listing, const FileResult *file);
void listing_end(const Listing *listing);
