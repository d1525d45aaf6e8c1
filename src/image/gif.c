#include "image/gif.h"

#include <gif_lib.h>
#include <math.h>
#include <string.h>

enum {
    CHANNELS = 3,
    PALETTE_ENTRIES = 256,
    TRANSPARENT = PALETTE_ENTRIES - 1,
    // A pixel that is shown further than this from its colour, in any channel, is tried again.
    TOLERANCE = 8,
};

// A frame sends only the pixels that have changed, and leaves the rest transparent. Those cost no
// space and no palette entry, and cannot flicker as the palette changes. But a pixel that once got
// a poor colour would then keep it, and a passing glow would leave a stain. So such a pixel is
// offered to each later frame's palette, and is sent again if that has a better colour for it.
struct Gif {
    FILE *stream;
    double frame_centiseconds;
    uint32_t frames;
    GifFileType *encoder;
    uint8_t *previous, *shown; // the last frame as it was given, and as a player shows it
    // Of the pixels that are offered, in order.
    uint32_t *places;
    uint8_t *channels[CHANNELS], *indices;
    size_t offered;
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
    gif->previous = memory_try(pixels, CHANNELS, error);
    gif->shown = memory_try(pixels, CHANNELS, error);
    gif->places = memory_try(pixels, sizeof *gif->places, error);
    gif->indices = memory_try(pixels, CHANNELS + 1, error);
    if (!gif->previous || !gif->shown || !gif->places || !gif->indices)
        return false;
    for (size_t channel = 0; channel < CHANNELS; channel++)
        gif->channels[channel] = gif->indices + (channel + 1) * pixels;
    int code;
    gif->encoder = EGifOpen(gif->stream, write_bytes, &code);
    if (!gif->encoder)
        return fail_encoding(code, error);
    return write_header(gif->encoder, frame) || fail_encoding(gif->encoder->Error, error);
}

static int32_t difference(const uint8_t *a, const uint8_t *b)
{
    return MAX(abs(a[0] - b[0]), MAX(abs(a[1] - b[1]), abs(a[2] - b[2])));
}

static bool has_changed(const Gif *gif, const Image *frame, size_t pixel)
{
    return !gif->frames ||
           difference(gif->previous + CHANNELS * pixel, frame->pixels + CHANNELS * pixel);
}

// giflib keeps five bits of each channel, which would turn the dark backdrop into bands. An ordered
// dither carries the other three, and is the same in every frame.
static void offer_pixels(Gif *gif, const Image *frame)
{
    static const uint8_t bayer[4][4] = {{0, 4, 1, 5}, {6, 2, 7, 3}, {1, 5, 0, 4}, {7, 3, 6, 2}};
    gif->offered = 0;
    for (size_t pixel = 0, y = 0; y < (size_t)frame->height; y++) {
        for (size_t x = 0; x < (size_t)frame->width; x++, pixel++) {
            const uint8_t *color = frame->pixels + CHANNELS * pixel;
            if (!has_changed(gif, frame, pixel) &&
                difference(color, gif->shown + CHANNELS * pixel) <= TOLERANCE)
                continue;
            for (size_t channel = 0; channel < CHANNELS; channel++)
                gif->channels[channel][gif->offered] =
                    (uint8_t)MIN(color[channel] + bayer[y % 4][x % 4], UINT8_MAX);
            gif->places[gif->offered++] = (uint32_t)pixel;
        }
    }
}

// giflib sorts the pixels into entries. Its colour for an entry counts a rare shade as much as a
// common one, so each becomes the mean of its pixels instead.
static bool quantise(Gif *gif, const Image *frame, GifColorType palette[PALETTE_ENTRIES],
                     Error *error)
{
    int size = TRANSPARENT;
    if (gif->offered &&
        !GifQuantizeBuffer((unsigned)gif->offered, 1, &size, gif->channels[0], gif->channels[1],
                           gif->channels[2], gif->indices, palette))
        return fail_memory(error);
    uint64_t sums[PALETTE_ENTRIES][CHANNELS] = {{0}}, counts[PALETTE_ENTRIES] = {0};
    for (size_t i = 0; i < gif->offered; i++) {
        counts[gif->indices[i]]++;
        for (size_t channel = 0; channel < CHANNELS; channel++)
            sums[gif->indices[i]][channel] +=
                frame->pixels[(size_t)CHANNELS * gif->places[i] + channel];
    }
    for (size_t i = 0; i < PALETTE_ENTRIES; i++) {
        uint8_t mean[CHANNELS] = {0};
        for (size_t channel = 0; channel < CHANNELS && counts[i]; channel++)
            mean[channel] = (uint8_t)((sums[i][channel] + counts[i] / 2) / counts[i]);
        palette[i] = (GifColorType){mean[0], mean[1], mean[2]};
    }
    return true;
}

// Returns the frame's indices. They take the place of the red channel, which has served its
// purpose.
static uint8_t *choose_indices(Gif *gif, const Image *frame, const GifColorType *palette)
{
    uint8_t *indices = gif->channels[0];
    memset(indices, TRANSPARENT, (size_t)frame->width * (size_t)frame->height);
    for (size_t i = 0; i < gif->offered; i++) {
        const size_t pixel = gif->places[i];
        const GifColorType entry = palette[gif->indices[i]];
        const uint8_t *wanted = frame->pixels + CHANNELS * pixel,
                      color[] = {entry.Red, entry.Green, entry.Blue};
        uint8_t *shown = gif->shown + CHANNELS * pixel;
        if (!gif->frames || difference(wanted, color) < difference(wanted, shown)) {
            indices[pixel] = gif->indices[i];
            memcpy(shown, color, CHANNELS);
        }
    }
    return indices;
}

static bool write_frame(Gif *gif, const Image *frame, double pause,
                        GifColorType palette[PALETTE_ENTRIES])
{
    // Delays are whole centiseconds, so each makes up for the rounding of the last.
    const long start = lround(gif->frames * gif->frame_centiseconds);
    const long end = lround((gif->frames + 1) * gif->frame_centiseconds + 100 * pause);
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, (int)(end - start),
                                          gif->frames ? TRANSPARENT : NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    EGifGCBToExtension(&control, extension);
    const ColorMapObject colors = {PALETTE_ENTRIES, 8, false, palette};
    if (!EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension) ||
        !EGifPutImageDesc(gif->encoder, 0, 0, frame->width, frame->height, false, &colors))
        return false;
    return EGifPutLine(gif->encoder, choose_indices(gif, frame, palette),
                       frame->width * frame->height);
}

bool gif_add(Gif *gif, const Image *frame, double pause, Error *error)
{
    if (!gif->encoder && !start_encoder(gif, frame, error))
        return false;
    offer_pixels(gif, frame);
    GifColorType palette[PALETTE_ENTRIES] = {{0}};
    if (!quantise(gif, frame, palette, error))
        return false;
    if (!write_frame(gif, frame, pause, palette))
        return fail_encoding(gif->encoder->Error, error);
    memcpy(gif->previous, frame->pixels, image_bytes(frame));
    gif->frames++;
    return true;
}

bool gif_end(Gif *gif, Error *error)
{
    if (!gif)
        return true;
    int code = 0;
    const bool closed = !gif->encoder || EGifCloseFile(gif->encoder, &code);
    free(gif->previous);
    free(gif->shown);
    free(gif->places);
    free(gif->indices);
    free(gif);
    return closed || fail_encoding(code, error);
}
