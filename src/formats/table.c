#include "formats/table.h"

#include "os/files.h"

#include <string.h>

#define ROW(name) &format_##name,
static const Format *const formats[] = {FORMAT_TABLE(ROW, ROW)};

const Format *format_by_content(Span content)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->sniff(content))
            return formats[i];
    return NULL;
}

static const Format *format_by_name(Span name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *other = formats[i]->other_extension;
        if (span_is_any_case(name, formats[i]->name) || (other && span_is_any_case(name, other)))
            return formats[i];
    }
    return NULL;
}

const Format *format_by_path(const char *path)
{
    Span name = span_of(path_name(path));
    if (path_ends_with(path, ".gz"))
        name.size -= strlen(".gz");
    const char *dot = memrchr(name.at, '.', name.size);
    return dot ? format_by_name(span_from(name, (size_t)(dot + 1 - name.at))) : NULL;
}
