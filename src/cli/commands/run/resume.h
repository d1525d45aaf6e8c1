// The command that carries on a stopped run.
#pragma once

#include "os/command_line.h"
#include "sim/sim.h"

// Prints it on standard error, for a shell. `waveform` replaces the value of --vcd, unless it is
// NULL.
void resume_print(const CommandLine *line, const Sim *sim, const char *saved, uint64_t last,
                  const char *waveform);
