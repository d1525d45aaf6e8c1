#include "base/names.h"

// The key under which the name is filed, or would be.
static uint64_t key_of(const Names *names, Span name)
{
    uint64_t key = 0;
    for (size_t i = 0; i < name.size; i++)
        key = hash_mix(key + (uint8_t)name.at[i]);
    for (;; key++) {
        const uint64_t number = map_get(&names->numbers, key);
        if (!number || span_is(name, names->list.items[number - 1]))
            return key;
    }
}

size_t names_find_span(const Names *names, Span name)
{
    const uint64_t number = map_get(&names->numbers, key_of(names, name));
    return number ? number - 1 : NAME_MISSING;
}

size_t names_find(const Names *names, const char *name)
{
    return names_find_span(names, span_of(name));
}

bool names_have(const Names *names, Span name)
{
    return names_find_span(names, name) != NAME_MISSING;
}

const char *names_add(Names *names, const char *name, Error *error)
{
    const size_t count = names->list.count + 1;
    if (!ARRAY_TRY_RESERVE(names->list, count, error))
        return NULL;
    if (!map_try_put(&names->numbers, key_of(names, span_of(name)), count, error))
        return NULL;
    ARRAY_PUSH(names->list, text_copy(name));
    return *ARRAY_LAST(names->list);
}

size_t names_include(Names *names, Span name)
{
    if (!names_have(names, name)) {
        map_put(&names->numbers, key_of(names, name), names->list.count + 1);
        ARRAY_PUSH(names->list, span_copy(name));
    }
    return names_find_span(names, name);
}

void names_free(Names *names)
{
    strings_free(&names->list);
    map_free(&names->numbers);
}
