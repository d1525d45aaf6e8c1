#include "formats/load_options.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "formats/contents_file.h"

bool option_neighborhood(const char *text, void *field, Error *error)
{
    return parse_neighborhood(span_of(text), field, error);
}

static bool option_scheme(const char *text, void *field, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(named_schemes); i++) {
        if (span_is_any_case(span_of(text), named_schemes[i].name)) {
            *(const NamedScheme **)field = &named_schemes[i];
            return true;
        }
    }
    return fail_input(error, "'%s' is not classic, golly or baker", text);
}

static bool option_colors(const char *text, void *field, Error *error)
{
    return color_list_parse(span_of(text), field, error);
}

static bool option_side(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, LIMIT_SIDE, field, error);
}

static bool option_states(const char *text, void *field, Error *error)
{
    return symbols_parse(span_of(text), field, error);
}

static bool option_timing(const char *text, void *field, Error *error)
{
    Span rest = span_of(text);
    do {
        Span value = span_take_until(&rest, ",");
        const Span name = span_take_until(&value, "=");
        if (!timing_override_set(field, name, value, error))
            return false;
    } while (rest.size);
    return true;
}

char *load_options_contents_path(const LoadOptions *options, size_t number)
{
    const char *file = contents_option_file(options->contents.items[number]);
    return options->beside ? path_beside(options->beside, file) : text_copy(file);
}

#define FIELD(name) offsetof(LoadOptions, name)

const Option load_option_table[] = {
    {"neighborhood", 0, "26|18|6", "which cells touch (default: as the file says, else 26)",
     option_neighborhood, FIELD(neighborhood)},
    {"colors", 0, "classic|golly|baker",
     "the colour scheme (default classic: conductor #ffff00, head #0000ff, tail #ff0000)",
     option_scheme, FIELD(named_scheme)},
    {"conductor", 0, "COLORS", "the conductors' colours: a comma list of rrggbb or palette numbers",
     option_colors, FIELD(colors.of[CELL_CONDUCTOR])},
    {"head", 0, "COLORS", "the heads' colours", option_colors, FIELD(colors.of[CELL_HEAD])},
    {"tail", 0, "COLORS", "the tails' colours", option_colors, FIELD(colors.of[CELL_TAIL])},
    {"scenery", 0, "COLORS", "colours that are meant as scenery, though they look like wire",
     option_colors, FIELD(colors.of[CELL_EMPTY])},
    {"states", 0, "EHTC",
     "the characters or digits for empty, head, tail and conductor in a drawing, a grid of digits "
     "or a .npy",
     option_states, FIELD(states)},
    {"cell-size", 0, "N", "a PNG input has N pixels a cell, grid lines included", option_side,
     FIELD(cell_size)},
    {"layers", 0, "N", "a PNG input is N layers stacked top to bottom, z = 0 first", option_side,
     FIELD(layers)},
    {"layers-across", 0, "N", "a PNG input is N layers side by side, as Goxel exports them",
     option_side, FIELD(layers_across)},
    {"as-drawn", 0, NULL, "take the file as it is read, though it looks misread", option_flag,
     FIELD(as_drawn)},
    {"port", 0, "NAME=X,Y,Z",
     "add a port, or move the port of that name; :in or :out may follow; repeatable", option_texts,
     FIELD(ports)},
    {"timing", 0, "NAME=N,...",
     "record the circuit's latency, spacing or cycle, as in latency=9,spacing=5", option_timing,
     FIELD(timing)},
    {"load", 0, "NAME=FILE",
     "set a memory from a .hex file, as $readmemh reads it, or from a raw .bin; repeatable",
     option_texts, FIELD(contents)},
    {0},
};
