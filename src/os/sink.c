#include "os/sink.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 50,
    STALL_MILLISECONDS = 1000, // a reader that takes nothing for so long is given up
};

static atomic_bool stopping;

void sinks_stop_waiting(void)
{
    stopping = true;
}

bool sinks_may_wait(void)
{
    return !stopping;
}

Sink sink_of(int descriptor)
{
    struct stat status;
    const bool known = fstat(descriptor, &status) == 0;
    return (Sink){descriptor, .may_stall = known && !S_ISREG(status.st_mode)};
}

// Writes what the reader takes within the time, and removes that from `data`.
static bool write_some(Sink *sink, Span *data, int milliseconds)
{
    struct pollfd request = {sink->descriptor, POLLOUT};
    if (sink->may_stall && poll(&request, 1, milliseconds) <= 0)
        return false;
    // A pipe that is ready has room for this much, so the write cannot block.
    const size_t size = sink->may_stall ? MIN(data->size, PIPE_BUF) : data->size;
    const ssize_t wrote = write(sink->descriptor, data->at, size);
    if (wrote >= 0)
        *data = span_from(*data, (size_t)wrote);
    else if (errno != EINTR && errno != EAGAIN)
        sink->first_errno = errno;
    return true;
}

static void hold_back(Sink *sink, Span data)
{
    if (!ARRAY_TRY_RESERVE(sink->backlog, sink->backlog.count + data.size, &(Error){0})) {
        sink->first_errno = ENOMEM;
        return;
    }
    memcpy(sink->backlog.items + sink->backlog.count, data.at, data.size);
    sink->backlog.count += data.size;
}

static ssize_t write_for_stream(void *cookie, const char *bytes, size_t size)
{
    Sink *sink = cookie;
    Span data = {bytes, size};
    while (data.size && !sink->first_errno && !sink->backlog.count) {
        const bool waits = sinks_may_wait();
        if (!write_some(sink, &data, waits ? POLL_MILLISECONDS : 0) && !waits)
            break;
    }
    if (data.size && !sink->first_errno)
        hold_back(sink, data);
    errno = sink->first_errno;
    return sink->first_errno ? 0 : (ssize_t)size;
}

FILE *sink_stream(Sink *sink)
{
    return memory_check(fopencookie(sink, "w", (cookie_io_functions_t){.write = write_for_stream}));
}

void sink_drain(Sink *sink)
{
    for (Span data = bytes_span(&sink->backlog); data.size && !sink->first_errno;)
        if (!write_some(sink, &data, STALL_MILLISECONDS))
            sink->first_errno = ETIMEDOUT;
    ARRAY_FREE(sink->backlog);
}
