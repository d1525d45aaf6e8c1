// Errors and warnings travel as text to the command line, the only place that prints them.
//
// A function that succeeds leaves its Error as it was, so a caller may read `kind` in place of the
// result. Whatever recovers from a failure therefore gives the attempt an Error of its own.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  // the user can mend it: a bad option or file
    ERROR_SYSTEM, // the machine let us down: GL, memory, a write
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[2048];
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// Puts context in front of the message.
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

// For `return fail_input(...)`. They are macros so that analysers see the `false`.
#define fail_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define fail_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), false)
