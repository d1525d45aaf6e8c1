// What a page is to show, beside its circuit.
#pragma once

#include "circuit/controls.h"
#include "render/compose.h"

#define PAGE_NEVER UINT64_MAX

typedef struct {
    const char *title;
    const char *caption; // may be NULL
    const char *report;  // of a test that has failed; may be NULL
    uint64_t last;       // the generation at which playing pauses, or PAGE_NEVER
    uint64_t failure;    // that at which the test has failed, or PAGE_NEVER

    double speed; // cycles a second, INFINITY, or 0 to suit the circuit
    // The outputs from which text is read. Without them, it is `char` and `print` if there are
    // such.
    TextNames text;

    ShotArguments shot;
    ColorBy color_by;
    uint32_t exposure; // for COLOR_BY_ACTIVITY
} PageOptions;
