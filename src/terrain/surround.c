#include "terrain/surround.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

#define SIDE SURROUND_SIDE
#define POINTS (SIDE * SIDE)
#define FADE_M 40e3
#define HILL_M_PER_SLOPE 4500.0 /* for the hills that found_terrain invents */
#define FARTHEST_M 1500e3       /* from the anchor; past the horizon of any camera */

/* The planes that are carried out from the data. */
enum {
    HEIGHT, /* above the low ground */
    SEA,    /* 1 or 0 */
    SLOPE,  /* the mean nearby */
    SURROUND_FIELDS
};

typedef struct {
    float fields[SURROUND_FIELDS][POINTS];
    float away_m[POINTS]; /* from the data */
    float room[POINTS];
    int queue[POINTS];
} spread;

/* A square on the anchor's plane around the data and its margin. */
static wk_grid enclose(const wk_world *world)
{
    const wk_terrain_source *source = world->terrain;
    const wk_place anchor = {world->anchor_lat_deg, world->anchor_lon_deg};
    const int steps = 16;
    /* The anchor is in or beside the data, which may wrap all the way around it. */
    wk_offset low = {0.0, 0.0}, high = {0.0, 0.0};
    for (int j = 0; j <= steps; j++) {
        for (int i = 0; i <= steps; i++) {
            const wk_place place = {
                source->south_deg + (source->north_deg - source->south_deg) * j / steps,
                source->west_deg + (source->east_deg - source->west_deg) * i / steps};
            const wk_offset at = wk_project(anchor, place);
            low = (wk_offset){fmin(low.east_m, at.east_m), fmin(low.north_m, at.north_m)};
            high = (wk_offset){fmax(high.east_m, at.east_m), fmax(high.north_m, at.north_m)};
        }
    }
    low = (wk_offset){fmax(low.east_m, -FARTHEST_M), fmax(low.north_m, -FARTHEST_M)};
    high = (wk_offset){fmin(high.east_m, FARTHEST_M), fmin(high.north_m, FARTHEST_M)};
    const double side_m = fmax(high.east_m - low.east_m, high.north_m - low.north_m) + 2.0 * FADE_M;
    const double cell_m = side_m / SIDE;
    /* One point lies in the middle of the data, however small that is. */
    return (wk_grid){.anchor_lat_deg = anchor.lat_deg,
                     .anchor_lon_deg = anchor.lon_deg,
                     .x_m = 0.5 * (low.east_m + high.east_m - side_m),
                     .y_m = 0.5 * (low.north_m + high.north_m - side_m),
                     .cell_m = cell_m,
                     .columns = SIDE,
                     .rows = SIDE};
}

/* Of the nine points around one, number k; -1 outside the grid. */
static int neighbour(int point, int k)
{
    const int column = point % SIDE + k % 3 - 1, row = point / SIDE + k / 3 - 1;
    return column < 0 || column >= SIDE || row < 0 || row >= SIDE ? -1 : row * SIDE + column;
}

static int compare_floats(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* The low ground is the height that a twentieth of the land lies below. */
static void measure(const float *heights_m, float *room, wk_surround *out)
{
    size_t count = 0, level = 0;
    for (int i = 0; i < POINTS; i++) {
        out->has_sea |= heights_m[i] == 0.0f;
        if (!isfinite(heights_m[i]) || heights_m[i] == 0.0f)
            continue;
        room[count++] = heights_m[i];
        level +=
            i > SIDE && heights_m[i] == heights_m[i - 1] && heights_m[i] == heights_m[i - SIDE];
    }
    out->is_mostly_level = 4 * level >= count;
    if (count == 0)
        return;
    qsort(room, count, sizeof *room, compare_floats);
    out->low_m = room[count / 20];
    out->high_m = room[count - 1];
}

static float mean_slope(const float *heights_m, int point, double cell_m)
{
    const int reach = 3, column = point % SIDE, row = point / SIDE;
    if (column < reach || column >= SIDE - reach || row < reach || row >= SIDE - reach)
        return 0.0f;
    float sum_m = 0.0f, count = 0.0f;
    for (int j = -reach; j < reach; j++) {
        for (int i = -reach; i < reach; i++) {
            const float *at_m = heights_m + point + j * SIDE + i;
            const float rise_m = fabsf(at_m[1] - *at_m) + fabsf(at_m[SIDE] - *at_m);
            sum_m += isfinite(rise_m) ? rise_m : 0.0f;
            count += isfinite(rise_m) ? 1.0f : 0.0f;
        }
    }
    return (float)(0.25 * WK_PI * sum_m / (fmax(count, 1.0) * cell_m));
}

/* Ring by ring, gives each point without data the mean of its neighbours nearer to the data. */
static void carry_outward(spread *s, int count, double cell_m)
{
    for (int next = 0; next < count; next++) {
        const int point = s->queue[next];
        const bool is_void = s->away_m[point] > 0.0f;
        float sums[SURROUND_FIELDS] = {0}, nearer = 0.0f, away_m = INFINITY;
        for (int k = 0; k < 9; k++) {
            const int other = neighbour(point, k);
            if (other < 0)
                continue;
            if (isnan(s->away_m[other])) {
                s->away_m[other] = INFINITY;
                s->queue[count++] = other;
            } else if (is_void && isfinite(s->away_m[other])) {
                away_m = fminf(away_m, s->away_m[other] + (float)cell_m * (k & 1 ? 1.0f : 1.414f));
                for (int field = 0; field < SURROUND_FIELDS; field++)
                    sums[field] += s->fields[field][other];
                nearer++;
            }
        }
        for (int field = 0; is_void && field < SURROUND_FIELDS; field++)
            s->fields[field][point] = sums[field] / nearer;
        s->away_m[point] = is_void ? away_m : 0.0f;
    }
}

/* Diffusion, with the data held fixed, takes out the streaks that carrying leaves. */
static void relax(float *field, const float *away_m)
{
    for (int pass = 0; pass < 12; pass++)
        for (int row = 1; row < SIDE - 1; row++)
            for (int colour = 1; colour <= 2; colour++)
                for (int i = row * SIDE + colour; i < (row + 1) * SIDE - 1; i += 2)
                    if (away_m[i] > 0.0f)
                        field[i] = 0.25f * (field[i - 1] + field[i + 1] + field[i - SIDE] +
                                            field[i + SIDE]);
}

static double ramp(double x, double length)
{
    const double t = wk_clamp(x / length, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

/* The edge gives way to hills that are about as high and as steep, and those to gentle ones. */
static void compose(const spread *s, wk_surround *out)
{
    const double gentle_m = fmin(0.12 * (out->high_m - out->low_m), 350.0);
    for (int i = 0; i < POINTS; i++) {
        const double edge_m = s->fields[HEIGHT][i], sea = s->fields[SEA][i];
        const double left = 1.0 - ramp(s->away_m[i], FADE_M), hilly = ramp(s->away_m[i], 3.5e3);
        const double rugged_m =
            fmin(s->fields[SLOPE][i] * HILL_M_PER_SLOPE, 0.6 * (out->high_m - out->low_m));
        const double hills_m = hilly * (gentle_m + (rugged_m - gentle_m) * left);
        const double land_m =
            out->low_m + fmax(edge_m * left - 0.6 * hills_m, fmin(edge_m * left, 0.0));
        out->planes[0][i] = (float)(land_m - sea * (land_m + 1.0 + 0.6 * hills_m) * 1.02);
        out->planes[1][i] = (float)(hills_m * (1.0 - 0.7 * sea));
    }
}

wk_status wk_surround_survey(const wk_world *world, wk_surround *out, wk_error *err)
{
    const double ground_m = world->camera.ground_m;
    out->grid = enclose(world);
    out->margin_m = FADE_M;
    out->low_m = out->high_m = isfinite(ground_m) ? ground_m : 0.0;
    out->has_sea = false;
    float *heights_m = out->planes[0];
    WK_TRY(world->terrain->read(world->terrain->user, &out->grid, heights_m, err));
    spread *s = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    measure(heights_m, s->room, out);
    int count = 0;
    for (int i = 0; i < POINTS; i++) {
        s->away_m[i] = NAN;
        if (!isfinite(heights_m[i]))
            continue;
        s->away_m[i] = 0.0f;
        s->fields[HEIGHT][i] = heights_m[i] - (float)out->low_m;
        s->fields[SEA][i] = heights_m[i] == 0.0f ? 1.0f : 0.0f;
        s->fields[SLOPE][i] = mean_slope(heights_m, i, out->grid.cell_m);
        s->queue[count++] = i;
    }
    carry_outward(s, count, out->grid.cell_m);
    for (int field = 0; field < SURROUND_FIELDS; field++)
        relax(s->fields[field], s->away_m);
    compose(s, out);
    free(s);
    return WK_OK;
}

wk_grid wk_surround_crop(const wk_surround *surround, wk_grid grid)
{
    /* The bounds are from a few points, and cells at the edge reach past them. */
    const double side_m = SIDE * surround->grid.cell_m;
    const double inset_m = surround->margin_m - 0.01 * side_m - (VOID_REACH + 2) * grid.cell_m;
    const double x_m = surround->grid.x_m - grid.x_m, y_m = surround->grid.y_m - grid.y_m;
    const double left = wk_clamp(floor((x_m + inset_m) / grid.cell_m), 0.0, grid.columns);
    const double right = wk_clamp(ceil((x_m + side_m - inset_m) / grid.cell_m), left, grid.columns);
    const double bottom = wk_clamp(floor((y_m + inset_m) / grid.cell_m), 0.0, grid.rows);
    const double top = wk_clamp(ceil((y_m + side_m - inset_m) / grid.cell_m), bottom, grid.rows);
    grid.anchor_lat_deg = surround->grid.anchor_lat_deg;
    grid.anchor_lon_deg = surround->grid.anchor_lon_deg;
    grid.x_m += left * grid.cell_m;
    grid.y_m += bottom * grid.cell_m;
    grid.columns = (int)(right - left);
    grid.rows = (int)(top - bottom);
    return grid;
}
