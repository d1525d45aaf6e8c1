// Where `render` puts its frames: one PNG, a PNG a frame, or a GIF.
#pragma once

#include "image/gif.h"
#include "os/files.h"
#include "os/output.h"

typedef struct {
    const char *pattern, *input;
    bool is_gif;
    bool is_sequence; // its name has {gen} or {frame}
    Output file;      // of the GIF
    Gif *gif;
} FrameOutput;

// Checks the name alone. `format` may be NULL.
bool frames_plan(FrameOutput *output, const char *pattern, const char *format, const char *input,
                 Error *error);
// Finds out whether the first frame can be written.
bool frames_prepare(FrameOutput *output, uint64_t generation, double frames_a_second, Error *error);
bool frames_add(FrameOutput *output, const Image *image, uint64_t frame, uint64_t generation,
                Error *error);
bool frames_finish(FrameOutput *output, Error *error);
void frames_free(FrameOutput *output);
