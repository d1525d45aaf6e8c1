// The faults that a circuit might have, and the cells that each one changes.
#pragma once

#include "circuit/edit.h"

typedef enum {
    DAMAGE_CUT,   // wire is missing
    DAMAGE_SHORT, // a conductor is added
} DamageKind;

typedef struct {
    const Circuit *circuit;
    DamageKind kind;
    int32_t radius; // of a cut
    Map ports;      // the cells of the circuit's own, by vec3_key, which no fault touches
    Cells sites;    // one for each fault, by z, then y, then x
} Damage;

bool damage_note_ports(Damage *damage, const Ports *ports, Error *error);
// Once the ports are known.
bool damage_find_sites(Damage *damage, Error *error);
void damage_free(Damage *damage);

// Replaces `cells` with those that a fault empties or fills.
bool damage_cells(const Damage *damage, size_t fault, Cells *cells, Error *error);
