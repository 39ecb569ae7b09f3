/* The clouds and rain of an outlook at one moment, on a square of nodes about the camera. */
#ifndef WK_FORECAST_CLOUDSCAPE_H
#define WK_FORECAST_CLOUDSCAPE_H

#include "forecast/samples.h"
#include "forecast/travel.h"

#define WK_MAX_STRATA 11

/* One track, all over. Each plane has side by side nodes, row by row from the south-west. */
typedef struct wk_stratum {
    wk_layer layer; /* as is typical near the camera, with the wind of the epoch */
    double highest_base_m, highest_top_m;
    double drift_m[2];
    double wetness; /* how much of its rain is seen, to rank it by; 0 for none */

    float *cover;
    float *optical_depth, *fall_per_m; /* over the cover; the second as liquid */
    float *base_m, *top_m;             /* smooth, and known where there is no cloud too */
} wk_stratum;

/* All zeros is empty. */
typedef struct wk_cloudscape {
    int side;
    double spacing_m;
    double corner_m[2]; /* from the anchor to the first node */
    bool is_observed;   /* the visibility at the camera is to be seen as it is stated */
    int count;
    wk_stratum strata[WK_MAX_STRATA]; /* storms and anvils first; then by their tracks */

    double cell_m[2];       /* of a model's cells; 0 if they are not followed */
    float *cell_indices[2]; /* of each node among those, whose middles are whole numbers */

    float *planes; /* three spare ones, those two, and then the strata's */
    struct wk_stacks *stacks;
} wk_cloudscape;

/* What a cloudscape is made for. */
typedef struct wk_prospect {
    wk_when when;
    wk_offset motion; /* of the whole sky, from that time to the next */
    wk_offset eye;
    double breadth_m;          /* within this of the eye, all places matter alike */
    const wk_weather *weather; /* there: each of its tracks gets a stratum, if there is room */
    int room;                  /* for strata */
    const wk_leg *epoch, *now;
} wk_prospect;

/* Always with the same samples. */
wk_status wk_cloudscape_fill(wk_cloudscape *scape, wk_samples *samples, const wk_prospect *prospect,
                             wk_error *err);

/* Moves its patterns on, and leaves all else. */
void wk_cloudscape_drift(wk_cloudscape *scape, const wk_leg *now);

void wk_cloudscape_release(wk_cloudscape *scape);

/* Enough of it to draw from. `to` is empty or an earlier copy. */
wk_status wk_cloudscape_copy(wk_cloudscape *to, const wk_cloudscape *from, wk_error *err);

#endif
