// A priority queue: a binary heap with the least key on top. All zeroes is an empty heap.
#pragma once

#include "base/array.h"

typedef struct {
    uint64_t key, value;
} HeapEntry;

typedef ARRAY(HeapEntry) Heap;

bool heap_push(Heap *heap, uint64_t key, uint64_t value, Error *error);
// Of entries with equal keys, the one with the least value. The heap must not be empty.
HeapEntry heap_pop(Heap *heap);
