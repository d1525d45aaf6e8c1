#include "cli/help.h"

#include "cli/commands/table.h"

enum {
    HELP_COLUMN = 28,
    HELP_WIDTH = 80,
};

// `column` is where the line has got to.
static void print_wrapped(const char *text, int column)
{
    if (column >= HELP_COLUMN - 1) {
        putchar('\n');
        column = 0;
    }
    char *wrapped = text_wrap(text, HELP_WIDTH - HELP_COLUMN);
    for (Lines lines = lines_of(span_of(wrapped)); lines_next(&lines); column = 0)
        printf("%*s%.*s\n", HELP_COLUMN - column, "", SHOW(lines.line));
    free(wrapped);
}

char *help_option_term(const Option *option)
{
    const char letter[] = {'-', option->letter, ',', ' ', '\0'};
    return memory_format("%s--%s%s%s", option->letter ? letter : "", option->name,
                         option->value ? " " : "", option->value ? option->value : "");
}

static void print_option(const Option *option)
{
    char *term = help_option_term(option);
    print_wrapped(option->help, printf("  %s%s", option->letter ? "" : "    ", term));
    free(term);
}

void help_print_command(const Command *command)
{
    printf("Usage: wwsim %s%s%s [OPTION...]\n%s.\n", command->name, *command->operands ? " " : "",
           command->operands, command->summary);
    for (const OptionGroup *group = command->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const Option *option = group->options; option->name; option++)
            print_option(option);
    }
    printf("\nExamples:\n");
    for (const Example *example = command->examples; example->command; example++)
        printf("  %s\n      %s\n", example->command, example->explanation);
}

void help_print_overview(FILE *stream)
{
    fputs("wwsim simulates WireWorld circuits in three dimensions.\n\n"
          "Usage: wwsim FILE [OPTION...]    the same as: wwsim run FILE [OPTION...]\n"
          "       wwsim COMMAND [ARGUMENT...]\n"
          "       wwsim --version\n\nCommands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
    fputs("\nExample:\n  wwsim circuit.vox --steps 1000 -o out.vox --slices out/\n\n"
          "'wwsim COMMAND --help' lists a command's options, with examples.\n",
          stream);
}
