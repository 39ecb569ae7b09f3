#include "forecast/planes.h"

#include <stdbool.h>

/* Combines each point with those north and south of it, and swaps the axes. */
static void filter(const float *from, int side, bool takes_largest, float *to)
{
    for (int row = 0; row < side; row++) {
        const int here = row * side, south = here - (row > 0 ? side : 0);
        const int north = here + (row < side - 1 ? side : 0);
        for (int i = 0; i < side; i++) {
            const float a = from[south + i], b = from[here + i], c = from[north + i];
            to[i * side + row] =
                takes_largest ? wk_larger(wk_larger(a, b), c) : 0.25f * (a + c) + 0.5f * b;
        }
    }
}

void wk_plane_blur(float *plane, int side, int passes, float *spare)
{
    for (int pass = 0; pass < passes; pass++) {
        filter(plane, side, false, spare);
        filter(spare, side, false, plane);
    }
}

void wk_plane_widen(float *plane, int side, float *spare)
{
    filter(plane, side, true, spare);
    filter(spare, side, true, plane);
}

/* One sweep from each end (Rosenfeld and Pfaltz 1966). */
void wk_plane_distances(const float *plane, int side, float *steps)
{
    const int count = side * side;
    for (int n = 0; n < count; n++)
        steps[n] = plane[n] > 0.0f ? 0.0f : (float)side;
    for (int way = 1; way >= -1; way -= 2) {
        for (int k = 0; k < count; k++) {
            const int n = way > 0 ? k : count - 1 - k, column = k % side;
            float least = column > 0 ? steps[n - way] : (float)side;
            for (int i = -(column > 0); k >= side && i <= (column < side - 1); i++)
                least = wk_smaller(least, steps[n + way * (i - side)]);
            steps[n] = wk_smaller(steps[n], least + 1.0f);
        }
    }
}

float wk_plane_at(const float *plane, int side, float column, float row)
{
    column = wk_smaller(wk_larger(column, 0.0f), (float)side - 1.001f);
    row = wk_smaller(wk_larger(row, 0.0f), (float)side - 1.001f);
    const int i = (int)column, j = (int)row, n = j * side + i;
    const float x = column - (float)i, y = row - (float)j;
    const float south = plane[n] + x * (plane[n + 1] - plane[n]);
    const float north = plane[n + side] + x * (plane[n + side + 1] - plane[n + side]);
    return south + y * (north - south);
}
