// Looks ahead in the logic of frames: states what happens in a later frame in terms of the present
// one. The registers of a pipeline drop out on the way, and only those of real loops are left.
#pragma once

#include "extract/extract.h"

typedef struct {
    uint32_t node, frame;
} Instance;

// For retiming: how many frames ahead each register and each memory is known without any input. It
// is then kept that far ahead, so that a loop needs no registers for the pipeline before it.
typedef struct {
    uint32_t *of_registers, *of_memories;
} Leads;

typedef ARRAY(Instance) Instances;

typedef struct {
    const Logic *frames;
    Extracted *result;  // which has the frames' inputs already
    const Leads *leads; // or NULL
    Map images;         // a frame and a node -> its literal in the result, plus one
    // What each of the result's stands for. A memory has its number in the place of a node.
    Instances registers, memories;
} Unroller;

Leads unroll_find_leads(const Logic *frames);
void leads_free(Leads *leads);
// The value that a literal of the frames' logic has so many frames from now.
Literal unroll(Unroller *unroller, Literal literal, uint64_t frame);
// Gives the result's registers their next values and its memories their writes, and frees the
// unroller.
void unroll_finish(Unroller *unroller);
