// Saving what the viewer shows.
#pragma once

#include "viewer/state.h"

void snapshot_state(Viewer *viewer);
void snapshot_picture(Viewer *viewer);
