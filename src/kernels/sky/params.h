/* The atmosphere between the clouds. */
#ifndef WK_KERNELS_SKY_PARAMS_H
#define WK_KERNELS_SKY_PARAMS_H

#define AIR_TOP_M 90000.0f
#define RAYLEIGH_HEIGHT_M 7994.0f
#define RAYLEIGH_DEPTH_550 0.0997f
#define AEROSOL_HEIGHT_M 1200.0f

/* The air's light is tabulated by the sun's height (columns) and by altitude (rows). */
#define AIR_COLUMNS 96
#define AIR_ROWS 48
#define AIR_TABLES 4
#define AIR_PASSES 3

STRUCT(wk_air_params)
{
    int is_vacuum;
    float floor_m;   /* the ground of the tables */
    float surface_m; /* aerosol is as dense as stated here and below */
    float aerosol_per_m;
    float haze_per_m; /* a further, well-mixed layer, far below its top */
    float haze_top_m;
    float haze_fade_per_m;
    float aerosol_colour[3]; /* extinction over that at 550 nm */
    float aerosol_albedo[3];
    float aerosol_g;
};

#endif
