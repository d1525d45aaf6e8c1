// The small circuits of patterns/, built into the binary.
#pragma once

#include "base/text.h"

enum {
    LIBRARY_LEAST_RING = 12, // clockN is made to measure for any even N from here on
    LIBRARY_MOST_RING = 20000,
};

typedef struct {
    const char *name; // NULL ends the table
    const uint8_t *bytes;
    size_t size;
} LibraryPart;

// Made by scripts/embed-parts.sh.
extern const LibraryPart library_parts[];

// The text of such a clock, to be freed; NULL if the name is not of one.
char *library_make_clock(const char *name);
// NULL, with an error that lists the parts, if there is none of that name.
const LibraryPart *library_find(const char *name, Error *error);
