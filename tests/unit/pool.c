// The thread pool, with more threads than this machine can run at once, so that some are late.
#include "testing.h"

#include "os/pool.h"

#include <unistd.h>

enum {
    MOST_TASKS = 40
};

static void count_visit(void *visits, size_t index)
{
    ((uint32_t *)visits)[index]++;
}

TEST(each_task_runs_once_whoever_takes_it)
{
    random_seed(1);
    for (int32_t threads = 1; threads <= 17; threads += 4) {
        Pool *pool = pool_create(threads);
        for (int32_t round = 0; round < 2000; round++) {
            uint32_t visits[MOST_TASKS] = {0};
            const size_t tasks = (size_t)random_below(MOST_TASKS);
            pool_run(pool, tasks, count_visit, visits);
            for (size_t i = 0; i < MOST_TASKS; i++)
                assert_int_equal(visits[i], i < tasks);
            if (!random_below(200))
                usleep(2000); // the workers fall asleep
            if (!random_below(200))
                pool_dismiss(pool);
        }
        pool_destroy(pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_whoever_takes_it),
    };
    return cmocka_run_group_tests_name("pool", tests, NULL, NULL) != 0;
}
