/* The ground. */
#ifndef WK_KERNELS_TERRAIN_PARAMS_H
#define WK_KERNELS_TERRAIN_PARAMS_H

STRUCT(wk_terrain_params)
{
    float lowest_m; /* of all the ground in reach */
    float highest_m;
};

#endif
