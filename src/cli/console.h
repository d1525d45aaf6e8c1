// Messages for people, on standard error.
#pragma once

#include "cli/command.h"

typedef enum {
    TINT_RED = 31,
    TINT_GREEN = 32,
    TINT_YELLOW = 33,
} Tint;

// In colour if `stream` is a terminal and NO_COLOR is not set.
void console_print_tinted(FILE *stream, Tint tint, const char *text);
// Prints text that may hold users' bytes, without letting them drive the terminal.
void console_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

void console_note(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warn(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warn_all(const Strings *messages);
void console_warn_of_unused_format(const char *format);
// Returns the exit code for the error.
ExitCode console_fail(const Error *error);

// Shows a line that the next status or message replaces. NULL only clears it.
void console_status(const char *line);
