// Commands that are printed for the user to paste into a shell.
#pragma once

#include <stdio.h>

// A blank, and then `word`, quoted where it has to be.
void shell_write_argument(FILE *stream, const char *word);
