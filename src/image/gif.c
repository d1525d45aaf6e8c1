#include "image/gif.h"

#include <gif_lib.h>
#include <math.h>
#include <string.h>

enum {
    CHANNELS = 3,
    PALETTE_ENTRIES = 256,
    TRANSPARENT = PALETTE_ENTRIES - 1,
};

struct Gif {
    FILE *stream;
    double frame_centiseconds;
    uint32_t frames;
    GifFileType *encoder;
    uint8_t *shown; // the last frame, before quantising
    // Of the pixels that have changed, in order.
    uint8_t *channels[CHANNELS], *indices;
    size_t changed;
};

Gif *gif_begin(FILE *stream, double frames_a_second)
{
    Gif *gif = NEW(Gif);
    *gif = (Gif){stream, 100 / frames_a_second};
    return gif;
}

static int write_bytes(GifFileType *encoder, const GifByteType *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, encoder->UserData);
    return size;
}

static bool fail_encoding(int code, Error *error)
{
    if (code == E_GIF_ERR_NOT_ENOUGH_MEM)
        return fail_memory(error);
    return fail_system(error, "the GIF encoder failed (giflib error %d)", code);
}

static bool write_header(GifFileType *encoder, const Image *frame)
{
    static const char application[] = "NETSCAPE2.0", loop_for_ever[] = {1, 0, 0};
    EGifSetGifVersion(encoder, true);
    return EGifPutScreenDesc(encoder, frame->width, frame->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(encoder, sizeof application - 1, application) &&
           EGifPutExtensionBlock(encoder, sizeof loop_for_ever, loop_for_ever) &&
           EGifPutExtensionTrailer(encoder);
}

static bool start_encoder(Gif *gif, const Image *frame, Error *error)
{
    const size_t pixels = (size_t)frame->width * (size_t)frame->height;
    gif->shown = memory_try(pixels, CHANNELS, error);
    gif->indices = memory_try(pixels, CHANNELS + 1, error);
    if (!gif->shown || !gif->indices)
        return false;
    for (size_t channel = 0; channel < CHANNELS; channel++)
        gif->channels[channel] = gif->indices + (channel + 1) * pixels;
    int code;
    gif->encoder = EGifOpen(gif->stream, write_bytes, &code);
    if (!gif->encoder)
        return fail_encoding(code, error);
    return write_header(gif->encoder, frame) || fail_encoding(gif->encoder->Error, error);
}

// Pixels that stay as they were become transparent. They then cost no space and no palette entry,
// and cannot flicker as the palette changes.
static bool has_changed(const Gif *gif, const Image *frame, size_t pixel)
{
    return !gif->frames ||
           memcmp(gif->shown + CHANNELS * pixel, frame->pixels + CHANNELS * pixel, CHANNELS) != 0;
}

// giflib keeps five bits of each channel, which would turn the dark backdrop into bands. An ordered
// dither carries the other three, and is the same in every frame.
static void gather_changes(Gif *gif, const Image *frame)
{
    static const uint8_t bayer[4][4] = {{0, 4, 1, 5}, {6, 2, 7, 3}, {1, 5, 0, 4}, {7, 3, 6, 2}};
    gif->changed = 0;
    for (size_t pixel = 0, y = 0; y < (size_t)frame->height; y++) {
        for (size_t x = 0; x < (size_t)frame->width; x++, pixel++) {
            if (!has_changed(gif, frame, pixel))
                continue;
            for (size_t channel = 0; channel < CHANNELS; channel++)
                gif->channels[channel][gif->changed] = (uint8_t)MIN(
                    frame->pixels[CHANNELS * pixel + channel] + bayer[y % 4][x % 4], UINT8_MAX);
            gif->changed++;
        }
    }
}

static bool quantise(Gif *gif, GifColorType palette[PALETTE_ENTRIES], Error *error)
{
    int size = TRANSPARENT;
    if (gif->changed &&
        !GifQuantizeBuffer((unsigned)gif->changed, 1, &size, gif->channels[0], gif->channels[1],
                           gif->channels[2], gif->indices, palette))
        return fail_memory(error);
    // So that white stays white.
    for (size_t i = 0; i < TRANSPARENT; i++)
        if (MIN(palette[i].Red, MIN(palette[i].Green, palette[i].Blue)) >= 0xf8)
            palette[i] = (GifColorType){UINT8_MAX, UINT8_MAX, UINT8_MAX};
    return true;
}

static bool write_frame(Gif *gif, const Image *frame, GifColorType palette[PALETTE_ENTRIES])
{
    // Delays are whole centiseconds, so each makes up for the rounding of the last.
    const long start = lround(gif->frames * gif->frame_centiseconds);
    const long end = lround((gif->frames + 1) * gif->frame_centiseconds);
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, (int)(end - start),
                                          gif->frames ? TRANSPARENT : NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    EGifGCBToExtension(&control, extension);
    const ColorMapObject colors = {PALETTE_ENTRIES, 8, false, palette};
    if (!EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension) ||
        !EGifPutImageDesc(gif->encoder, 0, 0, frame->width, frame->height, false, &colors))
        return false;
    // The red channel has served its purpose.
    uint8_t *pixels = gif->channels[0];
    const size_t count = (size_t)frame->width * (size_t)frame->height;
    for (size_t pixel = 0, next = 0; pixel < count; pixel++)
        pixels[pixel] = has_changed(gif, frame, pixel) ? gif->indices[next++] : TRANSPARENT;
    return EGifPutLine(gif->encoder, pixels, (int)count);
}

bool gif_add(Gif *gif, const Image *frame, Error *error)
{
    if (!gif->encoder && !start_encoder(gif, frame, error))
        return false;
    gather_changes(gif, frame);
    GifColorType palette[PALETTE_ENTRIES] = {{0}};
    if (!quantise(gif, palette, error))
        return false;
    if (!write_frame(gif, frame, palette))
        return fail_encoding(gif->encoder->Error, error);
    memcpy(gif->shown, frame->pixels, image_bytes(frame));
    gif->frames++;
    return true;
}

bool gif_end(Gif *gif, Error *error)
{
    if (!gif)
        return true;
    int code = 0;
    const bool closed = !gif->encoder || EGifCloseFile(gif->encoder, &code);
    free(gif->shown);
    free(gif->indices);
    free(gif);
    return closed || fail_encoding(code, error);
}
