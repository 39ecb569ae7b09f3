/* The elevation files among some paths, and in the folders and zip files among them. */
#ifndef WK_IO_TILE_LIST_H
#define WK_IO_TILE_LIST_H

#include "base/room.h"

#include <stdbool.h>
#include <sys/types.h>
#include <welkin/status.h>

typedef struct wk_tile_file {
    char *path;
    off_t size;
    bool was_named; /* by the user, and not found in a folder */
} wk_tile_file;

/* All zeros is empty. */
typedef struct wk_tile_list {
    wk_room room;
    wk_tile_file *files;
    int count;
    int picture_count; /* of those named like Z/X/Y.png */
} wk_tile_list;

/* Whether it is a folder that is not itself a raster, or a zip file of several tiles. */
bool wk_holds_tiles(const char *path);

/* Free the list also after a failure. */
wk_status wk_list_tiles(wk_tile_list *list, const char *const *paths, int count, wk_error *err);
void wk_tile_list_free(wk_tile_list *list);

#endif
