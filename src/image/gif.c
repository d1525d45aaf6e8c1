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
    size_t pixels;
    liq_color *shown; // the last frame before quantising; transparent before the first
    liq_color *changes;
    uint8_t *indices;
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

static bool start_encoder(Gif *gif, const Image *frame, Error *error)
{
    gif->pixels = (size_t)frame->width * (size_t)frame->height;
    gif->shown = memory_try(gif->pixels, sizeof *gif->shown, error);
    gif->changes = memory_try(gif->pixels, sizeof *gif->changes, error);
    gif->indices = memory_try(gif->pixels, 1, error);
    if (!gif->shown || !gif->changes || !gif->indices)
        return false;
    gif->encoder =
        cgif_newgif(&(CGIF_Config){.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
                                   .width = (uint16_t)frame->width,
                                   .height = (uint16_t)frame->height,
                                   .numLoops = CGIF_INFINITE_LOOP,
                                   .pWriteFn = write_bytes,
                                   .pContext = gif->stream});
    if (!gif->encoder)
        return fail_system(error, "the GIF encoder cannot start a picture of %dx%d", frame->width,
                           frame->height);
    return true;
}

// Pixels that stay as they were become transparent. They then cost no space and no palette entry,
// and cannot flicker as the palette changes.
static void find_changes(Gif *gif, const Image *frame)
{
    for (size_t i = 0; i < gif->pixels; i++) {
        const uint8_t *rgb = frame->pixels + 3 * i;
        const liq_color color = {rgb[0], rgb[1], rgb[2], UINT8_MAX};
        const bool changed = memcmp(&color, &gif->shown[i], sizeof color) != 0;
        gif->changes[i] = changed ? color : (liq_color){0};
        gif->shown[i] = color;
    }
}

static bool quantise(const Gif *gif, const Image *frame, liq_palette *palette, Error *error)
{
    liq_attr *settings = memory_check(liq_attr_create());
    liq_set_max_colors(settings, UINT8_MAX);
    liq_image *image =
        liq_image_create_rgba(settings, gif->changes, frame->width, frame->height, 0);
    liq_result *result = NULL;
    liq_error code = image ? liq_image_quantize(image, settings, &result) : LIQ_OUT_OF_MEMORY;
    if (code == LIQ_OK)
        code = liq_write_remapped_image(result, image, gif->indices, gif->pixels);
    if (code == LIQ_OK)
        *palette = *liq_get_palette(result);
    if (result)
        liq_result_destroy(result);
    if (image)
        liq_image_destroy(image);
    liq_attr_destroy(settings);
    if (code == LIQ_OUT_OF_MEMORY)
        return fail_memory(error);
    if (code != LIQ_OK)
        return fail_system(error, "cannot choose a GIF's colours (libimagequant error %u)", code);
    return true;
}

static bool check_encoder(int code, Error *error)
{
    if (code == CGIF_EALLOC)
        return fail_memory(error);
    if (code != CGIF_OK)
        return fail_system(error, "the GIF encoder failed (cgif error %d)", code);
    return true;
}

bool gif_add(Gif *gif, const Image *frame, Error *error)
{
    if (!gif->encoder && !start_encoder(gif, frame, error))
        return false;
    find_changes(gif, frame);
    liq_palette palette;
    if (!quantise(gif, frame, &palette, error))
        return false;
    const uint8_t transparent = (uint8_t)palette.count;
    uint8_t table[UINT8_MAX + 1][3] = {{0}};
    for (size_t i = 0; i < palette.count; i++)
        memcpy(table[i], &palette.entries[i], sizeof table[i]);
    for (size_t i = 0; i < gif->pixels; i++)
        if (!gif->changes[i].a)
            gif->indices[i] = transparent;

    // Delays are whole centiseconds, so each makes up for the rounding of the last.
    const long start = lround(gif->frames * gif->frame_centiseconds);
    const long end = lround(++gif->frames * gif->frame_centiseconds);
    CGIF_FrameConfig config = {
        .pLocalPalette = table[0],
        .numLocalPaletteEntries = (uint16_t)(transparent + 1),
        .pImageData = gif->indices,
        .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE | CGIF_FRAME_ATTR_HAS_SET_TRANS,
        .transIndex = transparent,
        .delay = (uint16_t)(end - start),
    };
    return check_encoder(cgif_addframe(gif->encoder, &config), error);
}

bool gif_end(Gif *gif, Error *error)
{
    if (!gif)
        return true;
    const int code = gif->encoder ? cgif_close(gif->encoder) : CGIF_OK;
    free(gif->shown);
    free(gif->changes);
    free(gif->indices);
    free(gif);
    return check_encoder(code, error);
}
