// What a file format provides. It reads from memory and writes to a stream; files, gzip and
// everything that formats have in common are left to load.c and save.c.
#pragma once

#include "formats/reader.h"

typedef enum {
    KEEPS_GENERATION = 1 << 0,
    KEEPS_NEIGHBORHOOD = 1 << 1,
    KEEPS_PORTS = 1 << 2, // and timing, buses, signals and regions
    KEEPS_SCENERY = 1 << 3,
} Keeps;

typedef struct {
    const Circuit *circuit;
    Slicing slicing;        // for pictures
    const Loaded *replaced; // the file of this format that is being written over, or NULL
    FILE *stream;           // its owner checks it for errors
    Strings *warnings;
    Error *error;
} Writer;

struct Format {
    const char *name; // also its extension
    const char *other_extension;
    uint32_t keeps;
    bool text;
    bool takes_states; // --states says how it spells them

    bool (*sniff)(Span content);
    bool (*read)(Reader *reader, Span content);
    // Whether the circuit's size suits the format. NULL: any size does.
    bool (*fits)(const Writer *writer);
    // NULL: the format is only read.
    bool (*write)(const Writer *writer);
};
