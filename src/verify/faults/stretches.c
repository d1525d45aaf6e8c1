#include "verify/faults/stretches.h"

enum {
    UNSEEN = 1 // the mark of a flagged site before any search
};

// A breadth-first search, which raises the marks that it meets. It ends at a furthest site.
static void flood(Map *marks, Vec3 start, Cells *queue)
{
    const uint64_t mark = map_get(marks, vec3_key(start));
    queue->count = 0;
    ARRAY_PUSH(*queue, start);
    map_put(marks, vec3_key(start), mark + 1);
    for (size_t i = 0; i < queue->count; i++) {
        for (int32_t side = 0; side < AROUND; side++) {
            const Vec3 at = vec3_add(queue->items[i], vec3_around(side));
            if (map_get(marks, vec3_wrapped_key(at)) != mark)
                continue;
            map_put(marks, vec3_key(at), mark + 1);
            ARRAY_PUSH(*queue, at);
        }
    }
}

static Stretch trace_stretch(Map *marks, Vec3 site, Cells *queue)
{
    flood(marks, site, queue);
    const Vec3 one_end = *ARRAY_LAST(*queue);
    flood(marks, one_end, queue);
    const Vec3 other_end = *ARRAY_LAST(*queue);
    if (vec3_key(one_end) < vec3_key(other_end))
        return (Stretch){queue->count, {one_end, other_end}};
    return (Stretch){queue->count, {other_end, one_end}};
}

static int compare_stretches(const void *a, const void *b)
{
    const Stretch *first = a, *second = b;
    if (first->sites != second->sites)
        return compare_numbers(second->sites, first->sites);
    return compare_numbers(vec3_key(first->ends[0]), vec3_key(second->ends[0]));
}

bool stretches_find(const Coverage *coverage, Stretches *stretches, Error *error)
{
    const Cells *sites = &coverage->fault_list.sites;
    const size_t flagged = coverage_flagged_count(coverage);
    Map marks = {0};
    Cells queue = {0};
    bool found =
        map_try_reserve(&marks, flagged + 1, error) && ARRAY_TRY_RESERVE(queue, flagged, error);
    for (size_t i = 0; i < sites->count && found; i++)
        if (coverage_flags(coverage, i))
            map_put(&marks, vec3_key(sites->items[i]), UNSEEN);
    for (size_t i = 0; i < sites->count && found; i++)
        if (map_get(&marks, vec3_key(sites->items[i])) == UNSEEN)
            found =
                ARRAY_TRY_PUSH(*stretches, error, trace_stretch(&marks, sites->items[i], &queue));
    ARRAY_SORT(*stretches, compare_stretches);
    map_free(&marks);
    ARRAY_FREE(queue);
    return found;
}
