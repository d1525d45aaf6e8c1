#include "base/names.h"

// The key under which the name is filed, or would be.
static uint64_t key_of(const Names *names, const char *name)
{
    uint64_t key = 0;
    for (const char *letter = name; *letter; letter++)
        key = hash_mix(key + (uint8_t)*letter);
    for (;; key++) {
        const uint64_t number = map_get(&names->numbers, key);
        if (!number || strcmp(names->list.items[number - 1], name) == 0)
            return key;
    }
}

size_t names_find(const Names *names, const char *name)
{
    const uint64_t number = map_get(&names->numbers, key_of(names, name));
    return number ? number - 1 : NAME_MISSING;
}

const char *names_add(Names *names, const char *name, Error *error)
{
    const size_t count = names->list.count + 1;
    if (!ARRAY_TRY_RESERVE(names->list, count, error))
        return NULL;
    if (!map_try_put(&names->numbers, key_of(names, name), count, error))
        return NULL;
    ARRAY_PUSH(names->list, span_copy(span_of(name)));
    return *ARRAY_LAST(names->list);
}

bool names_include(Names *names, const char *name, Error *error)
{
    return names_find(names, name) != NAME_MISSING || names_add(names, name, error);
}

void names_free(Names *names)
{
    strings_free(&names->list);
    map_free(&names->numbers);
}
