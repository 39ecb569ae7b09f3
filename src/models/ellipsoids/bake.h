/* Textured ellipsoids, drawn into cells. */
#ifndef WK_MODELS_ELLIPSOIDS_BAKE_H
#define WK_MODELS_ELLIPSOIDS_BAKE_H

#include "models/scatter.h"
#include "models/texture.h"

/* The opacity is clamp((T - T1 - (T2 - T1) (1 - g)) / D), where g is 1 less the square of the
 * distance from the centre, in radii (Gardner 1985). */
typedef struct wk_ellipsoid_look {
    wk_texture_kind kind;
    double wavelength_m, terms; /* NaN: from each one's size */
    double offset;              /* T0 */
    double threshold, rim;      /* T1 and T2 */
    double softness;            /* D */
    double extinction_per_m;    /* at an opacity of 1 */
    uint64_t seed;
} wk_ellipsoid_look;

typedef struct wk_ellipsoid_canvas {
    const wk_model_box *box;
    float *extinction_per_m;
    float *column_depths; /* optical; kept up to date */
    wk_pool *pool;
} wk_ellipsoid_canvas;

/* How far an ellipsoid reaches from its centre along an axis of the grid. */
double wk_ellipsoid_reach_m(const wk_shape *shape, int axis);

/* The texture that is one's own, for cells of that size. Its origin is relative to the centre. */
wk_texture wk_ellipsoid_texture(const wk_shape *shape, const wk_ellipsoid_look *look,
                                double cell_m);

/* Each cell takes the densest that reaches it. A level cut ends each below its floor; floors_m may
 * be NULL, for the floor of the box. */
void wk_ellipsoids_bake(const wk_shape *shapes, const double *floors_m, int count,
                        const wk_ellipsoid_look *look, const wk_ellipsoid_canvas *canvas);

#endif
