// Pixels in memory, and their encoding as PNG.
#pragma once

#include "circuit/colors.h"

enum {
    IMAGE_MOST_PIXELS = 400 * 1000 * 1000
}; // stb_image_write counts bytes in an int

typedef struct {
    int32_t width, height;
    int32_t channels; // 3 or 4
    uint8_t *pixels;  // the top row first
} Image;

bool image_check_size(uint64_t width, uint64_t height, Error *error);
// Black, or transparent if it has alpha.
bool image_create(Image *image, int32_t width, int32_t height, int32_t channels, Error *error);
void image_free(Image *image);
void image_fill(Image *image, int32_t left, int32_t top, int32_t width, int32_t height,
                Color color);

static inline size_t image_bytes(const Image *image)
{
    return (size_t)image->width * (size_t)image->height * (size_t)image->channels;
}

static inline uint8_t *image_pixel(const Image *image, int32_t x, int32_t y)
{
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * (size_t)image->channels;
}

#define IMAGE_TEXT_KEY "wwsim"

// `text` goes into a text chunk under IMAGE_TEXT_KEY, unless it is NULL. Threads may encode at
// once.
bool image_write_png(const Image *image, const char *text, FILE *stream, Error *error);
bool image_save_png(const Image *image, const char *text, const char *path, Error *error);
