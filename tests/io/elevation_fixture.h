/* Making elevation files, opening them and sounding them. */
#ifndef WK_TESTS_ELEVATION_FIXTURE_H
#define WK_TESTS_ELEVATION_FIXTURE_H

#include "scratch.h"

#include <ogr_srs_api.h>
#include <welkin/formats.h>

typedef struct raster {
    const char *crs; /* NULL: none */
    double west, north, cell_x, cell_y;
    int columns, rows;
    double (*height)(int column, int row); /* NULL: level everywhere */
    double level;
} raster;

/* About 90 m to a cell, with the middle at a place. */
static inline raster raster_at(double lat_deg, double lon_deg, int side)
{
    return (raster){.crs = "EPSG:4326",
                    .west = lon_deg - side / 2400.0,
                    .north = lat_deg + side / 2400.0,
                    .cell_x = 1.0 / 1200.0,
                    .cell_y = 1.0 / 1200.0,
                    .columns = side,
                    .rows = side};
}

static inline void place_raster(GDALDatasetH dataset, raster spec)
{
    GDALSetGeoTransform(dataset,
                        (double[6]){spec.west, spec.cell_x, 0.0, spec.north, 0.0, -spec.cell_y});
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    if (spec.crs && OSRSetFromUserInput(crs, spec.crs) == OGRERR_NONE)
        GDALSetSpatialRef(dataset, crs);
    OSRDestroySpatialReference(crs);
}

/* A GeoTIFF of floats, left open for more tags. */
static inline GDALDatasetH create_raster(const char *path, raster spec)
{
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), path, spec.columns, spec.rows,
                                      1, GDT_Float32, NULL);
    assert_non_null(dataset);
    place_raster(dataset, spec);
    double *row = CPLMalloc(sizeof(double) * spec.columns);
    for (int y = 0; y < spec.rows; y++) {
        for (int x = 0; x < spec.columns; x++)
            row[x] = spec.height ? spec.height(x, y) : spec.level;
        assert_int_equal(GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Write, 0, y, spec.columns,
                                      1, row, spec.columns, 1, GDT_Float64, 0, 0),
                         CE_None);
    }
    CPLFree(row);
    return dataset;
}

static inline void write_raster(const char *path, raster spec)
{
    GDALClose(create_raster(path, spec));
}

/* The notes of the last file that was opened. */
static char notes[4096];

static inline void keep_note(void *user, wk_note_kind kind, const char *line)
{
    (void)user;
    const size_t used = strlen(notes);
    snprintf(notes + used, sizeof notes - used, "%s: %s\n",
             kind == WK_NOTE_WARNING ? "warning" : "assumed", line);
}

#define NO_OPTIONS ((wk_terrain_file_desc){0})

static inline wk_terrain_source open_terrain(const char *path, wk_terrain_file_desc desc)
{
    wk_terrain_source source;
    wk_error err;
    notes[0] = '\0';
    desc.note = keep_note;
    CHECK_OK(wk_terrain_open(path, &desc, &source, &err), &err);
    return source;
}

static inline void check_refused(const char *path, wk_terrain_file_desc desc, const char *cause)
{
    wk_terrain_source source;
    wk_error err;
    assert_int_not_equal(wk_terrain_open(path, &desc, &source, &err), WK_OK);
    assert_null(source.user);
    check_contains(err.message, cause);
}

static inline double height_at(const wk_terrain_source *source, double lat_deg, double lon_deg)
{
    const wk_grid grid = {lat_deg, lon_deg, 0.0, 0.0, 1.0, 1, 1};
    float height_m;
    wk_error err;
    CHECK_OK(source->read(source->user, &grid, &height_m, &err), &err);
    return height_m;
}

static inline double height_in(const char *path, wk_terrain_file_desc desc, double lat_deg,
                               double lon_deg)
{
    const wk_terrain_source source = open_terrain(path, desc);
    const double height_m = height_at(&source, lat_deg, lon_deg);
    source.release(source.user);
    return height_m;
}

enum {
    view_side = 129,
    view_points = view_side * view_side
};

/* A grid about a place, with its extremes. */
typedef struct view {
    wk_grid grid;
    float heights_m[view_points];
    double low_m, high_m;
    int missing, sea;
} view;

static inline view view_of(const wk_terrain_source *source, double lat_deg, double lon_deg,
                           double cell_m)
{
    view seen = {
        .grid = {lat_deg, lon_deg, -64 * cell_m, -64 * cell_m, cell_m, view_side, view_side},
        .low_m = INFINITY,
        .high_m = -INFINITY};
    wk_error err;
    CHECK_OK(source->read(source->user, &seen.grid, seen.heights_m, &err), &err);
    for (int i = 0; i < view_points; i++) {
        seen.low_m = fmin(seen.low_m, seen.heights_m[i]);
        seen.high_m = fmax(seen.high_m, seen.heights_m[i]);
        seen.missing += isnan(seen.heights_m[i]) != 0;
        seen.sea += seen.heights_m[i] == 0.0f;
    }
    return seen;
}

static inline view view_in(const char *path, double lat_deg, double lon_deg, double cell_m)
{
    const wk_terrain_source source = open_terrain(path, NO_OPTIONS);
    const view seen = view_of(&source, lat_deg, lon_deg, cell_m);
    source.release(source.user);
    return seen;
}

#endif
