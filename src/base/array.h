// Growable arrays. All zeroes is an empty array.
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef ARRAY(uint32_t) Indices;

// For arrays that the input sizes. These return false, with the array as it was, if memory is out.
#define ARRAY_TRY_RESERVE(array, wanted, error)                                                    \
    ((array).items = array_grow((array).items, &(array).capacity, wanted, sizeof *(array).items),  \
     array_has_room((array).items, (array).capacity, wanted, error))

#define ARRAY_TRY_PUSH(array, error, ...)                                                          \
    (ARRAY_TRY_RESERVE(array, (array).count + 1, error) &&                                         \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

// For an array with no room yet, which will be filled to about this size.
#define ARRAY_TRY_RESERVE_DENSE(array, wanted, error)                                              \
    ((array).items = memory_try_dense((wanted) * sizeof *(array).items, error),                    \
     (array).capacity = (array).items ? (wanted) : 0, (array).items != NULL)

// Makes an empty array a copy of another.
#define ARRAY_TRY_COPY(array, source, error)                                                       \
    ((array).items =                                                                               \
         memory_try_copy((source).items, (source).count, sizeof *(array).items, error),            \
     (array).count = (array).capacity = (array).items ? (source).count : 0, (array).items != NULL)

// For small arrays, and for those whose room has been reserved.
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((array).items = array_reserve((array).items, &(array).capacity, wanted, sizeof *(array).items))

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

#define ARRAY_LAST(array) (&(array).items[(array).count - 1])

#define ARRAY_SORT(array, compare)                                                                 \
    ((array).count > 1 ? qsort((array).items, (array).count, sizeof *(array).items, compare)       \
                       : (void)0)

#define ARRAY_FREE(array)                                                                          \
    (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

// For the comparisons of qsort.
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline int compare_uint64(const void *a, const void *b)
{
    return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

static inline void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    const size_t larger = MAX(MAX(wanted, 2 * *capacity), 1);
    void *moved = reallocarray(items, larger, size);
    if (!moved)
        return items;
    *capacity = larger;
    return moved;
}

static inline bool array_has_room(const void *items, size_t capacity, size_t wanted, Error *error)
{
    if (!items || capacity < wanted)
        return fail_memory(error);
    return true;
}

static inline void *array_reserve(void *items, size_t *capacity, size_t wanted, size_t size)
{
    items = array_grow(items, capacity, wanted, size);
    if (!items || *capacity < wanted)
        memory_exhausted();
    return items;
}
