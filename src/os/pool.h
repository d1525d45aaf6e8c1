// A fork-join thread pool. Threads start on first use, so a small job never pays for them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    POOL_MOST_THREADS = 256
};

typedef struct Pool Pool;
typedef void PoolTask(void *context, size_t index);

// `threads` counts the caller; 0 means one for each CPU that the process may use.
Pool *pool_create(int32_t threads);
void pool_destroy(Pool *pool);
// Ends the threads, until the next use.
void pool_dismiss(Pool *pool);
int32_t pool_threads(const Pool *pool);

// Runs task(context, i) for each i below `count` and waits for all. While count is at most the
// number of threads, task i usually runs on the same thread each time, and so finds its data in
// cache. Tasks may run one after another, so none may wait for another.
void pool_run(Pool *pool, size_t count, PoolTask *task, void *context);
