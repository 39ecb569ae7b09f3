/* The atmosphere between the clouds. */
#ifndef WK_KERNELS_SKY_PARAMS_H
#define WK_KERNELS_SKY_PARAMS_H

#define AIR_TOP_M 120000.0f
#define RAYLEIGH_HEIGHT_M 7994.0f /* of the pressure, near the ground */
#define RAYLEIGH_DEPTH_550 0.0997f
#define AEROSOL_PEAK_G 0.88f

/* The density of the US Standard Atmosphere (1976) as two exponentials, within a quarter up to
 * 80 km. Twilight is lit on the upper one, where a single exponential is twice too dense. */
#define TROPOPAUSE_M 10000.0f
#define LOW_AIR_HEIGHT_M 9300.0f
#define HIGH_AIR_HEIGHT_M 6750.0f
#define AIR_COLUMN_M 8430.0f /* all of it, at the density of sea level */

/* The air's light is tabulated by the sun's height (columns) and by altitude (rows). */
#define AIR_COLUMNS 96
#define AIR_ROWS 48
#define AIR_PLANES 13
#define AIR_PASSES 3

STRUCT(wk_air_params)
{
    int is_vacuum;
    float floor_m;   /* the ground of the tables */
    float surface_m; /* aerosol is as dense as stated here and below */
    float aerosol_per_m;
    float aerosol_height_m; /* over which it thins by e */
    float haze_per_m;       /* a further, well-mixed layer, far below its top */
    float haze_top_m;
    float haze_fade_per_m;
    float aerosol_colour[3]; /* extinction over that at 550 nm */
    float aerosol_albedo[3];
    float aerosol_g;
    /* The three lobes of its phase function. */
    float peak_share;
    float round_share;
    float broad_sharpness;
    float broad_per_sr;
};

#endif
