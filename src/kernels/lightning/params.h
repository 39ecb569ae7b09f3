/* A flash of lightning, as a few round lamps along its channel. */
#ifndef WK_KERNELS_LIGHTNING_PARAMS_H
#define WK_KERNELS_LIGHTNING_PARAMS_H

/* The buffer `flash` holds the lamps, and then for each its shells: what the cloud lets through,
 * by direction and distance. */
#define MOST_LAMPS 8
#define LAMP_POSITION 0 /* east and north of the eye, and altitude */
#define LAMP_RADIUS 3
#define LAMP_INTENSITY 4 /* candela, at the first stroke */
#define LAMP_WORDS 5

#define SHELL_SIDE 40 /* of an octahedral map with the nadir in its middle */
#define SHELL_WORDS (SHELL_SIDE * SHELL_SIDE)
#define SHELLS 25
#define SHELL_UNIT_M 200.0f /* shell k lies at this times 2^(k/3) - 1 */
#define SHELLS_FIRST (MOST_LAMPS * LAMP_WORDS)

/* The words in `scratch` of a point about which the host asks. */
#define SIGHT_POSITION 0
#define SIGHT_SHARP 3   /* red, green, blue: the share of its light that reaches the eye directly */
#define SIGHT_BLURRED 6 /* and that which has been scattered a little aside */
#define SIGHT_IS_CLEAR 7 /* of the terrain: 1 or 0 */
#define SIGHT_GROUND 8   /* the altitude beneath it */
#define SIGHT_COLUMN 9   /* the optical depth of the storm's lower part, above it */
#define SIGHT_WORDS 10

STRUCT(wk_flash_params)
{
    int lamp_count;
    int open_count;  /* the first lamps, which are beneath the cloud */
    float colour[3]; /* from candela at the first stroke to the picture's units, now */
    float base_m;    /* of the storm's lower part */
    float depth_m;
    float cleft_m;    /* the size of the largest lobes that stand out in its light */
    float cleft_gain; /* and how strongly */
};

#endif
