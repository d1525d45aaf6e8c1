// Prints the bash completion, from the command and option tables.
#include "cli/commands/table.h"

#include <stdio.h>
#include <string.h>

// The arguments for compgen that list an option's values.
static void print_values(const char *value)
{
    if (strchr(value, '|')) {
        fputs("-W '", stdout);
        for (; *value; value++)
            putchar(*value == '|' ? ' ' : *value);
        putchar('\'');
    } else {
        fputs(strcmp(value, "FILE") == 0  ? "-f"
              : strcmp(value, "DIR") == 0 ? "-d"
                                          : "-W ''",
              stdout);
    }
}

static void print_command(const Command *command)
{
    for (const OptionGroup *group = command->groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            if (!option->value)
                continue;
            printf("    %s:--%s", command->name, option->name);
            if (option->letter)
                printf(" | %s:-%c", command->name, option->letter);
            fputs(") offer=(", stdout);
            print_values(option->value);
            puts(") ;;");
        }
    }
    printf("    %s:*) [[ $word != -* ]] || offer=(-W '--help", command->name);
    for (const OptionGroup *group = command->groups; group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            printf(" --%s", option->name);
    puts("') ;;");
}

int main(void)
{
    fputs("# shellcheck shell=bash\n_wwsim() {\n    local commands='", stdout);
    for (const Command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("' command=run offer=(-f)\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $word != = ]] || word=\n"
         "    [[ \" $commands\" != *\" ${COMP_WORDS[1]} \"* ]] || command=${COMP_WORDS[1]}\n"
         "    ((COMP_CWORD > 1)) || offer+=(-W \"$commands\")\n"
         "    case $command:$previous in");
    for (const Command *const *command = commands; *command; command++)
        print_command(*command);
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen \"${offer[@]}\" -- \"$word\")\n"
         "}\n"
         "complete -o filenames -F _wwsim wwsim");
    return fflush(stdout) != 0;
}
