// Runs the logic of whole frames on events, and moves its state to and from the cells.
#pragma once

#include "extract/cells.h"
#include "logic/events.h"
#include "page/pack/frame_logic.h"

typedef struct {
    uint64_t generation;
    uint32_t probe;
} ProbeEvent;

typedef ARRAY(ProbeEvent) ProbeEvents;

// It is always at the start of a frame.
typedef struct {
    const FrameLogic *frames;
    const Probes *probes;
    ElectronPlace *locations;
    EventSim sim; // whose taps are the firings, and then `fails`
    bool *pulsed; // by input
    uint32_t probation;

    LogicRun whole_frame;
    bool *loaded_registers;
} FrameRun;

// Every circuit that it is given later must be a copy of this one, with the same wire.
FrameRun frame_run_create(const FrameLogic *frames, const Probes *probes, const Circuit *circuit);
// Accepts one that is zeroed.
void frame_run_free(FrameRun *run);

// Fails if the circuit's electrons are not a state from which a frame can start.
bool frame_run_load(FrameRun *run, const Circuit *circuit);
// Replaces the electrons of the circuit that was loaded, which has since had only its inputs
// pulsed.
void frame_run_store(const FrameRun *run, Circuit *circuit);
// The same, but the banks keep what they had. That is far quicker.
void frame_run_store_registers(const FrameRun *run, Circuit *circuit);
// Runs the frame that starts at `generation`, and appends its firings. If the logic does not hold
// for it, this fails and changes nothing.
bool frame_run_step(FrameRun *run, uint64_t generation, ProbeEvents *firings);
