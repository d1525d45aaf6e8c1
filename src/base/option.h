// Option tables. One table drives the parser, the help, the man page, the shell completions and the
// command that resumes a run.
#pragma once

#include "base/parse.h"

// Stores an option's value in its field. `text` is NULL for a flag.
typedef bool OptionParser(const char *text, void *field, Error *error);

typedef struct {
    const char *name;  // NULL ends the table
    char letter;       // or 0
    const char *value; // the placeholder in help: N, FILE, DIR or a|b|c; NULL for a flag
    const char *help;
    OptionParser *parse;
    size_t offset; // of the field in the group's struct
} Option;

typedef struct {
    const char *title; // NULL ends the list
    const Option *options;
    size_t offset; // of the group's struct in the whole
} OptionGroup;

// Frees what option_text and option_texts have stored.
void options_release(const OptionGroup *groups, void *target);

typedef struct {
    bool given;
    uint64_t value;
} OptionalCount;

typedef struct {
    bool given;
    Range range;
} OptionalRange;

OptionParser option_flag;    // bool
OptionParser option_text;    // char *, owned
OptionParser option_texts;   // Strings
OptionParser option_count;   // OptionalCount
OptionParser option_bytes;   // uint64_t
OptionParser option_seconds; // int32_t, from 1
