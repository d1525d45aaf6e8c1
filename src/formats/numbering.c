#include "formats/numbering.h"

#include <inttypes.h>

char *numbered_path(const char *pattern, const char *mark, uint64_t number)
{
    char *path = text_copy(pattern);
    for (const char *found; (found = strstr(path, mark));) {
        char *longer = memory_format("%.*s%0*" PRIu64 "%s", (int)(found - path), path,
                                     NUMBER_DIGITS, number, found + strlen(mark));
        free(path);
        path = longer;
    }
    return path;
}
