/* How far each box of a grid is from those that are filled. */
#ifndef WK_CLOUDS_CLEARANCE_H
#define WK_CLOUDS_CLEARANCE_H

#include <welkin/volume.h>

#define WK_CLEARANCE_MAX_BOXES (WK_VOLUME_MAX_SIDE / 4 + 1)

typedef struct wk_box_axis {
    int count;
    double faces_m[WK_CLEARANCE_MAX_BOXES + 1];
    double period_m; /* 0 if it does not repeat; the last box may overlap the next first one */
} wk_box_axis;

/* squares_m2 holds 0 for each filled box and infinity for the others, with the first axis varying
 * fastest. Each becomes the square of the distance from its centre to the nearest filled box, or
 * less if that is far. */
void wk_measure_clearance(const wk_box_axis axes[3], float *squares_m2);

#endif
