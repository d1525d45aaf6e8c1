// What a format's reader is given, and what it hands back.
#pragma once

#include "formats/load_options.h"
#include "formats/settings.h"
#include "os/files.h"

typedef struct Format Format;

// A circuit, and what else loading it found out.
typedef struct {
    Circuit *circuit;
    const Format *format;
    bool has_generation;
    bool has_settings;       // wwsim wrote it, colours and all
    bool is_saved_state;     // a simulator wrote it, so however odd it is, it was not misread
    bool is_foreign_picture; // a PNG from another program
    SymbolAdvice advice;     // on --states, where the format takes it
    uint64_t black_as_empty; // opaque black pixels of a picture that also has transparent ones
    const char
        *not_carried; // what the file holds that the circuit does not, such as "its ..."; or NULL

    // What is written again when the file is written over.
    Strings comments;
    char *rle_position, *rle_grid; // such as "-3,4" and ":P30,30"; or NULL
    char *rle_epilogue;            // what follows the data, or NULL
    Bytes npy_header;

    Strings warnings;
    Strings unused_options; // warnings too, but diff gives its options to two files
    Strings doubts;         // signs that it was not read as it was meant; see load_require_sense
} Loaded;

typedef struct {
    const char *name; // for messages
    const LoadOptions *options;
    Loaded *loaded;
    Error *error;
    Palette palette; // a .vox reader sets it before it begins
} Reader;

// Makes loaded->circuit once its size is known. The options override `recorded`, which may be NULL.
bool reader_begin(Reader *reader, const uint64_t size[AXES], const Settings *recorded);

// For a reader that makes its circuit in another way: applies the colour options.
bool reader_recolor(Reader *reader);

// Puts the file's name and the place before the error. A line or column of 0 is left out.
void reader_locate(Reader *reader, uint64_t line, uint64_t column);
#define reader_blame(reader, line, column) (reader_locate(reader, line, column), false)
#define reader_fail(reader, line, column, ...)                                                     \
    (error_set((reader)->error, ERROR_INPUT, __VA_ARGS__), reader_blame(reader, line, column))

void reader_warn(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
// The text says what is odd, and then what would mend it. --as-drawn overrules it.
void reader_doubt(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
bool reader_keep_comment(Reader *reader, Span comment);
