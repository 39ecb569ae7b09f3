/* A squared distance is a sum over axes, so one axis is searched at a time (Saito and Toriwaki
 * 1994). */
#include "clouds/clearance.h"

#include <math.h>
#include <stddef.h>

/* The search takes a box this far off for filled. Longer leaps would save next to nothing. */
#define FARTHEST_BOXES 24

/* Looks one way along a line for a smaller square. */
static float search(const wk_box_axis *axis, const float *line_m2, int from, int way, float best_m2)
{
    double centre_m = 0.5 * (axis->faces_m[from] + axis->faces_m[from + 1]);
    for (int steps = 1, box = from + way;; steps++, box += way) {
        if (box < 0 || box == axis->count) {
            if (axis->period_m == 0.0)
                return best_m2;
            box -= way * axis->count;
            centre_m -= way * axis->period_m;
        }
        const double gap_m = way * (axis->faces_m[box + (way < 0)] - centre_m);
        const float gap_m2 = gap_m > 0.0 ? (float)(gap_m * gap_m) : 0.0f;
        if (gap_m2 >= best_m2)
            return best_m2;
        if (steps == FARTHEST_BOXES)
            return gap_m2;
        if (gap_m2 + line_m2[box] < best_m2)
            best_m2 = gap_m2 + line_m2[box];
    }
}

static void search_line(const wk_box_axis *axis, float *squares_m2, size_t stride)
{
    float line_m2[WK_CLEARANCE_MAX_BOXES];
    for (int i = 0; i < axis->count; i++)
        line_m2[i] = squares_m2[i * stride];
    for (int i = 0; i < axis->count; i++)
        squares_m2[i * stride] =
            search(axis, line_m2, i, 1, search(axis, line_m2, i, -1, line_m2[i]));
}

void wk_measure_clearance(const wk_box_axis axes[3], float *squares_m2)
{
    const size_t total = (size_t)axes[0].count * axes[1].count * axes[2].count;
    size_t stride = 1;
    for (int a = 0; a < 3; stride *= (size_t)axes[a++].count)
        for (size_t block = 0; block < total; block += stride * axes[a].count)
            for (size_t offset = 0; offset < stride; offset++)
                search_line(&axes[a], squares_m2 + block + offset, stride);
}
