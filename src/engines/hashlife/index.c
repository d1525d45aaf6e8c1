#include "engines/hashlife/index.h"

#include "base/memory.h"
#include "os/pages.h"

#include <string.h>

enum {
    ITEMS_A_TASK = 1 << 14,
    SLOTS_A_TASK = HUGE_PAGE / sizeof(uint32_t),
    ITEMS_AT_ONCE = 64, // whose cache misses overlap
};

bool index_enlarge(HashIndex *index, size_t items)
{
    const size_t size = roundup(items * INDEX_BYTES / sizeof(uint32_t), (size_t)BUCKET_SLOTS);
    if (size <= index->size)
        return true;
    uint32_t *slots = pages_resize(index->slots, index->size * sizeof *slots, size * sizeof *slots);
    if (slots)
        *index = (HashIndex){slots, size, UINT32_MAX >> __builtin_clz((uint32_t)items)};
    return slots != NULL;
}

void index_free(const HashIndex *index)
{
    pages_free(index->slots, index->size * sizeof(uint32_t));
}

typedef struct {
    HashIndex index;
    const void *items;
    size_t end;
    ItemHasher *hasher;
} Filling;

static void clear_slots(void *context, size_t task)
{
    const HashIndex *index = &((const Filling *)context)->index;
    const size_t first = task * SLOTS_A_TASK;
    memset(index->slots + first, 0, MIN(index->size - first, SLOTS_A_TASK) * sizeof(uint32_t));
}

static void add(const HashIndex *index, uint64_t hash, uint32_t number)
{
    uint32_t *slot = index_bucket(index, hash);
    while (SHARED_LOAD(*slot) || index_claim(slot, index_tag(index, hash) | number))
        slot = index_next_slot(index, slot);
}

static void add_items(void *context, size_t task)
{
    const Filling filling = *(const Filling *)context;
    const size_t end = MIN((task + 1) * ITEMS_A_TASK, filling.end);
    for (size_t first = MAX(task * ITEMS_A_TASK, 1); first < end; first += ITEMS_AT_ONCE) {
        const size_t count = MIN(end - first, ITEMS_AT_ONCE);
        uint64_t hashes[ITEMS_AT_ONCE];
        filling.hasher(filling.items, first, count, hashes);
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(index_bucket(&filling.index, hashes[i]), 1);
        for (size_t i = 0; i < count; i++)
            if (hashes[i])
                add(&filling.index, hashes[i], (uint32_t)(first + i));
    }
}

void index_fill(const HashIndex *index, const void *items, size_t end, ItemHasher *hasher,
                Pool *pool)
{
    Filling filling = {*index, items, end, hasher};
    pool_run(pool, howmany(index->size, SLOTS_A_TASK), clear_slots, &filling);
    pool_run(pool, howmany(end, ITEMS_A_TASK), add_items, &filling);
}
