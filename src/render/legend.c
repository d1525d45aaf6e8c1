#include "render/legend.h"

#include <math.h>

#define TEXT_COLOR UINT32_C(0xffe4e9f2)

// In dots of the font.
enum {
    SWATCH = 8,
    SPACE = 4,
    GAP = 12,
    SCALE_LENGTH = 110,
    HEIGHT = 16,
    INSET = 4,
};

void legend_add(Legend *legend, Color color, const char *format, ...)
{
    LegendKey *key = &legend->keys[legend->count++];
    key->color = color;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key->text, sizeof key->text, format, arguments);
    va_end(arguments);
}

Color legend_blend(const Legend *legend, double place)
{
    const double along = fmin(fmax(place, 0), 1) * (double)(legend->count - 1);
    const size_t key = MIN((size_t)along, legend->count - 2);
    const double share = along - (double)key;
    uint8_t low[4], high[4];
    color_to_rgba(legend->keys[key].color, low);
    color_to_rgba(legend->keys[key + 1].color, high);
    for (size_t channel = 0; channel < 4; channel++)
        low[channel] = (uint8_t)(low[channel] + share * (high[channel] - low[channel]) + 0.5);
    return color_from_rgba(low);
}

int32_t legend_height(int32_t lines, int32_t width, int32_t height)
{
    return MIN((lines * HEIGHT + INSET) * lettering_scale(&(Image){width, height}), height / 4);
}

// The line is set twice: once to find its width, and once to draw it.
typedef struct {
    Image *overlay; // NULL the first time
    int32_t scale, left, top;
} Pen;

static void set_text(Pen *pen, const char *text, int32_t then)
{
    if (!*text)
        return;
    if (pen->overlay)
        lettering_write(pen->overlay, pen->left, pen->top, pen->scale, text, TEXT_COLOR);
    pen->left += lettering_extent(text, pen->scale).width + then * pen->scale;
}

static void set_color(Pen *pen, Color color, int32_t pixels)
{
    if (pen->overlay)
        lettering_fill(pen->overlay, (Rectangle){pen->left, pen->top, pixels, SWATCH * pen->scale},
                       color | COLOR_OPAQUE);
    pen->left += pixels;
}

static void set_line(Pen *pen, const Legend *legend)
{
    set_text(pen, legend->title, GAP);
    if (legend->is_scale) {
        const int32_t length = SCALE_LENGTH * pen->scale;
        set_text(pen, legend->keys[0].text, SPACE);
        for (int32_t x = 0; x < length; x++)
            set_color(pen, legend_blend(legend, x / (length - 1.0)), 1);
        pen->left += SPACE * pen->scale;
        set_text(pen, legend->keys[legend->count - 1].text, 0);
        return;
    }
    for (size_t i = 0; i < legend->count; i++) {
        set_color(pen, legend->keys[i].color, SWATCH * pen->scale);
        pen->left += SPACE * pen->scale;
        set_text(pen, legend->keys[i].text, i + 1 < legend->count ? GAP : 0);
    }
}

static int32_t width_of(const Legend *legend, int32_t scale)
{
    Pen pen = {.scale = scale};
    set_line(&pen, legend);
    return pen.left + 2 * SPACE * scale;
}

// Moves as much of `rest` as fits to a line of its own.
static Legend take_line(Legend *rest, int32_t scale, int32_t room)
{
    Legend line = *rest;
    if (width_of(&line, scale) > room && !line.more_lines)
        *line.title = '\0';
    while (width_of(&line, scale) > room && !line.is_scale && line.count > 1)
        line.count--;
    *rest->title = '\0';
    rest->count -= line.count;
    memmove(rest->keys, rest->keys + line.count, rest->count * sizeof *rest->keys);
    return line;
}

void legend_draw(Image *overlay, const Legend *legend, int32_t room)
{
    const int32_t scale = lettering_scale(overlay);
    Legend rest = *legend, lines[LEGEND_MOST_LINES];
    int32_t count = 0;
    while (rest.count && count <= legend->more_lines)
        lines[count++] = take_line(&rest, scale, room);
    for (int32_t i = 0; i < count; i++) {
        const int32_t width = width_of(&lines[i], scale);
        const Rectangle panel = {MAX(room - width, 0) / 2,
                                 overlay->height - ((count - i) * HEIGHT + INSET) * scale, width,
                                 HEIGHT * scale};
        lettering_draw(overlay, panel, "", TEXT_COLOR);
        set_line(&(Pen){overlay, scale, panel.left + SPACE * scale, panel.top + SPACE * scale},
                 &lines[i]);
    }
}
