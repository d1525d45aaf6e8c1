// Moves cells between the bricks and the simd engine's planes, 64 at a time.
//
// A beam is the line of bricks along a that share their b and c. Cut across, it gives a word for
// each a, with a bit for each of its 8x8 rows. The planes want the opposite: a word for each row
// and strip, whose bit j is the cell at a = j * strips + strip. So the slices that belong to one
// strip are a matrix of 64x64 bits, and the strip's words are its transpose.
#pragma once

#include "engines/simd/sweep.h"

typedef struct {
    uint32_t first, count; // in Beams.bricks
    uint8_t holds;         // a bit for each PlaneKind that it had cells of, when it was last packed
} Beam;

typedef struct {
    Circuit *circuit;
    SimdGrid *grid;
    const PlaneLayout *layout;

    Beam *items; // those with the same c are together
    size_t along_b, count;
    uint32_t *bricks; // their numbers, beam by beam

    bool has_packed_wire;
    size_t tasks;
    WordPair *matrices; // room for a beam, for each task
} Beams;

// Free `beams` whatever the result.
bool beams_create(Beams *beams, Circuit *circuit, SimdGrid *grid, const PlaneLayout *layout,
                  Error *error);
void beams_free(Beams *beams);

// The planes of electrons must be zero, and their sets of tiles empty. The first call takes in the
// wire as well.
void beams_pack(Beams *beams);
// Replaces the circuit's electrons.
void beams_unpack(Beams *beams);
