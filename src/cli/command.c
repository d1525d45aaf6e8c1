#include "cli/command.h"

#include "cli/console.h"
#include "cli/help.h"

#include <string.h>

const Command *const commands[] = {&command_run,    &command_test, &command_diff,    &command_info,
                                   &command_render, &command_view, &command_engines, NULL};

const Command *command_find(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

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

ExitCode command_execute(const Command *command, const char *const *words, size_t count)
{
    if (asks_for_help(words, count)) {
        help_print_command(command);
        return EXIT_DONE;
    }
    void *arguments = memory_zeroed(1, command->arguments_size);
    Strings operands = {0};
    Error error;
    const bool parsed =
        options_parse(command->groups, words, count, arguments, &operands, &error) &&
        check_operands(command, &operands, &error);
    const ExitCode code = parsed ? command->run(arguments, &operands) : console_fail(&error);
    options_release(command->groups, arguments);
    strings_free(&operands);
    free(arguments);
    return code;
}
