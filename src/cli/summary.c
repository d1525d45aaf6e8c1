#include "cli/summary.h"

#include <inttypes.h>

json_t *summary_json_position(Vec3 at)
{
    return memory_check(json_pack("[iii]", XYZ(at)));
}

json_t *summary_json_timing(const Timing *timing)
{
    json_t *json = json_object();
    for (TimingFigure figure = TIMING_LATENCY; figure < TIMING_FIGURES; figure++) {
        const uint64_t value = timing->of[figure];
        json_object_set_new(json, timing_names[figure],
                            value ? json_integer((json_int_t)value) : json_null());
    }
    return json;
}

json_t *summary_json_text(const char *text)
{
    char *printable = text_printable(span_of(text));
    json_t *json = memory_check(json_string(printable));
    free(printable);
    return json;
}

void summary_print_json_text(const char *text, FILE *stream)
{
    json_t *json = summary_json_text(text);
    json_dumpf(json, stream, JSON_ENCODE_ANY);
    json_decref(json);
}

json_t *summary_json(const Circuit *circuit)
{
    const Census census = circuit_census(circuit);
    return memory_check(json_pack(
        "{so sI si sI sI sI sI}", "size", summary_json_position(circuit->size), "generation",
        (json_int_t)circuit->generation, "neighborhood", (int)circuit->neighborhood, "heads",
        (json_int_t)census.heads, "tails", (json_int_t)census.tails, "conductors",
        (json_int_t)census.conductors, "scenery", (json_int_t)census.scenery));
}

void summary_print_json(json_t *json, FILE *stream)
{
    json_dumpf(json, stream, JSON_REAL_PRECISION(6));
    fputc('\n', stream);
    json_decref(json);
}

void summary_print_counts(const Circuit *circuit, FILE *stream)
{
    const Census census = circuit_census(circuit);
    fprintf(stream, "%" PRIu64 " head%s, %" PRIu64 " tail%s, %" PRIu64 " conductor%s", census.heads,
            text_plural(census.heads), census.tails, text_plural(census.tails), census.conductors,
            text_plural(census.conductors));
    if (census.scenery)
        fprintf(stream, ", %" PRIu64 " scenery", census.scenery);
}
