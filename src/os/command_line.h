// Splits the words of a command into options and operands.
#pragma once

#include "base/option.h"

typedef struct {
    const Option *option;
    char *text; // NULL for a flag
} GivenOption;

typedef struct {
    ARRAY(GivenOption) options; // as they were typed, in order
    Strings operands;
} CommandLine;

// Fills `target` through the groups' parsers. Free `line` whatever the result.
bool command_line_parse(const OptionGroup *groups, const char *const *words, size_t count,
                        void *target, CommandLine *line, Error *error);
void command_line_free(CommandLine *line);

OptionParser option_threads; // int32_t
