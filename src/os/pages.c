#include "os/pages.h"

#include "base/memory.h"

#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20
};

static size_t mapped_size(size_t bytes)
{
    return bytes < HUGE_PAGE ? bytes : roundup(bytes, (size_t)HUGE_PAGE);
}

void *pages_resize(void *block, size_t old_bytes, size_t bytes)
{
    void *mapped = block ? mremap(block, mapped_size(old_bytes), mapped_size(bytes), MREMAP_MAYMOVE)
                         : mmap(NULL, mapped_size(bytes), PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    memory_advise_dense(mapped, mapped_size(bytes));
    return mapped;
}

void pages_free(void *block, size_t bytes)
{
    if (block)
        munmap(block, mapped_size(bytes));
}
