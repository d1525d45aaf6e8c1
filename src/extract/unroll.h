// Looks ahead in the logic of frames: states what happens in a later frame in terms of the present
// one. The registers of a pipeline drop out on the way, and only those of real loops are left.
#pragma once

#include "extract/extract.h"

typedef struct {
    const Logic *frames;
    Extracted *result; // which has the frames' inputs already
    Map images;        // a frame and a node -> its literal in the result, plus one
    Indices registers; // of the frames' logic, in the order in which the result got them
} Unroller;

// The value that a literal of the frames' logic has so many frames from now.
Literal unroll(Unroller *unroller, Literal literal, uint64_t frame);
// Gives the result's registers their next values, and frees the unroller.
void unroll_finish(Unroller *unroller);
