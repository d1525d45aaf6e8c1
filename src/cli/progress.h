// A progress bar, shown on a terminal once a run has taken a second.
#pragma once

#include "sim/sim.h"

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
// For a Sim's observer, whose context is a Progress in generations.
bool progress_observe(void *progress, Sim *sim);
// For work that finds out on the way how much there is of it.
void progress_report(void *progress, uint64_t done, uint64_t total);
