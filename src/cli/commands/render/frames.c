#include "cli/commands/render/frames.h"

#include <string.h>

bool frames_plan(FrameOutput *output, const char *pattern, const char *format, const char *input,
                 Error *error)
{
    if (!pattern)
        return fail_input(error, "render needs -o FILE.png or -o FILE.gif");
    if (format && strcmp(format, "png") != 0 && strcmp(format, "gif") != 0)
        return fail_input(error, "--format: '%s' is not png or gif", format);
    const bool named_png = path_ends_with(pattern, ".png"),
               named_gif = path_ends_with(pattern, ".gif");
    if (!named_png && !named_gif && !format && !path_is_stream(pattern) &&
        !path_is_special(pattern))
        return fail_input(error, "%s: render writes .png and .gif", pattern);
    *output = (FrameOutput){
        .pattern = pattern,
        .input = input,
        .is_gif = named_gif || (!named_png && format && strcmp(format, "gif") == 0),
        .is_sequence = strstr(pattern, GENERATION_MARK) || strstr(pattern, FRAME_MARK),
    };
    return !output->is_gif || !output->is_sequence ||
           fail_input(error, "%s: a GIF holds all its frames; use .png for a sequence", pattern);
}

// Makes the folder of a sequence. The caller frees `path` whatever the result.
static bool make_path(const FrameOutput *output, uint64_t frame, uint64_t generation, char **path,
                      Error *error)
{
    char *numbered = path_number(output->pattern, FRAME_MARK, frame);
    *path = path_number(numbered, GENERATION_MARK, generation);
    free(numbered);
    return path_protect(output->input, *path, error) &&
           folder_create_for(output->pattern, *path, error);
}

bool frames_prepare(FrameOutput *output, uint64_t generation, double frames_a_second, Error *error)
{
    char *path;
    const bool ready =
        make_path(output, 0, generation, &path, error) &&
        (output->is_gif ? output_open(&output->file, path, error) : output_probe(path, error));
    free(path);
    if (ready && output->is_gif)
        output->gif = gif_begin(output->file.stream, frames_a_second);
    return ready;
}

bool frames_add(FrameOutput *output, const Image *image, uint64_t frame, uint64_t generation,
                Error *error)
{
    if (output->gif) {
        gif_add(output->gif, image);
        return output_check(&output->file, error);
    }
    char *path;
    const bool saved = make_path(output, frame, generation, &path, error) &&
                       image_save_png(image, NULL, path, error);
    free(path);
    return saved;
}

bool frames_finish(FrameOutput *output, Error *error)
{
    gif_end(output->gif);
    output->gif = NULL;
    return output_finish(&output->file, error);
}

void frames_free(FrameOutput *output)
{
    gif_end(output->gif);
    output_discard(&output->file);
}
