// Test vectors as people read them: a column for each bus, and for each port that is in none.
#pragma once

#include "circuit/signal.h"
#include "synth/vectors.h"

// A signal's `ports` are places in a row of the vectors.
typedef struct {
    ARRAY(Signal) list; // the inputs, and then the outputs
    size_t inputs;
    Names bus_names;
} Columns;

// `ports` has the port of each place in a row, of which the first are inputs. Free `columns`
// whatever the result.
bool columns_create(Columns *columns, const Circuit *circuit, const Indices *ports, size_t inputs,
                    Error *error);
void columns_free(Columns *columns);

uint64_t columns_value(const Columns *columns, size_t column, const bool *row);
// The header and rows of a table in a .wwtest file. Only so many rows have outputs; others have x.
void columns_write(const Columns *columns, const Vectors *vectors, size_t checked, FILE *stream);
