#include "render/framing.h"

#define DISTANCE_IN_DIAGONALS 1.8
#define LONG_DISTANCE_IN_DIAGONALS 0.535
#define DEGREES_A_CHECK 15
#define MARGIN 1.14
#define LABELLED_MARGIN 1.28
#define LEAST_SPAN 4.0

static Box drawn_part(const Shot *shot, const Circuit *circuit, const Brick *brick)
{
    const Box whole = brick_bounds(circuit, brick, !shot->no_scenery);
    if (!boxes_meet(whole, shot->clip))
        return box_empty();
    if (box_holds(shot->clip, whole.low) && box_holds(shot->clip, whole.high))
        return whole;
    Box drawn = box_empty();
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        uint64_t cells =
            shot->no_scenery ? brick_wire(brick, layer) : brick_voxels(circuit, brick, layer);
        for (; cells; cells &= cells - 1) {
            const Vec3 at = brick_position(brick, layer, __builtin_ctzll(cells));
            if (box_holds(shot->clip, at))
                box_include(&drawn, at);
        }
    }
    return drawn;
}

Box framing_bounds(const Shot *shot, const Circuit *circuit)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Box box = drawn_part(shot, circuit, &circuit->bricks.items[i]);
        if (!box_is_empty(box))
            bounds = box_union(bounds, box);
    }
    return bounds;
}

// Seen from the side it would be a thread.
static bool is_very_long(Vec3 size)
{
    return size.z > 1 && MAX(size.x, size.y) > 12 * MAX(MIN(size.x, size.y), size.z) &&
           MAX(size.x, size.y) > 200;
}

static Angles best_angles(Vec3 size)
{
    const int32_t across = MIN(size.x, size.y);
    const bool along_y = size.y > size.x;
    if (size.z == 1)
        return (Angles){0, MAX(size.x, size.y) > 100 ? 82 : 70};
    if (is_very_long(size))
        return (Angles){along_y ? 12 : -78, 9};
    if (6 * across <= size.z && 6 * across <= MAX(size.x, size.y))
        return (Angles){along_y ? 76 : 14, 10}; // an upright panel
    const double turn = size.y >= 2 * size.x ? 90 : 0;
    if (size.z <= (size.z > 64 ? across / 4 : across / 2))
        return (Angles){turn - 10, 58};
    if (size.z >= 2 * across)
        return (Angles){turn - 42, 27}; // storeys, which a high eye would run together
    return (Angles){turn + (MAX(size.x, size.y) >= 3 * across ? 20 : 32), 34};
}

Angles framing_choose_angles(const Circuit *circuit, Vec3 size)
{
    const Panel *panel = &circuit->debug.panel;
    if (!panel->pixels.count)
        return best_angles(size);
    // A display looks away from the rest of the circuit.
    const Box face = panel->pixels.items[0].face;
    const Vec3 middle = box_center(circuit_voxel_bounds(circuit));
    if (face.low.y == face.high.y)
        return (Angles){face.low.y <= middle.y ? -14 : 166, 14};
    if (face.low.x == face.high.x)
        return (Angles){face.low.x > middle.x ? 76 : -104, 14};
    return (Angles){0, face.low.z >= middle.z ? 70 : -70};
}

typedef struct {
    double left, right, bottom, top;
} Outline;

static void outline_include(Outline *outline, const Camera *camera, const Basis *basis, Box box)
{
    for (int32_t corner = 0; corner < 8; corner++) {
        const Point seen = camera_see(camera, basis, point_of_corner(box, corner));
        *outline = (Outline){MIN(outline->left, seen.x), MAX(outline->right, seen.x),
                             MIN(outline->bottom, seen.y), MAX(outline->top, seen.y)};
    }
}

// Brick by brick, since the corners of the whole box are often empty.
static Outline outline_of(const Shot *shot, const Circuit *circuit, double orbit)
{
    const Camera *camera = &shot->camera;
    Outline outline = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    const double sweep = fmin(fmax(orbit, -360), 360);
    const int32_t turns = (int32_t)ceil(fabs(sweep) / DEGREES_A_CHECK);
    for (int32_t turn = 0; turn <= turns; turn++) {
        const Basis basis = camera_basis((Angles){
            camera->angles.azimuth + sweep * turn / MAX(turns, 1), camera->angles.elevation});
        for (size_t i = 0; i < circuit->bricks.count; i++) {
            const Box box = drawn_part(shot, circuit, &circuit->bricks.items[i]);
            if (!box_is_empty(box))
                outline_include(&outline, camera, &basis, box);
        }
    }
    return outline;
}

void framing_fit(Shot *shot, const Circuit *circuit, double orbit)
{
    Camera *camera = &shot->camera;
    const Box bounds = framing_bounds(shot, circuit);
    if (box_is_empty(bounds)) {
        camera->distance = camera->span = LEAST_SPAN;
        return;
    }
    const Point size = point_of(box_size(bounds));
    camera->target = point_along(point_of(bounds.low), size, 0.5);
    // From close by, a long circuit has one end near enough to make out.
    const bool comes_close = is_very_long(box_size(bounds)) && orbit == 0;
    camera->distance =
        point_length(size) * (comes_close ? LONG_DISTANCE_IN_DIAGONALS : DISTANCE_IN_DIAGONALS);

    const Outline outline = outline_of(shot, circuit, orbit);
    const double span_for_width =
        (outline.right - outline.left) * camera_inner_height(camera) / camera_inner_width(camera);
    const double margin = shot->labels ? LABELLED_MARGIN : MARGIN;
    camera->span = fmax(margin * fmax(outline.top - outline.bottom, span_for_width), LEAST_SPAN);
    camera->shift_x = (outline.left + outline.right) / 2;
    camera->shift_y = (outline.bottom + outline.top) / 2;
}
