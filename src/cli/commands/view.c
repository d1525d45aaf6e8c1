#include "circuit/controls.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/options/shot.h"
#include "cli/options/stepping.h"
#include "cli/options/view_input.h"
#include "formats/save.h"
#include "gl/open.h"
#include "viewer/viewer.h"

typedef struct {
    Duration steps;
    Strings pulses, keys;
    char *state, *picture;
    LoadOptions loading;
    EngineArguments engine;
    ViewInputArguments input;
    ShotArguments shot;
} ViewArguments;

#define FIELD(name) offsetof(ViewArguments, name)

static const Option view_options[] = {
    {"steps", 'n', "N", "generations to advance after each load and reset", option_duration,
     FIELD(steps)},
    PULSE_OPTION(FIELD(pulses)),
    KEY_OPTION(FIELD(keys)),
    {"output", 'o', "FILE", "where S saves the state (default NAME-g{gen}.vox)", option_text,
     FIELD(state)},
    {"picture", 0, "FILE", "where P saves a picture (default NAME-g{gen}.png)", option_text,
     FIELD(picture)},
    {0},
};

static void notify(NoticeKind kind, const char *text)
{
    if (kind == NOTICE_DONE) {
        console_note("%s", text);
    } else if (kind == NOTICE_RESULT) {
        puts(text);
        fflush(stdout);
    } else {
        console_warn("%s", text);
    }
}

static bool plan_files(const ViewArguments *arguments, const ViewSource *source, FilePlan *plan,
                       Error *error)
{
    if (arguments->state && !save_choose_format(arguments->state, NULL, &(SaveOptions){0}, error))
        return false;
    if (arguments->picture && !path_ends_with(arguments->picture, ".png"))
        return fail_input(error, "--picture: %s is not a .png", arguments->picture);
    file_plan_write(plan, (PlannedOutput){"-o", arguments->state, .by_generation = true});
    file_plan_write(plan, (PlannedOutput){"--picture", arguments->picture, .by_generation = true});
    return view_input_plan(source, plan, error) && file_plan_check(plan, error);
}

static bool view(const ViewArguments *arguments, const ViewSource *source, const FilePlan *plan,
                 Pool *pool, ViewInput *input, Error *error)
{
    const Duration from = arguments->input.from;
    if (from.given && arguments->steps.given)
        return fail_input(error, "give --steps or --from, not both");
    ViewerOptions options = {
        .playback = {*source, stepping_sim_options(&arguments->engine, pool),
                     from.given ? from : arguments->steps, &arguments->keys},
        .plan = plan,
        .state_pattern = arguments->state,
        .picture_pattern = arguments->picture,
        .notify = notify,
    };
    options.playback.sim.pulses = &arguments->pulses;
    const FileStamp stamp = file_plan_stamp(plan);
    const Staging staging = {.color_by = arguments->input.color_by};
    if (!view_input_load_and_warn(source, &options.playback.sim, input, error) ||
        !shot_compose(&arguments->shot, input->loaded.circuit, &staging, &options.shot, error))
        return false;
    if (arguments->keys.count && !keys_bind_options(input->loaded.circuit, &arguments->keys, error))
        return false;
    stepping_warn_of_untimely_pulses(&arguments->pulses, input->loaded.circuit);
    if (!view_input_check_colors(&arguments->input, input->loaded.circuit, &options.exposure,
                                 error) ||
        !playback_count_first_steps(&options.playback, input, &(uint64_t){0}, error))
        return false;
    if (!gl_has_display())
        return fail_system(error, "there is no display, since neither DISPLAY nor WAYLAND_DISPLAY "
                                  "is set; 'wwsim render' draws without one");
    return viewer_run(&options, input, stamp, error);
}

static ExitCode execute(void *untyped, const CommandLine *line)
{
    const ViewArguments *arguments = untyped;
    const ViewSource source =
        view_input_source(&arguments->input, line->operands.items[0], &arguments->loading);
    Pool *pool = pool_create(arguments->engine.threads);
    ViewInput input = {0};
    Error error;
    FilePlan plan = {0};
    const bool done = plan_files(arguments, &source, &plan, &error) &&
                      view(arguments, &source, &plan, pool, &input, &error);
    file_plan_free(&plan);
    view_input_free(&input);
    pool_destroy(pool);
    return done ? EXIT_DONE : console_fail(&error);
}

const Command command_view = {
    .name = "view",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Show a circuit or a test in a window that follows its file",
    .groups =
        (const OptionGroup[]){
            {"Viewer", view_options, 0},
            {"Subject", view_input_options, offsetof(ViewArguments, input)},
            {"Picture", shot_options, offsetof(ViewArguments, shot)},
            ENGINE_OPTIONS(ViewArguments),
            LOADING_OPTIONS(ViewArguments),
            {0},
        },
    .examples =
        (const Example[]){
            {"wwsim view counter.vox --labels", "Space plays, and H lists the other keys."},
            {"wwsim view adder4.wwtest --row 300", "Step through one row of a table."},
            {0},
        },
    .arguments_size = sizeof(ViewArguments),
    .run = execute,
};
