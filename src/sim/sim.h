// A circuit in motion: the one way in which any command steps, pulses, edits and observes one.
// A Sim chooses and changes engines, skips cycles, and copies cells between an engine and the
// circuit as they are needed. After a call has failed, only sim_restore and sim_destroy may follow.
#pragma once

#include "circuit/edit.h"
#include "sim/options.h"
#include "sim/stimulus.h"
#include "sim/trace.h"

typedef struct Sim Sim;

// Called between batches. Returning false makes sim_advance return early.
typedef bool SimObserver(void *context, Sim *sim);

typedef struct {
    RunOptions run;    // the Sim sets the probes of its engine_options itself
    bool probes_ports; // the circuit's ports can be watched, and are cheap to read and pulse
    // With probes_ports, the cells of its taps can be watched too, as if they were further ports in
    // the taps' order. May be NULL.
    const DebugInfo *tapped;
    const Strings *pulses;  // as stimuli_parse_pulses takes them; may be NULL
    const Stimuli *stimuli; // more of them; may be NULL
    SimObserver *observer;  // may be NULL
    void *observer_context;
} SimOptions;

// Takes over `circuit`, even if it fails and returns NULL.
Sim *sim_create(Circuit *circuit, const SimOptions *options, Error *error);
Sim *sim_create_from_copy(const Circuit *circuit, const SimOptions *options, Error *error);
void sim_destroy(Sim *sim);

uint64_t sim_generation(const Sim *sim);
// The circuit, for all but its electrons, which may be of an earlier generation. It never moves.
const Circuit *sim_layout(const Sim *sim);
// The same circuit with its present electrons, or NULL.
const Circuit *sim_cells(Sim *sim, Error *error);
bool sim_cell(Sim *sim, Vec3 at, Cell *cell, Error *error);

// Opens an engine now, not at the first step. If none will open, the Sim may still be used.
bool sim_start(Sim *sim, Error *error);
bool sim_advance(Sim *sim, uint64_t target, Error *error);
// Advances until the present state recurs, if its period divides `multiple`. Otherwise `*period` is
// another number: the period that the circuit settles into, if that is known, or 0.
bool sim_check_period(Sim *sim, uint64_t multiple, uint64_t *period, Error *error);
// Advances until the state has repeated and its period is known. If it has not repeated by `last`,
// `*period` is 0.
bool sim_find_period(Sim *sim, uint64_t last, uint64_t *period, Error *error);
// Those of the options that lie ahead, to be freed. A train starts with its next pulse.
Stimuli sim_pending_stimuli(const Sim *sim);
// The generation of the last of them, or the present one. An endless train counts with its start.
uint64_t sim_last_stimulus(const Sim *sim);
// Makes a wire cell a head.
bool sim_pulse(Sim *sim, Vec3 at, Error *error);
bool sim_edit(Sim *sim, Edit edit, Box box, Error *error);
bool sim_write(Sim *sim, Box box, const uint8_t *cells, Error *error);
// Goes back to `state`, an earlier copy of this circuit. The traces begin again there.
bool sim_restore(Sim *sim, const Circuit *state, Error *error);
// The same, for a copy that has already had the stimuli of its generation.
bool sim_resume(Sim *sim, const Circuit *state, Error *error);

// From now on records when a port is a head, now included. What is before `since` may be left out.
bool sim_watch(Sim *sim, size_t port, uint64_t since, Error *error);
bool sim_watch_all(Sim *sim, Error *error);
void sim_unwatch_all(Sim *sim);
const Trace *sim_trace(const Sim *sim, size_t port);
// Empties the traces, and goes on recording.
void sim_clear_traces(Sim *sim);
// The same, but the present generation is recorded again.
bool sim_restart_traces(Sim *sim, Error *error);

typedef struct {
    const char *engine, *device; // that has computed most; NULL if none has started
    uint64_t computed;           // generations that were not skipped as whole cycles
    uint64_t period;             // 0 until it is known
    double setup_seconds, step_seconds;
} SimStatus;

SimStatus sim_status(const Sim *sim);

// When outputs fall due: at the absolute multiples of `every`, unless it is 0, and at `last`.
static inline uint64_t sim_next_output(uint64_t generation, uint64_t every, uint64_t last)
{
    return every ? MIN(generation - generation % every + every, last) : last;
}
