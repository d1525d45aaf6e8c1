// The largest circuit that wwsim takes. Readers check these before they expand anything.
#pragma once

#include "base/error.h"
#include "base/parse.h"
#include "circuit/geometry.h"

enum {
    LIMIT_SIDE = 1 << 20,
    LIMIT_CELLS = 400 * 1000 * 1000, // wire and scenery; for a dense format, the whole box
    LIMIT_BRICKS = 1 << 21,          // occupied blocks of 8x8x8 cells
    LIMIT_PORTS = 1 << 14,
    LIMIT_SIGNAL_WIDTH = 1 << 16,
    LIMIT_SIGNAL_BITS = 1 << 20, // in all
    LIMIT_REGIONS = 1 << 22,
    LIMIT_DISPLAYS = 20000, // as many as a design has parts
    LIMIT_BANKS = 1 << 14,
    LIMIT_MEMORIES = 1 << 16,
    LIMIT_MEMORY_BITS = 1 << 26, // of one
    LIMIT_REGION_MARKS = 1 << 24,
};

#define LIMIT_GENERATION PARSE_MOST_COUNT

bool limits_check_side(int axis, uint64_t side, Error *error);
bool limits_check_position(Vec3 at, Error *error);
bool limits_check_cells(uint64_t cells, Error *error);
bool limits_check_bricks(uint64_t bricks, Error *error);
// For formats that store every cell of the box, empty or not.
bool limits_check_dense(Vec3 size, Error *error);
