/* How much falls at a point. */
#ifndef WK_KERNELS_PRECIPITATION_RATE_H
#define WK_KERNELS_PRECIPITATION_RATE_H

#include "kernels/common/maths.h"

STRUCT(fall)
{
    vf rate_mm_h;  /* of water; 0 above the cloud, between showers and beneath virga */
    vf snow_share; /* of that water: 1 above the melting level */
};

/* p is metres from the eye, and altitude. */
FN fall fall_at(v3 p, vm live);

#endif
