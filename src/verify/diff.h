// Compares the states of two circuits, cell by cell.
#pragma once

#include "circuit/circuit.h"
#include "image/image.h"

enum {
    DIFF_MOST_LISTED = 10
};

typedef struct {
    Vec3 at;
    Cell cells[2];
} Difference;

typedef struct {
    const Circuit *circuits[2];
    Vec3 origins[2]; // the cell of each circuit that is compared at 0,0,0
    uint64_t count;
    Difference first[DIFF_MOST_LISTED]; // by z, then y, then x
} Diff;

// With `align`, each circuit is cropped to its wire.
Diff diff_circuits(const Circuit *a, const Circuit *b, bool align);
// One indented line for each of the first differences: "3,0,1: LABEL0 head, LABEL1 tail".
void diff_list(const Diff *diff, const char *const labels[2], FILE *stream);
// From above, through all layers: equal wire is grey, wire only in the first circuit red, only in
// the second green, and wire in different states yellow.
bool diff_save_picture(const Diff *diff, const char *path, Error *error);
