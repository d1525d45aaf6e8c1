// Allocation that never returns NULL. Release everything with free().
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h> // MIN, MAX, howmany, roundup

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

// `handler` runs when memory is exhausted and must not return. The default aborts.
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

// Passes on what a library allocated, unless it failed.
void *memory_check(void *allocation) NEVER_NULL;

void *memory_zeroed(size_t count, size_t size) NEVER_NULL;
void *memory_resize(void *old, size_t count, size_t size) NEVER_NULL;
void *memory_copy(const void *source, size_t count, size_t size) NEVER_NULL;
char *memory_format(const char *format, ...) NEVER_NULL PRINTF_LIKE(1, 2);
char *memory_vformat(const char *format, va_list arguments) NEVER_NULL PRINTF_LIKE(1, 0);

#define NEW(Type) ((Type *)memory_zeroed(1, sizeof(Type)))
