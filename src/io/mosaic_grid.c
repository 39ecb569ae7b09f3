/* Joining the parts of a mosaic on a grid, a block at a time. Each point takes the first tier that
 * has data there, and within it the part that it lies in, or a blend of those whose rims meet. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/mosaic.h"
#include "terrain/scroll.h"

#define BLOCK_POINTS (WK_BLOCK_SIDE * WK_BLOCK_SIDE)
#define LEAST_M_PER_DEG 110e3

/* Of grids coarser than this, no part is opened for the sake of its rim alone. */
#define WIDEST_RIM_M 1000.0

/* With less weight than this, a point is left to a coarser tier. A corner has a quarter. */
#define LEAST_WEIGHT 0.2f
#define FINISHED INFINITY

typedef struct {
    wk_mosaic *mosaic;
    wk_grid grid;
    double coarsest_m; /* of parts that are wanted */
    wk_place middle;
    double radius_m;
    int unfinished; /* points whose weight is not FINISHED */
    bool is_touched;
    float heights_m[BLOCK_POINTS], weights[BLOCK_POINTS];
    float part_m[BLOCK_POINTS], part_weights[BLOCK_POINTS];
} block;

static int points_of(const block *b)
{
    return b->grid.columns * b->grid.rows;
}

static wk_box box_about(wk_place middle, double radius_m)
{
    const double lat_deg = radius_m / LEAST_M_PER_DEG;
    const double narrowing = cos(fmin(fabs(middle.lat_deg) + lat_deg, 90.0) * WK_RAD_PER_DEG);
    const double lon_deg = lat_deg < 180.0 * narrowing ? lat_deg / narrowing : 180.0;
    return (wk_box){middle.lat_deg - lat_deg, middle.lat_deg + lat_deg, middle.lon_deg - lon_deg,
                    middle.lon_deg + lon_deg};
}

static bool overlap(const wk_box *a, const wk_box *b)
{
    if (a->north_deg < b->south_deg || b->north_deg < a->south_deg)
        return false;
    const double apart_deg = 0.5 * (a->west_deg + a->east_deg - b->west_deg - b->east_deg);
    return 2.0 * fabs(remainder(apart_deg, 360.0)) <=
           a->east_deg - a->west_deg + b->east_deg - b->west_deg;
}

/* A running mean, which keeps level water exactly level. */
static void blend_part(block *b)
{
    for (int i = 0; i < points_of(b); i++) {
        if (b->weights[i] == FINISHED || isnan(b->part_m[i]))
            continue;
        const float weight = b->part_weights[i];
        if (weight == 1.0f || b->weights[i] == 0.0f)
            b->heights_m[i] = b->part_m[i];
        else
            b->heights_m[i] += (b->part_m[i] - b->heights_m[i]) * weight / (b->weights[i] + weight);
        b->weights[i] = weight == 1.0f ? FINISHED : b->weights[i] + weight;
        b->unfinished -= weight == 1.0f;
        b->is_touched = true;
    }
}

/* A faint rim stays only if no other tier replaces it. */
static void close_tier(block *b)
{
    for (int i = 0; i < points_of(b) && b->unfinished > 0; i++) {
        if (b->weights[i] == FINISHED)
            continue;
        b->weights[i] = b->weights[i] >= LEAST_WEIGHT ? FINISHED : 0.0f;
        b->unfinished -= b->weights[i] == FINISHED;
    }
}

/* Sea fills only what no rim has reached, so it never drags down the land beside it. */
static void add_sea(block *b, const wk_box *sea, const wk_box *around)
{
    const bool holds_all = around->south_deg >= sea->south_deg &&
                           around->north_deg <= sea->north_deg &&
                           around->west_deg >= sea->west_deg && around->east_deg <= sea->east_deg;
    for (int i = 0; i < points_of(b); i++) {
        if (!isnan(b->heights_m[i]))
            continue;
        const int row = i / b->grid.columns;
        wk_place at = b->middle;
        if (!holds_all)
            wk_grid_position(&b->grid, i % b->grid.columns, row, &at.lat_deg, &at.lon_deg);
        if (holds_all || overlap(sea, &(wk_box){at.lat_deg, at.lat_deg, at.lon_deg, at.lon_deg}))
            b->heights_m[i] = 0.0f;
    }
}

static wk_status add_part(block *b, wk_mosaic_part *part, const wk_box *around, wk_error *err)
{
    WK_TRY(wk_mosaic_ready(b->mosaic, part, b->grid.cell_m, err));
    if (part->is_sea)
        add_sea(b, &part->box, around);
    if (part->is_sea || part->dem->resolution_m > b->coarsest_m)
        return WK_OK;
    const wk_status status = wk_dem_fill_grid(part->dem, &b->grid, b->part_m, b->part_weights, err);
    WK_TRY(wk_mosaic_check(b->mosaic, part, status, err));
    blend_part(b);
    return WK_OK;
}

/* A pyramid's is taken at the anchor, so that a scene changes zoom only from level to level. */
static double resolution_of(const block *b, int tier)
{
    const wk_mosaic *mosaic = b->mosaic;
    return mosaic->parts[mosaic->tiers[tier].first].resolution_m *
           (mosaic->is_pyramid ? cos(b->grid.anchor_lat_deg * WK_RAD_PER_DEG) : 1.0);
}

static wk_status add_tier(block *b, int tier, wk_error *err)
{
    wk_mosaic *mosaic = b->mosaic;
    const double resolution_m = resolution_of(b, tier);
    if (b->unfinished == 0 || resolution_m > b->coarsest_m)
        return WK_OK;
    const double rim_m = fmax(resolution_m, fmin(b->grid.cell_m, WIDEST_RIM_M));
    const wk_box around = box_about(b->middle, b->radius_m + rim_m);
    for (int i = mosaic->tiers[tier].first; i < mosaic->tiers[tier].end && b->unfinished > 0;) {
        const int group = i / WK_GROUP_PARTS;
        const int end = MIN((group + 1) * WK_GROUP_PARTS, mosaic->tiers[tier].end);
        if (!overlap(&mosaic->groups[group], &around))
            i = end;
        for (; i < end && b->unfinished > 0; i++)
            if (overlap(&mosaic->parts[i].box, &around))
                WK_TRY(add_part(b, &mosaic->parts[i], &around, err));
    }
    close_tier(b);
    return WK_OK;
}

static wk_status fill_block(block *b, wk_error *err)
{
    const wk_grid *grid = &b->grid;
    const double x = 0.5 * (grid->columns - 1), y = 0.5 * (grid->rows - 1);
    wk_grid_position(grid, x, y, &b->middle.lat_deg, &b->middle.lon_deg);
    b->radius_m = hypot(x, y) * grid->cell_m;
    b->unfinished = points_of(b);
    b->is_touched = false;
    for (int i = 0; i < points_of(b); i++) {
        b->heights_m[i] = NAN;
        b->weights[i] = 0.0f;
    }
    /* Of a pyramid, the coarsest zoom that is fine enough. Finer ones are many tiles, so they are
     * a last resort. */
    const int count = b->mosaic->tier_count;
    int best = 0;
    while (b->mosaic->is_pyramid && best + 1 < count &&
           resolution_of(b, best + 1) <= 1.1 * grid->cell_m)
        best++;
    for (int tier = best; tier < count; tier++)
        WK_TRY(add_tier(b, tier, err));
    for (int tier = best - 1; tier >= 0 && !b->is_touched; tier--)
        WK_TRY(add_tier(b, tier, err));
    return WK_OK;
}

wk_status wk_mosaic_fill_grid(wk_mosaic *mosaic, const wk_grid *grid, bool is_level,
                              float *heights_m, wk_error *err)
{
    block *b = calloc(1, sizeof *b);
    if (!b)
        return WK_FAIL_MEMORY(err);
    b->mosaic = mosaic;
    b->coarsest_m =
        is_level && grid->cell_m < WK_TOP_CELL_M ? grid->cell_m / WK_FINEST_READ : INFINITY;
    const int side = wk_block_side(grid->cell_m);
    wk_status status = WK_OK;
    for (int y = 0; y < grid->rows && status == WK_OK; y += side) {
        for (int x = 0; x < grid->columns && status == WK_OK; x += side) {
            b->grid = *grid;
            b->grid.x_m += x * grid->cell_m;
            b->grid.y_m += y * grid->cell_m;
            b->grid.columns = MIN(side, grid->columns - x);
            b->grid.rows = MIN(side, grid->rows - y);
            status = fill_block(b, err);
            for (int j = 0; j < b->grid.rows; j++)
                memcpy(heights_m + (size_t)(y + j) * grid->columns + x,
                       b->heights_m + j * b->grid.columns, sizeof(float) * b->grid.columns);
        }
    }
    free(b);
    return status;
}
