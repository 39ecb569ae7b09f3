/* A small pool of threads. */
#ifndef WK_DEVICE_CPU_POOL_H
#define WK_DEVICE_CPU_POOL_H

typedef struct wk_pool wk_pool;

/* The caller counts as one of the threads; 0 means one for each core. NULL if memory runs out; if
 * the system grants fewer threads, the pool works with those. */
wk_pool *wk_pool_create(int threads);
void wk_pool_destroy(wk_pool *pool);
int wk_pool_threads(const wk_pool *pool);

/* Calls task(context, i) for each i from 0 to count - 1, and returns when all are done. */
void wk_pool_run(wk_pool *pool, void (*task)(void *context, int index), void *context, int count);

#endif
