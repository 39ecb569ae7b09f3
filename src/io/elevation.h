/* An open elevation file, shared by the steps that read it. */
#ifndef WK_IO_ELEVATION_H
#define WK_IO_ELEVATION_H

#include "base/geodesy.h"

#include <gdal.h>
#include <ogr_srs_api.h>
#include <welkin/formats.h>

#define WK_DEM_LEVELS 32

/* A position in the file's cells: (0, 0) is the outer corner of the first. */
typedef struct wk_dem_point {
    double x, y;
} wk_dem_point;

typedef struct wk_dem_window {
    int x, y, columns, rows;
} wk_dem_window;

/* The heights with cells about 2^n times as wide as the file's. */
typedef struct wk_dem_level {
    int columns, rows;
    double scale_x, scale_y; /* the file's cells in one of these */
    int overview;            /* which of the file's overviews it is read from; -1: none */
    int step;                /* cells of that overview in one of these, each way */
    float *heights_m;        /* the whole level, from the summary upward; else NULL */
} wk_dem_level;

typedef enum wk_dem_frame {
    WK_DEM_DEGREES,   /* longitude and latitude */
    WK_DEM_PROJECTED, /* a projection, through PROJ */
    WK_DEM_LOCAL,     /* metres east and north of the centre */
    WK_DEM_MERCATOR,  /* metres of Web Mercator, for tiles too many to set up PROJ for each */
} wk_dem_frame;

typedef enum wk_dem_role {
    WK_DEM_ALONE,
    WK_DEM_PART,    /* of a mosaic */
    WK_DEM_SURFACE, /* a part that is known to hold no sea floor */
} wk_dem_role;

typedef struct wk_dem {
    char *path;
    struct wk_remote *remote; /* if path is an address; else NULL */
    GDALDatasetH dataset;     /* a part's may be closed, and is opened again when needed */
    wk_dem_role role;
    bool is_window;              /* onto another wk_dem, whose handles it borrows */
    int first_column, first_row; /* of that window */
    int columns, rows;
    const wk_terrain_file_desc *desc; /* only until it is loaded */

    bool is_rgb;  /* a value is 65536 R + 256 G + B */
    float nodata; /* a value, before scaling; NaN if none */
    double scale_m, offset_m;

    OGRSpatialReferenceH crs; /* NULL if there is none */
    wk_dem_frame frame;
    OGRCoordinateTransformationH from_wgs84, to_wgs84; /* NULL where nothing would change */
    double from_cell[6], to_cell[6];                   /* GDAL's affine transforms */
    wk_place centre;
    double turn_columns; /* columns in 360 degrees if the file circles the Earth, else 0 */
    double resolution_m;

    wk_dem_level levels[WK_DEM_LEVELS];
    int level_count;
    int summary;        /* the finest level that is held in memory */
    bool has_sea_floor; /* then heights below 0 are sea, unless marked in dry */
    unsigned char *dry; /* for each cell of the summary */
    long long spike_count, too_high_count, kept_count; /* of the values read so far */
} wk_dem;

/* The start of the note for a file that is put at the caller's place. */
#define WK_DEM_CENTRED "terrain position: centred on"

/* elevation.c. All of these lie between wk_gdal_enter and wk_gdal_leave.
 *
 * Reads the header of what how.path, how.remote, how.role and how.desc say, and sets the bounds
 * and resolution of *extent. The caller closes *out, also after a failure. */
wk_status wk_dem_open(wk_dem how, wk_dem **out, wk_terrain_source *extent, wk_error *err);
/* Likewise for a window onto an open raster without overviews, which must outlive it. */
wk_status wk_dem_open_window(const wk_dem *whole, wk_dem_window window, wk_dem **out,
                             wk_terrain_source *extent, wk_error *err);
/* Reads the levels that are held in memory. */
wk_status wk_dem_load(wk_dem *dem, wk_error *err);
wk_status wk_dem_open_dataset(wk_dem *dem, wk_error *err);
void wk_dem_close_dataset(wk_dem *dem);
void wk_dem_close(wk_dem *dem); /* accepts NULL */
void wk_dem_note(const wk_dem *dem, wk_note_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* elevation_values.c: what the numbers in the file mean. */
wk_status wk_dem_choose_encoding(wk_dem *dem, wk_error *err);
wk_status wk_dem_choose_scale(wk_dem *dem, wk_error *err);
/* Whether the numbers are mere shades of grey, and no option says what heights they stand for. */
bool wk_dem_lacks_range(const wk_dem *dem);

/* elevation_place.c: where the cells lie. Points that cannot be transformed become NaN. */
wk_status wk_dem_locate(wk_dem *dem, wk_error *err);
wk_status wk_dem_measure(wk_dem *dem, wk_terrain_source *source, wk_error *err);
/* A mosaic of tiles on both sides of the antimeridian spans the Earth, but its land does not. */
void wk_dem_trim_bounds(const wk_dem *dem, wk_terrain_source *source);
/* The last three numbers of "11/385/803.png" or "z11_x385_y803@2x.png", if they make a tile. */
bool wk_parse_tile(const char *text, long tile[3]);
/* Of a corner of Web Mercator tiles, counted from the north-west. */
wk_place wk_tile_corner(long zoom, long x, long y);
wk_dem_point wk_dem_point_at(const wk_dem *dem, wk_place place);
wk_place wk_dem_place_at(const wk_dem *dem, wk_dem_point point);

/* elevation_levels.c: clean heights at each scale. */
wk_status wk_dem_read_summary(wk_dem *dem, wk_error *err);
wk_status wk_dem_reduce_summary(wk_dem *dem, wk_error *err);
/* Frees all but the coarsest levels, some 20 kB. The others must not be fetched. */
void wk_dem_shed_levels(wk_dem *dem);
/* The coarsest level whose cells are hardly larger than that. */
const wk_dem_level *wk_dem_level_for(const wk_dem *dem, double cell_m);
/* Past the level's edge its last cells repeat, or it wraps if it circles the Earth. */
wk_status wk_dem_fetch(wk_dem *dem, const wk_dem_level *level, wk_dem_window window,
                       float *heights_m, wk_error *err);

/* elevation_sea.c: tells sea floor from dry land below sea level, and floods the summary. */
wk_status wk_dem_find_sea(wk_dem *dem, wk_error *err);
bool wk_dem_is_dry(const wk_dem *dem, wk_dem_point point);

/* elevation_grid.c. With weights, which may be NULL, the data reaches half a cell past its edge,
 * and its weight falls from 1 to 0 between the last cell's middle and there. Tiles that abut then
 * sum to a straight line between their cells. A weight means nothing where the height is NaN. */
wk_status wk_dem_fill_grid(wk_dem *dem, const wk_grid *grid, float *heights_m, float *weights,
                           wk_error *err);

#endif
