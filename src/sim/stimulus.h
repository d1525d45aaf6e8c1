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
} Stimulus;

typedef ARRAY(Stimulus) Stimuli; // in order of time

// Each text is P[,P...][@G], where P is a port or BUS=VALUE, and G counts from the circuit's
// generation. Free `pulses` whatever the result.
bool stimuli_parse_pulses(const Strings *texts, const Circuit *circuit, Stimuli *pulses,
                          Error *error);
// One P alone, to be pulsed now.
bool stimuli_parse_signal(const char *text, const Circuit *circuit, Stimuli *pulses, Error *error);
// Within a generation, those that are added come last.
bool stimuli_merge(Stimuli *stimuli, const Stimuli *added, Error *error);
