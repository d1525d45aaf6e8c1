#include "formats/settings.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"

#include <inttypes.h>

bool settings_recognize(Span text)
{
    uint64_t version;
    return span_is(span_take_word(&text), "wwsim") &&
           parse_digits(span_take_word(&text), 10, &version);
}

static bool parse_colors(Span text, ColorList *list, Error *error)
{
    list->count = 0;
    if (!color_list_parse(text, list, error))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (!color_alpha(list->items[i]))
            return fail_input(error, "'%.*s' is not a list of colours", SHOW(text));
    return true;
}

static bool parse_setting(Span key, Span value, Settings *settings, Error *error)
{
    Slicing *slicing = &settings->slicing;
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++)
        if (span_is(key, scheme_role(cell)))
            return parse_colors(value, &settings->scheme.of[cell], error);
    if (span_is(key, "generation"))
        return parse_count(value, &settings->generation, error);
    if (span_is(key, "neighborhood"))
        return parse_neighborhood(value, &settings->neighborhood, error);
    if (span_is(key, "size"))
        return parse_position(value, &settings->size, error);
    if (span_is(key, "axis"))
        return parse_axis(value, &slicing->axis, error);
    if (span_is(key, "first"))
        return parse_count_within(value, 0, LIMIT_SIDE, &slicing->first, error);
    if (span_is(key, "layers"))
        return parse_count_within(value, 1, LIMIT_SIDE, &slicing->layers, error);
    if (span_is(key, "scale"))
        return parse_count_within(value, 1, LIMIT_SIDE, &slicing->scale, error);
    if (span_is(key, "empty") && (span_is(value, "transparent") || span_is(value, "black"))) {
        slicing->transparent = span_is(value, "transparent");
        return true;
    }
    return fail_input(error, "'%.*s=%.*s' is not a setting", SHOW(key), SHOW(value));
}

bool settings_parse(Span text, Settings *settings, Error *error)
{
    *settings = (Settings){.neighborhood = NEIGHBORS_26,
                           .scheme = scheme_from(&named_schemes[0]),
                           .slicing = {.axis = AXIS_Z, .layers = 1, .scale = 1}};
    span_take_word(&text);
    const Span version = span_take_word(&text);
    if (!span_is(version, "1"))
        return fail_input(error,
                          "its wwsim settings are version %.*s, and this wwsim reads version 1",
                          SHOW(version));
    while (text.size) {
        Span value = span_take_word(&text);
        const Span key = span_take_until(&value, "=");
        if (!parse_setting(key, value, settings, error))
            return fail_within(error, "its wwsim settings are damaged: ");
    }
    return true;
}

char *settings_format(const Circuit *circuit, const Slicing *slicing)
{
    char *text = NULL;
    size_t size;
    FILE *stream = memory_check(open_memstream(&text, &size));
    fprintf(stream, "wwsim 1 generation=%" PRIu64 " neighborhood=%u", circuit->generation,
            circuit->neighborhood);
    for (int32_t cell = CELL_CONDUCTOR; cell >= CELL_EMPTY; cell--) {
        const ColorList *list = &circuit->scheme.of[cell];
        if (list->count)
            fprintf(stream, " %s", scheme_role((Cell)cell));
        for (uint32_t i = 0; i < list->count; i++)
            fprintf(stream, "%c%s", i ? ',' : '=', color_name(list->items[i]).text);
    }
    if (slicing)
        fprintf(stream, " size=%d,%d,%d axis=%c first=%d layers=%d scale=%d empty=%s",
                XYZ(circuit->size), 'x' + slicing->axis, slicing->first, slicing->layers,
                slicing->scale, slicing->transparent ? "transparent" : "black");
    fclose(stream);
    return memory_check(text);
}
