// The faults that a circuit might have, and the cells that each one changes.
#pragma once

#include "circuit/edit.h"

typedef enum {
    FAULT_CUT,   // wire is missing
    FAULT_SHORT, // a conductor is added
} FaultKind;

typedef struct {
    const Circuit *circuit;
    FaultKind kind;
    int32_t radius; // of a cut
    Map ports;      // the cells of the circuit's own, by vec3_key, which no fault touches
    Cells sites;    // one for each fault, by z, then y, then x
} FaultList;

bool fault_list_note_ports(FaultList *fault_list, const Ports *ports, Error *error);
// Once the ports are known.
bool fault_list_find_sites(FaultList *fault_list, Error *error);
void fault_list_free(FaultList *fault_list);

// Replaces `cells` with those that a fault empties or fills.
bool fault_list_cells(const FaultList *fault_list, size_t fault, Cells *cells, Error *error);
