// Looks ahead in the logic of frames: states what happens in a later frame in terms of the present
// one. The registers of a pipeline drop out on the way, and only those of real loops are left.
#pragma once

#include "extract/extract.h"

typedef struct {
    uint32_t node, frame;
} Instance;

typedef struct {
    const Logic *frames;
    Extracted *result; // which has the frames' inputs already
    // Retiming, if this is not NULL. By register: how many frames ahead it is known without any
    // input. It is then kept that far ahead, so that a loop needs no registers for the pipeline
    // before it.
    const uint32_t *leads;
    Map images;                // a frame and a node -> its literal in the result, plus one
    ARRAY(Instance) registers; // what each of the result's stands for
} Unroller;

// For `leads`. To be freed.
uint32_t *unroll_find_leads(const Logic *frames) NEVER_NULL;
// The value that a literal of the frames' logic has so many frames from now.
Literal unroll(Unroller *unroller, Literal literal, uint64_t frame);
// Gives the result's registers their next values, and frees the unroller.
void unroll_finish(Unroller *unroller);
