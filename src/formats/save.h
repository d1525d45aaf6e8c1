// From a circuit to a file or standard output.
#pragma once

#include "formats/table.h"

typedef struct {
    const Format *format;
    bool gzip;
    Slicing slicing;        // for a PNG; with no layers, all of z at one pixel a cell
    const Loaded *replaced; // the file that is being written over, or NULL
} SaveOptions;

// Picks the format by extension. `format_name`, such as "rle" or "vox.gz", may be NULL; it serves
// where there is no extension to go by.
bool save_choose_format(const char *path, const char *format_name, SaveOptions *options,
                        Error *error);
// Whether the circuit's size suits the format, to be asked before a long run.
bool save_fits(const Circuit *circuit, const SaveOptions *options, Error *error);
// Adds a warning if the format drops something that the circuit has.
void save_warn_of_loss(const Circuit *circuit, const Format *format, Strings *warnings);
// Fails if anything of `options->replaced` would be lost.
bool save_check_in_place(const Circuit *circuit, const char *path, const SaveOptions *options,
                         Error *error);

// The caller checks the stream for errors.
bool save_stream(const Circuit *circuit, FILE *stream, const SaveOptions *options,
                 Strings *warnings, Error *error);
bool save_path(const Circuit *circuit, const char *path, const SaveOptions *options,
               Strings *warnings, Error *error);

// For a circuit whose wire may have been cut from under a port. Such ports are left out. It warns
// of that and of any other loss, unless `warnings` is NULL.
bool save_edited(const Circuit *circuit, const char *path, const SaveOptions *options,
                 Strings *warnings, Error *error);
