// The standard streams of the process.
#pragma once

#include "base/text.h"

// Makes them safe to use whether they were left closed, non-blocking, or with a stalled reader.
void streams_prepare(void);
// Fails if anything that was printed to standard output has been lost.
bool streams_finish(Error *error);
// `stream` is stdout or stderr.
bool streams_is_terminal(const FILE *stream);
