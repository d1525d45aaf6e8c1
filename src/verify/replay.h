// A test as something to watch: its pulses and edits in order of time, with nothing judged.
#pragma once

#include "sim/sim.h"
#include "verify/script/script.h"

typedef struct {
    const char *filter; // picks the test; may be NULL if there is only one
    uint64_t row;       // of a table, from 1; 0 is all of them
} ReplayChoice;

typedef struct {
    Stimuli stimuli;
    uint64_t first, last; // the generations that are worth watching
    char *caption;
} Replay;

// Reads a .wwtest file. Free `replay` and `*circuit` whatever the result.
bool replay_load(const char *path, const ReplayChoice *choice, const SimOptions *options,
                 Replay *replay, Circuit **circuit, Strings *warnings, Error *error);
// All that a test does to its circuit up to the generation `last`, which becomes the replay's. Of a
// table it takes the rows of `series`, unless that is NULL. Free `replay` whatever the result.
bool replay_record(const Test *test, const Series *series, uint64_t last, const Circuit *circuit,
                   const SimOptions *options, Replay *replay, Error *error);
// As in "row 3: a=1 b=0 -> y=1". To be freed.
char *replay_describe_row(const Table *table, size_t row) NEVER_NULL;
void replay_free(Replay *replay);
