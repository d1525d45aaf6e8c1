// Fits a circuit's colours into the 255 entries of a .vox palette.
#pragma once

#include "circuit/circuit.h"

typedef struct {
    Color colors[PALETTE_SIZE]; // entry 0 is empty
    Map indices;                // every colour of the circuit -> its entry
    size_t merged;              // scenery colours that had to share an entry
} VoxPalette;

// A circuit that came from a .vox keeps its palette, since options name colours by their numbers.
// In any other, conductor, head and tail come first. The caller frees `indices`.
bool vox_palette_build(const Circuit *circuit, VoxPalette *palette, Error *error);
