/* The levels of a moving camera, read in blocks that stay put on the ground. A block that one frame
 * has read serves the next, and no height depends on where the camera was. */
#ifndef WK_TERRAIN_SCROLL_H
#define WK_TERRAIN_SCROLL_H

#include <welkin/terrain.h>

/* Levels with cells under this share of the data's spacing would learn nothing more from it. */
#define WK_FINEST_READ 0.6

/* Land is invented on levels at least this coarse, and finer ones add relief of every size to that.
 */
#define WK_TOP_CELL_M 512.0

#define WK_BLOCK_SIDE 64

/* The blocks of one size of cell. Block (i, j) is in slot (i, j) modulo `side`. */
typedef struct wk_scroll_level {
    wk_grid lattice; /* its anchor and cell */
    int side;
    char *slots;
} wk_scroll_level;

/* All zeros is empty. */
typedef struct wk_scroll {
    wk_scroll_level levels[32];
} wk_scroll;

/* The side of a block in points. Coarse ones have fewer, so that they take in few tiles. */
int wk_block_side(double cell_m);

/* As wk_terrain_source.read_level. Calls read for each block that it does not hold. */
wk_status wk_scroll_read(wk_scroll *scroll,
                         wk_status (*read)(void *, const wk_grid *, float *, wk_error *),
                         void *user, const wk_grid *grid, float *heights_m, wk_error *err);

void wk_scroll_free(wk_scroll *scroll);

#endif
