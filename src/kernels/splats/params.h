/* Splats, binned into square tiles. While they are drawn, `scratch` holds:
 *   records   SPLAT_WORDS for each splat
 *   starts    for each tile, and one more: where its list begins
 *   lists     where the records of the splats that touch a tile lie, from near to far */
#ifndef WK_KERNELS_SPLATS_PARAMS_H
#define WK_KERNELS_SPLATS_PARAMS_H

/* As wk_splat_shape numbers them. */
#define SHAPE_GAUSSIAN 0
#define SHAPE_STREAK 1
#define SHAPE_PUFF 2

/* The words of a record. */
#define SPLAT_CENTRE 0 /* column and row */
#define SPLAT_AXES 2   /* two rows of a matrix, from pixels to the shape's own two coordinates */
#define SPLAT_HALVES 6 /* a streak's half length and half width, in those coordinates */
#define SPLAT_COLOUR 8 /* red, green, blue */
#define SPLAT_OPACITY 11
#define SPLAT_DISTANCE 12
#define SPLAT_PER_M 13 /* 1 over its thickness */
#define SPLAT_SHAPE 14
#define SPLAT_WORDS 16

/* A Gaussian is lowered until it ends at this many standard deviations. */
#define GAUSSIAN_REACH 3.5f
#define GAUSSIAN_FLOOR 0.0021875f /* its value there */

STRUCT(wk_splat_params)
{
    int tile_bits; /* a tile's side is 2 to this power, and no less than a packet's */
    int tile_columns;
    int starts_first;
};

#endif
