#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *memory_check(void *allocation)
{
    if (!allocation)
        memory_exhausted();
    return allocation;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_check(calloc(count ? count : 1, size));
}

void *memory_resize(void *old, size_t count, size_t size)
{
    return memory_check(reallocarray(old, count ? count : 1, size));
}

void *memory_copy(const void *source, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, source, count * size) : copy;
}

char *memory_vformat(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        memory_exhausted();
    return text;
}

char *memory_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = memory_vformat(format, arguments);
    va_end(arguments);
    return text;
}
