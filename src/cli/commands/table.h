// The table of commands.
#pragma once

#include "cli/command.h"

extern const Command command_run, command_build, command_test, command_prove, command_extract,
    command_faults, command_trace, command_timing, command_diff, command_info, command_render,
    command_view, command_play, command_engines;
// Ended by NULL.
extern const Command *const commands[];

// NULL if there is none of that name.
const Command *command_find(const char *name);
