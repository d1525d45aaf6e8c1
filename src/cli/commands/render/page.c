#include "cli/commands/render/page.h"

#include "circuit/controls.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "os/output.h"
#include "page/page.h"

#include <inttypes.h>

static bool option_speed(const char *text, void *field, Error *error)
{
    *(double *)field = INFINITY;
    return strcmp(text, "max") == 0 || parse_real_within(span_of(text), 0.001, 1e9, field, error);
}

#define FIELD(name) offsetof(PageArguments, name)

const Option page_options[] = {
    KEY_OPTION(FIELD(keys)),
    {"speed", 0, "N", "cycles a second at first, or max (default: to suit the circuit)",
     option_speed, FIELD(speed)},
    {"text", 0, "BUS", "show this output as text (default char, if there is one)", option_text,
     FIELD(text.bus)},
    {"when", 0, "PORT", "the output that prints a byte of that text (default print)", option_text,
     FIELD(text.strobe)},
    {0},
};

static bool is_named_as_page(const char *path)
{
    return path_ends_with(path, ".html") || path_ends_with(path, ".htm");
}

bool page_is_asked_for(const FilmArguments *film)
{
    if (!film->path || path_ends_with(film->path, ".png") || path_ends_with(film->path, ".gif"))
        return false;
    return is_named_as_page(film->path) || (film->format && strcmp(film->format, "html") == 0);
}

bool page_refuse_options(const PageArguments *page, Error *error)
{
    if (page->keys.count || page->speed > 0 || page->text.bus || page->text.strobe)
        return fail_input(error, "--key, --speed, --text and --when are for a page: -o FILE.html");
    return true;
}

static bool check_options(const RenderArguments *arguments, Error *error)
{
    const FilmArguments *film = &arguments->film;
    if (arguments->span.every.given || film->orbit != 0 || film->frames ||
        film->frames_a_second > 0 || film->stamp || strstr(film->path, GENERATION_MARK) ||
        strstr(film->path, FRAME_MARK))
        return fail_input(error,
                          "%s is one page that runs by itself; --every, --orbit, --frames, --fps, "
                          "--stamp, {gen} and {frame} are for pictures",
                          film->path);
    if (film->format && strcmp(film->format, "html") != 0)
        console_warn_of_unused_format(film->format);
    if (arguments->shot.size.width || film->samples)
        console_warn(
            "a page suits its window and its device, so --size and --samples are not used");
    return stepping_check_span(&arguments->span, error);
}

typedef struct {
    const RenderArguments *arguments;
    ViewSource source;
    ViewInput input;
    FilePlan plan;
    PageOptions options;
    uint64_t first; // the generation at which the page starts
    Sim *sim;
    Progress progress;
} PageJob;

// As in the viewer, either --steps or --from gives the start. With both, --steps is the end.
static bool choose_span(PageJob *job, Error *error)
{
    const RenderArguments *arguments = job->arguments;
    const Loaded *loaded = &job->input.loaded;
    const Replay *replay = &job->input.replay;
    RunSpan span;
    uint64_t from;
    if (!stepping_resolve_span(&arguments->span, job->source.path, loaded, &span, error) ||
        !duration_resolve(arguments->input.from, "--from", &loaded->circuit->timing, &from, error))
        return false;
    const bool has_steps = arguments->span.steps.given || arguments->span.until.given;
    const bool has_from = arguments->input.from.given;
    job->first = has_from ? span.first + from : has_steps ? span.last : span.first + replay->first;
    const uint64_t last = has_from && has_steps ? span.last : replay->last;
    if (has_from && has_steps && job->first > last)
        return fail_input(error, "--from %" PRIu64 " is past the end, %" PRIu64 " generations in",
                          from, span.last - span.first);
    job->options.last = last > job->first ? last : PAGE_NEVER;
    return true;
}

// All that can be refused is refused before the circuit is run.
static bool check(PageJob *job, Error *error)
{
    const RenderArguments *arguments = job->arguments;
    Circuit *circuit = job->input.loaded.circuit;
    const Staging staging = {.color_by = arguments->input.color_by};
    file_plan_write(&job->plan, (PlannedOutput){"-o", arguments->film.path});
    return view_input_check_colors(&arguments->input, circuit, &job->options.exposure, error) &&
           choose_span(job, error) && page_check_size(circuit, 0, job->first, error) &&
           keys_bind_options(circuit, &arguments->page.keys, error) &&
           shot_compose(&arguments->shot, circuit, &staging, &(Shot){0}, error) &&
           view_input_plan(&job->source, &job->plan, error) &&
           file_plan_check_writable(&job->plan, error);
}

static bool run_to_start(PageJob *job, SimOptions options, Error *error)
{
    Circuit *circuit = job->input.loaded.circuit;
    job->input.loaded.circuit = NULL;
    job->progress =
        progress_start("gen", circuit->generation, job->first, job->arguments->film.quiet);
    options.run.expected_generations = job->first - circuit->generation;
    options.pulses = &job->arguments->span.pulses;
    options.stimuli = &job->input.replay.stimuli;
    options.observer = job->first > circuit->generation ? progress_observe : NULL;
    options.observer_context = &job->progress;
    stepping_warn_of_untimely_pulses(options.pulses, circuit);
    job->sim = sim_create(circuit, &options, error);
    return job->sim && sim_advance(job->sim, job->first, error);
}

static bool write_page(PageJob *job, Error *error)
{
    const FilmArguments *film = &job->arguments->film;
    job->options.caption = job->input.replay.caption;
    PageSummary summary;
    if (!page_write(job->sim, &job->options, film->path, &summary, error))
        return false;
    console_status(NULL);
    if (!film->quiet)
        console_print(output_is_stdout(film->path) ? stderr : stdout,
                      "%s: a page of %" PRIu64 " kB from generation %" PRIu64 ", which runs %s%s\n",
                      film->path, howmany(summary.bytes, 1000), job->first,
                      summary.has_logic ? "the circuit's logic" : "cell by cell, since ",
                      summary.has_logic ? "" : summary.obstacle.message);
    return true;
}

bool page_render(const RenderArguments *arguments, const char *path, Error *error)
{
    PageJob job = {
        .arguments = arguments,
        .source = view_input_source(&arguments->input, path, &arguments->loading),
        .options = {.title = strcmp(path, "-") == 0 ? "wwsim" : path_name(path),
                    .failure = PAGE_NEVER,
                    .speed = arguments->page.speed,
                    .text = arguments->page.text,
                    .shot = arguments->shot,
                    .color_by = arguments->input.color_by},
    };
    Pool *pool = pool_create(arguments->engine.threads);
    const SimOptions options = stepping_sim_options(&arguments->engine, pool);
    const bool done = check_options(arguments, error) &&
                      view_input_load_and_warn(&job.source, &options, &job.input, error) &&
                      check(&job, error) && run_to_start(&job, options, error) &&
                      write_page(&job, error);
    sim_destroy(job.sim);
    pool_destroy(pool);
    file_plan_free(&job.plan);
    view_input_free(&job.input);
    return done;
}
