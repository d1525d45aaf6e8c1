// Help text, made from the command and option tables.
#pragma once

#include "cli/command.h"

void help_print_overview(FILE *stream);
void help_print_command(const Command *command);
