#include "build/design/library.h"

#include "base/text.h"

const LibraryPart *library_find(const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (const LibraryPart *part = library_parts; part->name; part++) {
        if (strcmp(part->name, name) == 0)
            return part;
        suggestion_consider(&suggestion, part->name);
    }
    error_set(error, FAULT_INPUT, "no built-in part is called '%s'%s", name, suggestion.hint);
    if (*suggestion.hint)
        return NULL;
    error_append(error, "; name a file with its extension, or one of:");
    for (const LibraryPart *part = library_parts; part->name; part++) {
        error_append(error, " ");
        error_append(error, part->name);
    }
    return NULL;
}
