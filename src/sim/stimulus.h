// What is to be done to a circuit while it runs: the pulses of --pulse, or a test's pulses and
// edits.
#pragma once

#include "base/strings.h"
#include "circuit/edit.h"

typedef struct {
    uint64_t generation;
    uint32_t port; // that is pulsed, unless it is an edit
    bool is_edit;
    Edit edit;
    Box box;
    // A train of pulses has another every so many generations, up to the last. Otherwise both are
    // 0.
    uint64_t every, last;
} Stimulus;

typedef ARRAY(Stimulus) Stimuli; // in order of time

#define STIMULUS_ENDLESS UINT64_MAX // as the last generation of a train

// The first generation from `since` on in which a train has a pulse, or UINT64_MAX.
uint64_t stimulus_next_of_train(const Stimulus *train, uint64_t since);

// Each text is P[,P...][@G], where P is a port or BUS=VALUE, and G counts from the circuit's
// generation. G may be a range A..B or A.., with a pulse in each cycle. Free `pulses` whatever the
// result.
bool stimuli_parse_pulses(const Strings *texts, const Circuit *circuit, Stimuli *pulses,
                          Error *error);
// One P alone, to be pulsed now.
bool stimuli_parse_signal(const char *text, const Circuit *circuit, Stimuli *pulses, Error *error);
// Within a generation, those that are added come last.
bool stimuli_merge(Stimuli *stimuli, const Stimuli *added, Error *error);
