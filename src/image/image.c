#include "image/image.h"

#include "os/output.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <stb/stb_image_write.h>
#include <string.h>

bool image_check_size(uint64_t width, uint64_t height, Error *error)
{
    if (width <= IMAGE_MOST_PIXELS && height <= IMAGE_MOST_PIXELS &&
        width * height <= IMAGE_MOST_PIXELS)
        return true;
    return fail_input(error, "a picture of %" PRIu64 "x%" PRIu64 " is over the limit of %d pixels",
                      width, height, IMAGE_MOST_PIXELS);
}

bool image_create(Image *image, int32_t width, int32_t height, int32_t channels, Error *error)
{
    *image = (Image){width, height, channels, NULL};
    image->pixels = memory_try(image_bytes(image), 1, error);
    return image->pixels != NULL;
}

void image_free(Image *image)
{
    free(image->pixels);
    *image = (Image){0};
}

void image_fill(Image *image, int32_t left, int32_t top, int32_t width, int32_t height, Color color)
{
    uint8_t rgba[4];
    color_to_rgba(color, rgba);
    for (int32_t y = top; y < top + height; y++) {
        uint8_t *pixel = image_pixel(image, left, y);
        for (int32_t x = 0; x < width; x++, pixel += image->channels) {
            memcpy(pixel, rgba, 3);
            if (image->channels == 4)
                pixel[3] = rgba[3];
        }
    }
}

typedef struct {
    FILE *stream;
    const char *text;
} PngTarget;

static void write_text_chunk(FILE *stream, const char *text)
{
    static const char start[] = "tEXt" IMAGE_TEXT_KEY; // with the zero that ends the key
    const size_t size = strlen(text);
    const uint32_t length = htonl((uint32_t)(sizeof IMAGE_TEXT_KEY + size));
    const uint32_t checksum =
        htonl(libdeflate_crc32(libdeflate_crc32(0, start, sizeof start), text, size));
    fwrite(&length, sizeof length, 1, stream);
    fwrite(start, sizeof start, 1, stream);
    fputs(text, stream);
    fwrite(&checksum, sizeof checksum, 1, stream);
}

// stb hands over the whole file in one call, and knows no text chunks.
static void write_with_text(void *context, void *png, int size)
{
    enum {
        SIGNATURE_AND_HEADER = 8 + 25
    };
    const PngTarget *target = context;
    fwrite(png, 1, SIGNATURE_AND_HEADER, target->stream);
    if (target->text)
        write_text_chunk(target->stream, target->text);
    fwrite((const char *)png + SIGNATURE_AND_HEADER, 1, (size_t)size - SIGNATURE_AND_HEADER,
           target->stream);
}

bool image_write_png(const Image *image, const char *text, FILE *stream, Error *error)
{
    PngTarget target = {stream, text};
    // stb fails only for want of memory.
    if (!stbi_write_png_to_func(write_with_text, &target, image->width, image->height,
                                image->channels, image->pixels, 0))
        return fail_memory(error);
    return true;
}

typedef struct {
    const Image *image;
    const char *text;
} Picture;

static bool write_picture(Output *output, const void *context, Error *error)
{
    const Picture *picture = context;
    output->skip_fsync = true; // waiting would be too slow for a flood of slices or frames
    return image_write_png(picture->image, picture->text, output->stream, error);
}

bool image_save_png(const Image *image, const char *text, const char *path, Error *error)
{
    return output_write(path, write_picture, &(Picture){image, text}, error);
}
