// What a machine shows, as lines of text with no control characters.
#pragma once

#include "cli/commands/play/machine.h"

typedef enum {
    SCREEN_PLAIN,   // a pixel is '#' or '.'
    SCREEN_WIDE,    // two of those, which is about square
    SCREEN_BLOCKS,  // two block characters
    SCREEN_COMPACT, // half of one
} ScreenStyle;

// Only the last `text_lines` of its text are shown. To be freed.
char *screen_describe(const Machine *machine, ScreenStyle style, size_t text_lines) NEVER_NULL;
// The largest form that fits in so many rows, with `footer` at the end. To be freed.
char *screen_fit(const Machine *machine, size_t rows, bool has_blocks,
                 const char *footer) NEVER_NULL;
