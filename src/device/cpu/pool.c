#include "device/cpu/pool.h"

#include "base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A thread looks for this long before it sleeps: one kernel follows another in less time than it
 * takes to be woken. */
#define WATCH_MS 0.04

/* Each thread starts on a run of tasks of its own, and then helps with the others'. Successive
 * kernels thus find their data in the same core's cache. */
typedef struct share {
    _Alignas(64) atomic_int next;
    int end;
    wk_pool *pool;
    pthread_t thread;
} share;

struct wk_pool {
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    atomic_uint round; /* counts calls of wk_pool_run */
    atomic_int busy;   /* workers that have not yet finished this round */
    bool closing;

    void (*task)(void *, int);
    void *context;

    int worker_count;
    share shares[]; /* the caller's, then each worker's */
};

static void take_tasks(wk_pool *pool, int own)
{
    const int count = pool->worker_count + 1;
    for (int k = 0; k < count; k++) {
        share *from = &pool->shares[(own + k) % count];
        for (int i; (i = atomic_fetch_add(&from->next, 1)) < from->end;)
            pool->task(pool->context, i);
    }
}

static void *work(void *argument)
{
    const share *own = argument;
    wk_pool *pool = own->pool;
    for (unsigned done = 0;; done++) {
        for (const double until_ms = wk_clock_ms() + WATCH_MS;
             pool->round == done && wk_clock_ms() < until_ms;)
            continue;
        pthread_mutex_lock(&pool->lock);
        while (pool->round == done && !pool->closing)
            pthread_cond_wait(&pool->started, &pool->lock);
        if (pool->closing)
            break;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool, (int)(own - pool->shares));
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->finished);
        pthread_mutex_unlock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

wk_pool *wk_pool_create(int threads)
{
    threads = threads ? threads : usable_cores();
    const size_t size = sizeof(wk_pool) + (size_t)threads * sizeof(share);
    wk_pool *pool = aligned_alloc(_Alignof(wk_pool), size);
    if (!pool)
        return NULL;
    memset(pool, 0, size);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->started, NULL);
    pthread_cond_init(&pool->finished, NULL);
    for (int i = 1; i < threads; i++) {
        pool->shares[i].pool = pool;
        if (pthread_create(&pool->shares[i].thread, NULL, work, &pool->shares[i]) != 0)
            break;
        pool->worker_count++;
    }
    return pool;
}

void wk_pool_destroy(wk_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->shares[i + 1].thread, NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int wk_pool_threads(const wk_pool *pool)
{
    return pool->worker_count + 1;
}

void wk_pool_run(wk_pool *pool, void (*task)(void *context, int index), void *context, int count)
{
    if (count == 1) {
        task(context, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    const int64_t threads = wk_pool_threads(pool);
    for (int64_t i = 0; i < threads; i++) {
        atomic_store(&pool->shares[i].next, (int)(count * i / threads));
        pool->shares[i].end = (int)(count * (i + 1) / threads);
    }
    pool->busy = pool->worker_count;
    pool->round++;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);

    take_tasks(pool, 0);

    for (const double until_ms = wk_clock_ms() + WATCH_MS;
         pool->busy > 0 && wk_clock_ms() < until_ms;)
        continue;
    pthread_mutex_lock(&pool->lock);
    while (pool->busy > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
