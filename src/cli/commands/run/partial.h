// What is left of a run that was stopped.
#pragma once

#include "cli/commands/run/arguments.h"
#include "os/command_line.h"

typedef struct {
    const RunArguments *arguments;
    const CommandLine *line;
    const Loaded *loaded;
    const Circuit *reached;
    uint64_t last; // the generation that was asked for
    const Sim *sim;
} StoppedRun;

// Saves the state beside the run's output, or failing that wherever it can, and prints the command
// that resumes it.
bool partial_save(const StoppedRun *run, Error *error);
