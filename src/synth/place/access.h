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
// section comes the stall, in which every other track makes an equally long detour to the side.
#pragma once

#include "synth/cells/netlist.h"

int32_t access_section_planes(const Bank *bank);

// Everything is in the layout's coordinates: plane, u, v.
typedef struct {
    Bank bank; // its start counts from when the wavefront passes its origin
    GridPoint tracks[BANK_MOST_PINS];
    int32_t stall; // in generations
} BankSite;

// Sets the place of the site's bank, beside planes that are `width` cells square. `side` is 1 for
// high v, and -1 for low v.
void access_place_bank(BankSite *site, int32_t first_plane, int32_t side, int32_t width);
// Once the tracks are set, sets the bank's start, and the least stall that will do.
void access_time_bank(BankSite *site);

// It takes as many planes as they are wide.
typedef struct {
    int32_t since, first; // planes. A track that starts after `since` has come from a bank
    int32_t delay;
    int32_t side; // along u
} Stall;

// The plane after which a track is left for its detour, and so many planes later it goes on.
enum {
    DETOUR_PLANES = 4
};
int32_t access_detour_plane(const Stall *stall, GridPoint track);
void access_draw_detour(const Stall *stall, GridPoint track, CellVisitor *visit, void *context);

void access_draw_leads(const BankSite *site, CellVisitor *visit, void *context);
