// Outputs that are a sequence of files, with a number in each name.
#pragma once

#include "base/text.h"

#define GENERATION_MARK "{gen}"
#define FRAME_MARK "{frame}"

enum {
    NUMBER_DIGITS = 8 // at least
};

// Replaces each `mark` with the number.
char *numbered_path(const char *pattern, const char *mark, uint64_t number) NEVER_NULL;
