#include "os/pages.h"

#include "base/memory.h"

#include <sys/mman.h>

static size_t mapped_size(size_t bytes)
{
    return bytes < HUGE_PAGE ? bytes : roundup(bytes, (size_t)HUGE_PAGE);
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

// The old pages move to the front of the new block, and are not copied.
void *pages_resize(void *block, size_t old_bytes, size_t bytes)
{
    const size_t old_size = mapped_size(old_bytes), size = mapped_size(bytes);
    void *mapped = pages_create(bytes);
    if (!mapped)
        return NULL;
    if (block &&
        mremap(block, old_size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapped) == MAP_FAILED) {
        munmap(mapped, size);
        return NULL;
    }
    pages_advise_dense(mapped, bytes);
    return mapped;
}

void pages_free(void *block, size_t bytes)
{
    if (block)
        munmap(block, mapped_size(bytes));
}
