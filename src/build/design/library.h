// The small circuits of patterns/, built into the binary.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; // NULL ends the table
    const uint8_t *bytes;
    size_t size;
} LibraryPart;

// Made by scripts/embed-parts.sh.
extern const LibraryPart library_parts[];

// NULL, with an error that lists the parts, if there is none of that name.
const LibraryPart *library_find(const char *name, Error *error);
