#include "live/crew.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/numbers.h"

#include <pthread.h>
#include <stdlib.h>

/* Until a kernel has been timed, it is run on this many points at a time. */
#define FIRST_POINTS 2048.0

/* A run is cut no finer than this, as each cut wakes every thread. */
#define SHORTEST_RUN_MS 0.5

struct wk_crew {
    wk_device stand_in; /* first, so that its functions find the crew */
    wk_device *device;

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool has_thread, is_closing, is_called_off;

    wk_task job; /* NULL once it is done */
    void *job_context;
    wk_status job_status;
    wk_error job_error;
    bool has_memos; /* the spares' memos and sizes are the stand-in's, until the job is collected */

    wk_task errand; /* NULL once it is done */
    void *errand_context;
    wk_status errand_status;
    wk_error *errand_error;

    /* Only the renderer's thread has these. */
    double until_ms;
    bool is_cut_short; /* the errand has more to do */
    double ms_per_point[WK_KERNEL_COUNT];
    /* A GPU is waited for only in the first job, to time its kernels. After that its work is left
     * in its queue, and counted by those times. */
    bool is_queueing;
    double queued_ms; /* in this slice */
};

/* The arguments of a call on the stand-in. */
typedef struct call {
    wk_crew *crew;
    wk_buffer buffer;
    size_t offset, words;
    const void *from;
    void *to;
    wk_kernel kernel;
    const wk_params *params;
    int width, top, end;
} call;

static wk_status passed_on(const wk_crew *crew, wk_status status, wk_error *err)
{
    if (status != WK_OK)
        *err = crew->device->error;
    return status;
}

static wk_status do_allocate(void *context, wk_error *err)
{
    const call *c = context;
    wk_device *device = c->crew->device;
    return passed_on(c->crew, device->allocate(device, c->buffer, c->words), err);
}

static wk_status do_copy(void *context, wk_error *err)
{
    (void)err;
    const call *c = context;
    wk_crew *crew = c->crew;
    wk_device *device = crew->device;
    /* By the next frame, what is to be read will be ready. */
    if (c->to && crew->queued_ms > 0.0 && !isinf(crew->until_ms)) {
        crew->is_cut_short = true;
        crew->until_ms = 0.0;
    } else if (c->to)
        device->read(device, c->buffer, c->offset, c->words, c->to);
    else
        device->write(device, c->buffer, c->offset, c->words, c->from);
    return WK_OK;
}

/* As many rows as there is time for. */
static wk_status do_run(void *context, wk_error *err)
{
    call *c = context;
    wk_crew *crew = c->crew;
    wk_device *device = crew->device;
    double *ms_per_point = &crew->ms_per_point[c->kernel];
    const double start_ms = wk_clock_ms();
    /* Rows differ in cost, so half of the time is kept in hand. */
    const double ms = fmax(0.5 * (crew->until_ms - start_ms), SHORTEST_RUN_MS);
    const double points = *ms_per_point > 0.0 || isinf(ms) ? ms / *ms_per_point : FIRST_POINTS;
    const int rows =
        (int)fmin(WK_RUN_ROWS * ceil(points / c->width / WK_RUN_ROWS), c->end - c->top);
    wk_status status = device->run(device, c->kernel, c->params, c->width, c->top, c->top + rows);
    const double points_run = (double)rows * c->width;
    if (crew->is_queueing && *ms_per_point > 0.0) {
        crew->queued_ms += points_run * *ms_per_point;
        crew->until_ms -= points_run * *ms_per_point;
    } else {
        if (status == WK_OK && !isinf(ms))
            status = device->finish(device);
        if (device->wait && !isinf(ms))
            device->wait(device);
        *ms_per_point = fmax((wk_clock_ms() - start_ms) / points_run, 0.7 * *ms_per_point);
    }
    c->top += rows;
    crew->is_cut_short = status == WK_OK && c->top < c->end;
    return passed_on(crew, status, err);
}

static wk_status ask_device(wk_device *stand_in, wk_task errand, call c)
{
    c.crew = (wk_crew *)stand_in;
    return wk_crew_ask(c.crew, errand, &c, &stand_in->error);
}

static wk_status allocate(wk_device *stand_in, wk_buffer buffer, size_t words)
{
    return ask_device(stand_in, do_allocate, (call){.buffer = buffer, .words = words});
}

static void write_words(wk_device *stand_in, wk_buffer buffer, size_t offset, size_t words,
                        const void *from)
{
    stand_in->status =
        ask_device(stand_in, do_copy,
                   (call){.buffer = buffer, .offset = offset, .words = words, .from = from});
}

static void read_words(wk_device *stand_in, wk_buffer buffer, size_t offset, size_t words, void *to)
{
    stand_in->status = ask_device(
        stand_in, do_copy, (call){.buffer = buffer, .offset = offset, .words = words, .to = to});
    if (stand_in->status != WK_OK)
        wk_device_read(stand_in, buffer, offset, words, to);
}

static wk_status run(wk_device *stand_in, wk_kernel kernel, const wk_params *params, int width,
                     int top, int end)
{
    return ask_device(
        stand_in, do_run,
        (call){.kernel = kernel, .params = params, .width = width, .top = top, .end = end});
}

static wk_status finish(wk_device *stand_in)
{
    (void)stand_in;
    return WK_OK;
}

static void *work(void *argument)
{
    wk_crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->is_closing) {
        if (!crew->job) {
            pthread_cond_wait(&crew->changed, &crew->lock);
            continue;
        }
        pthread_mutex_unlock(&crew->lock);
        const wk_status status = crew->job(crew->job_context, &crew->job_error);
        pthread_mutex_lock(&crew->lock);
        crew->job_status = status;
        crew->job = NULL;
        pthread_cond_broadcast(&crew->changed);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

wk_status wk_crew_create(wk_device *device, wk_crew **out, wk_error *err)
{
    wk_crew *crew = *out = calloc(1, sizeof *crew);
    if (!crew)
        return WK_FAIL_MEMORY(err);
    crew->device = device;
    crew->stand_in = (wk_device){.allocate = allocate,
                                 .write = write_words,
                                 .read = read_words,
                                 .run = run,
                                 .finish = finish,
                                 .kind = device->kind,
                                 .isa = device->isa,
                                 .threads = device->threads,
                                 .most_words = device->most_words,
                                 .keeps_work = true};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&crew->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&crew->lock, NULL);
    return WK_OK;
}

void wk_crew_destroy(wk_crew *crew)
{
    if (!crew)
        return;
    wk_crew_call_off(crew);
    pthread_mutex_lock(&crew->lock);
    crew->is_closing = true;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    if (crew->has_thread)
        pthread_join(crew->thread, NULL);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    wk_device_free_records(&crew->stand_in);
    free(crew);
}

wk_device *wk_crew_device(wk_crew *crew)
{
    return &crew->stand_in;
}

static void trade_memos(wk_crew *crew)
{
    for (int i = 0; i < WK_BUFFER_COUNT; i++)
        wk_device_swap_records(&crew->stand_in, i, crew->device, WK_BUFFER_SPARES + i);
    crew->has_memos = !crew->has_memos;
}

wk_status wk_crew_start(wk_crew *crew, wk_task job, void *context, wk_error *err)
{
    if (!crew->has_thread && pthread_create(&crew->thread, NULL, work, crew) != 0)
        return WK_FAIL(err, WK_ERR_MEMORY, "cannot start a thread");
    crew->has_thread = true;
    trade_memos(crew);
    pthread_mutex_lock(&crew->lock);
    crew->stand_in.status = WK_OK;
    crew->is_called_off = false;
    crew->job = job;
    crew->job_context = context;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    return WK_OK;
}

wk_status wk_crew_ask(wk_crew *crew, wk_task errand, void *context, wk_error *err)
{
    pthread_mutex_lock(&crew->lock);
    crew->errand = errand;
    crew->errand_context = context;
    crew->errand_error = err;
    pthread_cond_broadcast(&crew->changed);
    while (crew->errand && !crew->is_called_off)
        pthread_cond_wait(&crew->changed, &crew->lock);
    const wk_status status =
        crew->errand ? WK_FAIL(err, WK_ERR_DEVICE, "the work was called off") : crew->errand_status;
    crew->errand = NULL;
    pthread_mutex_unlock(&crew->lock);
    return status;
}

static void swap_spares(wk_device *device)
{
    for (int i = 0; i < WK_BUFFER_COUNT; i++)
        device->swap(device, i, WK_BUFFER_SPARES + i);
}

static void await_request(wk_crew *crew)
{
    if (isinf(crew->until_ms)) {
        pthread_cond_wait(&crew->changed, &crew->lock);
        return;
    }
    const struct timespec until = {(time_t)(crew->until_ms / 1e3),
                                   (long)(fmod(crew->until_ms, 1e3) * 1e6)};
    pthread_cond_timedwait(&crew->changed, &crew->lock, &until);
}

wk_status wk_crew_serve(wk_crew *crew, double ms, double *spent_ms, wk_error *err)
{
    const double start_ms = wk_clock_ms();
    crew->until_ms = start_ms + ms;
    crew->queued_ms = 0.0;
    swap_spares(crew->device);
    pthread_mutex_lock(&crew->lock);
    while (crew->job && wk_clock_ms() < crew->until_ms) {
        if (!crew->errand) {
            await_request(crew);
            continue;
        }
        crew->is_cut_short = false;
        crew->errand_status = crew->errand(crew->errand_context, crew->errand_error);
        if (!crew->is_cut_short) {
            crew->errand = NULL;
            pthread_cond_broadcast(&crew->changed);
        }
    }
    const bool is_done = !crew->job;
    pthread_mutex_unlock(&crew->lock);
    swap_spares(crew->device);
    *spent_ms += wk_clock_ms() - start_ms + crew->queued_ms;
    if (!is_done)
        return WK_OK;
    crew->is_queueing = !crew->device->isa;
    if (crew->has_memos)
        trade_memos(crew);
    if (crew->job_status != WK_OK && err)
        *err = crew->job_error;
    return crew->job_status;
}

void wk_crew_call_off(wk_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->is_called_off = true;
    pthread_cond_broadcast(&crew->changed);
    while (crew->job)
        pthread_cond_wait(&crew->changed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    /* What it had begun to fill is not what their memos say. */
    wk_device_keep_work(&crew->stand_in, true);
    if (crew->has_memos)
        trade_memos(crew);
}
