#include "cli/commands/table.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/streams.h"
#include "gl/open.h"
#include "os/pages.h"

static bool check_operands(const Command *command, const Strings *operands, Error *error)
{
    if (operands->count < command->least_operands)
        return fail_input(error, "usage: wwsim %s %s [OPTION...]", command->name,
                          command->operands);
    if (operands->count <= command->most_operands)
        return true;
    Suggestion suggestion = {.word = operands->items[0]};
    for (const Command *const *other = commands; *other && command == &command_run; other++)
        suggestion_consider(&suggestion, (*other)->name);
    if (suggestion.hint[0] && suggestion.distance)
        return fail_input(error, "unknown command '%s'%s", suggestion.word, suggestion.hint);
    return fail_input(error, "unexpected '%s'; usage: wwsim %s %s [OPTION...]",
                      operands->items[command->most_operands], command->name, command->operands);
}

static bool asks_for_help(const char *const *words, size_t count)
{
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return true;
    return false;
}

static ExitCode execute(const Command *command, const char *const *words, size_t count)
{
    if (asks_for_help(words, count)) {
        help_print_command(command);
        return EXIT_DONE;
    }
    void *arguments = memory_zeroed(1, command->arguments_size);
    CommandLine line = {0};
    Error error;
    ExitCode code;
    if (command_line_parse(command->groups, words, count, arguments, &line, &error) &&
        check_operands(command, &line.operands, &error))
        code = command->run(arguments, &line);
    else
        code = console_fail(&error);
    options_release(command->groups, arguments);
    command_line_free(&line);
    free(arguments);
    return code;
}

static ExitCode dispatch(const char *const *words, size_t count)
{
    if (!count) {
        help_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const Span first = span_of(words[0]);
    if (span_is(first, "--version")) {
        puts("wwsim " WWSIM_VERSION);
        return EXIT_DONE;
    }
    if (span_is(first, "--help") || span_is(first, "-h") || span_is(first, "help")) {
        const Command *topic = count > 1 ? command_find(words[1]) : NULL;
        if (topic)
            help_print_command(topic);
        else
            help_print_overview(stdout);
        return EXIT_DONE;
    }
    const Command *command = command_find(words[0]);
    if (command)
        return execute(command, words + 1, count - 1);
    return execute(&command_run, words, count);
}

int main(int argc, char **argv)
{
    // With either of these, popt would take every word after the file for another file.
    unsetenv("POSIXLY_CORRECT");
    unsetenv("POSIX_ME_HARDER");
    pages_prepare_heap();
    streams_prepare();
    interrupt_install();
    ExitCode code = dispatch((const char *const *)argv + 1, (size_t)argc - 1);
    gl_shutdown();
    Error error;
    if (!streams_finish(&error))
        code = console_fail(&error);
    interrupt_pass_on();
    return (int)code;
}
