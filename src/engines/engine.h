// What an engine is. Each builds its own layout from the circuit, and all give the same cells.
#pragma once

#include "circuit/circuit.h"
#include "gl/request.h"
#include "os/pool.h"

typedef struct {
    Pool *pool;
    int32_t device; // for GL; or GL_ANY_DEVICE
    bool hardware_only;
    uint64_t memory; // the most bytes to take; 0 is half of what the process may use
    int32_t
        jobs; // that run at once, if several; an engine that would fill its memory takes a share

    // The cells that can be read, pulsed and watched one at a time. They are distinct and inside
    // the grid, but need not be wire.
    const Vec3 *probes;
    size_t probe_count;

    // These force a path that is otherwise chosen by the machine. Zero is the default.
    const char *instruction_set;
    uint32_t brick_capacity;
    uint32_t tile_window;
    uint32_t work_shape; // from 1
} EngineOptions;

// Numbers of probes.
typedef struct {
    const uint32_t *items;
    size_t count;
} WatchList;

typedef struct {
    uint64_t after; // generations into the batch
    uint32_t probe;
} Firing;

// A stretch of a run. The engine may cover it in any way, and may end it early.
typedef struct {
    uint64_t generations; // at least 1
    double deadline;      // by clock_seconds; a batch ends soon after, so that signals are seen

    uint64_t done;         // from 0; it stays 0 if the engine has only prepared for the next batch
    ARRAY(Firing) firings; // when the watched probes were heads, each probe's in order of time
    uint64_t period;       // if not 0, the state has just recurred, and this is its smallest period
    bool has_set_up;       // it ended with a set-up that changes the engine's pace
} Batch;

enum {
    BATCH_ENOUGH_FIRINGS = 1 << 14
};

static inline void batch_fire(Batch *batch, uint64_t after, uint32_t probe)
{
    ARRAY_PUSH(batch->firings, (Firing){after, probe});
}

// Whether there are generations, time and room for more. It reads the clock.
bool batch_continues(const Batch *batch);

// What a forecast is made from.
typedef struct {
    const Circuit *circuit;
    Census census;
    int32_t threads;
} Workload;

// A circuit with no electron is about to be given some, anywhere.
static inline double workload_heads(const Workload *workload)
{
    const Census census = workload->census;
    return census.heads ? (double)census.heads : (double)census_wire(census) / 64;
}

// In seconds. It need only be good enough to say which engines deserve a trial.
typedef struct {
    double setup, generation;
    bool unsuited;      // the circuit's shape is against it
    bool is_guess;      // it may be far too hopeful
    uint64_t starts_at; // unless 0, the engine is best started at a multiple of this generation
} Forecast;

typedef struct EngineClass EngineClass;

// The start of every engine's own struct.
typedef struct {
    const EngineClass *class;
    Circuit *circuit; // its wire must not change, unless the class `writes_wire`
    EngineOptions options;
    WatchList watched;
    char device[256];
    const char *route; // how the device was opened, or what stands in for the engine; or NULL
} Engine;

struct EngineClass {
    const char *name;
    const char *summary;
    size_t size;      // of the engine's struct, which starts zeroed
    bool uses_gl;     // and so belongs to the main thread
    bool writes_wire; // `write` takes in the wire as well, so the engine outlives an edit
    bool memoizes;    // it starts slowly and speeds up; its forecast is the best that it may reach

    // NULL: auto never chooses it.
    Forecast (*forecast)(const Workload *workload);

    // Every other call stands between these two, unless they are NULL. `doing` completes
    // "while ...". Once `leave` has failed, no result may be used.
    bool (*enter)(Engine *engine, Error *error);
    bool (*leave)(Engine *engine, const char *doing, Error *error);

    // Prepares for the wire, or says why this machine cannot run this circuit. A `write` follows.
    bool (*create)(Engine *engine, Error *error);
    // Also called after `create` has failed.
    void (*destroy)(Engine *engine);

    // These copy all electrons from the circuit, and back to it.
    bool (*write)(Engine *engine, Error *error);
    bool (*read)(Engine *engine, Error *error);
    // These cost one cell, which is wire. Only a conductor is pulsed.
    Cell (*peek)(Engine *engine, uint32_t probe);
    bool (*pulse)(Engine *engine, uint32_t probe, Error *error);
    // Follows a change of `watched`. May be NULL.
    bool (*watch)(Engine *engine, Error *error);

    // A CPU engine that fails still holds the state that `done` says.
    bool (*advance)(Engine *engine, Batch *batch, Error *error);
    // Equal states give equal numbers. NULL: the engine reports the `period` instead.
    uint64_t (*fingerprint)(Engine *engine);
};

// These call the class, between its `enter` and `leave`.
Engine *engine_create(const EngineClass *class, Circuit *circuit, const EngineOptions *options,
                      Error *error);
void engine_destroy(Engine *engine);
bool engine_write(Engine *engine, Error *error);
bool engine_read(Engine *engine, Error *error);
bool engine_peek(Engine *engine, uint32_t probe, Cell *cell, Error *error);
bool engine_pulse(Engine *engine, uint32_t probe, Error *error);
// The list must last until the next call. Its probes are distinct.
bool engine_watch(Engine *engine, WatchList watched, Error *error);
// Resets what the engine reports in `batch`.
bool engine_advance(Engine *engine, Batch *batch, Error *error);
bool engine_fingerprint(Engine *engine, uint64_t *fingerprint, Error *error);

// Finds out by stepping a tiny circuit. `device` receives what it ran on.
bool engine_is_usable(const EngineClass *class, const EngineOptions *options, char device[256],
                      Error *error);

// For engines: the most bytes that this one may take.
uint64_t engine_memory(const Engine *engine);
// Fails, with both numbers, if `bytes` is more.
bool engine_require_memory(const Engine *engine, uint64_t bytes, Error *error);
