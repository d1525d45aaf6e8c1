// Large zeroed blocks straight from the kernel. Unlike those of malloc they are whole huge pages,
// and so stay in huge pages when they grow, which random access needs.
#pragma once

#include <stddef.h>

// NULL if memory is out. Its pages are small, and are only taken when they are touched.
void *pages_create(size_t bytes);
// For a block that will be used throughout.
void pages_advise_dense(void *block, size_t bytes);
// Enlarges a dense block, or makes one if `block` is NULL. Returns NULL, with the block as it was,
// if memory is out.
void *pages_resize(void *block, size_t old_bytes, size_t bytes);
void pages_free(void *block, size_t bytes);

// Asks for huge pages for the next few megabytes of malloc's heap, and for freed blocks to be used
// again. Otherwise a fifth of a short run may go on page faults.
void pages_prepare_heap(void);
