#include "cli/commands/run/resume.h"

#include "base/shell.h"
#include "cli/commands/run/arguments.h"

#include <inttypes.h>

// --until takes the place of the first two. The saved state holds all that the loading options set,
// but for the numbers that --states gives to an array.
static bool is_carried_over(const OptionGroup *group, const Option *option)
{
    static const char *const left_out[] = {"steps", "until", "pulse", "verbose"};
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (strcmp(option->name, left_out[i]) == 0)
            return false;
    return group->options != load_option_table || strcmp(option->name, "states") == 0;
}

static void print_option(const Option *option, const char *text)
{
    if (option->letter && text)
        fprintf(stderr, " -%c", option->letter);
    else
        fprintf(stderr, " --%s", option->name);
    if (text)
        shell_write_argument(stderr, text);
}

// A pulse counts from the start of its run, so those that are left get new times.
static void print_pulse(const Sim *sim, const Stimulus *pulse)
{
    const uint64_t now = sim_generation(sim);
    char last[24] = "";
    if (pulse->every && pulse->last != STIMULUS_ENDLESS)
        snprintf(last, sizeof last, "%" PRIu64, pulse->last - now);
    char *text = memory_format("%s@%" PRIu64 "%s%s", sim_layout(sim)->ports.items[pulse->port].name,
                               pulse->generation - now, pulse->every ? ".." : "", last);
    fputs(" --pulse", stderr);
    shell_write_argument(stderr, text);
    free(text);
}

void resume_print(const CommandLine *line, const Sim *sim, const char *saved, uint64_t last,
                  const char *waveform)
{
    fputs("  wwsim", stderr);
    shell_write_argument(stderr, saved);
    fprintf(stderr, " --until %" PRIu64, last);
    for (const OptionGroup *group = run_groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            const bool renamed = waveform && strcmp(option->name, "vcd") == 0;
            for (size_t i = 0; i < line->options.count; i++)
                if (line->options.items[i].option == option && is_carried_over(group, option))
                    print_option(option, renamed ? waveform : line->options.items[i].text);
        }
    }
    Stimuli pending = sim_pending_stimuli(sim);
    for (size_t i = 0; i < pending.count; i++)
        print_pulse(sim, &pending.items[i]);
    ARRAY_FREE(pending);
    fputc('\n', stderr);
}
