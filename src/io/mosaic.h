/* Terrain in many parts, of any resolution and CRS. A part is opened when a grid first lies on it,
 * and closed when others have been of more recent use. Every function here lies between
 * wk_gdal_enter and wk_gdal_leave. */
#ifndef WK_IO_MOSAIC_H
#define WK_IO_MOSAIC_H

#include "base/room.h"
#include "io/elevation.h"
#include "io/remote_tiff.h"

#include <stdint.h>

#define WK_MOST_PARTS 1000000
#define WK_MOST_OPEN_PARTS 2048
#define WK_GROUP_PARTS 64

/* As the bounds of a wk_terrain_source. */
typedef struct wk_box {
    double south_deg, north_deg, west_deg, east_deg;
} wk_box;

typedef struct wk_mosaic_part {
    wk_box box;
    double resolution_m;  /* in a pyramid, at the equator */
    char *path;           /* of a file; else NULL */
    wk_dem_window window; /* onto the mosaic's whole, if it has one */
    int order;            /* in which it was added */

    wk_dem *dem; /* while it is open */
    uint64_t used;
    bool is_shed; /* of all but its coarsest levels */
    bool is_sea;  /* it has no file, and that means open sea */
} wk_mosaic_part;

/* Parts of about the same resolution. */
typedef struct wk_tier {
    int first, end;
} wk_tier;

typedef struct wk_mosaic wk_mosaic;

struct wk_mosaic {
    /* Opens part->dem or sets is_sea. The caller closes it after a failure. */
    wk_status (*open)(wk_mosaic *mosaic, wk_mosaic_part *part, wk_error *err);
    wk_terrain_file_desc desc; /* owns its texts */
    bool is_pyramid;           /* the tiers are zooms of the same ground */
    wk_dem *whole;             /* that the parts are windows onto; else NULL */
    wk_remote remote;

    wk_room room;
    wk_mosaic_part *parts; /* in that room; the finest first, once they are indexed */
    int count;
    double cells;   /* of all parts, roughly */
    wk_box *groups; /* around each WK_GROUP_PARTS of them */
    wk_tier tiers[64];
    int tier_count;

    wk_mosaic_part *open_parts[WK_MOST_OPEN_PARTS + 1];
    int open_count;
    uint64_t clock;
};

/* mosaic.c: the table of parts, and which of them are open. */
wk_status wk_mosaic_create(const wk_terrain_file_desc *desc, wk_mosaic **out, wk_error *err);
void wk_mosaic_destroy(wk_mosaic *mosaic); /* accepts NULL */
/* Copies the path, which may be NULL. */
wk_status wk_mosaic_add(wk_mosaic *mosaic, wk_mosaic_part part, wk_error *err);
/* After the last part. Sets the bounds and resolution of *extent. */
wk_status wk_mosaic_index(wk_mosaic *mosaic, wk_terrain_source *extent, wk_error *err);
/* Makes part->dem ready for cells of that size, or sets is_sea. May close any other part. */
wk_status wk_mosaic_ready(wk_mosaic *mosaic, wk_mosaic_part *part, double cell_m, wk_error *err);
/* Closes a part that failed, and gives the server's failure instead if it has one. */
wk_status wk_mosaic_check(wk_mosaic *mosaic, wk_mosaic_part *part, wk_status status, wk_error *err);

static inline wk_box wk_box_of(const wk_terrain_source *extent)
{
    return (wk_box){extent->south_deg, extent->north_deg, extent->west_deg, extent->east_deg};
}

/* mosaic_grid.c: as wk_terrain_source.read, or with is_level, as read_level. */
wk_status wk_mosaic_fill_grid(wk_mosaic *mosaic, const wk_grid *grid, bool is_level,
                              float *heights_m, wk_error *err);

/* mosaic_files.c: adds files, and those in folders. */
wk_status wk_mosaic_add_files(wk_mosaic *mosaic, const char *const *paths, int count,
                              wk_error *err);

/* The square degree north-east of the corner in "N46E007" or "..._N46_00_E007_00_...". */
bool wk_box_in_name(const char *path, wk_box *box);

/* mosaic_windows.c: a large VRT, which would otherwise be read from end to end when it is opened.
 */
bool wk_dem_wants_windows(const wk_dem *dem);
/* Adds the windows of mosaic->whole. */
wk_status wk_mosaic_add_windows(wk_mosaic *mosaic, wk_error *err);

/* mosaic_copernicus.c: adds a part for each square degree of the Earth. */
wk_status wk_mosaic_add_copernicus(wk_mosaic *mosaic, wk_error *err);
extern const char wk_copernicus_credit[];

#endif
