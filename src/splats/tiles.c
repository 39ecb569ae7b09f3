#include "splats/tiles.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

/* What one run can take. A kernel's loops must end within 65,535 turns, and it may blend twice. */
#define MOST_SPLATS (1 << 20)
#define MOST_ENTRIES (1 << 23)
#define LONGEST_LIST 30000

typedef struct drawing {
    wk_device *device;
    wk_kernel kernel;
    wk_params *params;
    wk_tiles *room;
} drawing;

void *wk_device_room(wk_device *device, wk_room *room, size_t count, size_t item_bytes)
{
    if (device->status == WK_OK && !wk_room_for(room, count, item_bytes))
        device->status = WK_FAIL_MEMORY(&device->error);
    return device->status == WK_OK ? room->items : NULL;
}

void wk_tiles_release(wk_tiles *tiles)
{
    free(tiles->records.items);
    free(tiles->outlines.items);
    free(tiles->starts.items);
    free(tiles->lists.items);
    *tiles = (wk_tiles){0};
}

/* Large tiles are quicker to fill, and small ones waste fewer pixels on each splat. */
static int choose_tile_bits(const wk_splat_outline *outlines, size_t count)
{
    double area = 0.0, rim = 0.0;
    for (size_t i = 0; i < count; i++) {
        const wk_splat_outline *o = &outlines[i];
        const float box = (float)(o->right - o->left + 1), rows = (float)(o->bottom - o->top + 1);
        const float run = 2.0f * o->half_run < box ? 2.0f * o->half_run : box;
        area += run * rows;
        rim += box + rows;
    }
    return 2 + (area > 4.0 * rim) + (area > 20.0 * rim) + (area > 80.0 * rim);
}

/* The first and last tile that a splat touches in a row of tiles. */
static void span_tiles(const wk_splat_outline *o, int tile_row, int bits, int span[2])
{
    span[0] = o->left >> bits;
    span[1] = o->right >> bits;
    if (o->slope == 0.0f)
        return;
    const float half_rows = 0.5f * (float)((1 << bits) - 1);
    const float middle = o->column + o->slope * ((float)(tile_row << bits) + half_rows);
    const float half = o->half_run + fabsf(o->slope) * half_rows;
    if (middle - half > (float)o->right || middle + half < (float)o->left) {
        span[1] = -1;
        return;
    }
    if (middle - half > (float)o->left)
        span[0] = (int)(middle - half + 1.0f) >> bits;
    if (middle + half < (float)o->right)
        span[1] = (int)(middle + half) >> bits;
}

/* Moves `next` on for each tile that each splat touches, and notes the splat there if there are
 * lists. */
static inline void visit_tiles(const wk_splat_params *tiling, const wk_splat_outline *outlines,
                               size_t count, uint32_t *next, uint32_t *lists)
{
    const int bits = tiling->tile_bits, columns = tiling->tile_columns;
    for (size_t i = 0; i < count; i++) {
        const wk_splat_outline o = outlines[i];
        for (int row = o.top >> bits; row <= o.bottom >> bits; row++) {
            int span[2];
            span_tiles(&o, row, bits, span);
            for (int tile = row * columns + span[0]; tile <= row * columns + span[1]; tile++) {
                if (lists)
                    lists[next[tile]] = (uint32_t)i * SPLAT_WORDS;
                next[tile]++;
            }
        }
    }
}

/* Turns counts into starts. Gives the total, or SIZE_MAX if a list is too long. */
static size_t sum_counts(uint32_t *counts, size_t tiles)
{
    size_t total = 0;
    for (size_t tile = 0; tile < tiles; tile++) {
        if (counts[tile] > LONGEST_LIST)
            return SIZE_MAX;
        total += counts[tile];
        counts[tile] = (uint32_t)total - counts[tile];
    }
    return total;
}

/* Draws some of the records. False if they are too many for one run. */
static bool draw_run(const drawing *job, size_t first, size_t count)
{
    const wk_view_params *view = &job->params->view;
    const wk_splat_outline *outlines = (wk_splat_outline *)job->room->outlines.items + first;
    const int bits = choose_tile_bits(outlines, count);
    wk_splat_params *tiling = &job->params->splats;
    tiling->tile_bits = bits;
    tiling->tile_columns = ((view->width - 1) >> bits) + 1;
    tiling->starts_first = (int)count * SPLAT_WORDS;
    const size_t tiles = (size_t)tiling->tile_columns * (((view->band_rows - 1) >> bits) + 1);

    uint32_t *starts = wk_device_room(job->device, &job->room->starts, tiles + 1, sizeof *starts);
    if (!starts)
        return true;
    memset(starts, 0, sizeof *starts * (tiles + 1));
    visit_tiles(tiling, outlines, count, starts + 1, NULL);
    const size_t entries = sum_counts(starts + 1, tiles);
    if (entries > MOST_ENTRIES)
        return false;
    uint32_t *lists = wk_device_room(job->device, &job->room->lists, entries, sizeof *lists);
    if (!lists)
        return true;
    visit_tiles(tiling, outlines, count, starts + 1, lists);

    const size_t record_words = count * SPLAT_WORDS, lists_first = record_words + tiles + 1;
    for (size_t tile = 0; tile <= tiles; tile++)
        starts[tile] += (uint32_t)lists_first;
    wk_device_reserve(job->device, WK_BUFFER_scratch, lists_first + entries);
    wk_device_write(job->device, WK_BUFFER_scratch, 0, record_words,
                    (wk_splat_record *)job->room->records.items + first);
    wk_device_write(job->device, WK_BUFFER_scratch, record_words, tiles + 1, starts);
    wk_device_write(job->device, WK_BUFFER_scratch, lists_first, entries, lists);
    wk_device_run(job->device, job->kernel, job->params, view->width, view->band_rows);
    return true;
}

void wk_tiles_draw(wk_device *device, wk_kernel kernel, wk_params *params, wk_tiles *tiles,
                   size_t count)
{
    const drawing job = {device, kernel, params, tiles};
    params->splats.run = 0;
    for (size_t left = count, most = MOST_SPLATS; left > 0;) {
        const size_t taken = left < most ? left : most;
        if (draw_run(&job, left - taken, taken)) {
            left -= taken;
            params->splats.run++;
        } else {
            most = taken / 2;
        }
    }
}
