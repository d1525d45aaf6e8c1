// What the GL engines share: their context, its errors, and the pace of a batch.
#pragma once

#include "engines/engine.h"
#include "gl/context.h"

enum {
    GPU_RECORD_ROWS = 1024 // the most generations of a batch in which probes are watched
};

// The start of a GL engine's struct.
typedef struct {
    Engine base;
    GlContext *gl; // current in every call to the class
} GpuEngine;

// For EngineClass.enter: opens the context that the engine `needs`, or makes it current again.
bool gpu_enter(Engine *engine, GlRequest needs, Error *error);
bool gpu_leave(Engine *engine, const char *doing, Error *error);

// After each generation of `texels`: whether the batch goes on. Now and then it waits for the
// device, so that the queue stays short and the clock means something.
bool gpu_continues(const GpuEngine *engine, const Batch *batch, uint64_t texels);

// Appends the firings in a record that the device has made: a row a generation, and in each row a
// byte for each watched probe, which is not 0 where that was a head. Strides are in bytes.
void gpu_report_firings(const Engine *engine, const uint8_t *record, size_t row_stride,
                        size_t probe_stride, Batch *batch);
