// Picks the few free sites at which a node is worth trying.
#pragma once

#include "build/wavefront/field.h"

enum {
    MOST_OFFERS = 4
};

typedef struct {
    Spot ideal;
    uint32_t arity;
    Spot sources[2];          // the lanes of its inputs
    int32_t branches_from[2]; // the first planes at which wire may leave them
    int32_t earliest;         // plane for the node
} SiteQuery;

// A node costs the plane that it lands on, plus a penalty for the site.
typedef struct {
    Spot at;
    int32_t plane; // before which it cannot land
    int32_t penalty;
    int32_t likely_cost;
} Offer;

typedef struct {
    Offer best[MOST_OFFERS]; // the likely cheapest first
    int32_t count;
    int32_t least_cost;
} Offers;

// The field must have a free site.
Offers sites_offer(const Field *field, const SiteQuery *query);
Offers sites_offer_one(const Field *field, const SiteQuery *query, Spot site);
