/* Impostors as quads in drawing order: over a band of the picture, or for a host. */
#ifndef WK_IMPOSTORS_QUADS_H
#define WK_IMPOSTORS_QUADS_H

#include "impostors/store.h"
#include "splats/tiles.h"

/* All zeros is empty. */
typedef struct wk_quads {
    wk_room items, ranks;
    int count;
    wk_tiles tiles;
    wk_room handed, texels, pixels;
} wk_quads;

/* Places and sorts the slices of the clusters' impostors. False if memory runs out. */
bool wk_quads_gather(wk_quads *quads, wk_impostor_store *store, const wk_view_params *view,
                     const wk_seen_cluster *seen, int count);

/* Failures of both stick to the device. */
void wk_quads_draw(wk_quads *quads, wk_device *device, wk_params *params);

/* A bearing of the view is turn_deg more than the true one. */
void wk_quads_hand_over(wk_quads *quads, wk_impostor_store *store, wk_device *device,
                        const wk_view_params *view, double turn_deg, wk_impostor_list *list);

void wk_quads_release(wk_quads *quads);

#endif
