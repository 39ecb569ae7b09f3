/* Imagery and features. The buffer `map` holds tiles of imagery, their tables, and then shapes. */
#ifndef WK_KERNELS_MAP_PARAMS_H
#define WK_KERNELS_MAP_PARAMS_H

/* A tile shares its last points with its neighbours. The first tile is blank. */
#define TILE_CELLS 128
#define TILE_SIDE (TILE_CELLS + 1)
#define TILE_WORDS (TILE_SIDE * TILE_SIDE)

/* Shapes lie in a tree of boxes, each followed by all that it holds, so that a walk needs no stack.
 * Coordinates are floats on the anchor's plane. */
#define BOX_WEST 0
#define BOX_SOUTH 1
#define BOX_EAST 2
#define BOX_NORTH 3
#define BOX_LENGTH 4 /* in words, with what it holds */
#define BOX_COUNT 5  /* of a shape 1, of a run its points, and of a box of boxes 0 */
#define RUN_WORDS 6  /* within a shape, a run's points or more boxes follow these */
#define BOX_TOP 6    /* of buildings, the highest roof */
#define GROUP_WORDS 7

#define SHAPE_STYLE 7
#define SHAPE_COLOUR 8 /* bytes of red, green and blue in sRGB, and of opacity */
#define SHAPE_ROOF 9
#define SHAPE_SIZE 10 /* half the width of a line, or the height of a building */
#define SHAPE_WORDS 11

#define STYLE_CLOSED 1
#define STYLE_CLEARS 2 /* no tree stands on it */
#define STYLE_WOOD 4
#define STYLE_WATER 8
#define STYLE_PAVED 16
#define STYLE_MARKED 32
#define STYLE_PITCHED 64

/* A far line is drawn up to this many times as wide as it is, lest it vanish. */
#define MOST_WIDENING 2.5f

STRUCT(wk_map_params)
{
    int drapes_first; /* areas and lines, in the order in which they are painted */
    int drapes_end;
    int buildings_first;
    int buildings_end;

    int levels; /* of imagery, each with cells twice as large as the last; 0 if there is none */
    int table_first;   /* for each level, a square of the tiles' first words, centred on the eye */
    int table_reach;   /* in tiles from its middle */
    float cells_per_m; /* of level 0 */
    float texel_m;     /* at a distance t, cells of texel_m + texel_rad * t are wanted */
    float texel_rad;
    float resolution_m;
};

#endif
