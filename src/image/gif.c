#include "image/gif.h"

#include <cgif.h>
#include <libimagequant.h>
#include <math.h>
#include <string.h>

struct Gif {
    FILE *stream;
    double frame_centiseconds;
    uint32_t frames;
    CGIF *encoder;
    liq_color *shown; // the last frame before quantising; transparent before the first
};

Gif *gif_begin(FILE *stream, double frames_a_second)
{
    Gif *gif = NEW(Gif);
    *gif = (Gif){stream, 100 / frames_a_second};
    return gif;
}

static int write_bytes(void *stream, const uint8_t *bytes, const size_t size)
{
    fwrite(bytes, 1, size, stream);
    return 0;
}

// Pixels that stay as they were become transparent. They then cost no space and no palette entry,
// and cannot flicker as the palette changes.
static liq_color *take_changes(Gif *gif, const Image *frame, size_t count)
{
    liq_color *changes = memory_zeroed(count, sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *rgb = frame->pixels + 3 * i;
        const liq_color color = {rgb[0], rgb[1], rgb[2], UINT8_MAX};
        if (memcmp(&color, &gif->shown[i], sizeof color) != 0)
            changes[i] = gif->shown[i] = color;
    }
    return changes;
}

static liq_palette quantise(const liq_color *colors, const Image *frame, uint8_t *indices,
                            size_t count)
{
    liq_attr *settings = memory_check(liq_attr_create());
    liq_set_max_colors(settings, UINT8_MAX);
    liq_image *image =
        memory_check(liq_image_create_rgba(settings, colors, frame->width, frame->height, 0));
    liq_result *result = NULL;
    if (liq_image_quantize(image, settings, &result) != LIQ_OK ||
        liq_write_remapped_image(result, image, indices, count) != LIQ_OK)
        memory_exhausted();
    const liq_palette palette = *liq_get_palette(result);
    liq_result_destroy(result);
    liq_image_destroy(image);
    liq_attr_destroy(settings);
    return palette;
}

void gif_add(Gif *gif, const Image *frame)
{
    const size_t count = (size_t)frame->width * (size_t)frame->height;
    if (!gif->encoder) {
        gif->shown = memory_zeroed(count, sizeof *gif->shown);
        gif->encoder = memory_check(cgif_newgif(
            &(CGIF_Config){.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
                           .width = (uint16_t)frame->width,
                           .height = (uint16_t)frame->height,
                           .numLoops = CGIF_INFINITE_LOOP,
                           .pWriteFn = write_bytes,
                           .pContext = gif->stream}));
    }
    liq_color *changes = take_changes(gif, frame, count);
    uint8_t *indices = memory_zeroed(count, 1), table[UINT8_MAX + 1][3] = {{0}};
    const liq_palette palette = quantise(changes, frame, indices, count);
    const uint8_t transparent = (uint8_t)palette.count;
    for (size_t i = 0; i < palette.count; i++)
        memcpy(table[i], &palette.entries[i], sizeof table[i]);
    for (size_t i = 0; i < count; i++)
        indices[i] = changes[i].a ? indices[i] : transparent;

    // Delays are whole centiseconds, so each makes up for the rounding of the last.
    const long start = lround(gif->frames * gif->frame_centiseconds);
    const long end = lround(++gif->frames * gif->frame_centiseconds);
    CGIF_FrameConfig config = {
        .pLocalPalette = table[0],
        .numLocalPaletteEntries = (uint16_t)(transparent + 1),
        .pImageData = indices,
        .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE | CGIF_FRAME_ATTR_HAS_SET_TRANS,
        .transIndex = transparent,
        .delay = (uint16_t)(end - start),
    };
    if (cgif_addframe(gif->encoder, &config) != CGIF_OK)
        memory_exhausted();
    free(indices);
    free(changes);
}

void gif_end(Gif *gif)
{
    if (!gif)
        return;
    if (gif->encoder && cgif_close(gif->encoder) != CGIF_OK)
        memory_exhausted();
    free(gif->shown);
    free(gif);
}
