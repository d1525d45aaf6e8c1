// Usage: bandwidth MIB. Prints the bytes a second that all threads move when they read three arrays
// of that total size and write one back: the traffic of a generation, with none of its work.
#include "base/memory.h"
#include "os/clock.h"
#include "os/pool.h"

#include <stdio.h>
#include <string.h>

typedef uint64_t Line __attribute__((vector_size(64), aligned(8)));

typedef struct {
    Line *arrays[3];
    size_t lines_a_thread;
} Traffic;

static void sweep(void *context, size_t thread)
{
    const Traffic traffic = *(const Traffic *)context;
    for (size_t i = thread * traffic.lines_a_thread; i < (thread + 1) * traffic.lines_a_thread; i++)
        traffic.arrays[2][i] ^= traffic.arrays[0][i] & traffic.arrays[1][i];
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 1;
    Pool *pool = pool_create(0);
    const size_t threads = (size_t)pool_threads(pool);
    Traffic traffic = {.lines_a_thread =
                           (strtoul(argv[1], NULL, 10) << 20) / 3 / sizeof(Line) / threads};
    const size_t bytes = traffic.lines_a_thread * threads * sizeof(Line);
    for (size_t i = 0; i < 3; i++)
        traffic.arrays[i] = memset(memory_zeroed(bytes, 1), 1, bytes);

    size_t sweeps = 0;
    const double start = clock_seconds();
    for (; clock_seconds() - start < 0.5; sweeps++)
        pool_run(pool, threads, sweep, &traffic);
    printf("%g\n", (double)(sweeps * 4 * bytes) / (clock_seconds() - start));
    for (size_t i = 0; i < 3; i++)
        free(traffic.arrays[i]);
    pool_destroy(pool);
    return 0;
}
