// What drives each bit of a module that Yosys has flattened. In this module each assignment is a
// buffer, so that bits which the source keeps apart are still apart.
#pragma once

#include "base/map.h"
#include "synth/verilog/module.h"

// A place in the JSON where a bit is driven.
typedef struct {
    json_t *cell; // NULL for an input port
    json_t *bits;
    size_t position;
} Driver;

typedef ARRAY(Driver) Drivers;

typedef struct {
    json_t *module;
    ARRAY(Drivers) drivers; // of each bit, by its number
} FlatModule;

FlatModule flat_create(json_t *module);
void flat_free(FlatModule *flat);
// A bit that is not yet used.
json_t *flat_add_bit(FlatModule *flat);
// Drives `bit` from `source`, and takes the reference to `source`.
void flat_add_buffer(FlatModule *flat, json_t *source, json_t *bit);
// The bit or constant that a chain of buffers brings to `bit`.
const json_t *flat_source(const FlatModule *flat, const json_t *bit);
// The same for what one driver of a bit gives. NULL unless the driver is a buffer.
const json_t *flat_source_of_driver(const FlatModule *flat, const Driver *driver);
// None for a constant.
size_t flat_count_drivers(const FlatModule *flat, const json_t *bit);
