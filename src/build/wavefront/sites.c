#include "build/wavefront/sites.h"

// A penalty is in planes, and its weights in eighths.
enum {
    SITES_CONSIDERED = 32,
    STRAYING_WEIGHT = 6, // from the ideal spot
    WIRE_WEIGHT = 1,
};

static Offer assess(const Field *field, const SiteQuery *query, Spot at)
{
    Offer offer = {at, MAX(query->earliest, field_site(field, at)->free_from)};
    int32_t likely_plane = offer.plane, wire = 0;
    for (uint32_t pin = 0; pin < query->arity; pin++) {
        // The wire starts beside its lane, and ends beside the site.
        const int32_t start = query->branches_from[pin] - 2;
        offer.plane = MAX(offer.plane, start + spot_distance(query->sources[pin], at));
        likely_plane = MAX(likely_plane, start + spot_travel(query->sources[pin], at));
        wire += spot_travel(query->sources[pin], at);
    }
    offer.penalty = (STRAYING_WEIGHT * spot_travel(query->ideal, at) + WIRE_WEIGHT * wire) / 8;
    offer.likely_cost = likely_plane + offer.penalty;
    return offer;
}

static void consider(Offers *offers, Offer offer)
{
    offers->least_cost = MIN(offers->least_cost, offer.plane + offer.penalty);
    int32_t slot = MIN(offers->count, MOST_OFFERS - 1);
    if (slot < offers->count && offers->best[slot].likely_cost <= offer.likely_cost)
        return;
    offers->count = slot + 1;
    for (; slot && offers->best[slot - 1].likely_cost > offer.likely_cost; slot--)
        offers->best[slot] = offers->best[slot - 1];
    offers->best[slot] = offer;
}

// In square rings around the ideal spot.
Offers sites_offer(const Field *field, const SiteQuery *query)
{
    const Spot middle = {query->ideal.u / LANE_PITCH, query->ideal.v / LANE_PITCH};
    Offers offers = {.least_cost = INT32_MAX};
    int32_t considered = 0;
    for (int32_t radius = 0; radius < field->side && considered < SITES_CONSIDERED; radius++) {
        for (int32_t row = middle.v - radius; row <= middle.v + radius; row++) {
            const int32_t stride = abs(row - middle.v) == radius ? 1 : 2 * radius;
            for (int32_t column = middle.u - radius; column <= middle.u + radius;
                 column += stride) {
                if (MIN(row, column) < 0 || MAX(row, column) >= field->side)
                    continue;
                const Spot at = field_site_center(column, row);
                if (field_site(field, at)->taken || field_site(field, at)->reserved)
                    continue;
                consider(&offers, assess(field, query, at));
                considered++;
            }
        }
    }
    return offers;
}

Offers sites_offer_one(const Field *field, const SiteQuery *query, Spot site)
{
    Offers offers = {.least_cost = INT32_MAX};
    consider(&offers, assess(field, query, site));
    return offers;
}
