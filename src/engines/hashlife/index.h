// Finds the number of an item from its hash, by open addressing.
//
// A slot is one word, or 0. Its low bits are a number, and whatever bits the numbers leave free
// hold a tag from the hash, which rules out nearly every other item without a look at it.
#pragma once

#include "os/pool.h"

// For what threads share.
#define SHARED_LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define SHARED_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

enum {
    INDEX_BYTES = 8,  // for each item, so that an index is at most half full
    BUCKET_SLOTS = 4, // a search starts at a multiple of this, and mostly ends before the next
};

typedef struct {
    uint32_t *slots;
    size_t size;
    uint32_t number_mask;
} HashIndex;

// Makes room for the numbers below `items`. If that succeeds, the index must be filled again.
bool index_enlarge(HashIndex *index, size_t items);
void index_free(const HashIndex *index);

// Gives the hashes of `count` items from number `first`, or 0 for one that is to be left out.
typedef void ItemHasher(const void *items, size_t first, size_t count, uint64_t *hashes);
// Replaces the entries by those of the numbers from 1 up to `end`.
void index_fill(const HashIndex *index, const void *items, size_t end, ItemHasher *hasher,
                Pool *pool);

static inline uint32_t *index_bucket(const HashIndex *index, uint64_t hash)
{
    return &index->slots[((hash >> 32) * index->size >> 32) / BUCKET_SLOTS * BUCKET_SLOTS];
}

static inline uint32_t *index_next_slot(const HashIndex *index, uint32_t *slot)
{
    return slot + 1 == index->slots + index->size ? index->slots : slot + 1;
}

static inline uint32_t index_tag(const HashIndex *index, uint64_t hash)
{
    return (uint32_t)hash & ~index->number_mask;
}

// The entry's number if it has that tag, and otherwise 0.
static inline uint32_t index_match(const HashIndex *index, uint32_t entry, uint32_t tag)
{
    return (entry ^ tag) & -(uint32_t)((entry ^ tag) <= index->number_mask);
}

// Where an item will be looked for.
typedef struct {
    const uint32_t *bucket;
    uint32_t tag;
} IndexSearch;

// Starts to fetch the bucket.
static inline IndexSearch index_search(const HashIndex *index, uint64_t hash)
{
    const IndexSearch search = {index_bucket(index, hash), index_tag(index, hash)};
    __builtin_prefetch(search.bucket);
    return search;
}

// The likely number of an item, from its bucket alone and without a branch; or 0.
static inline uint32_t index_guess(const HashIndex *index, IndexSearch search)
{
    uint32_t least = UINT32_MAX;
#pragma GCC unroll 4
    for (size_t i = 0; i < BUCKET_SLOTS; i++) {
        const uint32_t difference = SHARED_LOAD(search.bucket[i]) ^ search.tag;
        least = difference < least ? difference : least;
    }
    return index_match(index, least ^ search.tag, search.tag);
}

// Starts to take the bucket from the other cores' caches, which a claim would otherwise wait for.
static inline void index_prepare_claim(IndexSearch search)
{
    __builtin_prefetch(search.bucket, 1);
}

// Fills an empty slot and returns 0, or returns what another thread has just put there.
// NOLINTNEXTLINE(readability-non-const-parameter)
static inline uint32_t index_claim(uint32_t *slot, uint32_t entry)
{
    uint32_t found = 0;
    __atomic_compare_exchange_n(slot, &found, entry, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return found;
}
