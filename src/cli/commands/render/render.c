#include "cli/commands/render/frames.h"
#include "cli/commands/render/page.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/progress.h"
#include "gl/open.h"
#include "os/clock.h"
#include "render/scene.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_FRAMES_A_SECOND = 10,
    DEFAULT_ORBIT_FRAMES = 60,
    ANSWER_SECONDS = 1,
    MOST_FRAMES = 100 * 1000,
};

typedef struct {
    const RenderArguments *arguments;
    ViewInput input;
    FrameOutput output;
    Pool *pool;
    Sim *sim;
    Scene scene;
    Shot shot;

    uint64_t first, last, every; // generations; `every` is 0 if all frames show the last
    uint64_t asked_every;        // by --every, or 0
    uint64_t frames;
    Progress progress;
    double draw_seconds;
    uint64_t stamp_unit; // the generations that --stamp counts as one
} Render;

static bool option_orbit(const char *text, void *field, Error *error)
{
    return parse_real_within(span_of(text), -36000, 36000, field, error);
}

static bool option_frames(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, MOST_FRAMES, field, error);
}

// Browsers slow a GIF right down if its frames last less than 20 ms.
static bool option_fps(const char *text, void *field, Error *error)
{
    return parse_real_within(span_of(text), 0.1, 50, field, error);
}

static bool option_samples(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, SHOT_MOST_SAMPLES, field, error);
}

static bool option_stamp(const char *text, void *field, Error *error)
{
    const bool is_cycle = strcmp(text, "cycle") == 0;
    if (!is_cycle && strcmp(text, "generation") != 0)
        return fail_input(error, "'%s' is not generation or cycle", text);
    *(Stamp *)field = is_cycle ? STAMP_CYCLE : STAMP_GENERATION;
    return true;
}

#define FIELD(name) offsetof(FilmArguments, name)

static const Option film_options[] = {
    {"output", 'o', "FILE",
     "a .png, a looping .gif, a sequence of .png with {gen} or {frame} in the name, or an .html "
     "page that runs the circuit",
     option_text, FIELD(path)},
    {"format", 0, "png|gif|html", "the format of an output that has no extension (default png)",
     option_text, FIELD(format)},
    {"orbit", 0, "DEGREES", "turn the camera this far during the animation", option_orbit,
     FIELD(orbit)},
    {"frames", 0, "N", "the length of an orbit around one generation (default 60)", option_frames,
     FIELD(frames)},
    {"fps", 0, "N", "frames a second in a GIF (default 10)", option_fps, FIELD(frames_a_second)},
    {"stamp", 0, "generation|cycle", "write the time at the top of each frame", option_stamp,
     FIELD(stamp)},
    {"samples", 0, "N", "rays a pixel, for smooth edges (default 8)", option_samples,
     FIELD(samples)},
    {"quiet", 'q', NULL, "print no summary or progress", option_flag, FIELD(quiet)},
    {0},
};

static bool plan_frames(Render *render, Error *error)
{
    const FilmArguments *film = &render->arguments->film;
    const Duration every = render->arguments->span.every;
    const char *pattern = render->output.pattern;
    const bool animated = render->output.is_gif || render->output.is_sequence;
    if (!animated &&
        (every.given || film->orbit != 0 || film->frames || render->arguments->input.from.given))
        return fail_input(
            error,
            "%s holds one picture; --every, --from, --orbit and --frames need a .gif, or "
            "{gen} or {frame} in the name",
            pattern);
    if (film->frames && (every.given || film->orbit == 0))
        return fail_input(error, "--frames needs --orbit, and shows one generation: drop --every");

    render->frames = 1;
    if (animated && !film->frames && render->last > render->first) {
        render->every = MAX(render->asked_every, 1);
        render->frames = 2 + (render->last - 1) / render->every - render->first / render->every;
    } else if (film->orbit != 0) {
        render->frames = (uint64_t)(film->frames ? film->frames : DEFAULT_ORBIT_FRAMES);
        if (render->output.is_sequence && !strstr(pattern, FRAME_MARK))
            return fail_input(error, "%s: all frames show one generation; name them by {frame}",
                              pattern);
    }
    if (render->frames <= MOST_FRAMES)
        return true;
    return fail_input(error, "%" PRIu64 " frames are over the limit of %d; raise --every",
                      render->frames, MOST_FRAMES);
}

static bool open_scene(Render *render, int32_t device, Error *error)
{
    GlContext *gl = gl_context_get(CASTER_NEEDS(device), error);
    render->scene.caster = gl ? caster_create(gl, error) : NULL;
    return render->scene.caster != NULL;
}

// With no --steps or --until, a test runs to its end, and activity for one exposure.
static bool choose_span(Render *render, const ViewSource *source, Error *error)
{
    const ViewInputArguments *input = &render->arguments->input;
    const Loaded *loaded = &render->input.loaded;
    uint32_t *exposure = &render->scene.exposure.length;
    uint64_t from;
    if (!view_input_check_colors(input, loaded->circuit, exposure, error) ||
        !duration_resolve(input->from, "--from", &loaded->circuit->timing, &from, error))
        return false;
    SpanArguments asked = render->arguments->span;
    if (!asked.steps.given && view_input_is_test(source))
        asked.steps.count = render->input.replay.last;
    else if (!asked.steps.given && input->color_by == COLOR_BY_ACTIVITY)
        asked.steps.count = *exposure;
    RunSpan span;
    if (!stepping_resolve_span(&asked, source->path, loaded, &span, error))
        return false;
    const uint64_t length = span.last - span.first;
    if (from > length)
        return fail_input(error,
                          "--from %" PRIu64 " is past the end, %" PRIu64
                          " generations in; --steps counts from the same start",
                          from, length);
    render->first =
        span.first + (input->from.given ? from : MIN(render->input.replay.first, length));
    render->last = span.last;
    render->asked_every = span.every;
    return true;
}

static bool create_sim(Render *render, const ViewSource *source, SimOptions options, Error *error)
{
    if (!view_input_load_and_warn(source, &options, &render->input, error) ||
        !choose_span(render, source, error))
        return false;
    Loaded *loaded = &render->input.loaded;
    render->stamp_unit = 1;
    if (render->arguments->film.stamp == STAMP_CYCLE &&
        !duration_of_cycle(&loaded->circuit->timing, &render->stamp_unit, error))
        return fail_input(error,
                          "--stamp: the circuit records no cycle; give one with --timing cycle=N");
    options.run.expected_generations = render->last - loaded->circuit->generation;
    options.pulses = &render->arguments->span.pulses;
    options.stimuli = &render->input.replay.stimuli;
    options.observer = progress_observe;
    options.observer_context = &render->progress;
    const Staging staging = {render->arguments->film.orbit,
                             .color_by = render->arguments->input.color_by,
                             .caption = render->input.replay.caption};
    if (!shot_compose(&render->arguments->shot, loaded->circuit, &staging, &render->shot, error))
        return false;
    stepping_warn_of_untimely_pulses(options.pulses, loaded->circuit);
    render->sim = sim_create(loaded->circuit, &options, error);
    loaded->circuit = NULL;
    if (render->sim && !view_input_is_test(source))
        stepping_warn_of_late_pulses(render->sim, render->last);
    return render->sim != NULL;
}

static bool prepare(Render *render, const char *path, Error *error)
{
    const RenderArguments *arguments = render->arguments;
    const FilmArguments *film = &arguments->film;
    if (!stepping_check_span(&arguments->span, error) ||
        !page_refuse_options(&arguments->page, error) ||
        !frames_choose(&render->output, film->path, film->format, error))
        return false;
    if (render->output.is_gif && background_is_translucent(arguments->shot.background))
        return fail_input(error, "--background: a GIF needs an opaque colour");
    render->pool = pool_create(arguments->engine.threads);
    const SimOptions options = stepping_sim_options(&arguments->engine, render->pool);
    const ViewSource source = view_input_source(&arguments->input, path, &arguments->loading);
    if (!create_sim(render, &source, options, error) || !plan_frames(render, error))
        return false;

    // A test's answer comes in its last frame, and would be gone at once.
    if (view_input_is_test(&source) && film->orbit == 0)
        render->output.final_pause = ANSWER_SECONDS;
    if (render->output.is_gif && render->frames == 1 && !arguments->span.steps.given &&
        !film->frames)
        console_warn("the animation has one frame; add --steps N, or --orbit DEGREES");

    const Schedule schedule = {render->first, render->last, render->every, render->frames};
    const double frames_a_second =
        film->frames_a_second > 0 ? film->frames_a_second : DEFAULT_FRAMES_A_SECOND;
    if (!frames_prepare(&render->output, &source, schedule, frames_a_second, error))
        return false;
    return open_scene(render, options.run.engine_options.device, error);
}

// The caption with the time after it, to be freed.
static char *stamp_caption(const char *caption, Stamp stamp, uint64_t time)
{
    return memory_format("%s%s%s %" PRIu64, caption ? caption : "", caption ? ", " : "",
                         stamp == STAMP_CYCLE ? "cycle" : "generation", time);
}

static bool draw_frame(Render *render, uint64_t frame, Error *error)
{
    const FilmArguments *film = &render->arguments->film;
    const Circuit *circuit = sim_cells(render->sim, error);
    if (!circuit)
        return false;
    Shot shot = render->shot;
    // The last frame stops one step short, so that a whole turn loops without a halt.
    shot.camera.angles.azimuth += film->orbit * (double)frame / (double)render->frames;
    const uint64_t time = circuit->generation / render->stamp_unit;
    char *stamped = film->stamp ? stamp_caption(shot.caption, film->stamp, time) : NULL;
    if (stamped)
        shot.caption = stamped;

    const double start = clock_seconds();
    Image image = {0};
    const bool drawn = scene_update(&render->scene, circuit, &shot, error) &&
                       caster_photograph(render->scene.caster, &shot,
                                         film->samples ? film->samples : SHOT_DEFAULT_SAMPLES,
                                         circuit, &image, error);
    render->draw_seconds += clock_seconds() - start;
    const bool added =
        drawn && frames_add(&render->output, &image, frame, circuit->generation, error);
    image_free(&image);
    free(stamped);
    return added;
}

static bool advance(Render *render, uint64_t generation, Error *error)
{
    if (render->shot.color_by == COLOR_BY_ACTIVITY)
        return exposure_advance(&render->scene.exposure, render->sim, generation, error);
    return sim_advance(render->sim, generation, error);
}

// Delays may be measured from the heads, which must be those of the start.
static bool begin_scene(Render *render, Error *error)
{
    if (render->shot.color_by != COLOR_BY_DELAY)
        return true;
    return scene_update(&render->scene, sim_layout(render->sim), &render->shot, error);
}

static bool draw_frames(Render *render, Error *error)
{
    const bool quiet = render->arguments->film.quiet;
    render->progress = progress_start("gen", sim_generation(render->sim), render->last, quiet);
    if (!begin_scene(render, error))
        return false;
    uint64_t generation = render->every ? render->first : render->last;
    for (uint64_t frame = 0; frame < render->frames; frame++) {
        if (!advance(render, generation, error))
            return false;
        if (!render->every && frame == 0)
            render->progress = progress_start("frame", 0, render->frames, quiet);
        if (!draw_frame(render, frame, error))
            return false;
        progress_update(&render->progress, render->every ? generation : frame + 1);
        generation = sim_next_output(generation, render->every, render->last);
    }
    return frames_finish(&render->output, error);
}

static void print_summary(const Render *render)
{
    const Camera *camera = &render->shot.camera;
    console_status(NULL);
    console_print(output_is_stdout(render->output.pattern) ? stderr : stdout,
                  "%s: %" PRIu64 " frame%s of %dx%d from --camera %g,%g, drawn in %.3f s on %s\n",
                  render->output.pattern, render->frames, text_plural(render->frames),
                  camera->width, camera->height, camera->angles.azimuth, camera->angles.elevation,
                  render->draw_seconds, caster_device(render->scene.caster));
}

static ExitCode execute(void *arguments, const CommandLine *line)
{
    Render render = {.arguments = arguments};
    Error error;
    if (page_is_asked_for(&render.arguments->film))
        return page_render(arguments, line->operands.items[0], &error) ? EXIT_DONE
                                                                       : console_fail(&error);
    const bool done =
        prepare(&render, line->operands.items[0], &error) && draw_frames(&render, &error);
    if (done && !render.arguments->film.quiet)
        print_summary(&render);
    frames_free(&render.output);
    scene_free(&render.scene);
    sim_destroy(render.sim);
    pool_destroy(render.pool);
    view_input_free(&render.input);
    return done ? EXIT_DONE : console_fail(&error);
}

const Command command_render = {
    .name = "render",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Draw a circuit or a test as a lit 3D picture, an animation, or a web page",
    .groups =
        (const OptionGroup[]){
            {"Output", film_options, offsetof(RenderArguments, film)},
            {"Subject", view_input_options, offsetof(RenderArguments, input)},
            {"Picture", shot_options, offsetof(RenderArguments, shot)},
            {"Page", page_options, offsetof(RenderArguments, page)},
            {"Stepping", span_options, offsetof(RenderArguments, span)},
            ENGINE_OPTIONS(RenderArguments),
            LOADING_OPTIONS(RenderArguments),
            {0},
        },
    .examples =
        (const Example[]){
            {"wwsim render crossing.vox -o crossing.png --labels", "A picture, with ports named."},
            {"wwsim render rover.vox -o open.png --clip z=0..8 --camera 40,35", "Cut it open."},
            {"wwsim render clock12.ww -n 11 -o clock.gif --size 480x270",
             "Twelve frames: one whole period, so the loop has no seam."},
            {"wwsim render full-adder.wwtest --row 7 --labels --size 480x270 -o sum.gif",
             "Film one row of a table."},
            {"wwsim render adder4.vox --color-by delay -o delay.png",
             "Show how far each cell is from the inputs."},
            {"wwsim render xor3d.ww -o turn.gif --orbit 360 --frames 24 --size 320x240",
             "Once around."},
            {"wwsim render adder4.vox --labels -o adder.html",
             "A page that anyone can run in a browser."},
            {0},
        },
    .arguments_size = sizeof(RenderArguments),
    .run = execute,
};
