// The files that $readmemh and $readmemb read. Yosys takes any word for a number, and overlooks
// some comments, so wwsim reads them first.
#pragma once

#include "base/names.h"
#include "os/process.h"

// Clean copies, which stand in for the files that Yosys would misread or not find.
typedef struct {
    const Strings *include_folders;
    Names paths;
    ARRAY(Inherited) copies; // of each path
} MemoryFiles;

// If `name`, as written in the file `source`, is a memory file that needs a copy, `*copy` becomes
// the copy's path, to be freed. Otherwise it becomes NULL.
bool memory_files_copy(MemoryFiles *files, Span name, const char *source, char **copy,
                       Error *error);
void memory_files_free(MemoryFiles *files);

// For a file that Yosys has read as it is. Fails, with the line, unless it was read rightly.
bool memory_file_check(const char *path, Error *error);
