// Growable arrays. All zeroes is an empty array.
#pragma once

#include "base/memory.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_RESERVE(array, wanted)                                                               \
    ((array).items = array_reserve((array).items, &(array).capacity, wanted, sizeof *(array).items))

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

#define ARRAY_LAST(array) (&(array).items[(array).count - 1])

// Gives a struct copy items of its own.
#define ARRAY_UNSHARE(array)                                                                       \
    ((array).items = memory_copy((array).items, (array).count, sizeof *(array).items),             \
     (array).capacity = (array).count)

#define ARRAY_FREE(array)                                                                          \
    (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

static inline void *array_reserve(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    *capacity = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    return memory_resize(items, *capacity, size);
}
