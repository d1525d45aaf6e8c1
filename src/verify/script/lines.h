// What the parts of the .wwtest parser share. Each function reads one line; script.c adds its place
// to any error.
#pragma once

#include "verify/script/script.h"

typedef struct {
    const Script *script;
    const Rig *rig;
    Test *test;
    uint64_t number;
    Span text; // without its comment
    char *const *words;
    size_t count;
    Error *error;
} Line;

bool line_find_signal(const Line *line, const char *name, Signal *signal);
bool line_find_port(const Line *line, const char *name, Signal *signal);
// Decimal, 0x or 0b, and no wider than the signal.
bool line_parse_value(const Line *line, const char *word, const Signal *signal, uint64_t *value);
// Fails, suggesting the closest of `known`, which ends with NULL.
bool line_fail_unknown(const Line *line, const char *word, const char *const *known);

bool line_pulse(const Line *line);
bool line_run(const Line *line);
bool line_edit(const Line *line);
bool line_expect(const Line *line);

bool line_latency(const Line *line);
bool line_every(const Line *line);
// A table's header, or one of its rows.
bool line_arrow(const Line *line);
bool table_check(const Test *test, Error *error);
