#include "cli/commands/run/arguments.h"

#include "circuit/coordinates.h"
#include "cli/options/input.h"

static bool option_axis(const char *text, void *field, Error *error)
{
    int32_t axis;
    if (!parse_axis(span_of(text), &axis, error))
        return false;
    *(OptionalCount *)field = (OptionalCount){true, (uint64_t)axis};
    return true;
}

static bool option_range(const char *text, void *field, Error *error)
{
    OptionalRange *layers = field;
    layers->given = true;
    return parse_range(span_of(text), &layers->range, error);
}

static bool option_scale(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, 1024, field, error);
}

#define FIELD(name) offsetof(OutputArguments, name)

static const Option output_options[] = {
    {"output", 'o', "FILE",
     "write the state, in the format of the extension, with .gz to compress; repeatable; {gen} "
     "becomes the generation; - is standard output",
     option_texts, FIELD(states)},
    {"format", 0, FORMATS_WRITTEN, "the format of an output that has no extension (default ww)",
     option_text, FIELD(format)},
    {"slices", 0, "DIR", "write one PNG a layer, named like z0003-g00001000.png", option_text,
     FIELD(slices)},
    {"sheet", 0, "FILE",
     "write one PNG of the layers side by side, to follow a wire through them; takes {gen}",
     option_text, FIELD(sheet)},
    {"axis", 0, "x|y|z", "which way pictures are cut (default z)", option_axis, FIELD(axis)},
    {"slice", 0, "A[..B]", "which layers are pictured (default all)", option_range, FIELD(layers)},
    {"scale", 0, "N", "pixels a cell (default 1, and for a sheet what suits)", option_scale,
     FIELD(scale)},
    {"vcd", 0, "FILE", "write a waveform of all ports and signals", option_text, FIELD(vcd)},
    {"dump", 0, "NAME=FILE",
     "write a memory as a .hex file, or as a raw .bin; repeatable; takes {gen}", option_texts,
     FIELD(dumps)},
    {"json", 0, NULL, "print the summary as one JSON object", option_flag, FIELD(json)},
    {"quiet", 'q', NULL, "print no summary or progress", option_flag, FIELD(quiet)},
    {0},
};

const OptionGroup run_groups[] = {
    {"Stepping", span_options, offsetof(RunArguments, span)},
    {"Output", output_options, offsetof(RunArguments, output)},
    ENGINE_OPTIONS(RunArguments),
    LOADING_OPTIONS(RunArguments),
    {0},
};
