#include "cli/commands/run/partial.h"

#include "cli/commands/run/resume.h"
#include "cli/console.h"
#include "formats/numbering.h"
#include "formats/save.h"
#include "os/output.h"

#include <errno.h>
#include <inttypes.h>

static void drop_suffix(char *path, const char *suffix)
{
    if (path_ends_with(path, suffix))
        path[strlen(path) - strlen(suffix)] = '\0';
}

// `path` without its extension. The caller frees it.
static char *stem_of(const char *path, uint64_t generation)
{
    char *stem = numbered_path(path, GENERATION_MARK, generation);
    while (path_ends_with(stem, "/"))
        drop_suffix(stem, "/");
    drop_suffix(stem, ".gz");
    char *dot = strrchr(stem, '.');
    if (dot && dot > path_name(stem))
        *dot = '\0';
    drop_suffix(stem, ".partial");
    return stem;
}

// A name that starts with a dot would be hidden, and "." and ".." are no names at all.
static bool is_visible(const char *stem)
{
    return *path_name(stem) && *path_name(stem) != '.';
}

static char *stem_of_input(const StoppedRun *run)
{
    const char *input = run->line->operands.items[0];
    char *stem = stem_of(input, run->last);
    const bool usable = !path_is_stream(input) && !path_is_special(input) && is_visible(stem);
    char *name = text_copy(usable ? path_name(stem) : "wwsim");
    free(stem);
    return name;
}

static const char *first_output_file(const OutputArguments *output)
{
    for (size_t i = 0; i < output->states.count; i++)
        if (!output_is_in_place(output->states.items[i]))
            return output->states.items[i];
    if (output->slices)
        return output->slices;
    return output->vcd && !output_is_in_place(output->vcd) ? output->vcd : NULL;
}

// With no output to be named for, the state is named for the input.
static char *preferred_stem(const StoppedRun *run)
{
    const char *output = first_output_file(&run->arguments->output);
    if (!output)
        return stem_of_input(run);
    char *stem = stem_of(output, run->last);
    if (is_visible(stem))
        return stem;
    free(stem);
    char *name = stem_of_input(run);
    stem = output == run->arguments->output.slices ? path_join(output, name)
                                                   : path_beside(output, name);
    free(name);
    return stem;
}

// An earlier partial state may be all that is left of another long run.
static bool set_aside(const StoppedRun *run, const char *stem, const char *path, Strings *warnings,
                      Error *error)
{
    const char *input = run->line->operands.items[0];
    const bool is_resumed = path_same_file(path, path_is_stream(input) ? "/dev/stdin" : input);
    if (!path_exists(path) ||
        (is_resumed && run->loaded->format == &format_vox && !run->loaded->not_carried))
        return true;
    char *aside = path_unused(stem, "vox");
    const int refusal = rename(path, aside) == 0 ? 0 : errno;
    if (refusal)
        error_set(error, ERROR_SYSTEM, "%s: cannot rename: %s", path, strerror(refusal));
    else
        strings_add(warnings, "the earlier %s is now %s", path, aside);
    free(aside);
    return !refusal;
}

// The waveform so far has been written under the first name, and must stay.
static char *next_waveform(const StoppedRun *run)
{
    const char *vcd = run->arguments->output.vcd;
    if (!vcd || output_is_in_place(vcd))
        return NULL;
    char *stem = stem_of(vcd, run->reached->generation);
    char *path = memory_format("%s-from-%" PRIu64 ".vcd", stem, run->reached->generation);
    free(stem);
    return path;
}

static bool save_as(const StoppedRun *run, const char *name, Error *error)
{
    char *stem = memory_format("%s%s.partial", name[0] == '-' ? "./" : "", name);
    char *path = memory_format("%s.vox", stem);
    Strings warnings = {0};
    const bool saved =
        set_aside(run, stem, path, &warnings, error) &&
        save_path(run->reached, path, &(SaveOptions){.format = &format_vox}, &warnings, error);
    console_warn_all(&warnings);
    if (saved) {
        char *waveform = next_waveform(run);
        console_note("stopped at generation %" PRIu64 " and saved %s; resume with:",
                     run->reached->generation, path);
        resume_print(run->line, run->sim, path, run->last, waveform);
        free(waveform);
    }
    strings_free(&warnings);
    free(path);
    free(stem);
    return saved;
}

bool partial_save(const StoppedRun *run, Error *error)
{
    char *preferred = preferred_stem(run);
    char *last_resort = path_join(path_temporary_folder(), path_name(preferred));
    const char *const names[] = {preferred, path_name(preferred), last_resort};
    bool saved = false;
    for (size_t i = 0; i < COUNT_OF(names) && !saved; i++) {
        if (i > 0 && strcmp(names[i], preferred) == 0)
            continue;
        if (i > 0)
            console_warn("%s", error->message);
        saved = save_as(run, names[i], error);
    }
    free(preferred);
    free(last_resort);
    return saved;
}
