// Prints the rows of a sampler to standard output, in memory that does not grow with their number.
#pragma once

#include "cli/commands/trace/transpose.h"
#include "sim/sampler.h"

typedef enum {
    ROWS_DECIMAL,
    ROWS_HEX,
    ROWS_BYTES, // of the first column alone
    ROWS_JSON,
} RowStyle;

typedef struct {
    RowStyle style;
    const Sampler *sampler;
    size_t columns;
    size_t *ends;          // of the cycle's field in a line, and of each column's
    char *line;            // with room for any line
    uint64_t *row;         // a copy, after its cycle
    Transposer transposer; // JSON lists the values column by column
    double flushed_at;
} RowPrinter;

// It shows the sampler's first `columns`. Free `printer` whatever the result.
bool rows_begin(RowPrinter *printer, RowStyle style, const Sampler *sampler, size_t columns,
                uint64_t last_cycle, Error *error);
// Adds the row that the sampler has just read.
bool rows_add(RowPrinter *printer, uint64_t cycle, Error *error);
// Lets a reader see the rows so far, unless that was done a moment ago.
void rows_flush(RowPrinter *printer);
bool rows_finish(RowPrinter *printer, Error *error);
void rows_free(RowPrinter *printer);
