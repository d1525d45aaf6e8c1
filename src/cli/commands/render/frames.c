#include "cli/commands/render/frames.h"

#include "cli/console.h"

bool frames_choose(FrameOutput *output, const char *pattern, const char *format, Error *error)
{
    if (!pattern)
        return fail_input(error, "render needs -o FILE.png, FILE.gif or FILE.html");
    const bool asks_html = format && strcmp(format, "html") == 0;
    if (format && !asks_html && strcmp(format, "png") != 0 && strcmp(format, "gif") != 0)
        return fail_input(error, "--format: '%s' is not png, gif or html", format);
    const bool named_png = path_ends_with(pattern, ".png"),
               named_gif = path_ends_with(pattern, ".gif");
    if (!named_png && !named_gif && !format && !output_is_in_place(pattern))
        return fail_input(error, "%s: render writes .png, .gif and .html", pattern);
    const bool asks_gif = format && strcmp(format, "gif") == 0;
    *output = (FrameOutput){
        .pattern = pattern,
        .is_gif = named_gif || (!named_png && asks_gif),
        .is_sequence = strstr(pattern, GENERATION_MARK) || strstr(pattern, FRAME_MARK),
    };
    if (format && (asks_html || asks_gif != output->is_gif))
        console_warn_of_unused_format(format);
    if (output->is_gif && output->is_sequence)
        return fail_input(error, "%s: a GIF holds all its frames; use .png for a sequence",
                          pattern);
    return true;
}

bool frames_prepare(FrameOutput *output, const ViewSource *input, Schedule schedule,
                    double frames_a_second, Error *error)
{
    FilePlan *plan = &output->plan;
    plan->schedule = schedule;
    file_plan_write(
        plan, (PlannedOutput){"-o", output->pattern, .by_generation = true, .by_frame = true});
    if (!view_input_plan(input, plan, error) || !file_plan_check(plan, error))
        return false;
    if (output->is_gif) {
        if (!output_open(&output->file, output->pattern, error))
            return false;
        output->gif = gif_begin(output->file.stream, frames_a_second);
        return true;
    }
    return file_plan_probe(plan, plan->outputs.items,
                           schedule.every ? schedule.first : schedule.last, error);
}

bool frames_add(FrameOutput *output, const Image *image, uint64_t frame, uint64_t generation,
                Error *error)
{
    if (output->gif) {
        const double pause = frame + 1 == output->plan.schedule.frames ? output->final_pause : 0;
        return gif_add(output->gif, image, pause, error) && output_check(&output->file, error);
    }
    char *path =
        file_plan_path(&output->plan, output->plan.outputs.items, generation, frame, error);
    const bool saved = path && image_save_png(image, NULL, path, error);
    free(path);
    return saved;
}

bool frames_finish(FrameOutput *output, Error *error)
{
    const bool ended = gif_end(output->gif, error);
    output->gif = NULL;
    return ended && output_finish(&output->file, error);
}

void frames_free(FrameOutput *output)
{
    gif_end(output->gif, &(Error){0});
    output_discard(&output->file);
    file_plan_free(&output->plan);
}
