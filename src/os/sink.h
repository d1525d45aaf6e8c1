// Writing to a descriptor that may make us wait: a pipe, a socket or a terminal, blocking or not.
#pragma once

#include "os/files.h"

typedef struct {
    int descriptor;
    int first_errno; // stdio remembers that a write failed, but not why
    bool may_stall;  // it is no regular file
    Bytes backlog;   // held back since the process was told to stop
} Sink;

Sink sink_of(int descriptor);
// A stream that writes to the sink, which must stay where it is. Closing it leaves the sink open.
FILE *sink_stream(Sink *sink) NEVER_NULL;
// Writes the backlog, for as long as the reader goes on taking it, and frees it.
void sink_drain(Sink *sink);

// From now on no write waits for a reader, so that a stalled one cannot keep the process from
// saving its work. Safe in a signal handler.
void sinks_stop_waiting(void);
bool sinks_may_wait(void);
