// Stimuli that are given as their generations come, and that are kept, so that time can go back.
#pragma once

#include "sim/stimulus.h"

// All zeroes is an empty one.
typedef struct {
    Stimuli stimuli;
    size_t next;    // the first that has not begun
    Indices trains; // that have begun and not ended
} Agenda;

void agenda_free(Agenda *agenda);
// Its generation must not have passed.
void agenda_add(Agenda *agenda, Stimulus stimulus);
// Ends the endless trains of a port. One that has not begun still gives its first pulse.
void agenda_end_trains(Agenda *agenda, uint32_t port, uint64_t now);
// Forgets all that would happen in that generation or later.
void agenda_cut(Agenda *agenda, uint64_t generation);

// The first generation after `now` with a stimulus, or UINT64_MAX.
uint64_t agenda_next(const Agenda *agenda, uint64_t now);
// Passes over what is earlier than `now`, and appends what is due. Only after agenda_rewind may
// `now` be earlier than in the last call.
void agenda_take(Agenda *agenda, uint64_t now, Stimuli *due);
void agenda_rewind(Agenda *agenda);
