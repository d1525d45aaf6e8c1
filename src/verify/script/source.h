// The text of .wwtest files, which is found and read before any is run.
#pragma once

#include "formats/file_plan.h"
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
// Adds the scripts and their circuits to the plan's inputs, even if the scripts are broken, and
// perhaps their golden files too.
bool sources_plan(const ScriptSources *sources, bool with_goldens, FilePlan *plan, Error *error);
