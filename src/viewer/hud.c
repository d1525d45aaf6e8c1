#include "viewer/hud.h"

#include "base/units.h"
#include "circuit/regions.h"
#include "render/overlay.h"
#include "viewer/keys.h"
#include "viewer/mouse.h"

#include <inttypes.h>

#define TEXT_COLOR UINT32_C(0xffdce4f4)
#define KEY_COLOR UINT32_C(0xffffc866)
#define HELP_COLOR UINT32_C(0xff10141c)

// In dots of the font.
enum {
    MARGIN = 6,
    HELP_LINE = 12,
    HELP_KEY_WIDTH = 44,
    HELP_WIDTH = 172,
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
        return text_copy("");
    const Cell cell = circuit_get(circuit, at);
    if (cell == CELL_EMPTY)
        return memory_format("\n%d,%d,%d  scenery %s", XYZ(at),
                             color_name(circuit_color(circuit, at)).text);
    const char *port = NULL;
    for (size_t i = 0; i < circuit->ports.count && !port; i++)
        if (vec3_equal(circuit->ports.items[i].at, at) && !circuit->ports.items[i].is_tap)
            port = circuit->ports.items[i].name;
    const Region *found = regions_find(circuit, at);
    char *region = found ? region_describe(found) : NULL;
    char *text =
        memory_format("\n%d,%d,%d  %s%s%s%s%s", XYZ(at), cell_name(cell), port ? "  port " : "",
                      port ? port : "", region ? "  in " : "", region ? region : "");
    free(region);
    return text;
}

static char *describe_speed(const Playback *playback)
{
    const double asked = playback_speed(playback), reached = playback->reached.speed;
    if (!playback->playing || reached == 0)
        return memory_format("%s, set to %s a second", playback->playing ? "playing" : "paused",
                             units_amount(asked).text);
    if (reached > 0.8 * asked)
        return memory_format("%s a second", units_amount(reached).text);
    return memory_format("%s a second, of %s asked for", units_amount(reached).text,
                         units_amount(asked).text);
}

static char *describe_status(const Viewer *viewer)
{
    const int32_t axis = viewer->cut_axis, cut = viewer->shot.clip.high.on[axis];
    char *pointed = describe_pointed(viewer), *speed = describe_speed(&viewer->playback);
    const bool is_cut = cut < caster_bounds(viewer->scene.caster).high.on[axis];
    char cutting[32] = "";
    if (is_cut)
        snprintf(cutting, sizeof cutting, "   cut above %c=%d", 'x' + axis, cut);
    else if (axis != AXIS_Z)
        snprintf(cutting, sizeof cutting, "   no cut on %c", 'x' + axis);
    char *status =
        memory_format("generation %" PRIu64 "   %s%s%s%s", viewer->playback.circuit->generation,
                      speed, cutting, viewer->shows_help ? "" : "   H: help", pointed);
    free(speed);
    free(pointed);
    return status;
}

// The largest that shows every line.
static int32_t help_scale(int32_t width, int32_t height)
{
    const int32_t fitting = height / (2 * MARGIN + (int32_t)keys_help_lines() * HELP_LINE);
    return MAX(MIN(lettering_scale(&(Image){width, height}), fitting), 1);
}

int32_t hud_help_width(const Viewer *viewer, int32_t width, int32_t height)
{
    return viewer->shows_help ? MIN(HELP_WIDTH * help_scale(width, height), width - 1) : 0;
}

static void draw_help(Image *overlay, int32_t width)
{
    const int32_t scale = help_scale(overlay->width, overlay->height),
                  left = overlay->width - width;
    lettering_fill(overlay, (Rectangle){left, 0, width, overlay->height}, HELP_COLOR);
    for (size_t i = 0; i < keys_help_lines(); i++) {
        const int32_t top = (MARGIN + (int32_t)i * HELP_LINE) * scale;
        lettering_write(overlay, left + MARGIN * scale, top, scale, keys_help(i).keys, KEY_COLOR);
        lettering_write(overlay, left + HELP_KEY_WIDTH * scale, top, scale, keys_help(i).action,
                        TEXT_COLOR);
    }
}

static char *wrapped(const Image *overlay, int32_t width, const char *text)
{
    enum {
        LETTER_WIDTH = 6
    };
    const int32_t room = MAX(width - 2 * MARGIN, 0);
    return text_wrap(text, (size_t)(room / (LETTER_WIDTH * lettering_scale(overlay))));
}

bool hud_draw(const Viewer *viewer, Image *overlay, Error *error)
{
    static const Color notice_colors[] = {[NOTICE_DONE] = 0xff9ce8a8,
                                          [NOTICE_RESULT] = TEXT_COLOR,
                                          [NOTICE_WARNING] = KEY_COLOR,
                                          [NOTICE_ERROR] = 0xffff8a80};
    const Camera *camera = &viewer->shot.camera;
    // The status has the top of the window, so the caption is in its title.
    Shot shot = viewer->shot;
    shot.caption = NULL;
    if (!overlay_draw(overlay, &shot, viewer->playback.circuit, error))
        return false;
    draw_panel(overlay, MARGIN, describe_status(viewer), TEXT_COLOR);
    if (viewer->notice.text)
        draw_panel(overlay, -MARGIN - camera->inset_bottom,
                   wrapped(overlay, camera_inner_width(camera), viewer->notice.text),
                   notice_colors[viewer->notice.kind]);
    if (camera->inset_right)
        draw_help(overlay, camera->inset_right);
    return true;
}
