// What went wrong in a test, as facts. report/explain.h puts them into words.
#pragma once

#include "formats/reader.h"
#include "sim/sim.h"
#include "verify/diff.h"
#include "verify/script/script.h"

typedef enum {
    FOUND_NOTHING,
    FOUND_BLOCKED_PULSE, // `port` was the cell `actual`
    FOUND_WRONG_FIRINGS, // `actual` is the first generation that is wrong
    FOUND_TOO_EARLY,     // for its `since`, after a `run until`
    FOUND_NO_FIRING,     // for a `run until`
    FOUND_WRONG_VALUE,
    FOUND_WRONG_CELL,
    FOUND_WRONG_HEADS,
    FOUND_WRONG_PERIOD, // `actual` is 0 if it is not known
    FOUND_MISSING_GOLDEN,
    FOUND_WRONG_STATE,
    FOUND_WRONG_ROW,
    FOUND_STRAY_FIRING, // `count` of `pin`, the first at `actual`
    FOUND_LEFTOVER,     // `count` heads
    FOUND_NOT_PROVED,   // `text` says why
    FOUND_DISAGREEMENT, // between `engine` and `first_engine`
} FindingKind;

// Its pointers hold until the test goes on.
typedef struct {
    FindingKind kind;
    uint64_t line;
    const Sim *sim;
    const char *engine, *first_engine; // only where there are several
    const Step *step;
    uint64_t actual;
    size_t port;

    const Table *table;
    const Series *series;
    size_t row, pin;
    uint64_t count;

    const Loaded *golden;
    Diff diff;
    char *not_updated; // why --update left the golden file alone, or NULL; owned
    char *text;        // owned too
} Finding;
