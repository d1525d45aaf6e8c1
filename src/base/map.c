#include "base/map.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

static MapSlot *slot_for(const Map *map, uint64_t key)
{
    const size_t mask = map->capacity - 1;
    size_t i = hash_mix(key) & mask;
    while (map->slots[i].value && map->slots[i].key != key)
        i = (i + 1) & mask;
    return &map->slots[i];
}

bool map_try_reserve(Map *map, size_t count, Error *error)
{
    if (2 * count <= map->capacity)
        return true;
    const Map old = *map;
    size_t capacity = 16;
    while (capacity < 2 * count)
        capacity *= 2;
    MapSlot *slots = memory_try(capacity, sizeof *slots, error);
    if (!slots)
        return false;
    // A fresh page that is read before it is written faults twice.
    memset(slots, 0, capacity * sizeof *slots);
    *map = (Map){slots, capacity, old.count};
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *slot_for(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
    return true;
}

uint64_t map_get(const Map *map, uint64_t key)
{
    return map->capacity ? slot_for(map, key)->value : 0;
}

bool map_try_put(Map *map, uint64_t key, uint64_t value, Error *error)
{
    assert(value != 0);
    if (!map_try_reserve(map, map->count + 1, error))
        return false;
    MapSlot *slot = slot_for(map, key);
    map->count += !slot->value;
    *slot = (MapSlot){key, value};
    return true;
}

void map_put(Map *map, uint64_t key, uint64_t value)
{
    Error error;
    if (!map_try_put(map, key, value, &error))
        memory_exhausted();
}

bool map_copy(Map *copy, const Map *map, Error *error)
{
    MapSlot *slots = memory_try_copy(map->slots, map->capacity, sizeof *slots, error);
    if (slots)
        *copy = (Map){slots, map->capacity, map->count};
    return slots != NULL;
}

void map_free(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}
