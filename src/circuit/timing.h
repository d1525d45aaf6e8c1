// What a circuit may record about how it is driven: which way its ports face, and three figures.
#pragma once

#include "base/text.h"

typedef enum {
    PORT_UNDIRECTED,
    PORT_IN,
    PORT_OUT,
    PORT_DIRECTIONS,
} PortDirection;

typedef enum {
    TIMING_LATENCY, // from a pulse at the inputs to a head at the outputs
    TIMING_SPACING, // the least gap between two sets of inputs
    TIMING_CYCLE,   // inputs may enter only at multiples of it
    TIMING_FIGURES,
} TimingFigure;

typedef struct {
    uint64_t of[TIMING_FIGURES]; // generations; 0 is not recorded
} Timing;

extern const char *const timing_names[TIMING_FIGURES];

// "in", "out" or "".
const char *direction_name(PortDirection direction);
bool direction_parse(Span word, PortDirection *direction, Error *error);

bool timing_is_figure(Span name);
bool timing_parse_figure(Span name, TimingFigure *figure, Error *error);
// Sets one figure, which must not have been set.
bool timing_set(Timing *timing, Span name, Span value, Error *error);
bool timing_is_recorded(const Timing *timing);
// How closely sets of inputs may follow each other: the spacing, rounded up to whole cycles.
uint64_t timing_period(const Timing *timing);
// Writes each recorded figure as " NAME", `joint` and its value.
void timing_write(const Timing *timing, char joint, FILE *stream);
