// How `--engine auto` shares a run among its candidates. This is the policy alone: it is told how
// long things took, and reads no clock.
//
// The run is divided into time slices, which grow with it. The engine with the best forecast leads
// at first. After any slice, another engine may be given a trial on the live state, and it takes
// the lead if it proves faster. A trial makes real progress, so it loses only the time of the
// switch, and the time by which it is slower than the leader. Two rules bound that loss. All trials
// together may lose only a small share of the run, and a candidate that has lost waits until the
// run has doubled twice, or once if its forecast is only a guess. The exception is a candidate that
// should halve the rest of the run: it waits only until its set-up would not double the time so
// far.
//
// Running the circuit as separate partitions is one more candidate. It either reaches the end of
// the run or achieves nothing, so it is given a slice that doubles with each attempt.
#pragma once

#include "engines/table.h"

#define LONGEST_SLICE 0.05 // seconds; short enough that signals are seen

// Times are in seconds.
typedef struct {
    const EngineClass *class;
    Forecast forecast;
    // As forecast, until they have been measured. The pace is the time of a generation.
    double setup_seconds, pace;
    double unfinished_seconds; // of its latest slices, if they ended before a generation did
    bool measured;
    bool excluded;     // it cannot run
    double next_trial; // not before this much of the run has passed
} Candidate;

typedef struct {
    Candidate candidates[ENGINE_COUNT];
    size_t count;
    size_t leader, running; // they differ during a trial
    char reason[256];       // why `running` runs

    double elapsed;       // in all earlier slices and switches
    double lost;          // of that, to trials
    double trial_seconds; // of the present trial
    double slice_seconds;
    uint64_t slice_generations;

    struct {
        uint32_t failures;
        double next_trial;
        double cost;   // of the last attempt, if it succeeded
        double wasted; // seconds, in the attempts that failed
    } partitions;
} Selector;

void selector_enter(Selector *selector, const EngineClass *class);
// Renews the forecasts, and scales what has been measured to match.
void selector_forecast(Selector *selector, const Workload *workload);
// Chooses who begins a run of this length. Fails if all are excluded.
bool selector_open(Selector *selector, uint64_t generations);

// How long the present slice should take.
double selector_slice(const Selector *selector);
void selector_record_switch(Selector *selector, size_t candidate, double seconds);
void selector_record(Selector *selector, uint64_t generations, double seconds);
// The present slice says nothing of the pace from here on, so another begins.
void selector_discard_slice(Selector *selector);
// If a slice is complete, chooses who runs the next, with so many generations to go.
void selector_review(Selector *selector, uint64_t remaining);
// The running engine cannot go on. Fails if no other is left.
bool selector_exclude(Selector *selector, uint64_t remaining);

// The time that partitions may take now, or 0, if the engines would need `left` seconds more.
double selector_partition_slice(const Selector *selector, double left);
// Whether an attempt that is due is worth the seconds of dividing the circuit.
bool selector_affords_split(const Selector *selector, double left, double seconds);
void selector_record_partitions(Selector *selector, double seconds, bool succeeded);
