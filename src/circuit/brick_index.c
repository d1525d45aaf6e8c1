#include "circuit/brick_index.h"

static uint64_t block_key(Vec3 place)
{
    return vec3_key(vec3(place.x >> 2, place.y >> 1, place.z >> 1));
}

static uint32_t *entry_in(BrickBlock *block, Vec3 place)
{
    return &block->numbers[place.z & 1][place.y & 1][place.x & 3];
}

uint32_t brick_index_get(const BrickIndex *index, Vec3 place)
{
    const uint64_t block = map_get(&index->block_numbers, block_key(place));
    return block ? *entry_in(&index->blocks.items[block - 1], place) : 0;
}

uint32_t *brick_index_entry(BrickIndex *index, Vec3 place, Error *error)
{
    const uint64_t key = block_key(place);
    uint64_t block = index->recent.value && key == index->recent.key
                         ? index->recent.value
                         : map_get(&index->block_numbers, key);
    if (!block) {
        block = index->blocks.count + 1;
        if (!ARRAY_TRY_PUSH(index->blocks, error, (BrickBlock){0}) ||
            !map_try_put(&index->block_numbers, key, block, error))
            return NULL;
    }
    index->recent = (MapSlot){key, block};
    return entry_in(&index->blocks.items[block - 1], place);
}

void brick_index_expect(BrickIndex *index, size_t bricks)
{
    const size_t blocks = bricks / 8 + 1; // as in a flat circuit
    Error error;
    if (ARRAY_TRY_RESERVE(index->blocks, blocks, &error))
        map_try_reserve(&index->block_numbers, blocks, &error);
}

bool brick_index_copy(BrickIndex *copy, const BrickIndex *index, Error *error)
{
    if (!ARRAY_TRY_COPY(copy->blocks, index->blocks, error))
        return false;
    return map_copy(&copy->block_numbers, &index->block_numbers, error);
}

void brick_index_free(BrickIndex *index)
{
    map_free(&index->block_numbers);
    ARRAY_FREE(index->blocks);
}
