// What the two sides of a page's WebAssembly share. script/core.ts has the types of the calls.
//
// The module runs twice: in the worker for the player, and in the main thread for the view. A
// script's numbers are doubles, so generations cross as those.
#pragma once

#include "page/pack/package.h"

// Declares a function that the script calls, and begins its definition.
#define EXPORT(type, name, ...)                                                                    \
    __attribute__((export_name(#name))) type name(__VA_ARGS__);                                    \
    type name(__VA_ARGS__)

// The electrons in one layer of a brick. A list of these takes a state from the player to the view,
// whose circuits have the same bricks in the same order.
typedef struct {
    uint64_t heads, tails;
    uint32_t brick, layer;
} LayerElectrons;

extern Package page_package;
extern Unpacker page_rest; // what follows the package
extern Error page_error;

// Unless the call has succeeded, throws `page_error` in the script.
void require(bool succeeded);
// Tells the script where the array is that the present call returns.
void script_return(const void *items, size_t bytes);

#define RETURN_ARRAY(array) script_return((array).items, (array).count * sizeof *(array).items)
