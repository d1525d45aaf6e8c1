// When one cell was a head. Skipped cycles are kept as a note to repeat, and are not written out.
#pragma once

#include "base/array.h"

// The firings of the `period` generations up to `start` happen `cycles` more times. Those firings
// may themselves lie in earlier repeats, as when a slow cycle is made of many fast ones.
typedef struct {
    uint64_t start, period, cycles;
    uint64_t count;       // of firings in a cycle
    uint64_t first;       // the number of the first firing after `start`
    size_t listed_before; // how many of the earlier ones are listed
} Repeat;

static inline uint64_t repeat_end(const Repeat *repeat)
{
    return repeat->first + repeat->count * repeat->cycles;
}

// All zeroes is an empty trace.
typedef struct {
    ARRAY(uint64_t) listed; // generations, ascending
    ARRAY(Repeat) repeats;
} Trace;

// `generation` must not be before the last firing. If it is the same, nothing is added.
bool trace_add(Trace *trace, uint64_t generation, Error *error);
// `now` must not be before the last firing. The last `period` generations happen `cycles` more
// times.
bool trace_repeat(Trace *trace, uint64_t now, uint64_t period, uint64_t cycles, Error *error);
// Adds all of a trace that begins after this one's last firing.
bool trace_append(Trace *trace, const Trace *later, Error *error);
// Empties it, and keeps its memory.
void trace_clear(Trace *trace);
void trace_free(Trace *trace);

// Firings are numbered from 0, in order of time.
uint64_t trace_total(const Trace *trace);
uint64_t trace_count_before(const Trace *trace, uint64_t generation);
// The generation of a firing, or UINT64_MAX if there are not so many.
uint64_t trace_firing(const Trace *trace, uint64_t number);

// The first firing from `since` on that the next does not follow `gap` later. There must be one.
uint64_t trace_end_of_beat(const Trace *trace, uint64_t since, uint64_t gap);

// The first generation from `since` on in which only one of them fires, or UINT64_MAX. It looks at
// each firing until then.
uint64_t trace_first_difference(const Trace *a, const Trace *b, uint64_t since);

static inline uint64_t trace_count_since(const Trace *trace, uint64_t since)
{
    return trace_total(trace) - trace_count_before(trace, since);
}

// The first firing from `since` on, or UINT64_MAX.
static inline uint64_t trace_next(const Trace *trace, uint64_t since)
{
    return trace_firing(trace, trace_count_before(trace, since));
}

static inline bool trace_fired(const Trace *trace, uint64_t first, uint64_t last)
{
    return trace_next(trace, first) <= last;
}
