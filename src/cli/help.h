// Help text, made from the command and option tables.
#pragma once

#include "cli/command.h"

void help_print_overview(FILE *stream);
void help_print_command(const Command *command);
// Such as "-n, --steps N". The caller frees it.
char *help_option_term(const Option *option) NEVER_NULL;
