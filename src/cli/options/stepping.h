// The options that choose an engine and say how far to step, and the simulation that they make.
#pragma once

#include "circuit/duration.h"
#include "formats/reader.h"
#include "sim/sim.h"

typedef struct {
    const EngineClass *engine; // NULL is auto
    OptionalCount device;
    int32_t threads;
    uint64_t memory;
    bool no_skip, verbose;
} EngineArguments;

typedef struct {
    Duration steps, until, every;
    Strings pulses;
} SpanArguments;

#define PULSE_OPTION(offset)                                                                       \
    {                                                                                              \
        "pulse", 0, "P[,P...][@G]",                                                                \
            "make these ports heads, G generations after the start; P may be BUS=VALUE, and "      \
            "G a range of cycles such as 3c..44c or 3c..; repeatable",                             \
            option_texts, offset                                                                   \
    }

#define KEY_OPTION(offset)                                                                         \
    {                                                                                              \
        "key", 0, "KEY=PORT",                                                                      \
            "pulse this input in every cycle while the key is down; KEY is a letter, a digit, "    \
            "space, up, down, left or right; repeatable",                                          \
            option_texts, offset                                                                   \
    }

// --engine stands apart, since `test` has its own.
extern const Option engine_choice_options[], engine_tuning_options[], span_options[];

#define ENGINE_OPTIONS(Arguments)                                                                  \
    {"Engine", engine_choice_options, offsetof(Arguments, engine)},                                \
    {                                                                                              \
        "Tuning", engine_tuning_options, offsetof(Arguments, engine)                               \
    }

OptionParser option_engine; // const EngineClass *

// Checks what can be checked before the circuit is loaded.
bool stepping_check_span(const SpanArguments *span, Error *error);

// The same in generations.
typedef struct {
    uint64_t first, last;
    uint64_t every; // or 0
} RunSpan;

bool stepping_resolve_span(const SpanArguments *arguments, const char *path, const Loaded *loaded,
                           RunSpan *span, Error *error);

void stepping_warn_of_late_pulses(const Sim *sim, uint64_t last);
// Of the first pulse of an input that misses the circuit's cycle.
void stepping_warn_of_untimely_pulses(const Strings *texts, const Circuit *circuit);

SimOptions stepping_sim_options(const EngineArguments *arguments, Pool *pool);
