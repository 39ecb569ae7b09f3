/* Resampling a picture of the ground to a grid. Only a lattice of the grid's points goes through
 * PROJ, and only the cells beneath them are read, shrunk to about the grid's own. */
#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "io/gdal_guard.h"
#include "io/imagery_cells.h"
#include "io/map_files.h"

#include <string.h>

#define PATCHES 8 /* along each side of a grid */
#define LATTICE_POINTS ((PATCHES + 1) * (PATCHES + 1))
#define WIDEST_WINDOW 1024

/* The picture fades out over this share of its shorter side, but over no more cells. */
#define RIM_SHARE 0.04
#define WIDEST_RIM 200.0

#define SLOW_CELLS 1e8

typedef float four __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct {
    char *path;
    GDALDatasetH dataset;
    wk_picture_bands picture;
    wk_placing placing;
    int size[2];
    double from_cell[6], to_cell[6]; /* GDAL's affine transforms */
    double per_rim[2];               /* 0 along a picture that circles the Earth */
} imagery;

/* In the file's cells, from the outer corner of the first; NaN where PROJ fails. */
typedef struct {
    double at[2][LATTICE_POINTS];
} lattice;

static void find_lattice(const imagery *file, const wk_grid *grid, double turn_deg, lattice *l)
{
    int is_found[LATTICE_POINTS];
    for (int row = 0, i = 0; row <= PATCHES; row++)
        for (int column = 0; column <= PATCHES; column++, i++)
            wk_grid_position(grid, column * (grid->columns - 1.0) / PATCHES,
                             row * (grid->rows - 1.0) / PATCHES, &l->at[1][i], &l->at[0][i]);
    OCTTransformEx(file->placing.from_globe, LATTICE_POINTS, l->at[0], l->at[1], NULL, is_found);
    const double *f = file->from_cell, *t = file->to_cell;
    const double middle_deg = f[0] + 0.5 * (f[1] * file->size[0] + f[2] * file->size[1]);
    const double near_deg =
        middle_deg + remainder(l->at[0][LATTICE_POINTS / 2] - middle_deg, 360.0);
    for (int i = 0; i < LATTICE_POINTS; i++) {
        double x = is_found[i] ? l->at[0][i] : NAN;
        const double y = l->at[1][i];
        if (file->placing.is_in_degrees)
            x = near_deg + remainder(x - near_deg, 360.0) + turn_deg;
        l->at[0][i] = t[0] + t[1] * x + t[2] * y;
        l->at[1][i] = t[3] + t[4] * x + t[5] * y;
    }
}

/* False if the grid misses the picture. */
static bool find_window(const imagery *file, const wk_grid *grid, const lattice *l,
                        wk_picture_window *window)
{
    for (int k = 0; k < 2; k++) {
        const double *at = l->at[k];
        double low = INFINITY, high = -INFINITY, step = INFINITY;
        for (int i = 0; i < LATTICE_POINTS; i++) {
            low = fmin(low, at[i]);
            high = fmax(high, at[i]);
            if (i % (PATCHES + 1) > 0 && i > PATCHES)
                step = fmin(step, hypot((at[i] - at[i - 1]) / grid->columns,
                                        (at[i] - at[i - PATCHES - 1]) / grid->rows));
        }
        low = fmax(low, 0.0);
        high = fmin(high, file->size[k]);
        if (!(low <= high))
            return false;
        step = fmax(step * PATCHES, 2.0 * (high - low) / WIDEST_WINDOW);
        const double shrink = exp2(floor(log2(wk_clamp(1.3 * step, 1.0, file->size[k]))));
        const int size = window->size[k] = (int)ceil(file->size[k] / shrink);
        window->first[k] = (int)fmax(low * size / file->size[k] - 2.0, 0.0);
        window->count[k] = (int)fmin(high * size / file->size[k] + 3.0, size) - window->first[k];
    }
    return true;
}

/* Catmull and Rom's curve, with the window's last cells repeated past its edge. */
static four sample(const four *cells, const int count[2], const double at[2])
{
    const four a = {-0.5f, 1.5f, -1.5f, 0.5f}, b = {1.0f, -2.5f, 2.0f, -0.5f};
    const four c = {-0.5f, 0.0f, 0.5f, 0.0f}, d = {0.0f, 1.0f, 0.0f, 0.0f};
    four weights[2], sum = {0};
    int taps[2][4];
    for (int k = 0; k < 2; k++) {
        const int before = (int)(at[k] + 0.5) - 1;
        const float t = (float)(at[k] - 0.5 - before);
        weights[k] = ((a * t + b) * t + c) * t + d;
        for (int i = 0; i < 4; i++)
            taps[k][i] = MAX(MIN(before - 1 + i, count[k] - 1), 0);
    }
    for (int j = 0; j < 4; j++) {
        const four *row = cells + (ptrdiff_t)taps[1][j] * count[0];
        sum += weights[1][j] * (row[taps[0][0]] * weights[0][0] + row[taps[0][1]] * weights[0][1] +
                                row[taps[0][2]] * weights[0][2] + row[taps[0][3]] * weights[0][3]);
    }
    return sum;
}

static void paint_point(const imagery *file, const wk_picture_window *window, const four *cells,
                        double at[2], uint8_t colour[4])
{
    float share = 1.0f;
    for (int k = 0; k < 2; k++) {
        const double inset = MIN(at[k], file->size[k] - at[k]);
        if (!(inset >= 0.0))
            return;
        if (file->per_rim[k] > 0.0 && inset * file->per_rim[k] < 1.0)
            share *= (float)wk_smooth_step(0.0, 1.0, inset * file->per_rim[k]);
        at[k] = at[k] * window->size[k] / file->size[k] - window->first[k];
    }
    const four value = sample(cells, window->count, at) * share + 0.5f;
    colour[3] = (uint8_t)MAX(MIN((int)value[3], 255), 0);
    for (int c = 0; c < 3; c++)
        colour[c] = (uint8_t)MAX(MIN((int)value[c], colour[3]), 0);
}

static wk_status paint_grid(imagery *file, const wk_grid *grid, double turn_deg, uint8_t *colours,
                            wk_error *err)
{
    lattice l;
    wk_picture_window window;
    const float *cells;
    find_lattice(file, grid, turn_deg, &l);
    if (!find_window(file, grid, &l, &window))
        return WK_OK;
    WK_TRY(wk_picture_bands_read(&file->picture, &window, &cells, err));
    const double per_column = (double)PATCHES / MAX(grid->columns - 1, 1);
    for (int row = 0; row < grid->rows; row++) {
        const double v = (double)row * PATCHES / MAX(grid->rows - 1, 1);
        const int j = MIN((int)v, PATCHES - 1);
        double line[2][PATCHES + 1];
        for (int k = 0; k < 2; k++)
            for (int i = 0; i <= PATCHES; i++)
                line[k][i] = wk_mix(l.at[k][j * (PATCHES + 1) + i],
                                    l.at[k][(j + 1) * (PATCHES + 1) + i], v - j);
        for (int column = 0; column < grid->columns; column++, colours += 4) {
            const double u = column * per_column;
            const int i = MIN((int)u, PATCHES - 1);
            double at[2] = {wk_mix(line[0][i], line[0][i + 1], u - i),
                            wk_mix(line[1][i], line[1][i + 1], u - i)};
            paint_point(file, &window, (const four *)cells, at, colours);
        }
    }
    return WK_OK;
}

static wk_status read_grid(void *user, const wk_grid *grid, uint8_t *colours, wk_error *err)
{
    imagery *file = user;
    memset(colours, 0, 4 * (size_t)grid->columns * grid->rows);
    const int turns = file->per_rim[0] == 0.0;
    wk_status status = WK_OK;
    wk_gdal_enter();
    for (int turn = -turns; turn <= turns && status == WK_OK; turn++)
        status = paint_grid(file, grid, 360.0 * turn, colours, err);
    wk_gdal_leave();
    return status;
}

static void release(void *user)
{
    imagery *file = user;
    wk_gdal_enter();
    wk_placing_release(&file->placing);
    if (file->dataset)
        GDALClose(file->dataset);
    wk_gdal_leave();
    free(file->picture.room.items);
    free(file->path);
    free(file);
}

/* Of a cell in the middle: its shorter side. */
static double measure_cell_m(imagery *file)
{
    wk_place places[3];
    for (int i = 0; i < 3; i++) {
        GDALApplyGeoTransform(file->from_cell, 0.5 * file->size[0] + (i == 1),
                              0.5 * file->size[1] + (i == 2), &places[i].lon_deg,
                              &places[i].lat_deg);
        if (!OCTTransform(file->placing.to_globe, 1, &places[i].lon_deg, &places[i].lat_deg, NULL))
            return NAN;
    }
    return fmin(wk_distance_m(places[0], places[1]), wk_distance_m(places[0], places[2]));
}

static wk_status locate(imagery *file, wk_imagery_source *source, wk_notes *notes, wk_error *err)
{
    if (GDALGetGeoTransform(file->dataset, file->from_cell) != CE_None ||
        !GDALInvGeoTransform(file->from_cell, file->to_cell))
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "%s: does not say where it lies; expected a GeoTIFF, or a world file beside it",
            file->path);
    double extent[4] = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double at[2];
        GDALApplyGeoTransform(file->from_cell, corner & 1 ? file->size[0] : 0,
                              corner & 2 ? file->size[1] : 0, &at[0], &at[1]);
        for (int k = 0; k < 2; k++) {
            extent[k] = fmin(extent[k], at[k]);
            extent[2 + k] = fmax(extent[2 + k], at[k]);
        }
    }
    WK_TRY(wk_placing_open(file->path, GDALGetSpatialRef(file->dataset), extent, &file->placing,
                           &source->bounds, notes, err));
    source->resolution_m = measure_cell_m(file);
    if (!(source->resolution_m > 0.0))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: its middle, at x %.7g, y %.7g, is not on the Earth",
                       file->path, 0.5 * (extent[0] + extent[2]), 0.5 * (extent[1] + extent[3]));
    file->per_rim[1] = 1.0 / fmin(RIM_SHARE * MIN(file->size[0], file->size[1]), WIDEST_RIM);
    file->per_rim[0] =
        file->placing.is_in_degrees && extent[2] - extent[0] > 359.9 ? 0.0 : file->per_rim[1];
    return WK_OK;
}

static wk_status open_file(imagery *file, wk_imagery_source *source, wk_notes *notes, wk_error *err)
{
    WK_TRY(wk_gdal_open(file->path, &file->dataset, err));
    file->size[0] = GDALGetRasterXSize(file->dataset);
    file->size[1] = GDALGetRasterYSize(file->dataset);
    WK_TRY(wk_picture_bands_choose(file->path, file->dataset, &file->picture, notes, err));
    if ((double)file->size[0] * file->size[1] > SLOW_CELLS &&
        GDALGetOverviewCount(file->picture.bands[0]) == 0)
        wk_note(&notes->warnings, "%s has no overviews, so far views are slow; gdaladdo adds them",
                file->path);
    return locate(file, source, notes, err);
}

wk_status wk_imagery_open(const char *path, wk_imagery_source *out, wk_notes *notes, wk_error *err)
{
    *out = (wk_imagery_source){0};
    imagery *file = calloc(1, sizeof *file);
    if (!file)
        return WK_FAIL_MEMORY(err);
    wk_imagery_source source = {.read = read_grid, .release = release, .user = file};
    file->path = strdup(path);
    wk_gdal_enter();
    const wk_status status =
        file->path ? open_file(file, &source, notes, err) : WK_FAIL_MEMORY(err);
    wk_gdal_leave();
    if (status == WK_OK)
        *out = source;
    else
        release(file);
    return status;
}
