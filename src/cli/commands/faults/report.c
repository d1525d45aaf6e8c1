#include "cli/commands/faults/report.h"

#include "circuit/regions.h"
#include "cli/console.h"
#include "cli/summary.h"
#include "verify/faults/stretches.h"

#include <math.h>

enum {
    MOST_STRETCHES_LISTED = 12
};

const char *report_error_name(const FaultList *fault_list)
{
    if (fault_list->kind == FAULT_SHORT)
        return "short";
    return fault_list->radius ? "hit" : "cut";
}

double report_percent(const Coverage *coverage)
{
    const size_t faults = coverage->fault_list.sites.count;
    const size_t tenths = faults ? 1000 * coverage->caught_count / faults : 1000;
    return (double)tenths / 10;
}

static const char *flag_name(const Coverage *coverage)
{
    return coverage->seeks_fatal ? "fatal" : "missed";
}

static void print_nearest_port(const Ports *ports, const Stretch *stretch, FILE *stream)
{
    const Port *nearest = NULL;
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        const int32_t distance = MIN(vec3_distance(port->at, stretch->ends[0]),
                                     vec3_distance(port->at, stretch->ends[1]));
        if (distance < least && !port->is_tap) {
            least = distance;
            nearest = port;
        }
    }
    if (nearest && least == 1)
        console_print(stream, ", next to %s", nearest->name);
    else if (nearest)
        console_print(stream, ", %d cells from %s", least, nearest->name);
}

// The map stays empty if there is nothing to look up in it. Free it whatever the result.
static bool map_regions(const Coverage *coverage, RegionMap *map, Error *error)
{
    const Circuit *circuit = coverage->fault_list.circuit;
    *map = (RegionMap){0};
    return !circuit->debug.marks.count || !coverage_flagged_count(coverage) ||
           region_map_create(map, circuit, error);
}

static void print_regions(const RegionMap *map, const Stretch *stretch, FILE *stream)
{
    const Region *named = NULL;
    for (size_t end = 0; end < COUNT_OF(stretch->ends) && map->of_node; end++) {
        const Region *region = region_map_at(map, stretch->ends[end]);
        if (!region || region == named)
            continue;
        char *text = region_describe(region);
        console_print(stream, named ? " to %s" : ", in %s", text);
        free(text);
        named = region;
    }
}

static void print_stretches(const Coverage *coverage, const Stretches *stretches,
                            const RegionMap *map, FILE *stream)
{
    size_t unlisted = coverage_flagged_count(coverage);
    for (size_t i = 0; i < MIN(stretches->count, MOST_STRETCHES_LISTED); i++) {
        const Stretch *stretch = &stretches->items[i];
        fprintf(stream, "  %s %zu %s %d,%d,%d", flag_name(coverage), stretch->sites,
                stretch->sites > 1 ? "from" : "at", XYZ(stretch->ends[0]));
        if (stretch->sites > 1)
            fprintf(stream, " to %d,%d,%d", XYZ(stretch->ends[1]));
        print_nearest_port(&coverage->fault_list.circuit->ports, stretch, stream);
        print_regions(map, stretch, stream);
        fputc('\n', stream);
        unlisted -= stretch->sites;
    }
    if (unlisted)
        fprintf(stream, "  and %zu more in %zu other place%s; -o draws them all\n", unlisted,
                stretches->count - MOST_STRETCHES_LISTED,
                text_plural(stretches->count - MOST_STRETCHES_LISTED));
}

bool report_print(const char *name, const Coverage *coverage, FILE *stream, Error *error)
{
    const size_t faults = coverage->fault_list.sites.count, tests = coverage->tests.count;
    console_print(stream, "%s: %zu of %zu %s%s %s %zu test%s", name, coverage->caught_count, faults,
                  report_error_name(&coverage->fault_list), text_plural(faults),
                  coverage->seeks_fatal ? "fatal to" : "caught by", tests, text_plural(tests));
    if (!coverage->seeks_fatal)
        fprintf(stream, ", %g%%", report_percent(coverage));
    fputc('\n', stream);
    Stretches stretches = {0};
    RegionMap map;
    const bool found =
        map_regions(coverage, &map, error) && stretches_find(coverage, &stretches, error);
    if (found)
        print_stretches(coverage, &stretches, &map, stream);
    region_map_free(&map);
    ARRAY_FREE(stretches);
    fflush(stream);
    return found;
}

static void count_flagged(json_t *counts, const char *name)
{
    const json_int_t count = json_integer_value(json_object_get(counts, name));
    if (json_object_set_new(counts, name, json_integer(count + 1)))
        memory_exhausted();
}

// The top module is "", and so are cells that carry no named signal.
static void add_flagged_regions(json_t *json, const Coverage *coverage, const RegionMap *map)
{
    const Cells *sites = &coverage->fault_list.sites;
    json_t *modules = memory_check(json_object()), *signals = memory_check(json_object());
    for (size_t i = 0; i < sites->count && map->of_node; i++) {
        const Region *region =
            coverage_flags(coverage, i) ? region_map_at(map, sites->items[i]) : NULL;
        if (region) {
            count_flagged(modules, region->module);
            count_flagged(signals, region->signal);
        }
    }
    json_object_set_new(json, coverage->seeks_fatal ? "fatal_by_module" : "missed_by_module",
                        modules);
    json_object_set_new(json, coverage->seeks_fatal ? "fatal_by_signal" : "missed_by_signal",
                        signals);
}

static json_t *list_flagged(const char *name, const Coverage *coverage)
{
    const Cells *sites = &coverage->fault_list.sites;
    json_t *flagged = memory_check(json_array());
    for (size_t i = 0; i < sites->count; i++)
        if (coverage_flags(coverage, i) &&
            json_array_append_new(flagged, summary_json_position(sites->items[i])))
            memory_exhausted();
    return memory_check(json_pack("{s:o, s:I, s:I, s:o}", "circuit", summary_json_text(name),
                                  "faults", (json_int_t)sites->count, "caught",
                                  (json_int_t)coverage->caught_count, flag_name(coverage),
                                  flagged));
}

json_t *report_json(const char *name, const Coverage *coverage, Error *error)
{
    RegionMap map;
    json_t *json = map_regions(coverage, &map, error) ? list_flagged(name, coverage) : NULL;
    if (json && coverage->fault_list.circuit->debug.marks.count)
        add_flagged_regions(json, coverage, &map);
    region_map_free(&map);
    return json;
}
