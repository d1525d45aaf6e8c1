#include "formats/reader.h"

#include "circuit/limits.h"

#include <inttypes.h>

static bool look_up_number(Reader *reader, Cell cell, Color *color)
{
    const uint32_t number = *color;
    *color = reader->palette.of[number];
    if (!*color)
        return reader_fail(reader, 0, 0,
                           "--%s %u is a palette number, which only a .vox has; give rrggbb",
                           scheme_role(cell), number);
    return true;
}

bool reader_recolor(Reader *reader)
{
    Scheme *scheme = &reader->loaded->circuit->scheme;
    const LoadOptions *options = reader->options;
    if (options->named_scheme)
        *scheme = scheme_from(options->named_scheme);
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++) {
        const ColorList *given = &options->colors.of[cell];
        if (given->count)
            scheme->of[cell].count = 0;
        for (uint32_t i = 0; i < given->count; i++) {
            Color color = given->items[i];
            if (!color_alpha(color) && !look_up_number(reader, cell, &color))
                return false;
            color_list_add(&scheme->of[cell], color, reader->error);
        }
    }
    if (!scheme_check(scheme, reader->error))
        return reader_blame(reader, 0, 0);
    return true;
}

bool reader_begin(Reader *reader, const uint64_t size[AXES], const Settings *recorded)
{
    Vec3 sides;
    for (int axis = 0; axis < AXES; axis++) {
        if (!limits_check_side(axis, size[axis], reader->error))
            return reader_blame(reader, 0, 0);
        sides.on[axis] = MAX((int32_t)size[axis], 1);
    }
    circuit_destroy(reader->loaded->circuit);
    Circuit *circuit = reader->loaded->circuit = circuit_create(sides);
    circuit->palette = reader->palette;
    const StateSymbols *states = &reader->options->states;
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES && symbols_are_digits(states); cell++)
        circuit->state_numbers[cell] = (uint8_t)(states->code[cell] - '0');
    if (recorded) {
        circuit->generation = recorded->generation;
        circuit->neighborhood = recorded->neighborhood;
        circuit->scheme = recorded->scheme;
        circuit->timing = recorded->timing;
        reader->loaded->has_settings = true;
    }
    return reader_recolor(reader);
}

void reader_locate(Reader *reader, uint64_t line, uint64_t column)
{
    if (column)
        error_prefix(reader->error, "%s:%" PRIu64 ":%" PRIu64 ": ", reader->name, line, column);
    else if (line)
        error_prefix(reader->error, "%s:%" PRIu64 ": ", reader->name, line);
    else
        error_prefix(reader->error, "%s: ", reader->name);
}

void reader_warn(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    strings_add(&reader->loaded->warnings, "%s: %s", reader->name, text);
    free(text);
}

void reader_doubt(Reader *reader, const char *format, ...)
{
    if (reader->options->as_drawn)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    strings_add(&reader->loaded->doubts, "%s: %s", reader->name, text);
    free(text);
}

bool reader_keep_comment(Reader *reader, Span comment)
{
    return ARRAY_TRY_PUSH(reader->loaded->comments, reader->error, span_copy(comment));
}
