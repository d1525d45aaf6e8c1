// A progress bar, shown on a terminal once a run has taken a second.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double time;
    uint64_t reached;
} Milestone;

typedef struct {
    bool enabled;
    const char *unit;
    uint64_t first, last;
    Milestone older, newer;
    double next_drawing;
} Progress;

bool progress_is_shown(bool quiet);
Progress progress_start(const char *unit, uint64_t first, uint64_t last, bool quiet);
void progress_update(Progress *progress, uint64_t reached);
