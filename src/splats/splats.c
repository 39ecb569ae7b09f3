#include "splats/splats.h"

#include "base/error.h"
#include "splats/record.h"
#include "splats/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What one run can take. A kernel's loop must end within 65,535 turns. */
#define MOST_SPLATS (1 << 20)
#define MOST_ENTRIES (1 << 23)
#define LONGEST_LIST 60000

typedef struct array {
    void *items;
    size_t bytes;
} array;

struct wk_splat_room {
    array ranks, records, outlines, starts, lists;
};

typedef struct drawing {
    wk_device *device;
    wk_kernel kernel;
    wk_params *params;
    struct wk_splat_room *room;
} drawing;

/* Loses the contents if it has to grow. */
static void *make_room(wk_device *device, array *room, size_t bytes)
{
    if (bytes > room->bytes) {
        free(room->items);
        room->items = malloc(bytes + bytes / 4);
        room->bytes = room->items ? bytes + bytes / 4 : 0;
    }
    if (!room->items)
        device->status = WK_FAIL_MEMORY(&device->error);
    return room->items;
}

wk_splat *wk_splats_extend(wk_splats *splats, size_t count)
{
    const size_t total = splats->count + count;
    if (total >= splats->capacity) {
        const size_t capacity = total + total / 2 + 1;
        wk_splat *items = reallocarray(splats->items, capacity, sizeof *items);
        if (!items)
            return NULL;
        splats->items = items;
        splats->capacity = capacity;
    }
    splats->count = total;
    return splats->items + total - count;
}

void wk_splats_release(wk_splats *splats)
{
    if (splats->room) {
        free(splats->room->ranks.items);
        free(splats->room->records.items);
        free(splats->room->outlines.items);
        free(splats->room->starts.items);
        free(splats->room->lists.items);
    }
    free(splats->room);
    free(splats->items);
    *splats = (wk_splats){0};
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

/* Draws some of the prepared splats. False if they are too many for one run. */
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

    uint32_t *starts = make_room(job->device, &job->room->starts, sizeof *starts * (tiles + 1));
    if (!starts)
        return true;
    memset(starts, 0, sizeof *starts * (tiles + 1));
    visit_tiles(tiling, outlines, count, starts + 1, NULL);
    const size_t entries = sum_counts(starts + 1, tiles);
    if (entries > MOST_ENTRIES)
        return false;
    uint32_t *lists = make_room(job->device, &job->room->lists, sizeof *lists * (entries + 1));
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

/* Prepares the splats that touch the band, from near to far, and gives their number. */
static size_t prepare_in_order(const drawing *job, const wk_splats *splats)
{
    struct wk_splat_room *room = job->room;
    const size_t count = splats->count;
    wk_ranked *ranks = make_room(job->device, &room->ranks, 2 * sizeof *ranks * count);
    wk_splat_record *records = make_room(job->device, &room->records, sizeof *records * count);
    wk_splat_outline *outlines = make_room(job->device, &room->outlines, sizeof *outlines * count);
    if (!ranks || !records || !outlines)
        return 0;
    for (size_t i = 0; i < count; i++)
        ranks[i] = (wk_ranked){splats->items[i].distance_m, (uint32_t)i};
    wk_sort_ranked(ranks, ranks + count, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 8 < count)
            __builtin_prefetch(&splats->items[ranks[i + 8].index]);
        kept += wk_splat_prepare(&splats->items[ranks[i].index], &job->params->view, &records[kept],
                                 &outlines[kept]);
    }
    return kept;
}

void wk_splats_draw(wk_device *device, wk_kernel kernel, wk_params *params, wk_splats *splats)
{
    if (splats->count == 0 || device->status != WK_OK)
        return;
    if (!splats->room)
        splats->room = calloc(1, sizeof *splats->room);
    if (!splats->room) {
        device->status = WK_FAIL_MEMORY(&device->error);
        return;
    }
    const drawing job = {device, kernel, params, splats->room};
    size_t left = prepare_in_order(&job, splats), most = MOST_SPLATS;
    while (left > 0) {
        const size_t count = left < most ? left : most;
        if (draw_run(&job, left - count, count))
            left -= count;
        else
            most = count / 2;
    }
}
