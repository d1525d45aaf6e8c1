// Numbers as users write them in options and files.
#pragma once

#include "base/text.h"

// Digits in `base` and nothing else, up to UINT64_MAX.
bool parse_digits(Span text, uint32_t base, uint64_t *value);
// 6, 0x6 or 0b110, up to UINT64_MAX. Any '_' among the digits is ignored. A character such as
// 'H' or '\n' stands for its ASCII code.
bool parse_value(Span text, uint64_t *value, Error *error);
// Decimal digits with an optional minus sign.
bool parse_int32(Span text, int32_t *value);

// JSON parsers and VCD viewers stop at signed 64-bit numbers.
#define PARSE_MOST_COUNT ((uint64_t)INT64_MAX)

// A whole number up to PARSE_MOST_COUNT: 1000, 1_000, 1e9, 2.5e6 or 2^20.
bool parse_count(Span text, uint64_t *count, Error *error);
bool parse_count_within(Span text, int32_t least, int32_t most, int32_t *count, Error *error);
bool parse_real_within(Span text, double least, double most, double *value, Error *error);

typedef struct {
    uint64_t first, last;
} Range;

// A or A..B.
bool parse_range(Span text, Range *range, Error *error);

// Splits A..B; a lone A stands for A..A.
void parse_split_range(Span text, Span *first, Span *last);

// Bytes, as 512M or 2G. K, M, G and T are powers of 1024, and may be followed by B or iB.
bool parse_bytes(Span text, uint64_t *bytes, Error *error);
