// A hash map of integers, on the path of every cell that is loaded. All zeroes is an empty map.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint64_t value; // 0 marks a free slot, so 0 cannot be stored
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t capacity; // 0 or a power of two
    size_t count;
} Map;

// A bijection that spreads each input bit over the whole word.
static inline uint64_t hash_mix(uint64_t value)
{
    value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return value ^ value >> 32;
}

// Returns 0 for a missing key.
uint64_t map_get(const Map *map, uint64_t key);
bool map_try_put(Map *map, uint64_t key, uint64_t value, Error *error);
// Makes room for `count` keys in all.
bool map_try_reserve(Map *map, size_t count, Error *error);
// For small maps, and those whose room has been reserved.
void map_put(Map *map, uint64_t key, uint64_t value);
// `copy` must be empty.
bool map_copy(Map *copy, const Map *map, Error *error);
void map_free(Map *map);
