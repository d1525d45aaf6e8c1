#include "formats/settings.h"

#include "circuit/bus.h"
#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "circuit/ports.h"

#include <inttypes.h>

int32_t settings_version(const Circuit *circuit)
{
    if (circuit->buses.count || !debug_is_empty(&circuit->debug))
        return VERSION_NAMES;
    return ports_have_directions(&circuit->ports) || timing_is_recorded(&circuit->timing)
               ? VERSION_TIMING
               : 1;
}

bool settings_parse_version(Span text, int32_t *version)
{
    return parse_int32(text, version) && *version >= 1 && *version <= VERSION_LATEST;
}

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
    for (PortDirection direction = PORT_IN; direction < PORT_DIRECTIONS; direction++) {
        if (span_is(key, direction_name(direction))) {
            settings->ports[direction] = value;
            return true;
        }
    }
    if (span_is(key, "buses")) {
        settings->buses = value;
        return true;
    }
    if (span_is(key, "names") && span_is(value, "chunk")) {
        settings->has_names = true;
        return true;
    }
    if (timing_is_figure(key))
        return timing_set(&settings->timing, key, value, error);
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
    if (!settings_parse_version(version, &(int32_t){0}))
        return fail_input(
            error, "its wwsim settings are version %.*s, and this wwsim reads versions 1 to %d",
            SHOW(version), VERSION_LATEST);
    while (text.size) {
        Span value = span_take_word(&text);
        const Span key = span_take_until(&value, "=");
        if (!parse_setting(key, value, settings, error))
            return fail_within(error, "its wwsim settings are damaged: ");
    }
    return true;
}

// In a list, all but plain ASCII is spelled as in a URL.
static void write_listed_name(const char *name, FILE *stream)
{
    for (const uint8_t *byte = (const uint8_t *)name; *byte; byte++)
        fprintf(stream,
                *byte > ' ' && *byte <= '~' && *byte != ',' && *byte != '%' ? "%c" : "%%%02x",
                *byte);
}

static char *read_listed_name(Span text)
{
    char *name = span_copy(text), *end = name;
    for (size_t i = 0; i < text.size; i++) {
        uint64_t byte = (uint8_t)text.at[i];
        if (byte == '%' && i + 2 < text.size && parse_digits((Span){text.at + i + 1, 2}, 16, &byte))
            i += 2;
        *end++ = (char)byte;
    }
    *end = '\0';
    return name;
}

size_t settings_direct_ports(const Settings *settings, Circuit *circuit)
{
    size_t missing = 0;
    for (PortDirection direction = PORT_IN; direction < PORT_DIRECTIONS; direction++) {
        for (Span rest = settings->ports[direction]; rest.size;) {
            char *name = read_listed_name(span_take_until(&rest, ","));
            missing += !ports_direct(circuit, name, direction);
            free(name);
        }
    }
    return missing;
}

bool settings_record_buses(const Settings *settings, Circuit *circuit, Error *error)
{
    bool recorded = true;
    for (Span rest = settings->buses; rest.size && recorded;) {
        char *declaration = read_listed_name(span_take_until(&rest, ","));
        recorded = bus_record(circuit, span_of(declaration), error);
        free(declaration);
    }
    return recorded || fail_within(error, "its wwsim settings are damaged: ");
}

static void write_buses(const Circuit *circuit, FILE *stream)
{
    for (size_t i = 0; i < circuit->buses.count; i++) {
        const Bus *bus = &circuit->buses.items[i];
        fputs(i ? "," : " buses=", stream);
        write_listed_name(bus->name, stream);
        fprintf(stream, "[%d:%d]", bus->left, bus->right);
    }
}

static void write_timing(const Circuit *circuit, FILE *stream)
{
    timing_write(&circuit->timing, '=', stream);
    for (PortDirection direction = PORT_IN; direction < PORT_DIRECTIONS; direction++) {
        size_t listed = 0;
        for (size_t i = 0; i < circuit->ports.count; i++) {
            if (circuit->ports.items[i].direction != direction)
                continue;
            if (listed++)
                fputc(',', stream);
            else
                fprintf(stream, " %s=", direction_name(direction));
            write_listed_name(circuit->ports.items[i].name, stream);
        }
    }
}

char *settings_format(const Circuit *circuit, const Slicing *slicing)
{
    TextStream written;
    FILE *stream = text_stream_open(&written);
    fprintf(stream, "wwsim %d generation=%" PRIu64 " neighborhood=%u",
            slicing ? 1 : settings_version(circuit), circuit->generation, circuit->neighborhood);
    for (int32_t cell = CELL_CONDUCTOR; cell >= CELL_EMPTY; cell--) {
        const ColorList *list = &circuit->scheme.of[cell];
        if (list->count)
            fprintf(stream, " %s", scheme_role((Cell)cell));
        for (uint32_t i = 0; i < list->count; i++)
            fprintf(stream, "%c%s", i ? ',' : '=', color_name(list->items[i]).text);
    }
    if (!slicing) {
        write_timing(circuit, stream);
        write_buses(circuit, stream);
        if (!debug_is_empty(&circuit->debug))
            fputs(" names=chunk", stream);
    } else {
        fprintf(stream, " size=%d,%d,%d axis=%c first=%d layers=%d scale=%d empty=%s",
                XYZ(circuit->size), 'x' + slicing->axis, slicing->first, slicing->layers,
                slicing->scale, slicing->transparent ? "transparent" : "black");
    }
    return text_stream_close(&written);
}
