// The table of file formats. Those with a signature come first, since the last three are told by
// their alphabet alone.
#pragma once

#include "formats/format.h"

#define FORMAT_TABLE(WRITTEN, READ_ONLY)                                                           \
    WRITTEN(vox)                                                                                   \
    WRITTEN(png)                                                                                   \
    WRITTEN(npy)                                                                                   \
    WRITTEN(ww)                                                                                    \
    READ_ONLY(mc)                                                                                  \
    READ_ONLY(mcl)                                                                                 \
    WRITTEN(rle)                                                                                   \
    READ_ONLY(csv)                                                                                 \
    READ_ONLY(wi)

#define FORMAT_DECLARATION(name) extern const Format format_##name;
FORMAT_TABLE(FORMAT_DECLARATION, FORMAT_DECLARATION)

// Lists such as "vox|png|npy", for help and messages.
#define FORMAT_CHOICE(name) "|" #name
#define FORMAT_NOTHING(name)
#define FORMATS_READ (&FORMAT_TABLE(FORMAT_CHOICE, FORMAT_CHOICE)[1])
#define FORMATS_WRITTEN (&FORMAT_TABLE(FORMAT_CHOICE, FORMAT_NOTHING)[1])

// These return NULL if no format matches.
const Format *format_by_content(Span content);
// Sees through a final ".gz".
const Format *format_by_path(const char *path);
