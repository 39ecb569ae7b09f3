/* Bins records into tiles, and runs a kernel on them. */
#ifndef WK_SPLATS_TILES_H
#define WK_SPLATS_TILES_H

#include "base/room.h"
#include "splats/record.h"

/* As wk_room_for, but a failure sticks to the device; and NULL after any failure. */
void *wk_device_room(wk_device *device, wk_room *room, size_t count, size_t item_bytes);

/* All zeros is empty. */
typedef struct wk_tiles {
    wk_room records, outlines; /* for the caller to fill, from near to far */
    wk_room starts, lists;
} wk_tiles;

/* As wk_splats_draw, for so many records of SPLAT_WORDS. */
void wk_tiles_draw(wk_device *device, wk_kernel kernel, wk_params *params, wk_tiles *tiles,
                   size_t count);
void wk_tiles_release(wk_tiles *tiles);

#endif
