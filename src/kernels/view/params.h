/* The camera, and the band of the picture that is being drawn. */
#ifndef WK_KERNELS_VIEW_PARAMS_H
#define WK_KERNELS_VIEW_PARAMS_H

/* The first four are those of wk_projection. */
#define VIEW_PERSPECTIVE 0
#define VIEW_PANORAMA 1
#define VIEW_FISHEYE 2
#define VIEW_MAP 3
#define VIEW_MIRROR 4

/* The sky that water reflects is a square of this many pixels a side. Its three planes follow
 * the air's in `air_tables`. */
#define MIRROR_SIDE 96
#define MIRROR_FIRST (AIR_PLANES * AIR_COLUMNS * AIR_ROWS)
#define MIRROR_WORDS (3 * MIRROR_SIDE * MIRROR_SIDE)

/* Samples are planned for squares of this side, so that every lane of a packet has work. */
#define SAMPLE_BLOCK 4

/* The planes of the buffer `picture`, each as large as the band. */
#define PLANE_RADIANCE 0 /* red, green, blue: sums while sampling, then means */
#define PLANE_WEIGHT 3
#define PLANE_DEPTH 4
#define PLANE_SAMPLES 5 /* how many each pixel is to get; need not be whole */
#define PLANE_NEAREST 6 /* no ground lies nearer than this */
#define PLANE_CLOUD_START 7
#define PLANE_NEAREST_CLOUD 8
#define PLANE_OF_GROUND 9 /* red, green, blue: what the sky lets through, in one sample */
#define PLANE_COLOUR PLANE_OF_GROUND
#define PLANE_OF_HOST                                                                              \
    12 /* red, green, blue: sums of the share of the host's picture that shows                     \
        */
#define PLANE_COUNT 15

/* The same planes, as trace_passes fills them. */
#define PLANE_CLASS 0
#define PLANE_CLOUD_DEPTH 1
#define PLANE_CLOUD_OPTICAL_DEPTH 2
#define PLANE_TRANSMITTANCE 3
#define PLANE_SUN_VISIBILITY 5

STRUCT(wk_view_params)
{
    int projection;
    int width;
    int height;
    int band_top;
    int band_rows;
    float right[3];
    float up[3];
    float forward[3];
    float scale;     /* of a pixel: tangent, turns or metres, by projection */
    float scale_y;   /* the same of its height; only a host's pixels are not square */
    float centre[2]; /* tangents, right and up, at the middle of an off-axis picture */
    int hosting;     /* the bits of host/params.h */
    float eye_m[2];  /* east and north of the grids' origin */
    float eye_altitude_m;
    float half_curvature_per_m; /* of the Earth, less that of a refracted ray */
    float pixel_m;              /* a pixel at distance t is pixel_m + pixel_rad * t wide */
    float pixel_rad;

    int keeps_hits; /* `scratch` has each sample's distance to the ground, or 0 until it is known */
    int is_scouted; /* PLANE_NEAREST_CLOUD is known before the first sample */
    float most_samples;
    float coarseness; /* scales the steps along a ray */
    float gain[3];    /* exposure and white balance: from radiance to the tone curve */
    float unit[3];    /* from radiance under a sun of irradiance 1 to cd/m2 */
};

#endif
