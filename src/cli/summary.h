// A circuit's size and counts, as `run` and `info` report them.
#pragma once

#include "circuit/circuit.h"

#include <jansson.h>

// The keys from "size" to "scenery".
json_t *summary_json(const Circuit *circuit);
json_t *summary_json_position(Vec3 at);
// Each figure as a number or null.
json_t *summary_json_timing(const Timing *timing);
json_t *summary_json_text(const char *text);
void summary_print_json_text(const char *text, FILE *stream);
// One line. Frees `json`.
void summary_print_json(json_t *json, FILE *stream);
// "12 heads, 12 tails, 3400 conductors", with no newline.
void summary_print_counts(const Circuit *circuit, FILE *stream);
