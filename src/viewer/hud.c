#include "viewer/hud.h"

#include "image/lettering.h"
#include "render/labels.h"
#include "viewer/keys.h"
#include "viewer/mouse.h"

#include <inttypes.h>
#include <string.h>

#define TEXT_COLOR UINT32_C(0xffdce4f4)
#define KEY_COLOR UINT32_C(0xffffc866)

enum {
    MARGIN = 8
};

// Takes over `text`. A negative `top` counts from the bottom.
static void draw_panel(Image *overlay, int32_t top, char *text, Color color)
{
    Rectangle panel = lettering_measure(overlay, text);
    panel.left = MARGIN;
    panel.top = top < 0 ? overlay->height + top - panel.height : top;
    lettering_draw(overlay, panel, text, color);
    free(text);
}

static char *describe_pointed(const Viewer *viewer)
{
    const Circuit *circuit = viewer->playback.circuit;
    Vec3 at;
    if (!mouse_pointed_cell(viewer, &at))
        return memory_format("%s", "");
    const Cell cell = circuit_get(circuit, at);
    if (cell == CELL_EMPTY)
        return memory_format("\n%d,%d,%d  scenery %s", XYZ(at),
                             color_name(circuit_color(circuit, at)).text);
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (vec3_equal(circuit->ports.items[i].at, at))
            return memory_format("\n%d,%d,%d  %s  port %s", XYZ(at), cell_name(cell),
                                 circuit->ports.items[i].name);
    return memory_format("\n%d,%d,%d  %s", XYZ(at), cell_name(cell));
}

static char *describe_status(const Viewer *viewer)
{
    const Playback *playback = &viewer->playback;
    const int32_t axis = viewer->cut_axis, cut = viewer->shot.clip.high.on[axis];
    char *pointed = describe_pointed(viewer);
    char *cutting = cut < caster_bounds(viewer->caster).high.on[axis]
                        ? memory_format("cut above %c=%d", 'x' + axis, cut)
                        : memory_format("no cut on %c", 'x' + axis);
    char *status = memory_format(
        "generation %" PRIu64 "\n%s, %.0f a second\n%s%s", playback->circuit->generation,
        playback->playing ? "playing" : "paused", playback_speed(playback), cutting, pointed);
    free(cutting);
    free(pointed);
    return status;
}

// The font is proportional, so the keys and what they do are two panels side by side.
static void draw_help(Image *overlay, bool brief)
{
    char *keys = keys_describe();
    char *table = brief ? memory_format("H\thelp")
                        : memory_format("%sDrag\torbit; right button pans\nWheel\tzoom\n"
                                        "Click\tput an electron",
                                        keys);
    int32_t right = overlay->width - MARGIN;
    for (int32_t column = 1; column >= 0; column--) {
        char *text = span_copy(span_of(table)), *end = text;
        int32_t reading = 0;
        for (const char *letter = table; *letter; letter++) {
            if (*letter == '\n' || (*letter != '\t' && reading == column))
                *end++ = *letter;
            reading = *letter == '\t' || (reading && *letter != '\n');
        }
        *end = '\0';
        Rectangle panel = lettering_measure(overlay, text);
        right = panel.left = right - panel.width;
        panel.top = MARGIN;
        lettering_draw(overlay, panel, text, column ? TEXT_COLOR : KEY_COLOR);
        free(text);
    }
    free(table);
    free(keys);
}

static char *wrapped(const Image *overlay, const char *text)
{
    enum {
        LETTER_WIDTH = 6
    };
    const int32_t room = MAX(overlay->width - 2 * MARGIN, 0);
    return text_wrap(text, (size_t)(room / (LETTER_WIDTH * lettering_scale(overlay))));
}

void hud_draw(const Viewer *viewer, Image *overlay)
{
    static const Color notice_colors[] = {
        [NOTICE_DONE] = 0xff9ce8a8, [NOTICE_WARNING] = KEY_COLOR, [NOTICE_ERROR] = 0xffff8a80};
    if (viewer->shot.labels)
        labels_draw(overlay, &viewer->shot, &viewer->playback.circuit->ports);
    draw_help(overlay, viewer->hides_help);
    draw_panel(overlay, MARGIN, describe_status(viewer), TEXT_COLOR);
    if (viewer->notice.text)
        draw_panel(overlay, -MARGIN, wrapped(overlay, viewer->notice.text),
                   notice_colors[viewer->notice.kind]);
}
