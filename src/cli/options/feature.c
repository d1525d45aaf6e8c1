#include "cli/options/feature.h"

#include "cli/console.h"

#define COLORING_NAMES "state|layer|piece|delay|activity"

enum {
    LONGEST_EXPOSURE = 1000 * 1000
};

static bool option_color_by(const char *text, void *field, Error *error)
{
    Suggestion suggestion = {.word = text};
    for (ColorBy by = COLOR_BY_STATE; by < COLORINGS; by++) {
        *(ColorBy *)field = by;
        if (strcmp(text, coloring_names[by]) == 0)
            return true;
        suggestion_consider(&suggestion, coloring_names[by]);
    }
    return fail_input(error, "'%s' is not one of " COLORING_NAMES "%s", text, suggestion.hint);
}

static bool option_exposure(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, LONGEST_EXPOSURE, field, error);
}

static bool option_row(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, INT32_MAX, field, error);
}

#define FIELD(name) offsetof(FeatureArguments, name)

const Option feature_options[] = {
    {"color-by", 0, COLORING_NAMES, "what the wire's colours mean, with a legend", option_color_by,
     FIELD(color_by)},
    {"exposure", 0, "N",
     "the generations that activity looks back (default 256, or the circuit's cycle if longer)",
     option_exposure, FIELD(exposure)},
    {"filter", 0, "TEXT", "of a .wwtest file, replay the test whose name contains TEXT",
     option_text, FIELD(filter)},
    {"row", 0, "N", "replay this row of a table, from 1", option_row, FIELD(row)},
    {"from", 0, "G", "start G generations in", option_count, FIELD(from)},
    {0},
};

FeatureSource feature_source(const FeatureArguments *arguments, const char *path,
                             const LoadOptions *loading)
{
    return (FeatureSource){path, loading, {arguments->filter, (uint64_t)arguments->row}};
}

bool feature_load_and_warn(const FeatureSource *source, const SimOptions *options, Feature *feature,
                           Error *error)
{
    const bool loaded = feature_load(source, options, feature, error);
    console_warn_all(&feature->loaded.warnings);
    console_warn_all(&feature->loaded.near_misses);
    console_warn_all(&feature->loaded.unused_options);
    return loaded;
}

uint32_t feature_exposure(const FeatureArguments *arguments, const Circuit *circuit)
{
    if (arguments->exposure)
        return (uint32_t)arguments->exposure;
    const uint64_t cycle = circuit->timing.of[TIMING_CYCLE];
    return (uint32_t)MIN(MAX(cycle, EXPOSURE_DEFAULT_LENGTH), LONGEST_EXPOSURE);
}
