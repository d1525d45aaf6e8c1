#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "gl/context.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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
    return command ? command_execute(command, words + 1, count - 1)
                   : command_execute(&command_run, words, count);
}

// A file would otherwise take the number of a closed stream, and receive what is printed to it.
// Each stand-in is opened the wrong way round, so that using it still fails.
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    interrupt_install();
    const ExitCode code = dispatch((const char *const *)argv + 1, (size_t)argc - 1);
    gl_shutdown();
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)code;
    Error error;
    error_set(&error, FAULT_SYSTEM, "standard output: cannot write: %s", strerror(errno));
    return (int)console_fail(&error);
}
