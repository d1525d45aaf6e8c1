// A list that owns its strings.
#pragma once

#include "base/array.h"

typedef ARRAY(char *) Strings;

void strings_add(Strings *strings, const char *format, ...) PRINTF_LIKE(2, 3);
void strings_append(Strings *strings, const Strings *more);
// Frees all but the first so many.
void strings_truncate(Strings *strings, size_t count);
void strings_free(Strings *strings);
