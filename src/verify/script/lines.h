// One line of a .wwtest file, and the names and values in it. script.c adds its place to any error.
#pragma once

#include "verify/script/script.h"

typedef struct {
    Script *script;
    Fixture *fixture;
    Test *test;
    uint64_t number;
    Span text; // without its comment
    char *const *words;
    size_t count;
    Error *error;
} Line;

// A port or a bus.
bool line_find_signal(const Line *line, const char *name, Signal *signal);
// The same, or an inner signal. Each of its bits can be read.
bool line_find_output(const Line *line, const char *name, Signal *signal);
bool line_find_port(const Line *line, const char *name, Signal *signal);
// Both take cycles too, as in 200c.
bool line_parse_generations(const Line *line, const char *word, uint64_t *generations);
bool line_parse_window(const Line *line, const char *word, Range *generations);
// Decimal, 0x, 0b or a character, and no wider than the signal.
bool line_parse_value(const Line *line, const char *word, const Signal *signal, uint64_t *value);
// Fails, suggesting the closest of `known`, which ends with NULL.
bool line_fail_unknown(const Line *line, const char *word, const char *const *known);
