// Compares the states of two circuits, cell by cell.
#pragma once

#include "circuit/circuit.h"

enum {
    DIFF_MOST_LISTED = 10
};

typedef struct {
    Vec3 at;
    Cell cells[2];
} Difference;

typedef struct {
    const Circuit *circuits[2];
    Vec3 origins[2];       // the cell of each circuit that is compared at 0,0,0
    const Box *within;     // only this is compared; or NULL
    const Map *uncompared; // cells, by vec3_key; or NULL

    // What diff_compare finds.
    uint64_t count;
    Difference first[DIFF_MOST_LISTED]; // by z, then y, then x
} Diff;

void diff_compare(Diff *diff);
// With `align`, each circuit is cropped to its wire.
Diff diff_circuits(const Circuit *a, const Circuit *b, bool align);

typedef void PairVisitor(void *context, Difference pair);
// Visits once each compared place where either circuit has wire, equal or not.
void diff_visit(const Diff *diff, PairVisitor *visit, void *context);

// One indented line for each of the first differences: "3,0,1: LABEL0 head, LABEL1 tail".
void diff_list(const Diff *diff, const char *const labels[2], FILE *stream);
