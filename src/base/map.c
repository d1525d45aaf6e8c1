#include "base/map.h"

#include "base/memory.h"

#include <assert.h>

static MapSlot *slot_for(const Map *map, uint64_t key)
{
    const size_t mask = map->capacity - 1;
    size_t i = hash_mix(key) & mask;
    while (map->slots[i].value && map->slots[i].key != key)
        i = (i + 1) & mask;
    return &map->slots[i];
}

static void grow(Map *map)
{
    const Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = memory_zeroed(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *slot_for(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint64_t map_get(const Map *map, uint64_t key)
{
    return map->capacity ? slot_for(map, key)->value : 0;
}

void map_put(Map *map, uint64_t key, uint64_t value)
{
    assert(value != 0);
    if (2 * map->count >= map->capacity)
        grow(map);
    MapSlot *slot = slot_for(map, key);
    map->count += !slot->value;
    *slot = (MapSlot){key, value};
}

Map map_copy(const Map *map)
{
    Map copy = *map;
    copy.slots = memory_copy(map->slots, map->capacity, sizeof *map->slots);
    return copy;
}

void map_free(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}
