/* A layer that is drawn as particles: what is kept of it between frames, and what a view sees. */
#ifndef WK_SPLATS_LAYERS_H
#define WK_SPLATS_LAYERS_H

#include "base/room.h"
#include "device/device.h"
#include "splats/clusters.h"
#include "splats/forward_light.h"

/* All zeros is empty. Its axes are those of its volume, and its lengths are as scaled. */
typedef struct wk_splatted_layer {
    uint64_t digest; /* of its particles and their scale */
    wk_particle_cloud *converted;
    wk_clusters clusters;
    wk_forward_light light; /* that `sunlit` was solved for */
    float *sunlit;

    /* Of this frame. */
    const wk_particle_cloud *cloud; /* NULL if the layer is not drawn as particles */
    int index;
    float x_axis[2], eye_m[3];
    float view_density; /* multiplies the particles' own, for the eye */
    float reach_m;      /* beyond which it is marched */
    int periods[2];     /* that may be seen, on each side of the eye's own */
} wk_splatted_layer;

/* A cluster in view. Offsets are east, north and up from the eye. */
typedef struct wk_seen_cluster {
    const wk_splatted_layer *layer;
    int cluster;
    int place;      /* tells its copies in a periodic layer apart, and from other clusters */
    float eye_m[3]; /* in the layer's axes, for this copy */
    float offset_m[3], radius_m; /* of a sphere around it */
} wk_seen_cluster;

/* Brings a layer up to date. Its light is kept while the sun has moved by no more than an angle. */
wk_status wk_splatted_layer_update(wk_splatted_layer *layer, int index, const wk_world *world,
                                   const wk_params *params, double sun_slack_rad, wk_error *err);
void wk_splatted_layer_release(wk_splatted_layer *layer);

/* One more than the largest place. */
int wk_splatted_layer_places(const wk_splatted_layer *layer);

/* Adds the clusters in view to a list of *count. False if memory runs out. */
bool wk_splatted_layer_cull(const wk_splatted_layer *layer, const wk_view_params *view,
                            wk_room *seen, int *count);

/* For a point in the layer's axes. */
static inline void wk_offset_from_eye(const wk_seen_cluster *seen, const float point_m[3],
                                      float offset_m[3])
{
    const float *axis = seen->layer->x_axis;
    const float x_m = point_m[0] - seen->eye_m[0], y_m = point_m[1] - seen->eye_m[1];
    offset_m[0] = x_m * axis[0] - y_m * axis[1];
    offset_m[1] = x_m * axis[1] + y_m * axis[0];
    offset_m[2] = point_m[2] - seen->eye_m[2];
}

#endif
