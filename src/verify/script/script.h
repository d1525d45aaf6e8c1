// A parsed .wwtest file, with its circuits loaded and every name resolved.
#pragma once

#include "base/parse.h"
#include "circuit/edit.h"
#include "circuit/signal.h"

typedef enum {
    STEP_PULSE,
    STEP_RUN,
    STEP_CUT,
    STEP_WIRE,
    EXPECT_FIRES_AT, // this and the rest are expectations
    EXPECT_FIRINGS,
    EXPECT_CELL,
    EXPECT_HEADS,
    EXPECT_PERIOD,
    EXPECT_STATE,
} StepKind;

typedef struct {
    StepKind kind;
    uint64_t line;
    uint64_t generation; // that the test has reached before it
    Signal signal;
    uint64_t number; // the value pulsed, the generations run, or what is expected
    uint64_t since;  // for a period: the generations to wait first
    Box box;
    ARRAY(uint64_t) generations; // ascending
    char *path;
} Step;

typedef struct {
    uint64_t number;
    bool ignored; // 'x'
} Entry;

typedef struct {
    bool has_latency;
    Range latency;
    uint64_t every; // 0: each row starts afresh
    ARRAY(Signal) columns;
    size_t inputs; // the first columns
    ARRAY(uint64_t) row_lines;
    ARRAY(Entry) entries; // row by row
} Table;

static inline const Entry *table_row(const Table *table, size_t row)
{
    return table->entries.items + row * table->columns.count;
}

typedef struct {
    const char *name; // owned by the fixture
    uint64_t line;
    ARRAY(Step) steps;
    uint64_t generations; // that the steps run
    bool is_table;
    Table table;
} Test;

// A `circuit` line and all that follows it.
typedef struct {
    Circuit *circuit; // at generation 0, with the script's ports added
    ARRAY(Signal) buses;
    ARRAY(Test) tests;
    Names bus_names, test_names; // in the order of `buses` and `tests`
    Names declared_ports;        // by the script
    Names numbered_buses;        // that it has used and not declared
} Fixture;

typedef struct {
    const char *path;
    ARRAY(Fixture) fixtures;
    Strings warnings;
} Script;

// `substitute`, unless it is NULL, takes the place of every circuit that the script names. Errors
// start with "file:line:". Free the script whatever the result.
bool script_parse(const char *path, Span text, const Circuit *substitute, Script *script,
                  Error *error);
void script_free(Script *script);
