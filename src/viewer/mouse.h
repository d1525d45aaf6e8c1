// The mouse: orbit, pan, zoom, point and click.
#pragma once

#include "viewer/state.h"

void mouse_install(Viewer *viewer);
bool mouse_pointed_cell(const Viewer *viewer, Vec3 *cell);
