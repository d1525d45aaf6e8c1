#include "os/pool.h"

#include "base/memory.h"
#include "os/resources.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

// An engine forks every few microseconds, which is less than a sleeping thread needs to wake. So a
// waiting thread polls first, then offers its CPU to others, and only then sleeps.
enum {
    POLLS = 2000,
    YIELDS = 200,
    CACHE_LINE = 64,
};

// A counter that one thread raises and another waits on.
typedef struct {
    _Alignas(CACHE_LINE) atomic_uint_fast64_t value;
    atomic_bool sleeping;
    pthread_mutex_t mutex;
    pthread_cond_t raised;
} Signal;

// A worker that is asleep, or whose CPU has been given to another program, may be milliseconds
// late. So its share of a round is only an offer, and the caller takes back any that is still open
// when it has finished its own.
typedef struct {
    Signal start, done;
    atomic_uint_fast64_t claimed; // the last round whose share either of them has taken
    uint64_t awaited;             // how many of its shares the caller has waited for
    Pool *pool;
    size_t index;
    pthread_t thread;
} Worker;

struct Pool {
    int32_t threads;
    Worker *workers; // threads - 1 of them, or NULL before the first use
    PoolTask *task;  // NULL tells the workers to leave
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool is_exhausted; // a task could not allocate
};

static void signal_raise(Signal *signal)
{
    signal->value++;
    if (signal->sleeping) {
        pthread_mutex_lock(&signal->mutex);
        pthread_cond_signal(&signal->raised);
        pthread_mutex_unlock(&signal->mutex);
    }
}

// Returns the counter, once it has passed `old`.
static uint64_t signal_await(Signal *signal, uint64_t old)
{
    for (int32_t i = 0; i < POLLS + YIELDS; i++) {
        if (signal->value != old)
            return signal->value;
        if (i >= POLLS)
            sched_yield();
    }
    pthread_mutex_lock(&signal->mutex);
    signal->sleeping = true;
    while (signal->value == old)
        pthread_cond_wait(&signal->raised, &signal->mutex);
    signal->sleeping = false;
    pthread_mutex_unlock(&signal->mutex);
    return signal->value;
}

static bool claim_share(Worker *worker, uint64_t round)
{
    uint_fast64_t previous = round - 1;
    return atomic_compare_exchange_strong(&worker->claimed, &previous, round);
}

static void run_tasks(Pool *pool, size_t first)
{
    pool->task(pool->context, first);
    if (pool->count > (size_t)pool->threads)
        for (size_t index; (index = pool->next++) < pool->count;)
            pool->task(pool->context, index);
}

// No thread may leave the round before the others, whose tasks use the caller's stack.
static void run_share(Pool *pool, size_t first)
{
    Rescue rescue;
    rescue_enter(&rescue);
    if (setjmp(rescue.place))
        pool->is_exhausted = true;
    else
        run_tasks(pool, first);
    rescue_leave(&rescue);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    for (uint64_t round = 0;;) {
        round = signal_await(&worker->start, round);
        if (!claim_share(worker, round))
            continue;
        if (!worker->pool->task)
            return NULL;
        run_share(worker->pool, worker->index);
        signal_raise(&worker->done);
    }
}

// A kernel may leave a new thread on its creator's CPU for longer than a short run lasts. So it is
// moved off that CPU, and then set free again. If that cannot be done, it only costs time.
static void send_away(pthread_t thread)
{
    cpu_set_t allowed;
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

static void start_workers(Pool *pool)
{
    pool->workers = memory_check(aligned_alloc(CACHE_LINE, (size_t)pool->threads * sizeof(Worker)));
    for (int32_t i = 1; i < pool->threads; i++) {
        Worker *worker = &pool->workers[i - 1];
        *worker = (Worker){
            .start = {.mutex = PTHREAD_MUTEX_INITIALIZER, .raised = PTHREAD_COND_INITIALIZER},
            .done = {.mutex = PTHREAD_MUTEX_INITIALIZER, .raised = PTHREAD_COND_INITIALIZER},
            .pool = pool,
            .index = (size_t)i,
        };
        // Fewer threads give the same result, only later.
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            pool->threads = i;
        else
            send_away(worker->thread);
    }
}

Pool *pool_create(int32_t threads)
{
    Pool *pool = NEW(Pool);
    pool->threads = threads ? threads : (int32_t)MIN(resources_available().cpus, POOL_MOST_THREADS);
    return pool;
}

void pool_dismiss(Pool *pool)
{
    pool->task = NULL;
    for (int32_t i = 0; pool->workers && i < pool->threads - 1; i++) {
        signal_raise(&pool->workers[i].start);
        pthread_join(pool->workers[i].thread, NULL);
    }
    free(pool->workers);
    pool->workers = NULL;
}

void pool_destroy(Pool *pool)
{
    if (pool)
        pool_dismiss(pool);
    free(pool);
}

int32_t pool_threads(const Pool *pool)
{
    return pool->threads;
}

void pool_run(Pool *pool, size_t count, PoolTask *task, void *context)
{
    if (count <= 1 || pool->threads == 1) {
        for (size_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    if (!pool->workers)
        start_workers(pool);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    atomic_store_explicit(&pool->next, (size_t)pool->threads, memory_order_relaxed);

    const size_t helpers = MIN(count, (size_t)pool->threads) - 1;
    for (size_t i = 0; i < helpers; i++)
        signal_raise(&pool->workers[i].start);
    run_share(pool, 0);
    bool taken_back[POOL_MOST_THREADS];
    for (size_t i = 0; i < helpers; i++) {
        Worker *worker = &pool->workers[i];
        taken_back[i] = claim_share(worker, worker->start.value);
        if (taken_back[i])
            run_share(pool, worker->index);
    }
    for (size_t i = 0; i < helpers; i++)
        if (!taken_back[i])
            signal_await(&pool->workers[i].done, pool->workers[i].awaited++);
    if (pool->is_exhausted) {
        pool->is_exhausted = false;
        pool_dismiss(pool);
        memory_exhausted();
    }
}
