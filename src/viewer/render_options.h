// The options with which `wwsim render` draws what the window shows.
#pragma once

#include "viewer/state.h"

// The camera moves by a hair, to one that the options give exactly.
void render_options_print(Viewer *viewer);
