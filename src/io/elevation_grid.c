/* Resampling an elevation file to a grid. The grid is cut into patches small enough for positions
 * to be interpolated across them, and each patch fetches only the cells under it. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/elevation.h"

enum {
    patch_side = 64,
    window_cells = 1 << 16
};

/* How far an interpolated position may stray, in cells of the level that is read. */
static const double tolerance_cells = 0.02;

typedef float four __attribute__((vector_size(16)));

typedef struct {
    wk_dem *dem;
    const wk_dem_level *level;
    const wk_grid *grid;
    float *heights_m;
    float *weights; /* may be NULL */
    float *window_m;
    wk_dem_point rim; /* how far the data reaches past its edge */
} job;

/* Points of the grid, and where its corners fall in the file. */
typedef struct {
    wk_dem_window points;
    wk_dem_point corners[2][2]; /* by row, then column */
    wk_dem_point low, high;     /* a box around all of it */
    double stray_cells;         /* infinite if part of it cannot be transformed */
} patch;

/* Catmull-Rom weights: the curve passes through the data with a continuous slope. */
static four cubic_weights(float t)
{
    const four a = {-0.5f, 1.5f, -1.5f, 0.5f}, b = {1.0f, -2.5f, 2.0f, -0.5f};
    const four c = {-0.5f, 0.0f, 0.5f, 0.0f}, d = {0.0f, 1.0f, 0.0f, 0.0f};
    return ((a * t + b) * t + c) * t + d;
}

static four load(const float *from)
{
    four values;
    memcpy(&values, from, sizeof values);
    return values;
}

static inline float cubic(const float *cell, int stride, float tx, float ty)
{
    const four wy = cubic_weights(ty);
    const float *left = cell - 1;
    /* Summing differences keeps rounding small on high ground. */
    const four middle = load(left);
    const four column = middle - cell[0] + (load(left - stride) - middle) * wy[0] +
                        (load(left + stride) - middle) * wy[2] +
                        (load(left + 2 * stride) - middle) * wy[3];
    const four terms = column * cubic_weights(tx);
    return cell[0] + ((terms[0] + terms[1]) + (terms[2] + terms[3]));
}

/* Beside sea or voids, where a cubic would ring. Either begins midway between two cells, and land
 * falls to the shore without a step. */
static float sample_at_border(const float *cell, int stride, float tx, float ty)
{
    const float heights_m[4] = {cell[0], cell[1], cell[stride], cell[stride + 1]};
    const float weights[4] = {(1.0f - tx) * (1.0f - ty), tx * (1.0f - ty), (1.0f - tx) * ty,
                              tx * ty};
    float known = 0.0f, land = 0.0f, sum_m = 0.0f;
    for (int i = 0; i < 4; i++) {
        if (isnan(heights_m[i]))
            continue;
        known += weights[i];
        land += heights_m[i] != 0.0f ? weights[i] : 0.0f;
        sum_m += heights_m[i] * weights[i];
    }
    if (known < 0.5f)
        return NAN;
    return 2.0f * land <= known ? 0.0f : sum_m / land * (2.0f * land / known - 1.0f);
}

/* Between cell and its next neighbours in the row and in the column. */
static inline float sample(const float *cell, int stride, float tx, float ty)
{
    const float a = cell[0], b = cell[1], c = cell[stride], d = cell[stride + 1];
    if ((a == b) & (a == c) & (a == d))
        return a; /* seas and lakes stay level */
    const float height_m = cubic(cell, stride, tx, ty);
    return isnan(height_m) || a * b * (c * d) == 0.0f ? sample_at_border(cell, stride, tx, ty)
                                                      : height_m;
}

static wk_dem_point between(wk_dem_point a, wk_dem_point b, double t)
{
    return (wk_dem_point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

/* Transforms three by three points, and sees how far they stray from what the corners predict. */
static patch survey(const job *work, wk_dem_window points)
{
    patch part = {.points = points, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    wk_dem_point found[3][3];
    double narrowing = 0.0; /* of cells of longitude toward a pole */
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            if (i + j > 0 && points.columns * points.rows == 1) {
                found[j][i] = found[0][0];
                continue;
            }
            wk_place place;
            wk_grid_position(work->grid, points.x + 0.5 * i * (points.columns - 1),
                             points.y + 0.5 * j * (points.rows - 1), &place.lat_deg,
                             &place.lon_deg);
            const wk_dem_point at = found[j][i] = wk_dem_point_at(work->dem, place);
            part.low = (wk_dem_point){fmin(part.low.x, at.x), fmin(part.low.y, at.y)};
            part.high = (wk_dem_point){fmax(part.high.x, at.x), fmax(part.high.y, at.y)};
            narrowing = fmax(narrowing, cos(place.lat_deg * WK_RAD_PER_DEG));
        }
    }
    narrowing = work->dem->frame == WK_DEM_DEGREES ? narrowing : 1.0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            part.corners[j / 2][i / 2] = found[j & 2][i & 2];
            const wk_dem_point guess = between(between(found[0][0], found[0][2], 0.5 * i),
                                               between(found[2][0], found[2][2], 0.5 * i), 0.5 * j);
            const double stray =
                hypot((guess.x - found[j][i].x) * narrowing, guess.y - found[j][i].y);
            part.stray_cells = isnan(stray) ? INFINITY : fmax(part.stray_cells, stray);
        }
    }
    return part;
}

static bool misses_data(const job *work, const patch *part)
{
    const wk_dem *dem = work->dem;
    const double margin = (isinf(part->stray_cells) ? dem->columns : 2.0 * part->stray_cells) +
                          fmax(work->rim.x, work->rim.y);
    return part->high.x < -margin || part->low.x > dem->columns + margin ||
           part->high.y < -margin || part->low.y > dem->rows + margin;
}

/* The cells of the level that a patch needs: two more each way for the cubic. */
static wk_dem_window window_under(const job *work, const patch *part)
{
    const wk_dem *dem = work->dem;
    const int left = (int)(wk_clamp(part->low.x, 0.0, dem->columns) / work->level->scale_x);
    const int right = (int)(wk_clamp(part->high.x, 0.0, dem->columns) / work->level->scale_x);
    const int top = (int)(wk_clamp(part->low.y, 0.0, dem->rows) / work->level->scale_y);
    const int bottom = (int)(wk_clamp(part->high.y, 0.0, dem->rows) / work->level->scale_y);
    return (wk_dem_window){left - 2, top - 2, right - left + 5, bottom - top + 5};
}

/* The weight of a position along an axis. Moves one in the rim to the last cell's middle. */
static inline float weigh(double *at, double length, double rim)
{
    const double inside = *at < length - *at ? *at : length - *at;
    if (inside >= rim)
        return 1.0f;
    if (!(inside > -rim))
        return 0.0f;
    *at = wk_clamp(*at, rim, length - rim);
    return (float)(0.5 + 0.5 * inside / rim);
}

static void resample(const job *work, const patch *part, wk_dem_window window)
{
    const wk_dem_window points = part->points;
    const double width = work->dem->columns, height = work->dem->rows;
    const double per_x = 1.0 / work->level->scale_x, per_y = 1.0 / work->level->scale_y;
    const double left = window.x + 0.5, top = window.y + 0.5;
    const double per_column = 1.0 / MAX(points.columns - 1, 1);
    for (int j = 0; j < points.rows; j++) {
        const double down = 1.0 * j / MAX(points.rows - 1, 1);
        const wk_dem_point first = between(part->corners[0][0], part->corners[1][0], down);
        const wk_dem_point last = between(part->corners[0][1], part->corners[1][1], down);
        const size_t start = (size_t)(points.y + j) * work->grid->columns + points.x;
        float *row_m = work->heights_m + start;
        for (int i = 0; i < points.columns; i++) {
            wk_dem_point at = between(first, last, i * per_column);
            const float weight =
                weigh(&at.x, width, work->rim.x) * weigh(&at.y, height, work->rim.y);
            if (weight == 0.0f)
                continue;
            if (work->weights)
                work->weights[start + i] = weight;
            const float x = (float)(at.x * per_x - left), y = (float)(at.y * per_y - top);
            const int column = (int)x, row = (int)y;
            row_m[i] = sample(work->window_m + row * window.columns + column, window.columns,
                              x - (float)column, y - (float)row);
        }
    }
}

static wk_status fill_patches(const job *work, wk_dem_window points, int side, wk_error *err);

static wk_status fill_patch(const job *work, wk_dem_window points, wk_error *err)
{
    const patch part = survey(work, points);
    if (misses_data(work, &part))
        return WK_OK;
    const wk_dem_window window = window_under(work, &part);
    const int side = MAX(points.columns, points.rows);
    if (side > 1 && (part.stray_cells > tolerance_cells * work->level->scale_y ||
                     1.0 * window.columns * window.rows > window_cells))
        return fill_patches(work, points, side > 4 ? (side + 1) / 2 : 1, err);
    WK_TRY(wk_dem_fetch(work->dem, work->level, window, work->window_m, err));
    resample(work, &part, window);
    return WK_OK;
}

static wk_status fill_patches(const job *work, wk_dem_window points, int side, wk_error *err)
{
    for (int y = 0; y < points.rows; y += side) {
        for (int x = 0; x < points.columns; x += side) {
            const wk_dem_window part = {points.x + x, points.y + y, MIN(side, points.columns - x),
                                        MIN(side, points.rows - y)};
            WK_TRY(fill_patch(work, part, err));
        }
    }
    return WK_OK;
}

wk_status wk_dem_fill_grid(wk_dem *dem, const wk_grid *grid, float *heights_m, float *weights,
                           wk_error *err)
{
    job work = {.dem = dem,
                .level = wk_dem_level_for(dem, grid->cell_m),
                .grid = grid,
                .heights_m = heights_m,
                .weights = weights,
                .window_m = malloc(sizeof(float) * window_cells)};
    if (weights)
        work.rim = (wk_dem_point){
            dem->turn_columns > 0.0 ? 0.0 : 0.5 * fmin(work.level->scale_x, dem->columns),
            0.5 * fmin(work.level->scale_y, dem->rows)};
    if (!work.window_m)
        return WK_FAIL_MEMORY(err);
    for (size_t i = 0; i < (size_t)grid->columns * grid->rows; i++)
        heights_m[i] = NAN;
    const wk_status status =
        fill_patches(&work, (wk_dem_window){0, 0, grid->columns, grid->rows}, patch_side, err);
    free(work.window_m);
    return status;
}
