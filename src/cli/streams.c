#include "cli/streams.h"

#include "os/sink.h"

#include <fcntl.h>
#include <unistd.h>

static Sink output_sink, error_sink;

// A file would otherwise take the number of a closed stream, and receive what is printed to it.
// Each stand-in is opened the wrong way round, so that using it still fails.
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void streams_prepare(void)
{
    occupy_closed_streams();
    // The C library's own streams give up on a descriptor that is full and does not block.
    output_sink = sink_of(STDOUT_FILENO);
    error_sink = sink_of(STDERR_FILENO);
    stdout = sink_stream(&output_sink);
    stderr = sink_stream(&error_sink);
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, BUFSIZ);
    setvbuf(stderr, NULL, _IONBF, 0);
}

bool streams_finish(Error *error)
{
    fflush(stdout);
    sink_drain(&output_sink);
    sink_drain(&error_sink);
    if (output_sink.first_errno)
        return fail_system(error, "standard output: cannot write: %s",
                           strerror(output_sink.first_errno));
    return true;
}

bool streams_is_terminal(const FILE *stream)
{
    return isatty(stream == stderr ? STDERR_FILENO : STDOUT_FILENO);
}
