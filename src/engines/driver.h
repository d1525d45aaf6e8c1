// A circuit, and whichever engine steps it. The driver opens engines, changes between them as the
// selector decides, and copies the electrons to and from them only when they are needed.
#pragma once

#include "engines/choice.h"
#include "engines/selector.h"

typedef enum {
    CELLS_IN_CIRCUIT = 1,
    CELLS_IN_ENGINE = 2,
    CELLS_IN_BOTH = CELLS_IN_CIRCUIT | CELLS_IN_ENGINE,
} CellsPlace;

typedef struct {
    Circuit *circuit; // its generation and wire are always right
    CellsPlace place; // of the present electrons
    EngineChoice choice;
    EngineOptions options;
    WatchList watched;

    bool measures; // auto chooses by time, and does not just take the first that opens
    Selector selector;
    Engine *engines[ENGINE_COUNT]; // by candidate; NULL until needed
    Engine *engine;                // the last that was started, or NULL
    // Its candidate. This differs from the selector's choice while a switch waits for its moment.
    size_t live;
    const EngineClass *announced;
    double next_forecast; // in the selector's seconds

    uint64_t computed[ENGINE_COUNT]; // generations, by candidate
    char devices[ENGINE_COUNT][256];
    double setup_seconds, step_seconds;
} Driver;

// Takes over `circuit`.
void driver_create(Driver *driver, Circuit *circuit, const EngineChoice *choice,
                   const EngineOptions *options);
void driver_destroy(Driver *driver);

// Brings the circuit's electrons up to date.
bool driver_read(Driver *driver, Error *error);
// The same, and frees the engines' memory.
bool driver_close_engines(Driver *driver, Error *error);
// After the caller has changed the circuit's electrons, or its wire.
void driver_electrons_changed(Driver *driver);
void driver_wire_changed(Driver *driver);

bool driver_peek(Driver *driver, uint32_t probe, Cell *cell, Error *error);
// The probe must be a conductor.
bool driver_pulse(Driver *driver, uint32_t probe, Error *error);
// The list must last until the next call.
bool driver_watch(Driver *driver, WatchList watched, Error *error);

// Readies an engine for a run that has so many generations to go.
bool driver_start(Driver *driver, uint64_t remaining, Error *error);
// Runs a batch on the engine that driver_start has readied. Sets the deadline itself.
bool driver_advance(Driver *driver, Batch *batch, uint64_t remaining, Error *error);
bool driver_fingerprint(Driver *driver, uint64_t *fingerprint, Error *error);
uint64_t driver_computed(const Driver *driver);
// The candidate that has computed most, or the first to run.
size_t driver_main_candidate(const Driver *driver);
