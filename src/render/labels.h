// The ports' names, pinned to their cells.
#pragma once

#include "circuit/circuit.h"
#include "image/image.h"
#include "render/shot.h"

// Labels never cover each other: one that finds no room near its port is left out.
void labels_draw(Image *overlay, const Shot *shot, const Ports *ports);
