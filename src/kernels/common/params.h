/* Parameters that several stages share. */
#ifndef WK_KERNELS_COMMON_PARAMS_H
#define WK_KERNELS_COMMON_PARAMS_H

/* Nested grids around the eye: wk_nest_fit lays them out, and common/nest.h reads them. */
STRUCT(wk_nest)
{
    int size; /* points along each side of every level */
    int levels;
    float cell_m; /* of level 0; a power of two */
    float cells_per_m;
    float eye_x_m; /* from the anchor */
    float eye_y_m;
    float eye_column; /* whole numbers: the eye lies in this cell of every level */
    float eye_row;
    float east_per_m; /* 1 over the distance from the eye to each usable rim of level 0 */
    float west_per_m;
    float north_per_m;
    float south_per_m;
};

/* The one beam that casts shadows: the sun's, or at night the moon's. */
STRUCT(wk_sun_params)
{
    float direction[3];  /* toward it, as it appears at the eye */
    float irradiance[3]; /* above the air; 1 by day */
};

/* What one run of a kernel is to work on. */
STRUCT(wk_job)
{
    int layer;
    int level;
    int step;
};

#endif
