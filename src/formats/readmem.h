// Scans the text that Verilog's $readmemh and $readmemb read: numbers, @addresses and comments.
#pragma once

#include "base/text.h"

typedef struct {
    Span word; // as it is written
    bool is_address;
    uint64_t address; // if it is one
    Lines lines;      // at the word's line

    uint64_t open_comment; // the line on which a comment began that has not ended, or 0
    // The first line with a comment that touches a number, or with a /* in a // comment; or 0.
    uint64_t odd_comment;
    Span rest;
} ReadmemScan;

ReadmemScan readmem_begin(Span text);
// Moves to the next word. It returns false at the end, and also at a word that is neither a number
// nor an address, where it fills `error`.
bool readmem_next(ReadmemScan *scan, Error *error);
