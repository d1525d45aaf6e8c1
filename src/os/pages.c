#include "os/pages.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

// A huge page mostly takes less time than the faults of half of its small ones.
static size_t mapped_size(size_t bytes)
{
    return bytes < HUGE_PAGE / 2 ? bytes : roundup(bytes, (size_t)HUGE_PAGE);
}

void *pages_create(size_t bytes)
{
    void *mapped =
        mmap(NULL, mapped_size(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void pages_advise_dense(void *block, size_t bytes)
{
    memory_advise_dense(block, mapped_size(bytes));
}

// Old huge pages move to the front of the new block. Small ones are copied, or they would keep that
// part of it in small pages.
void *pages_resize(void *block, size_t old_bytes, size_t bytes)
{
    const size_t old_size = mapped_size(old_bytes), size = mapped_size(bytes);
    if (block && size == old_size)
        return block;
    void *mapped = pages_create(bytes);
    if (!mapped)
        return NULL;
    pages_advise_dense(mapped, bytes);
    if (!block)
        return mapped;
    if (old_size < HUGE_PAGE) {
        memcpy(mapped, block, old_bytes);
        pages_free(block, old_bytes);
    } else if (mremap(block, old_size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapped) == MAP_FAILED) {
        pages_free(mapped, bytes);
        return NULL;
    }
    return mapped;
}

// glibc maps a large block apart. Once that is freed, it takes blocks up to that size from its
// heap, and keeps twice as much there. So a second block becomes room in the heap, with its advice.
// The part before its first huge page stays taken, and is never touched.
void pages_prepare_heap(void)
{
    const size_t bytes = 5 * (size_t)HUGE_PAGE;
    static void *volatile block;
    block = malloc(bytes);
    free(block);
    block = malloc(bytes);
    if (!block)
        return;
    memory_advise_dense(block, bytes);
    block = realloc(block, HUGE_PAGE - (uintptr_t)block % HUGE_PAGE);
}

void pages_free(void *block, size_t bytes)
{
    if (block)
        munmap(block, mapped_size(bytes));
}
