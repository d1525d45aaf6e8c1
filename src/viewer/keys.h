// The keyboard.
#pragma once

#include "viewer/state.h"

void keys_install(Viewer *viewer);

typedef struct {
    const char *keys, *action;
} KeyHelp;

// The mouse has lines too.
size_t keys_help_lines(void);
KeyHelp keys_help(size_t line);
