// Between the registers of a circuit's frames and its cells.
#pragma once

#include "extract/frames.h"
#include "logic/simulate.h"

#define NOWHERE UINT32_MAX

typedef struct {
    Location head, tail;
} ElectronPlace;

// Where an event's electron is, so many generations after it. A junction has only one end of it at
// a time, since the other is another event's.
ElectronPlace electron_place(const Network *network, uint32_t node, int64_t age);

// Sets a value for each register from the circuit's electrons, and the rows of each macro. Fails if
// they are not a state that a frame can start from.
bool frames_read_state(const Frames *frames, const Circuit *circuit, bool *registers);
// Replaces the circuit's electrons with those at a phase of the frame that `run` has evaluated.
// The logic does not know the cells of an access, so if there are macros the phase must be 0.
void frames_write_cells(const Frames *frames, const LogicRun *run, uint64_t phase,
                        Circuit *circuit);
