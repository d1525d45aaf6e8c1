// Numbers and coordinates as users write them in options and files.
#pragma once

#include "core/cell.h"
#include "core/geometry.h"
#include "core/text.h"

// Digits in `base` and nothing else, up to UINT64_MAX.
bool parse_digits(Span text, uint32_t base, uint64_t *value);
// Decimal digits with an optional minus sign.
bool parse_int32(Span text, int32_t *value);

// A whole number up to LIMIT_GENERATION: 1000, 1_000, 1e9, 2.5e6 or 2^20.
bool parse_count(Span text, uint64_t *count, Error *error);
bool parse_count_within(Span text, int32_t least, int32_t most, int32_t *count, Error *error);
bool parse_real_within(Span text, double least, double most, double *value, Error *error);

typedef struct {
    uint64_t first, last;
} Range;

// A or A..B.
bool parse_range(Span text, Range *range, Error *error);
// X,Y,Z.
bool parse_position(Span text, Vec3 *at, Error *error);
// X,Y,Z or X,Y,Z..X,Y,Z, with the corners in any order.
bool parse_box(Span text, Box *box, Error *error);
bool parse_axis(Span text, int32_t *axis, Error *error);
bool parse_neighborhood(Span text, Neighborhood *neighborhood, Error *error);
