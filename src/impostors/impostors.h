/* Keeps the impostors of the clusters in view within their bounds. */
#ifndef WK_IMPOSTORS_IMPOSTORS_H
#define WK_IMPOSTORS_IMPOSTORS_H

#include "impostors/paint.h"
#include "impostors/quads.h"

/* All zeros, once reset. */
typedef struct wk_impostors {
    wk_impostor_scene scene;
    wk_impostor_store store;
    wk_quads quads; /* of the last update */
    wk_easel easel;
    wk_room stale;
} wk_impostors;

/* The clusters in view, and the means to light them. */
typedef struct wk_cluster_view {
    wk_splatted_layer layers[WK_MAX_LAYERS];
    wk_room seen;
    int seen_count;
    wk_shader shader;
    wk_impostor_stats stats;
} wk_cluster_view;

wk_status wk_impostors_reset(wk_impostors *impostors, const wk_impostor_desc *desc, wk_error *err);

/* The caller has set the scene's params and objects. */
wk_status wk_impostors_update(wk_impostors *impostors, wk_device *device, wk_cluster_view *view,
                              wk_error *err);

void wk_impostors_release(wk_impostors *impostors);

#endif
