// Where the banks stand, and how the wavefront waits for them.
//
// An access is a stretch of planes in which only tracks run. Each of its banks stands beside a
// section of it. A lead joins each pin to its track. It keeps to the pin's plane, so no two meet,
// and goes aside and back as far as makes it just long enough:
//
//            bank   |
//         .---------'        seen along the tracks, which are the #
//         `---------------.
//                 # # # #/| #
//
// A bank's answer is far behind the wavefront, and nothing is faster than that. So after the last
// section all other tracks pass through a delay line, which is the stall.
#pragma once

#include "synth/cells/netlist.h"

// Of a layout whose planes are `width` cells square.
int32_t access_section_planes(const Bank *bank);
int32_t access_stall(const Netlist *netlist, uint32_t access, int32_t width);

// Everything is in the layout's coordinates: plane, u, v.
typedef struct {
    Bank bank; // its start counts from when the wavefront passes its origin
    int32_t width, stall;
} BankSite;

// `side` is 1 for a bank at high v, and -1 for one at low v.
BankSite access_place_bank(const Bank *bank, int32_t first_plane, int32_t side, int32_t width,
                           int32_t stall);
// From beside a track to beside the pin, which is the last cell that it visits.
void access_draw_lead(const BankSite *site, const BankPin *pin, GridPoint track, CellVisitor *visit,
                      void *context);
