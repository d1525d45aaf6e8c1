// Where a circuit's panel meets its ports and cells.
#pragma once

#include "circuit/circuit.h"
#include "circuit/signal.h"

// Fails unless the port is there, and is no output and no port of a part.
bool keys_bind(Circuit *circuit, Key key, const char *port, Error *error);
// Each text is KEY=PORT. It also checks the keys that the circuit records.
bool keys_bind_options(Circuit *circuit, const Strings *texts, Error *error);

bool pixel_is_lit(const Circuit *circuit, const DisplayPixel *pixel);

// What --text and --when name. Without them, it is `char` and `print` if there are such.
typedef struct {
    char *bus, *strobe;
} TextNames;

// The outputs from which text is read: a byte whenever the strobe fires.
typedef struct {
    Signal bus; // has no width if there is no text
    size_t strobe;
} TextOutput;

bool text_output_find(const Circuit *circuit, TextNames names, TextOutput *output, Error *error);
