// The options of the `trace` command.
#pragma once

#include "cli/options/stepping.h"

typedef struct {
    bool given, is_range;
    Range range; // or a count, in both
} CyclesArgument;

typedef struct {
    CyclesArgument cycles;
    Strings signals, conditions;
    char *text;
    bool hex;
} TableArguments;

typedef struct {
    LoadOptions loading;
    EngineArguments engine;
    SpanArguments span;
    TableArguments table;
    Strings probes;
    bool waveform, json;
} TraceArguments;
