// A truth table: its columns, its timing, and the values of each row. Rows that one line stands for
// are worked out when they are asked for, so a million take no more memory than one.
#pragma once

#include "base/parse.h"
#include "circuit/signal.h"
#include "verify/script/formula.h"

enum {
    TABLE_STRICT_LATENCIES = 4 // how long a strict table watches after its last row
};

typedef enum {
    ENTRY_VALUE,
    ENTRY_ANY,     // an output is not checked; an input counts, from bit `number` of the row on
    ENTRY_RANDOM,  // an input; in a sample, `number` is as for ENTRY_ANY
    ENTRY_FORMULA, // an output, whose root is the term `number`
} EntryKind;

typedef struct {
    EntryKind kind;
    uint64_t number;
} Entry;

typedef struct {
    uint64_t number; // of the line in its file
    size_t first_row;
    bool needs_proof; // its rows are only a random sample of those that it stands for
    size_t all_rows;  // how many those are, if they are few enough to play; or 0
} RowLine;

// One bit of a column, unless it has no port.
typedef struct {
    uint32_t port, column, bit; // bit 0 is the least
    uint32_t twin;              // the next pin on the same cell, in a ring
    Range window;               // of an output: how long after its row it is read
} Pin;

typedef struct {
    Signal signal;
    Range window;
} OwnLatency;

typedef struct {
    bool has_latency, strict;
    Range latency; // of the outputs that have none of their own
    ARRAY(OwnLatency) own_latencies;
    uint64_t every;     // 0: each row starts afresh
    bool every_spacing; // `every` is to be what the circuit records

    ARRAY(Signal) columns;
    size_t inputs; // the first columns
    ARRAY(Pin) pins;
    size_t input_pins; // the first pins
    Range windows;     // from the start of the first to the end of the last

    ARRAY(RowLine) lines;
    ARRAY(Entry) entries; // line by line
    Terms terms;
    size_t rows;
    size_t generated_rows; // by lines that stand for several
} Table;

void table_free(Table *table);

// These make tables that have lines and entries of their own, and share the rest with the first.
// So many lines, of which none needs proof.
Table table_first_lines(const Table *table, size_t count);
// The lines from `first` up to `end` have all their rows in place of a sample, and no earlier one
// needs proof.
Table table_play_in_full(const Table *table, size_t first, size_t end);
void table_free_lines(Table *table);

// The place in `lines` of the one that a row belongs to, and its number in the file.
size_t table_find_line(const Table *table, size_t row);
uint64_t table_line(const Table *table, size_t row);

typedef struct {
    uint64_t number;
    bool unchecked, divides_by_zero;
} Value;

Value table_value(const Table *table, size_t row, size_t column);

// Fails, naming the row, if a formula divides by zero in one from `first_row` on.
bool table_check_divisions(const Table *table, size_t first_row, Error *error);

// Rows that enter one run: all of a table's, or with no `every` one at a time.
typedef struct {
    size_t first_row, rows;
    uint64_t start, end; // generations
} Series;

// The series that `row` belongs to, in a table whose first row enters at `start`.
Series table_series(const Table *table, size_t row, uint64_t start);
// The last row that has entered by `generation`, which must not be before the start.
size_t series_row_at(const Table *table, const Series *series, uint64_t generation);
// Whether a firing of a pin's cell is a pulse of the series, or falls in one of its windows.
bool series_explains(const Table *table, const Series *series, size_t pin, uint64_t generation);

static inline uint64_t series_entry(const Table *table, const Series *series, size_t row)
{
    return series->start + (row - series->first_row) * table->every;
}
