// A parsed .wwtest file, with its circuits loaded and every name resolved.
#pragma once

#include "circuit/edit.h"
#include "verify/proof/specification.h"
#include "verify/script/table.h"

typedef enum {
    STEP_PULSE,
    STEP_RUN,
    STEP_RUN_UNTIL,
    STEP_CUT,
    STEP_WIRE,
    EXPECT_FIRES_AT, // this and the rest are expectations
    EXPECT_FIRINGS,
    EXPECT_FIRES_EVERY,
    EXPECT_VALUE, // `since` is when its last bit has been read
    EXPECT_CELL,
    EXPECT_EQUIVALENT,
    EXPECT_HEADS,
    EXPECT_PERIOD,
    EXPECT_STATE,
} StepKind;

typedef struct {
    StepKind kind;
    uint64_t line;
    uint64_t earliest; // generation that the test can have reached before it
    Signal signal;
    uint64_t number; // the value pulsed, the most generations run, or what is expected
    uint64_t since;  // earlier firings do not count
    uint64_t within; // for a period: the generations to wait first
    uint64_t start;  // for a value: of its cycle
    Range firings;
    Box box;
    bool has_box;                // of a state
    ARRAY(uint64_t) generations; // ascending; for a value, when each of its bits is read
    char *path;
    Specification *specification;
} Step;

static inline bool step_reads_firings(const Step *step)
{
    return step->kind >= EXPECT_FIRES_AT && step->kind <= EXPECT_VALUE;
}

// Whether it looks at more than the ports.
static inline bool step_reads_cells(const Step *step)
{
    return step->kind >= EXPECT_HEADS;
}

typedef struct {
    const char *name; // owned by the fixture
    uint64_t line;
    ARRAY(Step) steps;
    Range reached;             // the generations at which the steps can end
    uint64_t saved_generation; // of its circuit's file, on which the phase of a clock depends
    bool is_table;
    Table table;
} Test;

// A `circuit` line and all that follows it.
typedef struct {
    char *path;       // of the circuit
    Circuit *circuit; // at generation 0, with the script's ports added
    uint64_t saved_generation;
    ARRAY(Signal) buses;
    ARRAY(Test) tests;
    Names bus_names, test_names; // in the order of `buses` and `tests`
    Names declared_ports;        // by the script
    Names other_names;           // of the buses and signals that it has used and not declared
} Fixture;

typedef struct {
    const char *path;
    ARRAY(Fixture) fixtures;
    Strings warnings;
} Script;

// What takes the place of every circuit that a script names. All zeroes is nothing.
typedef struct {
    const char *path; // a file, which gets the loading options of each `circuit` line
    const Circuit *circuit;
} Substitute;

// Errors start with "file:line:". Free the script whatever the result.
bool script_parse(const char *path, Span text, Substitute substitute, Script *script, Error *error);
void script_free(Script *script);
// Whether --filter picks the test. `filter` may be NULL.
bool script_selects(const Script *script, const Test *test, const char *filter);
