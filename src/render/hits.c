#include "render/hits.h"

#include "base/hash.h"

#include <string.h>

/* Of all that meet_ground reads. The ground's grids and the map's trees of boxes follow from these
 * too, in one scene. */
static uint64_t key_of(const wk_device *device, const wk_params *params)
{
    wk_view_params view = params->view;
    memset(view.gain, 0, sizeof view.gain);
    memset(view.unit, 0, sizeof view.unit);
    view.band_top = view.band_rows = 0;
    const wk_terrain_params *all = &params->terrain;
    const float ground[] = {all->lowest_m, all->highest_m, all->climate.tree_line_m,
                            all->climate.dryness};
    const int choices[] = {all->seed, params->light.is_ground_grey, params->features & FEATURE_MAP};
    uint64_t key = WK_HASH(device->memos[WK_BUFFER_terrain_heights].key, view);
    key = WK_HASH(WK_HASH(WK_HASH(key, all->nest), ground), choices);
    return WK_HASH(key, params->map);
}

void wk_hits_prepare(wk_device *device, wk_params *params)
{
    wk_view_params *view = &params->view;
    const size_t words = (size_t)view->width * (size_t)view->height * (size_t)view->most_samples;
    const bool is_bare_plane = params->terrain.nest.levels == 0 && params->light.is_ground_grey &&
                               !(params->features & FEATURE_MAP);
    if (!device->keeps_work || view->hosting || is_bare_plane || words > WK_BUFFER_MAX_WORDS)
        return;
    /* Room is made only for a view that has come twice. */
    const uint64_t key = key_of(device, params);
    bool is_begun = false;
    if (!wk_device_recall(device, WK_BUFFER_HITS, key, &is_begun, sizeof is_begun)) {
        wk_device_remember(device, WK_BUFFER_HITS, key, &is_begun, sizeof is_begun);
        return;
    }
    if (!is_begun) {
        static const int32_t unknown[1 << 14] = {0};
        const size_t most = sizeof unknown / sizeof unknown[0];
        wk_device_reserve(device, WK_BUFFER_HITS, words);
        for (size_t done = 0; done < words; done += most)
            wk_device_write(device, WK_BUFFER_HITS, done, words - done < most ? words - done : most,
                            unknown);
        is_begun = true;
        wk_device_remember(device, WK_BUFFER_HITS, key, &is_begun, sizeof is_begun);
    }
    view->keeps_hits = 1;
}

void wk_hits_find(wk_device *device, const wk_params *params)
{
    if (params->view.keeps_hits)
        wk_device_swap(device, WK_BUFFER_scratch, WK_BUFFER_HITS);
    wk_device_run(device, WK_KERNEL_meet_ground, params, params->view.width,
                  params->view.band_rows);
    if (params->view.keeps_hits)
        wk_device_swap(device, WK_BUFFER_scratch, WK_BUFFER_HITS);
}
