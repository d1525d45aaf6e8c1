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

void strings_free(Strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    ARRAY_FREE(*strings);
}
