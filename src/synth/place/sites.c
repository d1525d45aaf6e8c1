#include "synth/place/sites.h"

// A penalty is in planes, and its weights in eighths.
enum {
    SITES_CONSIDERED = 32,
    STRAYING_WEIGHT = 6, // from the ideal point
    WIRE_WEIGHT = 1,
};

static CandidateSite assess(const RoutingGrid *grid, const SiteQuery *query, GridPoint at)
{
    CandidateSite candidate = {at, MAX(query->earliest, routing_site(grid, at)->free_from)};
    int32_t likely_plane = candidate.plane, wire = 0;
    for (uint32_t pin = 0; pin < query->arity; pin++) {
        // The wire starts beside its track, and ends beside the site.
        const int32_t start = query->branches_from[pin] - 2;
        candidate.plane =
            MAX(candidate.plane, start + grid_point_distance(query->sources[pin], at));
        likely_plane = MAX(likely_plane, start + grid_point_travel(query->sources[pin], at));
        wire += grid_point_travel(query->sources[pin], at);
    }
    candidate.penalty =
        (STRAYING_WEIGHT * grid_point_travel(query->ideal, at) + WIRE_WEIGHT * wire) / 8;
    candidate.likely_cost = likely_plane + candidate.penalty;
    return candidate;
}

static void consider(CandidateSites *candidates, CandidateSite candidate)
{
    candidates->least_cost = MIN(candidates->least_cost, candidate.plane + candidate.penalty);
    int32_t slot = MIN(candidates->count, MOST_CANDIDATE_SITES - 1);
    if (slot < candidates->count && candidates->best[slot].likely_cost <= candidate.likely_cost)
        return;
    candidates->count = slot + 1;
    for (; slot && candidates->best[slot - 1].likely_cost > candidate.likely_cost; slot--)
        candidates->best[slot] = candidates->best[slot - 1];
    candidates->best[slot] = candidate;
}

// In square rings around the ideal point.
CandidateSites sites_choose(const RoutingGrid *grid, const SiteQuery *query)
{
    const GridPoint middle = {query->ideal.u / TRACK_PITCH, query->ideal.v / TRACK_PITCH};
    CandidateSites candidates = {.least_cost = INT32_MAX};
    int32_t considered = 0;
    for (int32_t radius = 0; radius < grid->side && considered < SITES_CONSIDERED; radius++) {
        for (int32_t row = middle.v - radius; row <= middle.v + radius; row++) {
            const int32_t stride = abs(row - middle.v) == radius ? 1 : 2 * radius;
            for (int32_t column = middle.u - radius; column <= middle.u + radius;
                 column += stride) {
                if (MIN(row, column) < 0 || MAX(row, column) >= grid->side)
                    continue;
                const GridPoint at = routing_site_center(column, row);
                if (routing_site(grid, at)->taken || routing_site(grid, at)->reserved)
                    continue;
                consider(&candidates, assess(grid, query, at));
                considered++;
            }
        }
    }
    return candidates;
}

CandidateSites sites_choose_one(const RoutingGrid *grid, const SiteQuery *query, GridPoint site)
{
    CandidateSites candidates = {.least_cost = INT32_MAX};
    consider(&candidates, assess(grid, query, site));
    return candidates;
}
