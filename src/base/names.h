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
size_t names_find_span(const Names *names, Span name);
bool names_have(const Names *names, Span name);
// Appends a copy of a name that is not yet in the list, and returns the copy, or NULL.
const char *names_add(Names *names, const char *name, Error *error);
// The name's place, once a copy has been appended if it was missing. For small lists.
size_t names_include(Names *names, Span name);
void names_free(Names *names);
