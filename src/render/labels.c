#include "render/labels.h"

#include "circuit/ports.h"
#include "image/lettering.h"

#define LABEL_COLOR UINT32_C(0xfff0f4ff)

typedef struct {
    const char *name;
    int32_t x, y;
    Rectangle panel;
} Label;

typedef ARRAY(Label) Labels;

static bool is_free(Rectangle panel, const Labels *placed, const Image *overlay)
{
    bool fits = panel.top >= 0 && panel.top + panel.height <= overlay->height;
    for (size_t i = 0; i < placed->count && fits; i++) {
        const Rectangle other = placed->items[i].panel;
        fits = panel.left > other.left + other.width || other.left > panel.left + panel.width ||
               panel.top > other.top + other.height || other.top > panel.top + panel.height;
    }
    return fits;
}

// Tries above and below the port in turn, ever further from it.
static bool find_room(Label *label, int32_t gap, const Labels *placed, const Image *overlay)
{
    enum {
        TRIES = 12
    };
    Rectangle *panel = &label->panel;
    panel->left = MAX(MIN(label->x - panel->width / 2, overlay->width - panel->width), 0);
    for (int32_t attempt = 0; attempt < TRIES; attempt++) {
        const int32_t distance = gap + attempt / 2 * (panel->height + 2);
        panel->top = attempt % 2 ? label->y + distance : label->y - distance - panel->height;
        if (is_free(*panel, placed, overlay))
            return true;
    }
    return false;
}

static void draw_pin(Image *overlay, const Label *label)
{
    const int32_t dot = lettering_scale(overlay), top = MIN(label->y, label->panel.top);
    lettering_fill(overlay, (Rectangle){label->x, top, 1, abs(label->y - label->panel.top)},
                   LABEL_COLOR);
    lettering_fill(overlay, (Rectangle){label->x - dot, label->y - dot, 2 * dot + 1, 2 * dot + 1},
                   LABEL_COLOR);
}

void labels_draw(Image *overlay, const Shot *shot, const Ports *ports)
{
    const int32_t gap =
        4 * lettering_scale(overlay) +
        (int32_t)fmin(0.7 * camera_cell_pixels(&shot->camera), overlay->height / 8.0);
    Labels placed = {0};
    const bool hides_inner = ports_have_directions(ports);
    for (size_t i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        double x, y;
        if (hides_inner && port_is_inner(port))
            continue;
        if (!box_holds(shot->clip, port->at) ||
            !camera_project(&shot->camera, point_in_cell(port->at), &x, &y) || x < 0 || y < 0 ||
            x >= overlay->width || y >= overlay->height)
            continue;
        Label label = {port->name, (int32_t)x, (int32_t)y, lettering_measure(overlay, port->name)};
        if (find_room(&label, gap, &placed, overlay)) {
            ARRAY_PUSH(placed, label);
            draw_pin(overlay, &label);
        }
    }
    for (size_t i = 0; i < placed.count; i++)
        lettering_draw(overlay, placed.items[i].panel, placed.items[i].name, LABEL_COLOR);
    ARRAY_FREE(placed);
}
