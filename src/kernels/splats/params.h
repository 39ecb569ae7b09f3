/* Splats, binned into square tiles. While they are drawn, `scratch` holds:
 *   records   SPLAT_WORDS for each splat
 *   starts    for each tile, and one more: where its list begins
 *   lists     where the records of the splats that touch a tile lie, from near to far */
#ifndef WK_KERNELS_SPLATS_PARAMS_H
#define WK_KERNELS_SPLATS_PARAMS_H

#include "kernels/clouds/params.h"
#include "kernels/view/params.h"

/* As wk_splat_shape numbers them. */
#define SHAPE_GAUSSIAN 0
#define SHAPE_STREAK 1
#define SHAPE_PUFF 2

/* The words of a record. */
#define SPLAT_DISTANCE 0
#define SPLAT_PER_M 1   /* 1 over its thickness */
#define SPLAT_CENTRE 2  /* column and row */
#define SPLAT_AXES 4    /* two rows of a matrix, from pixels to the shape's own two coordinates */
#define SPLAT_HALVES 8  /* a streak's half length and half width, in those coordinates */
#define SPLAT_COLOUR 10 /* red, green, blue */
#define SPLAT_OPACITY 13
#define SPLAT_SHAPE 14
#define SPLAT_WORDS 16

/* An impostor's record begins alike. Its texels lie in `impostors`, row by row: the square roots of
 * premultiplied red, green and blue, as shares of its brightest, and of opacity; a byte each. */
#define IMAGE_MAP 2 /* three rows of a homography, from a pixel's column and row to a texel's */
#define IMAGE_BRIGHTEST 11
#define IMAGE_FIRST 12
#define IMAGE_COLUMNS 13
#define IMAGE_ROWS 14
#define IMAGE_PADDING 8 /* words after the last, for load_patch */

/* A Gaussian is lowered until it ends at this many standard deviations. */
#define GAUSSIAN_REACH 3.3f
#define GAUSSIAN_FLOOR 0.00256f /* its value there */

/* What a block of samples meets. At an edge, the ground lies this many times as far for some as for
 * others. */
#define BLOCK_SKY 0
#define BLOCK_GROUND 1
#define BLOCK_EDGE 2
#define EDGE_RATIO 1.15f

/* Planes that `picture` gains while particle clouds are drawn. The first has a word for each block,
 * and the rest are filled at edges only. */
#define PLANE_BLOCKS PLANE_COUNT
#define PLANE_GROUND_NEAR                                                                          \
    (PLANE_COUNT + 1) /* the least and the most depth of a pixel's samples                         \
                       */
#define PLANE_GROUND_FAR (PLANE_COUNT + 2)
#define PLANE_GROUND_NEARNESS (PLANE_COUNT + 3) /* the sum of their weights over their depths */
#define PLANES_TO_SPLAT (PLANE_COUNT + 4)
#define block_index(column, row)                                                                   \
    (PLANE_BLOCKS * P.view.band_rows * P.view.width +                                              \
     (row) * ((P.view.width + SAMPLE_BLOCK - 1) / SAMPLE_BLOCK) + (column))
/* And if marched cloud may veil them. A coat is red, green, blue and cover. */
#define PLANE_WHOLE_COAT PLANES_TO_SPLAT
#define PLANE_FRONT_COAT (PLANES_TO_SPLAT + 4)  /* its part in front of all marched cloud */
#define PLANE_COAT_MOMENT (PLANES_TO_SPLAT + 8) /* the rest's cover times its distance */
#define PLANES_TO_VEIL (PLANES_TO_SPLAT + 9)

/* Points are lit in rows of this many. `scratch` has a plane for each of these: */
#define POINT_ROW 64
#define POINT_OFFSET 0 /* east, north and up from the eye */
#define POINT_JITTER 3
#define POINT_SUNLIT 4 /* the share of the beam that its own layer leaves it */
#define POINT_INPUTS 5
#define POINT_RADIANCE 5 /* what shade_points gives: red, green, blue, */
#define POINT_GROUND 8   /* the altitude of the ground below, */
#define POINT_AIR 9      /* and the air's extinction */
#define POINT_HAZE 5     /* what haze_points gives: the mean extinction and radiance of the air */
#define POINT_PLANES 11

STRUCT(wk_splat_params)
{
    int tile_bits; /* a tile's side is 2 to this power, and no less than a packet's */
    int tile_columns;
    int starts_first;
    int run; /* how many runs have drawn farther splats */

    float reach_m[CLOUD_LAYERS]; /* the view marches each layer only beyond this */
    int is_veiled;               /* some cloud is marched */
    int point_count;
    int image_first; /* of the impostor that is being painted */
    float brightest;
};

#endif
