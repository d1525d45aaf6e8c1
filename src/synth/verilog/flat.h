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
// Drives `bit` by a buffer, or another cell with the one input A. It takes the reference to
// `inputs`.
void flat_add_gate(FlatModule *flat, const char *type, json_t *inputs, json_int_t bit);
// Makes the driver drive a new bit instead, and returns that. The old bit's list is left as it is.
json_t *flat_disconnect(FlatModule *flat, Driver driver);
// What the only driver of a bit copies, if that is a buffer; or NULL.
const json_t *flat_buffered_bit(const FlatModule *flat, const json_t *bit);
// The bit or constant that a chain of buffers brings to `bit`.
const json_t *flat_source(const FlatModule *flat, const json_t *bit);
// The same for what one driver of a bit gives. NULL unless the driver is a buffer.
const json_t *flat_source_of_driver(const FlatModule *flat, const Driver *driver);
// Whether a driver only ever copies a z, or a wire that nothing drives.
bool flat_is_idle(const FlatModule *flat, const Driver *driver);
// None for a constant.
size_t flat_count_drivers(const FlatModule *flat, const json_t *bit);
