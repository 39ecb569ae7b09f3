/* The layers with draw=particles, in a frame. They stay in the medium as volumes, which cast their
 * shadows, fill the diffuse field and serve the passes; only the picture shows their particles. */
#ifndef WK_RENDER_SPLATTED_H
#define WK_RENDER_SPLATTED_H

#include "impostors/impostors.h"

/* All zeros, once its impostors are reset. */
typedef struct wk_splatted {
    wk_cluster_view view;
    wk_impostors impostors;
    wk_splats puffs;
    bool uses_impostors;
} wk_splatted;

/* Readies the clouds in view, once the light is known. */
wk_status wk_splatted_prepare(wk_splatted *splatted, wk_device *device, const wk_world *world,
                              wk_params *params, wk_error *err);

/* Makes a world one whose light is solved as impostors need it, or refuses it. */
wk_status wk_splatted_world_to_list(wk_world *world, wk_error *err);

/* Readies the clouds as impostors for a host. A bearing of the view is turn_deg more than the true
 * one. */
wk_status wk_splatted_list(wk_splatted *splatted, wk_device *device, const wk_world *world,
                           wk_params *params, double turn_deg, const wk_impostor_object *objects,
                           int object_count, wk_impostor_list *list, wk_error *err);

/* The planes of `picture` that a band needs. */
int wk_splatted_planes(const wk_params *params);

/* Follows each sample of a band, once its blocks are planned. */
void wk_splatted_note_ground(wk_splatted *splatted, wk_device *device, wk_params *params);

/* Lays the clouds over a band that has all its samples. */
void wk_splatted_lay(wk_splatted *splatted, wk_device *device, wk_params *params);

void wk_splatted_release(wk_splatted *splatted);

#endif
