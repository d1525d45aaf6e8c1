// RLE as it comes out of a forum or a chat: amid other text, quoted, with no-break spaces, or with
// its line ends lost.
#pragma once

#include "os/files.h"

// Whether the text has an RLE header, "x = 3, y = 5", anywhere near its start.
bool paste_has_header(Span text);

// Rewrites pasted RLE as a clean file, in which lines keep their numbers where they can. `clean`
// stays empty if the text needs no such help. `*dropped` says whether other text was left out.
bool paste_tidy(Span text, Bytes *clean, bool *dropped, Error *error);
