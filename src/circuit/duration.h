// A number of generations as users write it: 1000, or 200c for so many of a circuit's cycles.
#pragma once

#include "base/option.h"
#include "circuit/timing.h"

// All zeroes was not given, and lasts no time.
typedef struct {
    bool given, in_cycles;
    uint64_t count;
} Duration;

OptionParser option_duration; // Duration

// The generations of 1c: the cycle, or else the spacing. It fails if neither is recorded.
bool duration_of_cycle(const Timing *timing, uint64_t *generations, Error *error);
// An error starts with `option`.
bool duration_resolve(Duration duration, const char *option, const Timing *timing,
                      uint64_t *generations, Error *error);
// The same, where a duration that was given must be from 1 to `most` generations.
bool duration_resolve_within(Duration duration, const char *option, const Timing *timing,
                             uint64_t most, uint64_t *generations, Error *error);

// For where the circuit is known already.
bool duration_parse(Span text, const Timing *timing, uint64_t *generations, Error *error);
// A or A..B.
bool duration_parse_range(Span text, const Timing *timing, Range *generations, Error *error);

// Figures that take the place of those that a circuit records.
typedef struct {
    Duration of[TIMING_FIGURES];
} TimingOverride;

// Sets one, which must not have been set.
bool timing_override_set(TimingOverride *override, Span name, Span value, Error *error);
// A figure in cycles counts in the new cycle, if that is given in generations.
bool timing_override(Timing *timing, const TimingOverride *override, Error *error);
