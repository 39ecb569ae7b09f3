/* Paints an impostor, in two steps, between which it is given memory. */
#ifndef WK_IMPOSTORS_PAINT_H
#define WK_IMPOSTORS_PAINT_H

#include "impostors/impostor.h"
#include "splats/splats.h"

/* All zeros is empty. */
typedef struct wk_easel {
    wk_splats slices[WK_MOST_SLICES];
} wk_easel;

/* Fits a frustum and slices to a cluster's particles. Fills in what the impostor is painted for,
 * its slices and its words. False if memory runs out. */
bool wk_impostor_sketch(wk_impostor *impostor, const wk_impostor_scene *scene,
                        const wk_seen_cluster *seen, const wk_lit_particle *particles,
                        wk_easel *easel);

void wk_impostor_paint(const wk_impostor *impostor, wk_device *device, const wk_params *params,
                       wk_easel *easel);

void wk_easel_release(wk_easel *easel);

#endif
