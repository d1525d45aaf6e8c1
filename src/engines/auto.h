// What `--engine auto` chooses. It estimates the whole run on both CPU engines and takes the
// quicker; a GPU is opened only for a busy grid that would keep simd at work for seconds.
#pragma once

#include "engines/engine.h"

typedef struct {
    double simd_seconds, graph_seconds; // set-up included
    double simd_setup, graph_setup;
    bool busy; // electrons reach most of the grid, so skipping saves little
} Forecast;

Forecast auto_forecast(const Circuit *circuit, uint64_t generations, int32_t threads);
bool auto_wants_gpu(const Forecast *forecast);

typedef struct {
    char text[512];
} Reason;

// With a device named in `options`, takes the best GL engine that runs on it.
Engine *auto_create(Circuit *circuit, uint64_t generations, const EngineOptions *options,
                    bool gl_allowed, Reason *reason, Error *error);

// Whether, as the circuit now stands, the other CPU engine would finish in half the time.
bool auto_regrets(const Engine *engine, uint64_t generations);
