// Prints the zsh completion, from the command and option tables.
#include "cli/commands/table.h"

#include <stdio.h>
#include <string.h>

// For a specification of _arguments, inside single quotes.
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (strchr("[]:\\", *text))
            putchar('\\');
        fputs(*text == '\'' ? "'\\''" : (const char[]){*text, '\0'}, stdout);
    }
}

static void print_values(const char *value)
{
    putchar(':');
    print_escaped(value);
    if (strchr(value, '|')) {
        fputs(":(", stdout);
        for (; *value; value++)
            putchar(*value == '|' ? ' ' : *value);
        putchar(')');
    } else {
        fputs(strcmp(value, "FILE") == 0  ? ":_files"
              : strcmp(value, "DIR") == 0 ? ":_files -/"
                                          : ": ",
              stdout);
    }
}

// Ends the specification that the caller has begun with the option's name.
static void print_option(const Option *option)
{
    putchar('[');
    print_escaped(option->help);
    putchar(']');
    if (option->value)
        print_values(option->value);
    puts("' \\");
}

static void print_command(const Command *command)
{
    printf("%s) _arguments -S '--help[list the options, with examples]' \\\n", command->name);
    for (const OptionGroup *group = command->groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            printf("    '*--%s%s", option->name, option->value ? "=" : "");
            print_option(option);
            if (!option->letter)
                continue;
            printf("    '*-%c%s", option->letter, option->value ? "+" : "");
            print_option(option);
        }
    }
    puts("    '*:file:_files' ;;");
}

int main(void)
{
    puts("#compdef wwsim\nlocal command=run\nlocal -a known=(");
    for (const Command *const *command = commands; *command; command++) {
        printf("    '%s:", (*command)->name);
        print_escaped((*command)->summary);
        puts("'");
    }
    puts(")\n"
         "if ((CURRENT == 2)); then\n"
         "    _describe command known\n"
         "elif ((${known[(I)${(b)words[2]}:*]})); then\n"
         "    command=$words[2]\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "fi\n"
         "case $command in");
    for (const Command *const *command = commands; *command; command++)
        print_command(*command);
    puts("esac");
    return fflush(stdout) != 0;
}
