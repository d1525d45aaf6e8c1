// How `--engine auto` decides. This is the policy alone: it is told times, and reads no clock.
//
// The engine with the best forecast leads at first. The run is then measured in short laps, and
// after each another engine may be given a trial on the live state; a memoizing one also before the
// first. A trial makes real progress, so it costs only the switch and the time by which it is
// slower than the leader. That loss is kept within a small share of the run. An engine that proves
// faster takes the lead.
#pragma once

#include "engines/table.h"

typedef struct {
    const EngineClass *class;
    Forecast forecast;
    double switch_seconds; // forecast until it has been measured, like the next
    double generation_seconds;
    double unfinished_seconds; // of its latest laps, if they ended before a generation did
    bool measured;
    bool excluded;     // it cannot run
    double next_trial; // not before this much of the run has passed
} Contender;

typedef struct {
    Contender contenders[ENGINE_COUNT];
    size_t count;
    size_t leader, running; // they differ during a trial

    double elapsed; // seconds of all laps and switches
    double lost;    // of those, to trials
    double lap_seconds;
    uint64_t lap_generations;
    char reason[256]; // why `running` runs
} Contest;

void contest_enter(Contest *contest, const EngineClass *class);
// Renews the forecasts, and scales what has been measured to match.
void contest_forecast(Contest *contest, const Workload *workload);
// Chooses the leader, by forecast, for a run of this length, and who runs first. Fails if all are
// excluded.
bool contest_open(Contest *contest, uint64_t generations);

// How long a lap should take.
double contest_lap_length(const Contest *contest);
void contest_record_switch(Contest *contest, size_t contender, double seconds);
void contest_record(Contest *contest, uint64_t generations, double seconds);
// If a lap is complete, chooses who runs the next, with so many generations to go.
void contest_review(Contest *contest, uint64_t remaining);
// The running engine cannot go on. Fails if no other is left.
bool contest_exclude(Contest *contest, uint64_t remaining);
