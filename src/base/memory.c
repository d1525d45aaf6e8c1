#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

void *memory_try(size_t count, size_t size, Error *error)
{
    void *block = calloc(MAX(count, 1), size);
    if (!block)
        (void)fail_memory(error);
    return block;
}

void *memory_try_copy(const void *source, size_t count, size_t size, Error *error)
{
    void *copy = reallocarray(NULL, MAX(count, 1), size);
    if (!copy)
        (void)fail_memory(error);
    else if (count)
        memcpy(copy, source, count * size);
    return copy;
}

void memory_advise_dense(void *block, size_t bytes)
{
    enum {
        PAGE = 4096
    };
    // Whole pages at both ends keep the mapping in one piece, which realloc can then move.
    const size_t lead = (uintptr_t)block % PAGE;
    if (bytes >= HUGE_PAGE)
        madvise((char *)block - lead, lead + bytes, MADV_HUGEPAGE);
}

void *memory_try_dense(size_t bytes, Error *error)
{
    const size_t whole = roundup(bytes, (size_t)HUGE_PAGE);
    void *block =
        bytes < HUGE_PAGE ? reallocarray(NULL, MAX(bytes, 1), 1) : aligned_alloc(HUGE_PAGE, whole);
    if (!block)
        (void)fail_memory(error);
    else if (bytes >= HUGE_PAGE)
        memory_advise_dense(block, whole);
    return block;
}

static void (*exhaustion_handler)(void);
static _Thread_local Rescue *innermost;

void rescue_enter(Rescue *rescue)
{
    rescue->outer = innermost;
    innermost = rescue;
}

void rescue_leave(const Rescue *rescue)
{
    innermost = rescue->outer;
}

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    if (innermost)
        longjmp(innermost->place, 1);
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
