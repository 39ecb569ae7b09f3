#include "device/sight.h"

void wk_ask_about_points(wk_device *device, wk_kernel kernel, const wk_params *params,
                         wk_sight_point *points, int count)
{
    const size_t words = (size_t)count * SIGHT_WORDS;
    wk_device_reserve(device, WK_BUFFER_scratch, words);
    wk_device_write(device, WK_BUFFER_scratch, 0, words, points);
    wk_device_run(device, kernel, params, count, 1);
    wk_device_read(device, WK_BUFFER_scratch, 0, words, points);
}
