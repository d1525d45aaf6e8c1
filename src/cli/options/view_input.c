#include "cli/options/view_input.h"

#include "cli/console.h"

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

static bool option_row(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, INT32_MAX, field, error);
}

#define FIELD(name) offsetof(ViewInputArguments, name)

const Option view_input_options[] = {
    {"color-by", 0, COLORING_NAMES, "what the wire's colours mean, with a legend", option_color_by,
     FIELD(color_by)},
    {"exposure", 0, "N",
     "the generations that activity looks back (default 256, or the circuit's cycle if longer)",
     option_duration, FIELD(exposure)},
    {"filter", 0, "TEXT", "of a .wwtest file, replay the test whose name contains TEXT",
     option_text, FIELD(filter)},
    {"row", 0, "N", "replay this row of a table, from 1", option_row, FIELD(row)},
    {"from", 0, "G", "start G generations in", option_duration, FIELD(from)},
    {0},
};

ViewSource view_input_source(const ViewInputArguments *arguments, const char *path,
                             const LoadOptions *loading)
{
    return (ViewSource){path, loading, {arguments->filter, (uint64_t)arguments->row}};
}

bool view_input_load_and_warn(const ViewSource *source, const SimOptions *options, ViewInput *input,
                              Error *error)
{
    const bool loaded = view_input_load(source, options, input, error);
    console_warn_all(&input->loaded.warnings);
    console_warn_all(&input->loaded.unused_options);
    return loaded;
}

bool view_input_check_colors(const ViewInputArguments *arguments, const Circuit *circuit,
                             uint32_t *exposure, Error *error)
{
    if (arguments->color_by == COLOR_BY_MODULE && !circuit->debug.marks.count)
        return fail_input(error, "--color-by module: the circuit records no modules; only one that "
                                 "was built from Verilog, or a design with displays or keys, does");
    uint64_t length;
    if (!duration_resolve_within(arguments->exposure, "--exposure", &circuit->timing,
                                 LONGEST_EXPOSURE, &length, error))
        return false;
    if (!length)
        length = MAX(circuit->timing.of[TIMING_CYCLE], EXPOSURE_DEFAULT_LENGTH);
    *exposure = (uint32_t)MIN(length, LONGEST_EXPOSURE);
    return true;
}
