// A list of distinct names, in which one is found in constant time. All zeroes is an empty list.
#pragma once

#include "base/map.h"
#include "base/text.h"

#define NAME_MISSING SIZE_MAX

typedef struct {
    Strings list;
    Map numbers; // a name's hash, or the next that is free -> its 1-based place in `list`
} Names;

// The name's place in the list, or NAME_MISSING.
size_t names_find(const Names *names, const char *name);
// Appends a copy of a name that is not yet in the list, and returns the copy, or NULL.
const char *names_add(Names *names, const char *name, Error *error);
// Appends a copy of the name unless it is there already.
bool names_include(Names *names, const char *name, Error *error);
void names_free(Names *names);
