#include "cli/console.h"
#include "cli/options/input.h"
#include "formats/file_plan.h"
#include "os/output.h"
#include "synth/open.h"
#include "verify/diff_picture.h"

#include <inttypes.h>

typedef struct {
    LoadOptions loading;
    char *picture;
    bool align, quiet;
} DiffArguments;

static bool check_arguments(const DiffArguments *arguments, char *const paths[2], Error *error)
{
    const char *picture = arguments->picture;
    if (path_is_stream(paths[0]) && path_is_stream(paths[1]))
        return fail_input(error, "only one of the two circuits can come from standard input");
    if (picture && !path_ends_with(picture, ".png") && !output_is_in_place(picture))
        return fail_input(error, "%s: the picture of a difference is a .png", picture);
    FilePlan plan = {0};
    file_plan_write(&plan, (PlannedOutput){"-o", picture});
    const bool harmless = open_plan_sources(&plan, paths[0], error) &&
                          open_plan_sources(&plan, paths[1], error) &&
                          file_plan_check_writable(&plan, error);
    file_plan_free(&plan);
    return harmless;
}

static ExitCode compare(const DiffArguments *arguments, const Loaded loaded[2])
{
    static const char *const labels[] = {"first", "second"};
    const Diff diff = diff_circuits(loaded[0].circuit, loaded[1].circuit, arguments->align);
    FILE *stream = arguments->picture && output_is_stdout(arguments->picture) ? stderr : stdout;
    if (diff.count && !arguments->quiet) {
        fprintf(stream, "%" PRIu64 " cell%s\n", diff.count,
                diff.count == 1 ? " differs" : "s differ");
        diff_list(&diff, labels, stream);
    }
    Error error;
    if (arguments->picture && !diff_save_picture(&diff, labels, arguments->picture, &error))
        return console_fail(&error);
    return diff.count ? EXIT_MISMATCH : EXIT_DONE;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const DiffArguments *arguments = context;
    Loaded loaded[2] = {0};
    Error error;
    const bool ready = check_arguments(arguments, line->operands.items, &error) &&
                       input_load_pair(line->operands.items, &arguments->loading, loaded, &error);
    const ExitCode code = ready ? compare(arguments, loaded) : console_fail(&error);
    loaded_free(&loaded[0]);
    loaded_free(&loaded[1]);
    return code;
}

static const Option options[] = {
    {"align", 0, NULL, "crop both circuits to their wire first", option_flag,
     offsetof(DiffArguments, align)},
    {"output", 'o', "FILE",
     "draw the differences as a PNG: red is wire only in A, green only in B, yellow "
     "another state",
     option_text, offsetof(DiffArguments, picture)},
    {"quiet", 'q', NULL, "only set the exit code", option_flag, offsetof(DiffArguments, quiet)},
    {0},
};

const Command command_diff = {
    .name = "diff",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compare the cells of two circuits, in any formats",
    .groups = (const OptionGroup[]){{"Comparing", options, 0}, LOADING_OPTIONS(DiffArguments), {0}},
    .examples =
        (const Example[]){
            {"wwsim diff or.ww xor.ww -o diff.png",
             "List and draw the differences; exit 1 if there are any."},
            {"wwsim crossing.vox -o - | wwsim diff - crossing.vox",
             "Check that a conversion keeps every cell."},
            {0},
        },
    .arguments_size = sizeof(DiffArguments),
    .run = execute,
};
