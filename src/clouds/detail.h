/* Prepares a volume for detail finer than its cells, which kernels/clouds/volume_detail.h adds. */
#ifndef WK_CLOUDS_DETAIL_H
#define WK_CLOUDS_DETAIL_H

#include "volumes/volume.h"

/* A cell is taken to be partly cloud and partly clear. Both arrays are on the volume's grid, and
 * have cloud up to one cell beyond the volume's. */
typedef struct wk_detail {
    float *shares;      /* from 0 to 1 */
    float *solid_per_m; /* the extinction of that share, before the use's density */
    double lobe_m;      /* the spacing of the largest lobes */
    double base_m;      /* where all but a little of the cloud starts */
    double firming_m;   /* the height above that at which it no longer frays */
} wk_detail;

/* Free the arrays, even after a failure. */
wk_status wk_detail_prepare(const wk_volume_use *use, wk_detail *detail, wk_error *err);

#endif
