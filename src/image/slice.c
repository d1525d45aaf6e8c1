#include "image/slice.h"

static void style_allow(SliceStyle *style, const Color *colors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        style->transparent |= colors[i] == COLOR_BLACK;
        style->alpha |=
            colors[i] == COLOR_BLACK || (colors[i] && color_alpha(colors[i]) < UINT8_MAX);
    }
}

SliceStyle slice_style(const Circuit *circuit)
{
    SliceStyle style = {0};
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        style_allow(&style, circuit->scheme.of[cell].items, circuit->scheme.of[cell].count);
    for (size_t i = 0; i < circuit->paints.count; i++)
        style_allow(&style, circuit->paints.items[i].of, BRICK_AREA);
    return style;
}

bool slice_check_size(Vec3 size, const Slicing *slicing, Error *error)
{
    const uint64_t scale = (uint64_t)slicing->scale;
    return image_check_size(
        (uint64_t)size.on[slice_across(slicing->axis)] * scale,
        (uint64_t)size.on[slice_up(slicing->axis)] * (uint64_t)slicing->layers * scale, error);
}

// The cells of a brick's layer that the picture shows.
static uint64_t cells_shown(const Brick *brick, int32_t layer, const Slicing *slicing)
{
    const int32_t first = slicing->first - brick->origin.on[slicing->axis];
    uint64_t shown = 0;
    for (int32_t i = MAX(first, 0); i < MIN(first + slicing->layers, BRICK_SIDE); i++) {
        if (slicing->axis == AXIS_X)
            shown |= UINT64_C(0x0101010101010101) << i;
        else if (slicing->axis == AXIS_Y)
            shown |= UINT64_C(0xff) << i * BRICK_SIDE;
        else if (i == layer)
            shown = UINT64_MAX;
    }
    return shown;
}

static void draw_brick(Image *image, const Circuit *circuit, const Brick *brick,
                       const Slicing *slicing)
{
    const int across = slice_across(slicing->axis), up = slice_up(slicing->axis);
    const int32_t scale = slicing->scale;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        const uint64_t shown = cells_shown(brick, layer, slicing);
        for (uint64_t bits = shown ? shown & brick_voxels(circuit, brick, layer) : 0; bits;
             bits &= bits - 1) {
            const int32_t bit = __builtin_ctzll(bits);
            const Vec3 at = brick_position(brick, layer, bit);
            const int32_t row =
                (at.on[slicing->axis] - slicing->first + 1) * circuit->size.on[up] - 1 - at.on[up];
            image_fill(image, at.on[across] * scale, row * scale, scale, scale,
                       brick_color(circuit, brick, layer, bit));
        }
    }
}

bool slice_draw(const Circuit *circuit, const Slicing *slicing, bool alpha, Image *image,
                Error *error)
{
    const int32_t width = circuit->size.on[slice_across(slicing->axis)] * slicing->scale;
    const int32_t height =
        circuit->size.on[slice_up(slicing->axis)] * slicing->layers * slicing->scale;
    if (!image_create(image, width, height, alpha ? 4 : 3, error))
        return false;
    if (alpha && !slicing->transparent)
        image_fill(image, 0, 0, image->width, image->height, COLOR_BLACK);
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        const int32_t start = brick->origin.on[slicing->axis];
        if (start + BRICK_SIDE > slicing->first && start < slicing->first + slicing->layers)
            draw_brick(image, circuit, brick, slicing);
    }
    return true;
}
