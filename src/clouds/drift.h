/* Where a layer has drifted to, and how far its clouds are in their lives. Both follow from the
 * time alone, in doubles; kernels get origins that lie beside the eye. */
#ifndef WK_CLOUDS_DRIFT_H
#define WK_CLOUDS_DRIFT_H

#include "clouds/genera/recipe.h"

/* An eye, in the frame that drifts with a layer. */
typedef struct wk_moment {
    double east_m, north_m;
    double time_s;
} wk_moment;

/* Lays a recipe's fields out about the eye. shape gives the seed and the wind's direction. */
void wk_drift_pattern(const wk_recipe *recipe, const wk_cloud_layer *shape, wk_moment eye,
                      wk_pattern *pattern);

/* Sets the axes and origins of a layer's cubes. */
void wk_drift_cubes(const wk_recipe *recipe, wk_moment eye, wk_cloud_layer *shape);

/* A plot of side by side points that keep their places in the layer's frame, and of which the one
 * numbered `before` along each axis is the last before the eye. */
wk_plot wk_plot_about(wk_moment eye, int side, double cell_m, int before);

/* Carries a baked layer on by its wind, and lets its lobes rise. Its outlines keep their shapes. */
void wk_drift_on(wk_cloud_layer *shape, double seconds);

/* Makes a pattern that has been laid out older, where it stands. */
void wk_drift_age(const wk_recipe *recipe, double seconds, wk_pattern *pattern);

#endif
