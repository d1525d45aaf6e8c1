// Visits a circuit's wire in reading order, at the cost of the wire and not of the box.
#pragma once

#include "circuit/circuit.h"

typedef enum {
    SCAN_UPWARDS,   // layer 0 first
    SCAN_DOWNWARDS, // the top layer first
} ScanDirection;

typedef void ScanVisitor(void *context, Vec3 at, Cell cell);

// Layer by layer; within a layer the highest y first, and each row from x = 0.
bool circuit_scan(const Circuit *circuit, ScanDirection direction, ScanVisitor *visit,
                  void *context, Error *error);
