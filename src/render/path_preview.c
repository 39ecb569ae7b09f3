#include "render/path_preview.h"

#include "base/numbers.h"

#include <stddef.h>

/* By a tent, which the ends of the line cut short. */
static void blur_line(const float *from, float *to, int count, ptrdiff_t stride, int radius)
{
    for (int i = 0; i < count; i++) {
        float sums[3] = {0.0f}, weights = 0.0f;
        for (int k = i < radius ? -i : -radius; k <= radius && i + k < count; k++) {
            const float weight = (float)(radius + 1 - (k < 0 ? -k : k));
            weights += weight;
            for (int c = 0; c < 3; c++)
                sums[c] += weight * from[(i + k) * stride + c];
        }
        for (int c = 0; c < 3; c++)
            to[i * stride + c] = sums[c] / weights;
    }
}

void wk_path_preview(const float *radiance, int width, int height, int samples, float *spare,
                     float *out)
{
    /* A tent of radius r averages as a box 1.5 (r + 1) wide does. */
    const double own = (double)samples / WK_PREVIEW_SAMPLES;
    const int radius = (int)fmax(round(1.0 / (1.5 * sqrt(own)) - 1.0), 1.0);
    const ptrdiff_t row = 3 * (ptrdiff_t)width;
    for (int y = 0; y < height; y++)
        blur_line(radiance + y * row, spare + y * row, width, 3, radius);
    for (ptrdiff_t x = 0; x < row; x += 3)
        blur_line(spare + x, out + x, height, row, radius);
    for (ptrdiff_t i = 0; i < row * height; i++)
        out[i] = (float)wk_mix(out[i], radiance[i], own * own);
}
