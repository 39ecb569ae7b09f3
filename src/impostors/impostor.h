/* One cluster's picture, and what it was painted for. */
#ifndef WK_IMPOSTORS_IMPOSTOR_H
#define WK_IMPOSTORS_IMPOSTOR_H

#include "splats/shading.h"

#include <welkin/impostors.h>

/* A picture is cut into slices of depth: at the objects in it, and evenly where the ground,
 * marched cloud or another cluster reaches into it. */
#define WK_MOST_CUTS 4
#define WK_MOST_EVEN_SLICES 8
#define WK_MOST_SLICES (WK_MOST_CUTS + WK_MOST_EVEN_SLICES)

/* A view that is filled is pictured this much wider, so that it may turn a little. */
#define WK_VIEW_MARGIN 1.12f

typedef struct wk_slice {
    size_t first; /* from its impostor's first word */
    int size[2];
    float corner_m[3];   /* its top left, from the cluster's centre */
    float texel_m[2][3]; /* the way to the next column, and to the next row */
    float behind_m;      /* its distance, less that of the centre */
    float thickness_m;
    float brightest;
} wk_slice;

/* The objects in a cluster, from near to far along a direction. */
typedef struct wk_cuts {
    int count;
    float behind_m[WK_MOST_CUTS]; /* from the cluster's centre */
    float radius_m[WK_MOST_CUTS];
} wk_cuts;

typedef struct wk_impostor {
    uint64_t id;
    int layer, place;
    uint64_t last_seen;  /* the number of a frame */
    size_t first, words; /* in the buffer `impostors` */
    int handed_slices;   /* whose images a host holds */
    bool is_handed;      /* as they are now */

    float centre_m[3]; /* of its cluster, straightened */
    float sun[3], density;
    wk_light_sample light;
    bool fills_view;
    float nearest_m;      /* the distance of its nearest particle */
    float axes[3][3];     /* right, up and forward */
    float half_slopes[2]; /* of the sides of what it pictures */
    float texel_slope;
    float detail_slope; /* the coarsest texel that would show its particles */
    wk_cuts cuts;

    int slice_count;
    wk_slice slices[WK_MOST_SLICES];
} wk_impostor;

/* What impostors are to be true to. */
typedef struct wk_impostor_scene {
    const wk_params *params;
    const wk_impostor_object *objects; /* in the axes of the view */
    int object_count;
    const wk_seen_cluster *seen;
    int seen_count;
    float angle_rad, light_share, coarseness;
} wk_impostor_scene;

/* Whether it still stands for its cluster within the bounds. */
bool wk_impostor_holds(const wk_impostor *impostor, const wk_impostor_scene *scene,
                       const wk_seen_cluster *seen, const wk_light_sample *light);

wk_cuts wk_impostor_cuts(const wk_impostor *impostor, const wk_impostor_scene *scene,
                         const float centre_m[3], float radius_m);

/* The width of a pixel of the view, as a slope of the impostor's own frustum. */
float wk_impostor_pixel_slope(const wk_impostor *impostor, const wk_view_params *view);

#endif
