// Allocation. Release everything with free().
//
// Whatever the input sizes comes from memory_try or an ARRAY_TRY macro, and its lack is an error
// like any other. The rest is small, and its functions never return NULL. If one of those fails,
// the program exits and the library abandons the call.
#pragma once

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h> // MIN, MAX, howmany, roundup

#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

enum {
    HUGE_PAGE = 2 << 20
};

#define fail_memory(error) fail_system(error, "out of memory")

// Zeroed, or NULL.
void *memory_try(size_t count, size_t size, Error *error) __attribute__((warn_unused_result));
void *memory_try_copy(const void *source, size_t count, size_t size, Error *error)
    __attribute__((warn_unused_result));
// Asks for huge pages under a large block that will be used throughout, which saves page faults.
void memory_advise_dense(void *block, size_t bytes);
// Such a block, not zeroed. It is made of whole huge pages, since the small ones at unaligned ends
// can cost more than all the rest.
void *memory_try_dense(size_t bytes, Error *error) __attribute__((warn_unused_result));

// Where a thread goes on if a small allocation fails. What the abandoned functions held is leaked.
// After rescue_enter, call setjmp on `place`; it returns again, with 1, in place of the allocation.
typedef struct Rescue {
    jmp_buf place;
    struct Rescue *outer;
} Rescue;

void rescue_enter(Rescue *rescue);
void rescue_leave(const Rescue *rescue);
// A program that would rather exit gives a handler, which must not return.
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
