#include "device/device.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

wk_status wk_device_create(const wk_renderer_desc *desc, wk_device **out, wk_error *err)
{
    *out = NULL;
    if (desc->device == WK_DEVICE_GPU)
        return wk_gl_device_create(true, out, err);
    if (desc->device == WK_DEVICE_AUTO && wk_gl_device_create(false, out, NULL) == WK_OK)
        return WK_OK;
    return wk_cpu_device_create(desc->threads, out, err);
}

static void forget(wk_memo *memo)
{
    memo->is_known = false;
}

void wk_device_keep_work(wk_device *device, bool keeps)
{
    device->keeps_work = keeps;
    for (int buffer = 0; buffer < WK_STORE_COUNT; buffer++)
        forget(&device->memos[buffer]);
}

void wk_device_keep_tables(wk_device *device)
{
    device->keeps_work = true;
    for (int buffer = 0; buffer < WK_BUFFER_COUNT; buffer++)
        if (buffer != WK_BUFFER_cloud_noise && buffer != WK_BUFFER_air_tables &&
            buffer != WK_BUFFER_phase_tables)
            forget(&device->memos[buffer]);
}

bool wk_device_recall(wk_device *device, wk_buffer buffer, uint64_t key, void *results, size_t size)
{
    wk_memo *memo = &device->memos[buffer];
    if (memo->key != key)
        forget(memo);
    if (memo->is_known && size > 0)
        memcpy(results, memo->results.items, size);
    return memo->is_known;
}

void wk_device_remember(wk_device *device, wk_buffer buffer, uint64_t key, const void *results,
                        size_t size)
{
    wk_memo *memo = &device->memos[buffer];
    memo->key = key;
    memo->is_known = device->keeps_work && wk_room_for(&memo->results, size, 1);
    if (memo->is_known && size > 0)
        memcpy(memo->results.items, results, size);
}

void wk_device_free_records(wk_device *device)
{
    for (int buffer = 0; buffer < WK_STORE_COUNT; buffer++)
        free(device->memos[buffer].results.items);
    for (int i = 0; i < WK_MOST_LOANS; i++)
        free(device->loans[i].memory);
}

void wk_device_destroy(wk_device *device)
{
    if (!device)
        return;
    wk_device_free_records(device);
    device->destroy(device);
}

void wk_device_reserve(wk_device *device, wk_buffer buffer, size_t words)
{
    if (device->status != WK_OK || words <= device->words[buffer])
        return;
    if (words > device->most_words) {
        device->status = WK_FAIL(&device->error, WK_ERR_MEMORY,
                                 "a buffer of %zu MiB is needed; the limit is %zu", words >> 18,
                                 device->most_words >> 18);
        return;
    }
    forget(&device->memos[buffer]);
    device->status = device->allocate(device, buffer, words);
    device->words[buffer] = device->status == WK_OK ? words : 0;
}

void wk_device_write(wk_device *device, wk_buffer buffer, size_t offset, size_t words,
                     const void *from)
{
    if (device->status == WK_OK)
        device->write(device, buffer, offset, words, from);
}

void wk_device_read(wk_device *device, wk_buffer buffer, size_t offset, size_t words, void *to)
{
    if (device->status == WK_OK)
        device->read(device, buffer, offset, words, to);
    else
        memset(to, 0, words * 4);
}

void wk_device_swap_records(wk_device *device, wk_buffer a, wk_device *other, wk_buffer b)
{
    const size_t words = device->words[a];
    device->words[a] = other->words[b];
    other->words[b] = words;
    const wk_memo memo = device->memos[a];
    device->memos[a] = other->memos[b];
    other->memos[b] = memo;
}

void wk_device_read_news(wk_device *device, wk_news news, wk_buffer buffer, size_t offset,
                         size_t words, void *to)
{
    if (device->read_news && device->live_frame > 0 && device->status == WK_OK)
        device->read_news(device, news, buffer, offset, words, to);
    else
        wk_device_read(device, buffer, offset, words, to);
}

void wk_device_swap(wk_device *device, wk_buffer a, wk_buffer b)
{
    wk_device_swap_records(device, a, device, b);
    device->swap(device, a, b);
}

void wk_device_run(wk_device *device, wk_kernel kernel, const wk_params *params, int width,
                   int height)
{
    if (device->status == WK_OK && width > 0 && height > 0)
        device->status = device->run(device, kernel, params, width, 0, height);
}

wk_status wk_device_finish(wk_device *device, wk_error *err)
{
    const wk_status finished = device->finish(device);
    const wk_status status = device->status != WK_OK ? device->status : finished;
    device->status = WK_OK;
    if (status != WK_OK)
        wk_device_keep_work(device, device->keeps_work);
    if (status != WK_OK && err)
        *err = device->error;
    return status;
}
