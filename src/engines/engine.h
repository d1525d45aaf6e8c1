// The table of engines. Each builds its own layout from the circuit, and all give the same cells.
#pragma once

#include "circuit/circuit.h"
#include "gl/context.h"
#include "os/pool.h"

typedef struct {
    Pool *pool;
    int32_t device; // for GL; or GL_ANY_DEVICE
    bool hardware_only;
    const Vec3 *probes; // cells to record; inside the grid, but not necessarily wire
    size_t probe_count;

    // These force a path that is otherwise chosen by the machine. Zero is the default.
    const char *simd_kernel;
    uint32_t brick_capacity;
} EngineOptions;

enum {
    BATCH_MOST_PROBED = 1024
};

// An engine ends a batch after about this long, so that signals and progress are seen.
#define BATCH_SECONDS 0.05

typedef struct {
    uint64_t generations; // at least 1; with probes at most BATCH_MOST_PROBED
    double deadline;      // by clock_seconds
    uint8_t *fired;       // [generation][probe], zeroed; set to 1 where the probe is then a head
    uint64_t done;        // the engine counts it up from 0, to at least 1
} Batch;

typedef struct EngineClass EngineClass;

// The start of every engine's own struct.
typedef struct {
    const EngineClass *class;
    Circuit *circuit; // its wire must not change while the engine lives
    EngineOptions options;
    GlContext *gl; // NULL on the CPU; current in every call to the class
    char device[256];
} Engine;

struct EngineClass {
    const char *name;
    const char *summary;
    GlRequest needs; // version 0 for a CPU engine
    size_t size;     // of the engine's struct, which starts zeroed

    // Takes in the wire, or says why this machine cannot run this circuit.
    bool (*create)(Engine *engine, Error *error);
    // Copies the electrons from the circuit, and back to it.
    void (*write)(Engine *engine);
    void (*read)(Engine *engine);
    void (*advance)(Engine *engine, Batch *batch);
    // Equal states give equal numbers. Much cheaper than `read`.
    uint64_t (*fingerprint)(Engine *engine);
    // Also called after `create` has failed.
    void (*destroy)(Engine *engine);
};

extern const EngineClass engine_compute, engine_vertex, engine_fragment, engine_simd, engine_graph;
extern const EngineClass *const engine_classes[5];

const EngineClass *engine_find(const char *name);
// Finds out by stepping a tiny circuit. `device` receives what it ran on.
bool engine_is_usable(const EngineClass *class, const EngineOptions *options, char device[256],
                      Error *error);

// These wrap the class with the checks for GL errors, after which no result may be used.
Engine *engine_create(const EngineClass *class, Circuit *circuit, const EngineOptions *options,
                      Error *error);
bool engine_write(Engine *engine, Error *error);
bool engine_read(Engine *engine, Error *error);
bool engine_advance(Engine *engine, Batch *batch, Error *error);
bool engine_fingerprint(Engine *engine, uint64_t *fingerprint, Error *error);
void engine_destroy(Engine *engine);

// For engines: fails, with both numbers, if this machine has less memory.
bool engine_require_memory(uint64_t bytes, Error *error);
// For GL engines, after each generation of `texels`: whether the batch goes on. Now and then it
// waits for the device, so that the queue stays short and the clock means something.
bool engine_gl_continues(const Engine *engine, const Batch *batch, uint64_t texels);
