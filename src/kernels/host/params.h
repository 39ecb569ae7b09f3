/* What another program, the host, gives a frame and asks of it. */
#ifndef WK_KERNELS_HOST_PARAMS_H
#define WK_KERNELS_HOST_PARAMS_H

/* The bits of P.view.hosting. */
#define HOST_FRAME 1     /* the picture is the host's: it has its depth, and a transmittance */
#define HOST_GROUND 2    /* the ground is the host's */
#define HOST_SKY 4       /* and so is the clear sky behind cloud and rain */
#define HOST_DISCS 8     /* or only the sun, the moon and the stars */
#define HOST_STRAIGHT 16 /* the air bends no ray */
#define is_hosted(bit) (uses(FEATURE_HOSTED) && (P.view.hosting & (bit)) != 0)

/* How a value v of the host's depth gives metres. */
#define DEPTH_NONE 0
#define DEPTH_DISTANCE 1   /* v along the ray */
#define DEPTH_LINEAR 2     /* v along the camera's axis, as are the rest */
#define DEPTH_RECIPROCAL 3 /* 1 / (|v - empty| * slope + offset) */
#define DEPTH_EXPONENT 4   /* 2^(v * slope) + offset */

/* The buffer `hosted` has four planes as large as the whole picture, which then fits at 3840 by
 * 2160. The first three are red, green and blue. Their words have the exponent and 12 bits of the
 * mantissa of the radiance, and below those the square root of the transmittance. */
#define HOSTED_DEPTH 3
#define HOSTED_PLANES 4
#define HOSTED_ROOT_MOST 4095

/* Between frames it holds the answers to queries. Those of sound_point: */
#define SPOT_SUN 0 /* red, green, blue */
#define SPOT_TO_SUN 3
#define SPOT_CLOUD 6 /* extinctions */
#define SPOT_FALL 7
#define SPOT_AIR 8
#define SPOT_WORDS 9

/* And of sound_ray, for each of its legs: */
#define LEG_AIR 0 /* optical depths: red, green, blue */
#define LEG_CLOUD 3
#define LEG_FALL 4
#define LEG_GROUND 5 /* the distance to the ground along the whole ray */
#define LEG_WORDS 6
#define LEG_COUNT 64

STRUCT(wk_host_params)
{
    int width; /* of the planes */
    int height;
    int depth_form;
    int is_bottom_up; /* the depth's rows */
    float depth_empty;
    float depth_slope;
    float depth_offset;

    /* A query's point, the start of its ray, or the first texel of its shadow map. */
    float origin_m[3];
    float direction[3];
    float from_m; /* where the first leg begins */
    float leg_m;
    float across_m[2]; /* from one texel to the next in its row */
};

#endif
