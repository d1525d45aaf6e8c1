#include "cli/commands/table.h"

const Command *const commands[] = {
    &command_run,    &command_build, &command_test,   &command_prove,   &command_extract,
    &command_faults, &command_trace, &command_timing, &command_diff,    &command_info,
    &command_render, &command_view,  &command_play,   &command_engines, NULL};

const Command *command_find(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}
