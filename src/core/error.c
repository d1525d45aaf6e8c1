#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, Fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->fault = fault;
}

void error_prefix(Error *error, const char *format, ...)
{
    const Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
}

void error_append(Error *error, const char *text)
{
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", text);
}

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
