#include "image/lettering.h"

#include <stb/stb_easy_font.h>
#include <string.h>
#include <sys/param.h>
#include <utf8proc.h>

enum {
    PADDING = 3,
    LINE_GAP = 3, // which the font adds below its last line too
};

typedef struct {
    float x, y, z;
    uint8_t color[4];
} FontVertex;

static char *ascii_of(const char *text)
{
    char *printable = text_printable(span_of(text));
    utf8proc_uint8_t *plain = NULL;
    utf8proc_map((const utf8proc_uint8_t *)printable, 0, &plain,
                 UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK);
    free(printable);
    char *ascii = memory_check(plain), *end = ascii;
    for (const uint8_t *byte = plain; *byte; byte++)
        if ((*byte & 0xc0) != 0x80)
            *end++ = (char)(*byte == '\n' || (*byte >= ' ' && *byte <= '~') ? *byte : '?');
    *end = '\0';
    return ascii;
}

int32_t lettering_scale(const Image *overlay)
{
    return MAX(MIN(overlay->width / 560, overlay->height / 340), 1);
}

Rectangle lettering_extent(const char *text, int32_t scale)
{
    char *ascii = ascii_of(text);
    const Rectangle extent = {0, 0, (stb_easy_font_width(ascii) - 1) * scale,
                              (stb_easy_font_height(ascii) - LINE_GAP - 1) * scale};
    free(ascii);
    return extent;
}

Rectangle lettering_measure(const Image *overlay, const char *text)
{
    const int32_t scale = lettering_scale(overlay);
    const Rectangle extent = lettering_extent(text, scale);
    return (Rectangle){0, 0, extent.width + 2 * PADDING * scale,
                       extent.height + 2 * PADDING * scale};
}

void lettering_fill(Image *overlay, Rectangle area, Color color)
{
    const int32_t left = MAX(area.left, 0), right = MIN(area.left + area.width, overlay->width);
    const int32_t top = MAX(area.top, 0), bottom = MIN(area.top + area.height, overlay->height);
    if (left < right && top < bottom)
        image_fill(overlay, left, top, right - left, bottom - top, color);
}

void lettering_write(Image *image, int32_t left, int32_t top, int32_t scale, const char *text,
                     Color color)
{
    enum {
        MOST_VERTICES_A_LETTER = 64
    };
    char *ascii = ascii_of(text);
    const size_t room = MOST_VERTICES_A_LETTER * strlen(ascii);
    FontVertex *vertices = memory_zeroed(room, sizeof *vertices);
    const int32_t strokes =
        stb_easy_font_print(0, 0, ascii, NULL, vertices, (int)(room * sizeof *vertices));
    for (const FontVertex *quad = vertices; quad < vertices + 4 * (size_t)strokes; quad += 4)
        lettering_fill(image,
                       (Rectangle){left + (int32_t)quad[0].x * scale,
                                   top + (int32_t)quad[0].y * scale,
                                   (int32_t)(quad[2].x - quad[0].x) * scale,
                                   (int32_t)(quad[2].y - quad[0].y) * scale},
                       color);
    free(vertices);
    free(ascii);
}

void lettering_draw(Image *overlay, Rectangle panel, const char *text, Color color)
{
    const int32_t scale = lettering_scale(overlay);
    lettering_fill(overlay, panel, LETTERING_PANEL_COLOR);
    lettering_write(overlay, panel.left + PADDING * scale, panel.top + PADDING * scale, scale, text,
                    color);
}
