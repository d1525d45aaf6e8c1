// When each probe was a head. Skipped cycles are kept as a note to repeat, not written out.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t generation;
    size_t probe;
} Firing;

// The firings from `first` up to `end` happen `cycles` more times, `period` apart.
typedef struct {
    size_t first, end;
    uint64_t period, cycles;
} Repeat;

typedef struct {
    ARRAY(Firing) firings; // in order of time
    ARRAY(Repeat) repeats;
    uint64_t recorded; // every firing ever added, even if its owner has since drained them
} Trace;

void trace_add(Trace *trace, uint64_t generation, size_t probe);
// Empties it, and keeps its memory.
void trace_clear(Trace *trace);
void trace_free(Trace *trace);

// How often `probe` fired from generation `since` on.
uint64_t trace_count(const Trace *trace, size_t probe, uint64_t since);
// The first generation from `since` on at which `probe` fired, or UINT64_MAX.
uint64_t trace_next(const Trace *trace, size_t probe, uint64_t since);
// Whether it fired at any generation from `first` to `last`.
bool trace_fired(const Trace *trace, size_t probe, uint64_t first, uint64_t last);
