// Where `render` puts its frames: one PNG, a PNG a frame, or a GIF.
#pragma once

#include "formats/file_plan.h"
#include "image/gif.h"
#include "os/output.h"
#include "verify/view_input.h"

typedef struct {
    const char *pattern;
    bool is_gif;
    bool is_sequence; // its name has {gen} or {frame}
    FilePlan plan;
    Output file; // of the GIF
    Gif *gif;
    double final_pause; // seconds, before a GIF loops
} FrameOutput;

// Checks the name alone. `format` may be NULL.
bool frames_choose(FrameOutput *output, const char *pattern, const char *format, Error *error);
// Finds out whether the frames can be written.
bool frames_prepare(FrameOutput *output, const ViewSource *input, Schedule schedule,
                    double frames_a_second, Error *error);
bool frames_add(FrameOutput *output, const Image *image, uint64_t frame, uint64_t generation,
                Error *error);
bool frames_finish(FrameOutput *output, Error *error);
void frames_free(FrameOutput *output);
