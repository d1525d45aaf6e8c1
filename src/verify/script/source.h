// The text of .wwtest files, which is found and read before any is run.
#pragma once

#include "os/files.h"

typedef struct {
    char *path;
    Bytes text;
    Error *failure; // NULL unless it could not be read
} ScriptSource;

typedef ARRAY(ScriptSource) ScriptSources;

// Appends `path`, or if it is a folder the .wwtest files below it.
bool sources_find(const char *path, ScriptSources *sources, Error *error);
void sources_free(ScriptSources *sources);

typedef enum {
    NAMED_CIRCUIT,
    NAMED_GOLDEN,
} NamedFile;

typedef bool NamedFileVisitor(void *context, NamedFile kind, const char *path, Error *error);
// Visits the files that the script names, even if it is broken otherwise.
bool source_visit_files(const ScriptSource *source, NamedFileVisitor *visit, void *context,
                        Error *error);
