// A looping GIF, written frame by frame.
#pragma once

#include "image/image.h"

typedef struct Gif Gif;

// The caller checks the stream for errors.
Gif *gif_begin(FILE *stream, double frames_a_second) NEVER_NULL;
// Every frame is RGB, and as large as the first. It stays up `pause` seconds longer than others.
bool gif_add(Gif *gif, const Image *frame, double pause, Error *error);
// Frees `gif` whatever the result. Accepts NULL.
bool gif_end(Gif *gif, Error *error);
