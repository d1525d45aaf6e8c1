// The .wwtest files that a command is given, and the circuit that may stand in for theirs.
#pragma once

#include "formats/file_plan.h"
#include "verify/script/source.h"

#define SCRIPT_OPTIONS(Arguments)                                                                  \
    {"filter",    0,                                                                               \
     "TEXT",      "take only the tests whose name or file contains TEXT",                          \
     option_text, offsetof(Arguments, filter)},                                                    \
    {                                                                                              \
        "circuit", 0, "FILE", "run the tests on this circuit, in place of those that they name",   \
            option_text, offsetof(Arguments, circuit)                                              \
    }

// With no paths, it searches this folder. Fails if it finds none.
bool scripts_find(const Strings *paths, ScriptSources *sources, Error *error);
// Adds the scripts and their circuits to the plan's inputs, and perhaps their golden files too.
// `circuit` is that of --circuit, or NULL.
bool scripts_plan(const ScriptSources *sources, const char *circuit, bool with_goldens,
                  FilePlan *plan, Error *error);
bool scripts_fail_for_filter(const char *filter, Error *error);
