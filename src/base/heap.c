#include "base/heap.h"

static bool precedes(HeapEntry a, HeapEntry b)
{
    return a.key < b.key || (a.key == b.key && a.value < b.value);
}

bool heap_push(Heap *heap, uint64_t key, uint64_t value, Error *error)
{
    if (!ARRAY_TRY_RESERVE(*heap, heap->count + 1, error))
        return false;
    const HeapEntry entry = {key, value};
    size_t hole = heap->count++;
    for (; hole && precedes(entry, heap->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->items[hole] = heap->items[(hole - 1) / 2];
    heap->items[hole] = entry;
    return true;
}

HeapEntry heap_pop(Heap *heap)
{
    const HeapEntry top = heap->items[0], last = heap->items[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        if (child + 1 < heap->count && precedes(heap->items[child + 1], heap->items[child]))
            child++;
        if (!precedes(heap->items[child], last))
            break;
        heap->items[hole] = heap->items[child];
        hole = child;
    }
    heap->items[hole] = last;
    return top;
}
