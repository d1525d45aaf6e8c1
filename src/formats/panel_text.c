#include "formats/panel_text.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"

void panel_text_write(const Panel *panel, FILE *stream)
{
    for (size_t i = 0; i < panel->displays.count; i++) {
        const Display *display = &panel->displays.items[i];
        fputs("display ", stream);
        text_write_word(stream, display->name);
        fprintf(stream, " %s", display_kind_names[display->shape.kind]);
        if (display->shape.kind == DISPLAY_MATRIX)
            fprintf(stream, " %dx%d", display->shape.width, display->shape.height);
        for (size_t k = 0; k < display_pixels(display->shape); k++) {
            const DisplayPixel *pixel = &panel->pixels.items[display->first_pixel + k];
            fprintf(stream, " %d,%d,%d@%d,%d,%d..%d,%d,%d", XYZ(pixel->probe), XYZ(pixel->face.low),
                    XYZ(pixel->face.high));
        }
        fputc('\n', stream);
    }
    for (size_t i = 0; i < panel->keys.count; i++) {
        fprintf(stream, "key %s ", key_name(panel->keys.items[i].key).text);
        text_write_word(stream, panel->keys.items[i].port);
        fputc('\n', stream);
    }
}

static bool parse_pixel(Span text, DisplayPixel *pixel, Error *error)
{
    Span face = text;
    if (!parse_position(span_take_until(&face, "@"), &pixel->probe, error) ||
        !parse_box(face, &pixel->face, error))
        return fail_input(error, "'%.*s' is not a pixel such as 2,0,8@2,0,0..10,0,8", SHOW(text));
    if (!limits_check_position(pixel->face.low, error) ||
        !limits_check_position(pixel->face.high, error))
        return false;
    if (box_volume(pixel->face) > FACE_MOST_CELLS)
        return fail_input(error, "the pixel '%.*s' is over the limit of %d cells", SHOW(text),
                          FACE_MOST_CELLS);
    return true;
}

static bool check_name(const Panel *panel, const char *name, Error *error)
{
    if (!text_check_name("name", name, error))
        return false;
    if (panel->displays.count == LIMIT_DISPLAYS)
        return fail_input(error, "over the limit of %d displays", LIMIT_DISPLAYS);
    for (size_t i = 0; i < panel->displays.count; i++)
        if (strcmp(panel->displays.items[i].name, name) == 0)
            return fail_input(error, "display '%s' is given twice", name);
    return true;
}

bool panel_text_read_display(Panel *panel, const Strings *words, Error *error)
{
    DisplayShape shape;
    if (words->count < 3 || !display_find_kind(words->items[1], &shape))
        return fail_input(error, "a display is written 'display NAME KIND PIXEL...', where KIND is "
                                 "lamp, digit or matrix WxH");
    size_t first = 2;
    if (!check_name(panel, words->items[0], error) ||
        (shape.kind == DISPLAY_MATRIX && !display_parse_size(words->items[first++], &shape, error)))
        return false;
    const size_t count = display_pixels(shape);
    if (words->count - first != count)
        return fail_input(error, "display '%s' has %zu pixel%s, and the line gives %zu",
                          words->items[0], count, text_plural(count), words->count - first);
    DisplayPixel *pixels = memory_try(count, sizeof *pixels, error);
    bool read = pixels != NULL;
    for (size_t i = 0; i < count && read; i++)
        read = parse_pixel(span_of(words->items[first + i]), &pixels[i], error);
    read = read && panel_add_display(panel, words->items[0], shape, pixels, error);
    free(pixels);
    return read;
}

bool panel_text_read_key(Panel *panel, const Strings *words, Error *error)
{
    Key key;
    if (words->count != 2 || !text_is_one_line(words->items[1]))
        return fail_input(error, "a key is written 'key KEY PORT', such as 'key space fire'");
    return key_parse(span_of(words->items[0]), &key, error) &&
           panel_add_key(panel, key, words->items[1], error);
}
