// What a command is.
#pragma once

#include "api/wwsim.h"
#include "os/command_line.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_MISMATCH = 1, // a test failed, or a difference was found
    EXIT_BAD_INPUT = 2,
    EXIT_SYSTEM = 3,   // also a proof that is not decided
    EXIT_SIGNAL = 128, // plus the signal's number
} ExitCode;

typedef struct {
    const char *command, *explanation;
} Example;

typedef struct {
    const char *name;
    const char *operands; // as the usage line shows them
    size_t least_operands, most_operands;
    const char *summary;
    const OptionGroup *groups;
    const Example *examples; // ended by a NULL command

    size_t arguments_size; // of the struct that `groups` fill, which starts zeroed
    ExitCode (*run)(void *arguments, const CommandLine *line);
} Command;
