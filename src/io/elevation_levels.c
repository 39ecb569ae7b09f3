/* Clean heights at each scale. Coarse levels are held in memory; finer ones, which only large
 * files have, are read a window at a time. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/elevation.h"

#include <cpl_conv.h>

enum {
    summary_cells = 1 << 22,
    part_summary_cells = 1 << 18, /* holds the coarsest overview of a Copernicus tile */
    shed_cells = 1 << 12,
    strip_rows = 64,
};

static int divide_up(int count, int size)
{
    return (count + size - 1) / size;
}

static GDALRasterBandH band_of(const wk_dem *dem, int number, int overview)
{
    GDALRasterBandH band = GDALGetRasterBand(dem->dataset, number);
    return overview < 0 ? band : GDALGetOverview(band, overview);
}

/* From the coarsest overview that is fine enough. A mean of encoded colours is no height, so
 * their overviews are of no use. */
static wk_dem_level plan_level(const wk_dem *dem, int factor)
{
    int overview = -1, columns = dem->columns, rows = dem->rows;
    const int count = dem->is_rgb || factor == 1 ? 0 : GDALGetOverviewCount(band_of(dem, 1, -1));
    for (int i = 0; i < count; i++) {
        GDALRasterBandH band = band_of(dem, 1, i);
        const int width = band ? GDALGetRasterBandXSize(band) : 0;
        if (width > 0 && width < columns && width >= dem->columns / factor) {
            overview = i;
            columns = width;
            rows = GDALGetRasterBandYSize(band);
        }
    }
    const int step = (int)fmax(round(1.0 * factor * columns / dem->columns), 1.0);
    return (wk_dem_level){.columns = divide_up(columns, step),
                          .rows = divide_up(rows, step),
                          .scale_x = 1.0 * step * dem->columns / columns,
                          .scale_y = 1.0 * step * dem->rows / rows,
                          .overview = overview,
                          .step = step};
}

/* Values of the file, spread evenly over a window of a band. */
typedef struct {
    wk_dem_window from;
    int columns, rows;
    float *values;
} sample_set;

static bool read_band(GDALRasterBandH band, const sample_set *set, float *values)
{
    return band &&
           GDALRasterIO(band, GF_Read, set->from.x, set->from.y, set->from.columns, set->from.rows,
                        values, set->columns, set->rows, GDT_Float32, 0, 0) == CE_None;
}

/* set->values has room for twice its samples. */
static bool read_values(const wk_dem *dem, int overview, const sample_set *set)
{
    const int count = set->columns * set->rows;
    float *values = set->values, *other = values + count;
    GDALRasterBandH band = band_of(dem, 1, overview);
    if (!read_band(band, set, values))
        return false;
    for (int number = 2; dem->is_rgb && number <= 3; number++) {
        if (!read_band(band_of(dem, number, overview), set, other))
            return false;
        for (int i = 0; i < count; i++)
            values[i] = values[i] * 256.0f + other[i];
    }
    if (!(GDALGetMaskFlags(band) & GMF_PER_DATASET))
        return true;
    if (!read_band(GDALGetMaskBand(band), set, other))
        return false;
    for (int i = 0; i < count; i++)
        values[i] = other[i] == 0.0f ? NAN : values[i];
    return true;
}

/* Files often use the customary marks for no data without declaring them. */
static bool is_customary_mark(float value)
{
    return value == -9999.0f || value == -32767.0f || value == -32768.0f || value == -99999.0f ||
           !(fabsf(value) < 1e30f);
}

static void convert_to_heights(wk_dem *dem, const sample_set *set)
{
    int kept = 0;
    for (int i = 0; i < set->columns * set->rows; i++) {
        const float value = set->values[i];
        const float height_m = (float)(value * dem->scale_m + dem->offset_m);
        set->values[i] = NAN;
        if (value == dem->nodata || (!(value > -9999.0f) && is_customary_mark(value)))
            continue;
        if (height_m >= -11100.0f && height_m <= 9000.0f) {
            set->values[i] = height_m;
            kept++;
        } else {
            dem->spike_count++;
            dem->too_high_count += height_m > 0.0f && height_m < 30000.0f; /* perhaps feet */
        }
    }
    dem->kept_count += kept;
}

/* No real summit or pit stands so far from all the ground around it. */
static void drop_lone_spikes(wk_dem *dem, const sample_set *set, double spacing_m)
{
    const float limit_m = (float)(2000.0 + 2.0 * spacing_m);
    for (int y = 0; y < set->rows; y++) {
        float *row = set->values + y * set->columns;
        for (int x = 0; x < set->columns && set->columns > 1; x++) {
            if (!(fabsf(row[x] - row[x > 0 ? x - 1 : 1]) > limit_m))
                continue;
            int alike = 0;
            for (int j = MAX(y - 1, 0); j <= MIN(y + 1, set->rows - 1); j++)
                for (int i = MAX(x - 1, 0); i <= MIN(x + 1, set->columns - 1); i++)
                    alike += fabsf(set->values[j * set->columns + i] - row[x]) <= limit_m;
            if (alike == 1) {
                row[x] = NAN;
                dem->spike_count++;
            }
        }
    }
}

/* The mean of each block of side by side samples, without voids. A block that is mostly sea is
 * sea, so that coasts stay where they are. */
static void reduce(const float *fine, int columns, int rows, int side, float *coarse)
{
    for (int y = 0; y < rows; y += side) {
        for (int x = 0; x < columns; x += side) {
            float sum_m = 0.0f;
            int known = 0, sea = 0;
            for (int j = y; j < MIN(y + side, rows); j++) {
                for (int i = x; i < MIN(x + side, columns); i++) {
                    const float height_m = fine[j * columns + i];
                    sum_m += isnan(height_m) ? 0.0f : height_m;
                    known += !isnan(height_m);
                    sea += height_m == 0.0f;
                }
            }
            *coarse++ = known == 0 ? NAN : 2 * sea > known ? 0.0f : sum_m / (float)known;
        }
    }
}

static void flood(const wk_dem *dem, const wk_dem_level *level, wk_dem_window window,
                  float *heights_m)
{
    for (int y = window.y; y < window.y + window.rows; y++)
        for (int x = window.x; x < window.x + window.columns; x++, heights_m++)
            if (*heights_m < 0.0f &&
                !wk_dem_is_dry(
                    dem, (wk_dem_point){(x + 0.5) * level->scale_x, (y + 0.5) * level->scale_y}))
                *heights_m = 0.0f;
}

/* GDAL alone would fill a twentieth of the machine's memory. Neighbouring windows share a few
 * square blocks, or some hundred rows of the file. */
static void trim_cache(GDALRasterBandH band)
{
    int columns, rows;
    GDALGetBlockSize(band, &columns, &rows);
    const double most_bytes = wk_clamp(16.0 * sizeof(float) * columns * MAX(rows, 32), 24e6, 96e6);
    while ((double)GDALGetCacheUsed64() > most_bytes && GDALFlushCacheBlock())
        continue;
}

/* A window that lies within the level. Where one cell spans very many of the file's, its mean is
 * taken from four of them, so that time follows the window and not the file. */
static wk_status read_window(wk_dem *dem, const wk_dem_level *level, wk_dem_window window,
                             float *heights_m, wk_error *err)
{
    WK_TRY(wk_dem_open_dataset(dem, err));
    GDALRasterBandH band = band_of(dem, 1, level->overview);
    if (!band)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: has changed since it was opened", dem->path);
    const int step = level->step, side = step <= 4 ? step : 2;
    sample_set set = {.from = {.x = window.x * step, .y = window.y * step}};
    const int columns = level->overview < 0 ? dem->columns : GDALGetRasterBandXSize(band);
    const int rows = level->overview < 0 ? dem->rows : GDALGetRasterBandYSize(band);
    set.from.columns = MIN(window.columns * step, columns - set.from.x);
    set.from.rows = MIN(window.rows * step, rows - set.from.y);
    set.columns = divide_up(set.from.columns * side, step);
    set.rows = divide_up(set.from.rows * side, step);
    set.values = malloc(2 * sizeof(float) * set.columns * set.rows);
    if (!set.values)
        return WK_FAIL_MEMORY(err);
    set.from.x += dem->first_column;
    set.from.y += dem->first_row;
    trim_cache(band);
    const bool read = read_values(dem, level->overview, &set);
    if (read) {
        convert_to_heights(dem, &set);
        drop_lone_spikes(dem, &set, dem->resolution_m * level->scale_y / side);
        if (side == 1)
            memcpy(heights_m, set.values, sizeof(float) * set.columns * set.rows);
        else
            reduce(set.values, set.columns, set.rows, side, heights_m);
        if (dem->has_sea_floor)
            flood(dem, level, window, heights_m);
    }
    free(set.values);
    return read ? WK_OK
                : WK_FAIL(err, WK_ERR_INPUT, "%s: is damaged or cut short: %s", dem->path,
                          CPLGetLastErrorMsg());
}

static wk_status hold_level(wk_dem_level *level, wk_error *err)
{
    level->heights_m = calloc((size_t)level->columns * level->rows, sizeof(float));
    return level->heights_m ? WK_OK : WK_FAIL_MEMORY(err);
}

wk_status wk_dem_read_summary(wk_dem *dem, wk_error *err)
{
    const int most_cells = dem->role == WK_DEM_ALONE ? summary_cells : part_summary_cells;
    wk_dem_level *level = NULL;
    do {
        dem->summary = dem->level_count++;
        level = &dem->levels[dem->summary];
        *level = plan_level(dem, 1 << dem->summary);
    } while (1.0 * level->columns * level->rows > most_cells);
    if (level->overview < 0 && 1.0 * dem->columns * dem->rows > 5e8)
        wk_dem_note(dem, WK_NOTE_WARNING,
                    "%s: is large and has no overviews, so it is slow to read; gdaladdo -r average "
                    "adds them",
                    CPLGetFilename(dem->path));
    WK_TRY(hold_level(level, err));
    const int rows = divide_up(strip_rows, level->step);
    for (int y = 0; y < level->rows; y += rows) {
        const wk_dem_window strip = {0, y, level->columns, MIN(rows, level->rows - y)};
        WK_TRY(read_window(dem, level, strip, level->heights_m + y * level->columns, err));
    }
    GDALFlushCache(dem->dataset);
    return WK_OK;
}

wk_status wk_dem_reduce_summary(wk_dem *dem, wk_error *err)
{
    for (const wk_dem_level *fine = &dem->levels[dem->summary]; fine->columns > 1 || fine->rows > 1;
         fine++) {
        wk_dem_level *coarse = &dem->levels[dem->level_count++];
        *coarse = (wk_dem_level){.columns = divide_up(fine->columns, 2),
                                 .rows = divide_up(fine->rows, 2),
                                 .scale_x = 2.0 * fine->scale_x,
                                 .scale_y = 2.0 * fine->scale_y};
        WK_TRY(hold_level(coarse, err));
        reduce(fine->heights_m, fine->columns, fine->rows, 2, coarse->heights_m);
    }
    return WK_OK;
}

void wk_dem_shed_levels(wk_dem *dem)
{
    for (int i = dem->summary; dem->levels[i].columns * dem->levels[i].rows > shed_cells; i++) {
        free(dem->levels[i].heights_m);
        dem->levels[i].heights_m = NULL;
    }
    free(dem->dry);
    dem->dry = NULL;
}

const wk_dem_level *wk_dem_level_for(const wk_dem *dem, double cell_m)
{
    const double halvings = floor(log2(1.1 * cell_m / dem->resolution_m));
    return &dem->levels[(int)wk_clamp(halvings, 0.0, dem->level_count - 1)];
}

/* Copies columns from x on, which lie within the level, to rows of the window's width. */
static wk_status fetch_columns(wk_dem *dem, const wk_dem_level *level, wk_dem_window window, int x,
                               int columns, float *heights_m, wk_error *err)
{
    const int top = MIN(MAX(window.y, 0), level->rows - 1);
    const int bottom = MIN(MAX(window.y + window.rows - 1, 0), level->rows - 1);
    float *read_m = NULL;
    wk_status status = WK_OK;
    if (!level->heights_m) {
        const wk_dem_window inside = {x, top, columns, bottom - top + 1};
        read_m = calloc((size_t)inside.columns * inside.rows, sizeof(float));
        status = read_m ? read_window(dem, level, inside, read_m, err) : WK_FAIL_MEMORY(err);
    }
    for (int j = 0; j < window.rows && status == WK_OK; j++) {
        const int y = MIN(MAX(window.y + j, top), bottom);
        memcpy(heights_m + j * window.columns,
               read_m ? read_m + (y - top) * columns : level->heights_m + y * level->columns + x,
               sizeof(float) * columns);
    }
    free(read_m);
    return status;
}

wk_status wk_dem_fetch(wk_dem *dem, const wk_dem_level *level, wk_dem_window window,
                       float *heights_m, wk_error *err)
{
    const int turn = (int)lround(dem->turn_columns / level->scale_x);
    for (int done = 0; done < window.columns;) {
        int x = window.x + done, columns = 1;
        if (x >= 0 && x < level->columns)
            columns = MIN(window.columns - done, level->columns - x);
        else
            x = MIN(MAX(x < 0 ? x + turn : x - turn, 0), level->columns - 1);
        WK_TRY(fetch_columns(dem, level, window, x, columns, heights_m + done, err));
        done += columns;
    }
    return WK_OK;
}
