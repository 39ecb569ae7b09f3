#include "models/automaton/steering.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct sorter {
    wk_stamps *stamps;
    const int *size;
    int bands;
    bool is_counting;
} sorter;

static int floor_of(float value)
{
    const int whole = (int)value;
    return whole - ((float)whole > value);
}

/* With room for the rounding of wk_depth_lost_across. */
static float reach_of(float radius)
{
    return 1.25f * radius + 1.0f;
}

static void sort_image(const sorter *s, const wk_steer *steer, int across_x, int across_y)
{
    const float *radius = steer->radius;
    const float x = steer->centre[0] + (float)(across_x * s->size[0]), z = steer->centre[2];
    const int y = floor_of(steer->centre[1]) + across_y * s->size[1];
    const int lost_across = wk_depth_lost_across(radius[1]);
    const int reach = (int)sqrtf((float)WK_DEPTH_FULL / (float)lost_across);
    const int from_y = wk_most(y - reach, 0), to_y = wk_least(y + reach + 1, s->size[1]);
    wk_stamp stamp = {.centre_x = x,
                      .centre_z = z,
                      .per_radius_x = 1.0f / radius[0],
                      .per_radius_z = 1.0f / radius[2],
                      .per_lost_across = 1.0f / (float)lost_across,
                      .from_x = wk_most(floor_of(x - radius[0] + 0.49f), 0),
                      .to_x = wk_least(floor_of(x + radius[0] + 0.51f), s->size[0]),
                      .from_z = wk_most(floor_of(z - radius[2] + 0.49f), 0),
                      .to_z = wk_least(floor_of(z + radius[2] + 0.51f), s->size[2])};
    if (stamp.from_x >= stamp.to_x || from_y >= to_y || stamp.from_z >= stamp.to_z)
        return;
    for (int band = from_y / WK_BAND; band * WK_BAND < to_y; band++) {
        stamp.centre_y = y - band * WK_BAND;
        for (int k = stamp.from_z / WK_BLOCK_LEVELS; k * WK_BLOCK_LEVELS < stamp.to_z; k++) {
            const size_t place = s->stamps->ends[k * s->bands + band]++;
            if (!s->is_counting)
                s->stamps->items[place] = stamp;
        }
    }
}

static void sort_all(const sorter *s, const wk_steer *steers, int count, bool is_periodic)
{
    for (const wk_steer *steer = steers; count-- > 0; steer++) {
        int first[2], last[2];
        for (int a = 0; a < 2; a++) {
            const float reach = reach_of(steer->radius[a]);
            first[a] = -(is_periodic && steer->centre[a] + reach > (float)s->size[a]);
            last[a] = is_periodic && steer->centre[a] < reach;
        }
        for (int j = first[1]; j <= last[1]; j++)
            for (int i = first[0]; i <= last[0]; i++)
                sort_image(s, steer, i, j);
    }
}

size_t wk_stamps_needed(const float radius[3], const int size[3])
{
    const int spans[3] = {size[0], WK_BAND, WK_BLOCK_LEVELS};
    size_t count = 1;
    for (int a = 0; a < 3; a++)
        count *= (size_t)(2.0f * reach_of(radius[a]) / (float)spans[a]) + 2;
    return count;
}

wk_status wk_stamps_create(const int size[3], size_t room, wk_stamps *stamps, wk_error *err)
{
    stamps->blocks = wk_bands_of(size) * ((size[2] + WK_BLOCK_LEVELS - 1) / WK_BLOCK_LEVELS);
    stamps->room = room;
    stamps->items = malloc((room + 1) * sizeof *stamps->items);
    stamps->ends = calloc(stamps->blocks, sizeof *stamps->ends);
    return stamps->items && stamps->ends ? WK_OK : WK_FAIL_MEMORY(err);
}

void wk_stamps_sort(wk_stamps *stamps, const wk_steer *steers, int count, const int size[3],
                    bool is_periodic)
{
    sorter s = {stamps, size, wk_bands_of(size), true};
    memset(stamps->ends, 0, stamps->blocks * sizeof *stamps->ends);
    sort_all(&s, steers, count, is_periodic);

    size_t total = 0;
    for (int block = 0; block < stamps->blocks; block++) {
        const size_t own = stamps->ends[block];
        stamps->ends[block] = total;
        total += own;
    }
    s.is_counting = false;
    if (total <= stamps->room)
        sort_all(&s, steers, count, is_periodic);
    else
        memset(stamps->ends, 0, stamps->blocks * sizeof *stamps->ends);
}

void wk_stamps_free(wk_stamps *stamps)
{
    free(stamps->items);
    free(stamps->ends);
}
