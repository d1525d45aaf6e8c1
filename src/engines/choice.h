// How a run chooses its engine.
#pragma once

#include "engines/table.h"

// Hears of each engine that takes over, and why.
typedef void EngineListener(void *context, const Engine *engine, const char *reason);

typedef struct {
    const EngineClass *named; // NULL is auto
    // What auto chooses from, ended by NULL. NULL is the table.
    const EngineClass *const *candidates;
    bool cpu_only;            // off the main thread
    bool no_skip;             // every generation must be computed
    EngineListener *listener; // may be NULL
    void *listener_context;
} EngineChoice;
