#include "device/device.h"

#include "base/error.h"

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

void wk_device_destroy(wk_device *device)
{
    if (device)
        device->destroy(device);
}

void wk_device_reserve(wk_device *device, wk_buffer buffer, size_t words)
{
    if (device->status != WK_OK || words <= device->words[buffer])
        return;
    if (words > WK_BUFFER_MAX_WORDS) {
        device->status = WK_FAIL(&device->error, WK_ERR_MEMORY,
                                 "a buffer of %zu MiB is needed; the limit is 128", words >> 18);
        return;
    }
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

void wk_device_run(wk_device *device, wk_kernel kernel, const wk_params *params, int width,
                   int height)
{
    if (device->status == WK_OK && width > 0 && height > 0)
        device->status = device->run(device, kernel, params, width, height);
}

wk_status wk_device_finish(wk_device *device, wk_error *err)
{
    const wk_status finished = device->finish(device);
    const wk_status status = device->status != WK_OK ? device->status : finished;
    device->status = WK_OK;
    if (status != WK_OK && err)
        *err = device->error;
    return status;
}
