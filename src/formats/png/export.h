// Exports one PNG a layer. Pictures queue up across generations, so that even a flat circuit's
// frames are encoded in parallel.
#pragma once

#include "formats/file_plan.h"
#include "image/slice.h"
#include "os/pool.h"

typedef struct {
    Image image;
    char *path, *settings;
    Error error;
} QueuedSlice;

typedef struct {
    const char *folder;
    const FilePlan *plan;
    Slicing slicing; // the layers to write, each to its own file
    Pool *pool;
    bool (*should_stop)(void); // may be NULL

    ARRAY(QueuedSlice) queue;
    size_t queued_bytes;
    double last_frame_time;
} SliceExport;

// The names of the files, for a PlannedOutput. The caller frees them.
char *slices_names(const SliceExport *export) NEVER_NULL;
// Checks the picture's size, creates the folder and makes sure that it can be written.
bool slices_prepare(const SliceExport *export, const Circuit *circuit, Error *error);
bool slices_add(SliceExport *export, const Circuit *circuit, Error *error);
// Writes what is queued, and frees it whatever the result.
bool slices_flush(SliceExport *export, Error *error);
