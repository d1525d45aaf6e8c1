// The keyboard.
#pragma once

#include "viewer/state.h"

void keys_install(Viewer *viewer);
// A line a key, with a tab before what it does. The caller frees it.
char *keys_describe(void);
