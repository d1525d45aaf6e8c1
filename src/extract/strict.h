// What a strict table forbids, in the logic of frames.
#pragma once

#include "extract/frames.h"
#include "extract/protocol.h"

// `*stray` says when a port fires in a frame at a phase that no pulse or window explains. Before
// the first row's windows and after the last row's, it must not fire at all, and in the end no
// electron may be left. This fails unless the logic shows that plainly. The frames' cells are the
// protocol's ports.
bool strict_find_strays(Frames *frames, const Protocol *protocol, Literal *stray, Error *error);
