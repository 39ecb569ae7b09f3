/* The ground. */
#ifndef WK_KERNELS_TERRAIN_PARAMS_H
#define WK_KERNELS_TERRAIN_PARAMS_H

#include "kernels/common/params.h"

/* terrain_heights holds a float for each point of the nest. terrain_extra holds a word of traits
 * for each, and then two planes with a point for each block of this many cells a side. */
#define TERRAIN_BLOCK 8
#define BLOCKS_PEAK 0   /* no ground is higher in this block or those around it */
#define BLOCKS_SHADOW 1 /* the altitude of the top of the terrain's shadow */

/* While the grids are built, `scratch` holds the surroundings, then three planes of a level's size,
 * and at last the highest and the lowest ground of each block. */
#define SURROUND_SIDE 192
#define SCRATCH_GUESS 0
#define SCRATCH_DATA 1
#define SCRATCH_LAKES 2 /* 1 or 0 */

/* The source gives this where it has no data. */
#define VOID_M (-1.0e6f)

/* Data sways the guess at voids up to this many cells away. */
#define VOID_REACH 2

/* A coarse grid of what lies past the data: a plane of heights, and one of the height of hills. */
STRUCT(wk_surround_params)
{
    float x_m; /* of its first point, from the eye */
    float y_m;
    float cells_per_m;
    float sea_m; /* lower ground is sea; VOID_M if there is none */
};

/* Fresh snow has its full depth this far above its line. */
#define FRESH_SNOW_RAMP_M 200.0f

/* The rings on puddles repeat after this many drops; a power of two. */
#define RING_CYCLES 256

STRUCT(wk_climate_params)
{
    float tree_line_m;
    float snow_line_m;
    float poleward; /* the way to the nearer pole along y; 0 at the equator */
    float dryness;  /* these three are from 0 to 1 */
    float leaf;     /* 0 in winter */
    float autumn;

    float fresh_snow_m; /* its full depth */
    float fresh_line_m;
    float wetness; /* these four are from 0 to 1 */
    float puddles;
    float glaze;
    float rings;       /* how much of each puddle the rain stirs */
    float ring_cycles; /* their clock */
};

STRUCT(wk_terrain_params)
{
    float lowest_m; /* of all the ground in reach */
    float highest_m;
    wk_nest nest; /* has no levels if the ground is flat */
    int blocks;   /* along each side of a level */
    int seed;
    int first_column; /* of the part of a level that merge_terrain works on */
    int first_row;
    wk_surround_params surround;
    wk_climate_params climate;
    float wave_variance; /* the mean square slope of water */
    float wind[2];       /* a unit vector */
};

#endif
