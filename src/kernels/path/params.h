/* The path tracer.
 *
 * The samples of a pixel are dealt out among a few slots. Each lane fills every lane_count-th slot,
 * one path after another, and a path's random numbers depend on its pixel and sample alone. So the
 * picture is the same however many lanes there are, and however often they are interrupted. */
#ifndef WK_KERNELS_PATH_PARAMS_H
#define WK_KERNELS_PATH_PARAMS_H

/* Lanes are run as rows of this many. */
#define PATH_ROW 64

/* The buffer `scratch` holds this many planes with a word for each lane, and then the slots. The
 * first two planes are the slot and the sample that each lane has come to. */
#define PATH_PLANES 64

/* A slot holds sums over its samples: of red, green, blue and the square of luminance. */
#define SLOT_WORDS 4

STRUCT(wk_path_params)
{
    int lane_count;
    int slot_count; /* of the band; lane_count spare ones follow them */
    int slot_bits;  /* a pixel has 2 to this many slots */
    int samples;
    int orders;
    int seed;
    int rounds;          /* that a lane may run before it stops for the next dispatch */
    float ground_albedo; /* negative for natural ground */
};

#endif
