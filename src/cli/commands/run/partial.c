#include "cli/commands/run/run.h"

#include "cli/console.h"
#include "formats/save.h"
#include "os/files.h"
#include "os/output.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool is_ordinary(const char *path)
{
    return path && !output_is_stdout(path) && !path_is_special(path);
}

static void drop_suffix(char *path, const char *suffix)
{
    if (path_ends_with(path, suffix))
        path[strlen(path) - strlen(suffix)] = '\0';
}

// `path` without its extension. The caller frees it.
static char *stem_of(const char *path, uint64_t generation)
{
    char *stem = path_number(path, GENERATION_MARK, generation);
    drop_suffix(stem, "/");
    drop_suffix(stem, ".gz");
    char *dot = strrchr(stem, '.');
    if (dot && dot > path_name(stem))
        *dot = '\0';
    drop_suffix(stem, ".partial");
    return stem;
}

// With no output file to stand beside, the state goes to the current folder, named for the input.
static const char *namesake(const OutputArguments *output, const char *input)
{
    for (size_t i = 0; i < output->states.count; i++)
        if (is_ordinary(output->states.items[i]))
            return output->states.items[i];
    if (output->slices)
        return output->slices;
    if (is_ordinary(output->vcd))
        return output->vcd;
    return path_is_stream(input) || !*path_name(input) ? "wwsim" : path_name(input);
}

static void print_shell_word(const char *word)
{
    fputc(' ', stderr);
    if (span_only(span_of(word),
                  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=,+")) {
        fputs(word, stderr);
        return;
    }
    fputc('\'', stderr);
    for (; *word; word++)
        fputs(*word == '\'' ? "'\\''" : (const char[]){*word, '\0'}, stderr);
    fputc('\'', stderr);
}

static void print_text_option(const char *name, const char *value)
{
    if (value) {
        print_shell_word(name);
        print_shell_word(value);
    }
}

static void print_count_option(const char *name, bool given, uint64_t value)
{
    if (given)
        fprintf(stderr, " %s %" PRIu64, name, value);
}

// The loading options are left out: the saved state holds all that they set.
static void print_resume_command(const RunArguments *arguments, const char *saved, uint64_t reached,
                                 uint64_t last)
{
    const OutputArguments *output = &arguments->output;
    const EngineArguments *engine = &arguments->engine;
    fputs("  wwsim", stderr);
    print_shell_word(saved);
    print_count_option("--until", true, last);
    print_count_option("--every", arguments->span.every.given, arguments->span.every.value);
    for (size_t i = 0; i < output->states.count; i++)
        print_text_option("-o", output->states.items[i]);
    print_text_option("--format", output->format);
    print_text_option("--slices", output->slices);
    print_text_option("--axis", output->axis.given
                                    ? (const char[]){(char)('x' + output->axis.value), '\0'}
                                    : NULL);
    if (output->layers.given)
        fprintf(stderr, " --slice %" PRIu64 "..%" PRIu64, output->layers.range.first,
                output->layers.range.last);
    print_count_option("--scale", output->scale, (uint64_t)output->scale);
    if (output->vcd) {
        // The waveform so far has been written under the first name, and must stay.
        char *stem = stem_of(output->vcd, reached),
             *rest = memory_format("%s-from-%" PRIu64 ".vcd", stem, reached);
        print_text_option("--vcd", is_ordinary(output->vcd) ? rest : output->vcd);
        free(rest);
        free(stem);
    }
    print_text_option("--engine", engine->engine ? engine->engine->name : NULL);
    print_count_option("--device", engine->device.given, engine->device.value);
    print_count_option("--threads", engine->threads, (uint64_t)engine->threads);
    fprintf(stderr, "%s%s%s\n", engine->no_skip ? " --no-skip" : "", output->json ? " --json" : "",
            output->quiet ? " --quiet" : "");
}

// An earlier partial state may be all that is left of another long run.
static bool set_aside(const char *path, const char *input, Strings *warnings, Error *error)
{
    if (!path_exists(path) || path_replaces(path, input))
        return true;
    char *stem = span_copy(span_of(path));
    drop_suffix(stem, ".vox");
    char *aside = path_unused(stem, "vox");
    const bool moved = rename(path, aside) == 0 ||
                       fail_system(error, "%s: cannot rename: %s", path, strerror(errno));
    if (moved)
        strings_add(warnings, "the earlier %s is now %s", path, aside);
    free(aside);
    free(stem);
    return moved;
}

bool run_save_partial(const RunArguments *arguments, const char *input, const Circuit *circuit,
                      uint64_t last, Error *error)
{
    char *stem = stem_of(namesake(&arguments->output, input), last);
    char *path = memory_format("%s%s.partial.vox", stem[0] == '-' ? "./" : "", stem);
    Strings warnings = {0};
    const bool saved =
        set_aside(path, input, &warnings, error) &&
        save_path(circuit, path, &(SaveOptions){.format = &format_vox}, &warnings, error);
    console_warn_all(&warnings);
    if (saved) {
        console_note("stopped at generation %" PRIu64 " and saved %s; resume with:",
                     circuit->generation, path);
        print_resume_command(arguments, path, circuit->generation, last);
    }
    strings_free(&warnings);
    free(path);
    free(stem);
    return saved;
}
