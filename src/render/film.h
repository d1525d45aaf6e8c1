// What the ray caster draws on, and how that becomes a picture. The context must be current.
#pragma once

#include "gl/context.h"
#include "image/image.h"
#include "render/shot.h"

typedef enum {
    FILM_PICTURE,
    FILM_GLOW,
    FILM_OVERLAY,
    FILM_OFFSCREEN, // the finished picture, where there is no window
    FILM_TEXTURES,
} FilmTexture;

typedef struct {
    int32_t width, height;
    int32_t samples;
    GLuint program;
    GLuint textures[FILM_TEXTURES];
    GLuint sum, offscreen; // framebuffers
} Film;

bool film_create(Film *film, Error *error);
void film_destroy(Film *film);

// Directs drawing into the sum of the samples, which sample 0 restarts.
bool film_begin_sample(Film *film, const Camera *camera, int32_t sample, Error *error);
// `overlay` is RGBA, as large as the film, or NULL.
void film_show(Film *film, const Shot *shot, const Image *overlay);
// The image has alpha only if the background is translucent.
bool film_read_pixels(Film *film, const Shot *shot, const Image *overlay, Image *image,
                      Error *error);
