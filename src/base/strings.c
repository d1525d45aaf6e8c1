#include "base/strings.h"

void strings_add(Strings *strings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(*strings, memory_vformat(format, arguments));
    va_end(arguments);
}

void strings_append(Strings *strings, const Strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(strings, "%s", more->items[i]);
}

void strings_truncate(Strings *strings, size_t count)
{
    while (strings->count > count)
        free(strings->items[--strings->count]);
}

void strings_free(Strings *strings)
{
    strings_truncate(strings, 0);
    ARRAY_FREE(*strings);
}
