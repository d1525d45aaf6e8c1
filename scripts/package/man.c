// Prints the man page, from the command and option tables.
#include "cli/commands/table.h"
#include "cli/help.h"

#include <stdio.h>

// The zero-width start keeps a leading '.' or quote from being read as a request.
static void print_text(const char *text)
{
    for (fputs("\\&", stdout); *text; text++)
        fputs(*text == '-'    ? "\\-"
              : *text == '\\' ? "\\e"
              : *text == '\'' ? "\\(aq"
              : *text == '^'  ? "\\(ha"
                              : (const char[]){*text, '\0'},
              stdout);
}

static void print_entry(const char *term, const char *meaning)
{
    fputs(".TP\n\\fB", stdout);
    print_text(term);
    fputs("\\fR\n", stdout);
    print_text(meaning);
    putchar('\n');
}

static void print_option(const Option *option)
{
    char *term = help_option_term(option);
    print_entry(term, option->help);
    free(term);
}

static void print_command(const Command *command)
{
    printf(".SH \"wwsim %s %s\"\n", command->name, command->operands);
    print_text(command->summary);
    puts(".");
    for (const OptionGroup *group = command->groups; group->title; group++) {
        printf(".SS %s\n", group->title);
        for (const Option *option = group->options; option->name; option++)
            print_option(option);
    }
    puts(".SS Examples");
    for (const Example *example = command->examples; example->command; example++)
        print_entry(example->command, example->explanation);
}

int main(void)
{
    puts(".TH WWSIM 1 \"\" \"wwsim " WWSIM_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nwwsim \\- simulate and test WireWorld circuits in three dimensions\n"
         ".SH SYNOPSIS\n.B wwsim\nFILE [OPTION...]");
    for (const Command *const *command = commands; *command; command++)
        printf(".br\n.B wwsim %s\n%s [OPTION...]\n", (*command)->name, (*command)->operands);
    puts(".br\n.B wwsim \\-\\-version\n"
         ".SH DESCRIPTION\n"
         "A cell is empty, an electron head, a tail or a conductor.\n"
         "A head becomes a tail, a tail a conductor, and a conductor a head when exactly one or "
         "two of its neighbours are heads.\n"
         "Circuits are read from .vox, .ww, .rle, .mc, .mcl, .wi, .txt, .png and .npy files, "
         "gzipped or not.\n"
         "With no command, wwsim runs the file.\n"
         "The examples use the circuits in share/wwsim/patterns, and the manual is in "
         "share/doc/wwsim, both under the prefix that wwsim is installed to.");
    for (const Command *const *command = commands; *command; command++)
        print_command(*command);
    puts(".SH \"EXIT STATUS\"");
    print_entry("0", "Done.");
    print_entry("1", "A test failed, or diff found a difference.");
    print_entry("2", "Bad usage or bad input, or no test was found.");
    print_entry("3", "The system failed: an engine is unusable, memory ran out or a write failed.");
    print_entry("128+n", "Stopped by signal n.");
    puts(".SH ENVIRONMENT");
    print_entry("NO_COLOR", "If set and not empty, messages have no colour.");
    print_entry("WWSIM_SIMD", "Forces a kernel of the simd engine: avx512, avx2 or portable.");
    return fflush(stdout) != 0;
}
