#include "render/overlay.h"

#include "circuit/ports.h"
#include "image/callouts.h"

#define LABEL_COLOR UINT32_C(0xfff0f4ff)
#define FIRING_COLOR UINT32_C(0xff58c4ff)

// What a cube of so many cells a side, about `middle`, may cover.
static Rectangle cover_of(const Camera *camera, const Basis *basis, Point middle, double side)
{
    Projection pixel;
    if (!camera_project(camera, basis, middle, &pixel))
        return (Rectangle){0};
    const double radius = 0.75 * side * pixel.cell_pixels;
    if (fabs(pixel.x) + fabs(pixel.y) + radius > 1e6)
        return (Rectangle){0};
    return (Rectangle){(int32_t)(pixel.x - radius), (int32_t)(pixel.y - radius),
                       (int32_t)(2 * radius) + 1, (int32_t)(2 * radius) + 1};
}

static void mark_brick(Occupancy *occupancy, const Shot *shot, const Basis *basis,
                       const Brick *brick)
{
    const Camera *camera = &shot->camera;
    const Point middle = point_of(vec3_add(brick->origin, vec3(4, 4, 4)));
    const Rectangle whole = cover_of(camera, basis, middle, 1.2 * BRICK_SIDE);
    if (!rectangles_meet(whole, (Rectangle){0, 0, camera->width, camera->height}))
        return;
    const bool is_tiny = whole.width < 16;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        for (uint64_t cells = brick_wire(brick, layer); cells; cells &= cells - 1) {
            const Vec3 at = brick_position(brick, layer, __builtin_ctzll(cells));
            if (!box_holds(shot->clip, at))
                continue;
            occupancy_mark(occupancy,
                           is_tiny ? whole : cover_of(camera, basis, point_in_cell(at), 1));
            if (is_tiny)
                return;
        }
    }
}

typedef ARRAY(Callout) Callouts;

static void add_if_visible(Callouts *callouts, const Shot *shot, const Basis *basis,
                           const char *text, Vec3 at, Color color)
{
    const Camera *camera = &shot->camera;
    const Rectangle room = {0, 0, camera_inner_width(camera), camera_inner_height(camera)};
    Projection pixel;
    if (!box_holds(shot->clip, at) || !camera_project(camera, basis, point_in_cell(at), &pixel))
        return;
    if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < room.width && pixel.y < room.height)
        ARRAY_PUSH(*callouts, (Callout){text, (int32_t)pixel.x, (int32_t)pixel.y, color, room});
}

static bool draw_labels(Image *overlay, const Shot *shot, const Circuit *circuit, Rectangle caption,
                        Error *error)
{
    const Camera *camera = &shot->camera;
    const Basis basis = camera_basis(camera->angles);
    Occupancy occupancy;
    if (!occupancy_create(&occupancy, overlay, error))
        return false;
    for (size_t i = 0; i < circuit->bricks.count; i++)
        mark_brick(&occupancy, shot, &basis, &circuit->bricks.items[i]);

    occupancy_mark(&occupancy, caption);

    Callouts callouts = {0};
    for (size_t i = 0; i < shot->markers.count; i++) {
        const Marker *marker = &shot->markers.items[i];
        add_if_visible(&callouts, shot, &basis, marker->text, marker->at, marker->color);
    }
    const bool hides_inner = ports_have_directions(&circuit->ports);
    for (size_t i = 0; i < circuit->ports.count && shot->labels; i++) {
        const Port *port = &circuit->ports.items[i];
        const bool fires = circuit_get(circuit, port->at) == CELL_HEAD;
        if (!hides_inner || !port_is_inner(port))
            add_if_visible(&callouts, shot, &basis, port->name, port->at,
                           fires ? FIRING_COLOR : LABEL_COLOR);
    }
    callouts_draw(overlay, callouts.items, callouts.count, lettering_scale(overlay), &occupancy);
    ARRAY_FREE(callouts);
    occupancy_free(&occupancy);
    return true;
}

bool overlay_draw(Image *overlay, const Shot *shot, const Circuit *circuit, Error *error)
{
    const int32_t width = camera_inner_width(&shot->camera);
    Rectangle caption = {0};
    if (shot->caption) {
        caption = lettering_measure(overlay, shot->caption);
        caption.left = MAX(width - caption.width, 0) / 2;
        caption.top = 4 * lettering_scale(overlay);
        lettering_draw(overlay, caption, shot->caption, LABEL_COLOR);
    }
    legend_draw(overlay, &shot->legend, width);
    if (!shot->labels && !shot->markers.count)
        return true;
    return draw_labels(overlay, shot, circuit, caption, error);
}
