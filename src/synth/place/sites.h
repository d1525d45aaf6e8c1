// Picks the few free sites at which a gate is worth trying.
#pragma once

#include "synth/route/grid.h"

enum {
    MOST_CANDIDATE_SITES = 4
};

typedef struct {
    GridPoint ideal;
    uint32_t arity;
    GridPoint sources[2];     // the tracks of its inputs
    int32_t branches_from[2]; // the first planes at which wire may leave them
    int32_t earliest;         // plane for the gate
} SiteQuery;

// A gate costs the plane that it lands on, plus a penalty for the site.
typedef struct {
    GridPoint at;
    int32_t plane; // before which it cannot land
    int32_t penalty;
    int32_t likely_cost;
} CandidateSite;

typedef struct {
    CandidateSite best[MOST_CANDIDATE_SITES]; // the likely cheapest first
    int32_t count;
    int32_t least_cost;
} CandidateSites;

// The grid must have a free site.
CandidateSites sites_choose(const RoutingGrid *grid, const SiteQuery *query);
CandidateSites sites_choose_one(const RoutingGrid *grid, const SiteQuery *query, GridPoint site);
