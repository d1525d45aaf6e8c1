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
} Cue;

typedef ARRAY(Cue) Cues; // in order of time

// Each text is P[,P...][@G], where P is a port or BUS=VALUE, and G counts from the circuit's
// generation. Free `pulses` whatever the result.
bool cues_parse_pulses(const Strings *texts, const Circuit *circuit, Cues *pulses, Error *error);
// One P alone, to be pulsed now.
bool cues_parse_signal(const char *text, const Circuit *circuit, Cues *pulses, Error *error);
// Within a generation, those that are added come last.
bool cues_merge(Cues *cues, const Cues *added, Error *error);
