/* A field of heaped clouds, each blocked out with simple shapes: ellipsoids or boxes. */
#ifndef WK_MODELS_SCATTER_H
#define WK_MODELS_SCATTER_H

#include "models/model.h"

typedef struct wk_shape {
    double centre_m[3];
    double half_m[3];     /* along its own axes, which are east, north and up unless it is turned */
    double angles_deg[3]; /* heading, pitch and roll, as for a camera */
    int cloud;
} wk_shape;

/* Its own three axes, as unit vectors. */
void wk_shape_axes(const wk_shape *shape, double axes[3][3]);

/* The defaults of a field whose widest clouds are width_m across, or NaN. */
wk_model_typical wk_scatter_typical(double width_m);

/* The field repeats, on a square of the setting's extent about 0. Its axes are turned so that the
 * repeats line up in no direction that a camera is likely to take. */
#define WK_SCATTER_TURN_DEG 27.0

typedef struct wk_scatter wk_scatter;

/* Keeps a pointer to the setting. No shape has a half width under least_m. */
wk_status wk_scatter_create(const wk_model_setting *setting, double width_m, double least_m,
                            wk_scatter **out, wk_error *err);

/* Accepts NULL. */
void wk_scatter_destroy(wk_scatter *scatter);

/* Adds whole clouds to what it has been given so far, and returns the cover of them all. */
typedef double (*wk_shape_taker)(void *user, const wk_shape *shapes, int count);

/* Hands over clouds, a batch at a time, until they have the setting's cover. Every run hands over
 * the same. */
void wk_scatter_run(wk_scatter *scatter, wk_shape_taker take, void *user);

/* For a model that has been given its shapes: refuses the keys that only a field can heed. */
wk_status wk_scatter_refuse_keys(const wk_model_setting *setting, double width_m, const char *given,
                                 wk_error *err);

/* How base and top move a cloud whose own are given: either one shifts it, and both stretch it. An
 * altitude z becomes base_m + stretch * (z - own_base_m). */
typedef struct wk_lift {
    double base_m, stretch;
} wk_lift;

wk_lift wk_lift_of(const wk_model_setting *setting, double own_base_m, double own_top_m);

#define WK_COVERED_DEPTH 0.1

/* The share of columns that are deeper than covered_depth, once optical-depth or density has scaled
 * them. */
double wk_columns_cover(const wk_model_setting *setting, const float *depths, int count,
                        double covered_depth);

#endif
