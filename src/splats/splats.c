#include "splats/splats.h"

#include "base/error.h"
#include "splats/sort.h"
#include "splats/tiles.h"

#include <math.h>

struct wk_splat_room {
    wk_room ranks;
    wk_tiles tiles;
};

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
        wk_tiles_release(&splats->room->tiles);
    }
    free(splats->room);
    free(splats->items);
    *splats = (wk_splats){0};
}

/* Spares the bands of a large picture most of the sorting. */
static bool may_touch(const wk_splat *splat, const wk_view_params *view)
{
    const float half_rows = 0.5f * (float)view->band_rows;
    const float reach = 4.0f * (fabsf(splat->axis[1]) + splat->width + fabsf(splat->blur) + 1.0f);
    return fabsf(splat->centre[1] - (float)view->band_top - half_rows) < half_rows + reach;
}

/* Prepares the splats that touch the band, from near to far, and gives their number. */
static size_t prepare_in_order(wk_device *device, const wk_view_params *view, wk_splats *splats)
{
    wk_ranked *ranks =
        wk_device_room(device, &splats->room->ranks, 2 * splats->count, sizeof *ranks);
    if (!ranks)
        return 0;
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < splats->count; i++) {
        ranks[count] = (wk_ranked){splats->items[i].distance_m, (uint32_t)i};
        count += may_touch(&splats->items[i], view);
    }
    wk_sort_ranked(ranks, ranks + count, count);
    wk_tiles *tiles = &splats->room->tiles;
    wk_splat_record *records = wk_device_room(device, &tiles->records, count, sizeof *records);
    wk_splat_outline *outlines = wk_device_room(device, &tiles->outlines, count, sizeof *outlines);
    for (size_t i = 0; i < count && records && outlines; i++) {
        const wk_splat *soon = &splats->items[ranks[i + 16 < count ? i + 16 : i].index];
        __builtin_prefetch(soon);
        __builtin_prefetch(&soon->thickness_m);
        kept +=
            wk_splat_prepare(&splats->items[ranks[i].index], view, &records[kept], &outlines[kept]);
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
    const size_t count = prepare_in_order(device, &params->view, splats);
    wk_tiles_draw(device, kernel, params, &splats->room->tiles, count);
}
