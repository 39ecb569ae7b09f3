/* What lies beyond the air. Light is in units of the sun's irradiance. */
#ifndef WK_KERNELS_SKY_BEYOND_PARAMS_H
#define WK_KERNELS_SKY_BEYOND_PARAMS_H

/* Those of wk_sky. */
#define SKY_PHYSICAL 0
#define SKY_NONE 1
#define SKY_DOME 2

/* The radiance of the dome's white, which is about that of sunlit cloud. */
#define DOME_WHITE 0.18f

#define MOON_MARIA 17

/* The buffer `stars` is a stereographic chart of the sky, on which the horizon has radius 1. It
 * holds where each cell's list starts, where the last one ends, and then the lists. */
#define STAR_CHART_RADIUS 1.25f
#define STAR_WORDS 7

/* The moon's own axes are its east, its north, and toward the eye. */
STRUCT(wk_mare)
{
    float middle[3];
    float per_rad; /* 1 over its radius */
};

STRUCT(wk_moon_params)
{
    float direction[3];
    float east[3];
    float north[3];
    float light[3]; /* toward the sun, in its own axes */
    float irradiance[3];
    float radius_rad;
    float per_sr; /* 1 over the integral of the disc's shading */
    wk_mare maria[MOON_MARIA];
};

STRUCT(wk_dome_params)
{
    float zenith[3]; /* these two have the luminance in them */
    float horizon[3];
    float sun[3];
    float sun_min;
    float sun_max;
};

STRUCT(wk_sky_params)
{
    int model;
    float sun_direction[3];    /* of the sun itself, whichever body P.sun is */
    float twilight;            /* the share of its light that P.sun leaves out */
    float glow;                /* the night sky's own radiance at the zenith */
    float backdrop_fluence[3]; /* of that glow, or of the dome */
    float backdrop_irradiance[3];
    float spot_rad;  /* the radius over which a point of light is spread */
    float starlight; /* from 0 by day to 1 */
    int star_cells;  /* along a side of the chart; 0 for no stars */
    wk_moon_params moon;
    wk_dome_params dome;
};

#endif
