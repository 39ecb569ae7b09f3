/* What a frame for another program, the host, has besides its world. */
#ifndef WK_RENDER_HOSTING_H
#define WK_RENDER_HOSTING_H

#include "device/device.h"

#define WK_HOSTED_VIEWS WK_MOST_VIEWS

/* The world's camera has the place and the size, and angles that come near to the axes. */
typedef struct wk_hosting {
    int view; /* from 0 to WK_HOSTED_VIEWS - 1; each has its own history */
    double right[3], up[3], forward[3]; /* in true east, north and up at the eye */
    double low[2], high[2];             /* tangents, to the right and up, of the picture's edges */
    int switches;                       /* the bits of P.view.hosting */
    wk_host_params planes; /* of the buffer `hosted`, which is reserved and has the depth */
} wk_hosting;

#endif
