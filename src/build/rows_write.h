// Rows of inputs and outputs as the text of a .wwtest file.
#pragma once

#include "build/rows.h"
#include "circuit/circuit.h"

// As a table. It states no figure, and so holds for any circuit with the same logic.
bool rows_write(const Circuit *circuit, const Rows *rows, const char *title, FILE *stream,
                Error *error);
// The first `count` rows, as a test that lists every firing of the outputs.
void rows_write_run(const Circuit *circuit, const Rows *rows, size_t count, const char *title,
                    FILE *stream);
