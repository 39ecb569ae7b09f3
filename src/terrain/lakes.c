/* Plains, and the terraces of data in whole metres, are level too. So a lake must also be large,
 * lie wholly within the data, and have land that rises clearly from most of its shore. */
#include "terrain/lakes.h"

#include "device/device.h"

#include <string.h>

#define LEAST_AREA_M2 0.2e6
#define LEAST_CELLS 16
#define LEAST_RISE 0.03
#define LEAST_RISE_M 2.5
#define LEAST_RISING_SHARE 0.7

/* Interpolated data dips beside a steep shore, so the land is sampled this many cells from it. */
#define INLAND 3

/* In is_lake, during the search: level ground that is no lake. */
#define SEEN 2

typedef struct {
    int count, shore, rising;
    bool meets_void;
} patch;

/* Lists in `points` all that is level with the first of them, and marks it as seen. */
static patch flood(const float *heights_m, int size, double cell_m, int32_t *marks, int32_t *points)
{
    const float level_m = heights_m[points[0]];
    const double rise_m = LEAST_RISE_M + LEAST_RISE * INLAND * cell_m;
    const int steps[4] = {1, -1, size, -size};
    patch found = {.count = 1};
    marks[points[0]] = SEEN;
    for (int next = 0; next < found.count; next++) {
        const int point = points[next], column = point % size, row = point / size;
        if (column < INLAND || column >= size - INLAND || row < INLAND || row >= size - INLAND)
            continue;
        for (int k = 0; k < 4; k++) {
            const int other = point + steps[k];
            if (heights_m[other] != level_m) {
                found.shore++;
                found.rising += heights_m[point + INLAND * steps[k]] > level_m + rise_m;
                found.meets_void |= heights_m[other] == VOID_M;
            } else if (!marks[other]) {
                marks[other] = SEEN;
                points[found.count++] = other;
            }
        }
    }
    return found;
}

int wk_find_lakes(const float *heights_m, int size, double cell_m, int32_t *is_lake, int32_t *room)
{
    memset(is_lake, 0, sizeof *is_lake * size * size);
    int lakes = 0;
    for (int i = 0; i < (size - 1) * size; i++) {
        const float level_m = heights_m[i];
        if (level_m != heights_m[i + 1] || level_m <= 0.0f || level_m != heights_m[i + size] ||
            is_lake[i])
            continue;
        room[0] = i;
        const patch found = flood(heights_m, size, cell_m, is_lake, room);
        if (found.meets_void || found.count < LEAST_CELLS ||
            found.count * cell_m * cell_m < LEAST_AREA_M2 ||
            found.rising <= LEAST_RISING_SHARE * found.shore)
            continue;
        lakes++;
        for (int n = 0; n < found.count; n++)
            is_lake[room[n]] = 1;
    }
    for (int i = 0; i < size * size; i++)
        is_lake[i] &= 1;
    return lakes;
}
