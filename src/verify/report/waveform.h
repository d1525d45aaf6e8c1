// Small text waveforms for failure reports: '|' is a head, '_' is none.
#pragma once

#include "sim/trace.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    uint64_t first, last; // generations shown
    int32_t label_width;
} Waveform;

// Prints the ruler of a window around `focus` that ends no later than `now`.
Waveform waveform_begin(FILE *stream, uint64_t focus, uint64_t now, size_t longest_label);
void waveform_actual(const Waveform *waveform, const char *label, const Trace *trace);
void waveform_expected(const Waveform *waveform, const char *label, const uint64_t *generations,
                       size_t count);
// Prints the generations from `since` on at which it fired, or the first of many.
void waveform_list(FILE *stream, const Trace *trace, uint64_t since);
