#include "terrain/surround.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "base/select.h"
#include "device/loans.h"

#include <stdlib.h>
#include <string.h>

#define SIDE SURROUND_SIDE
#define POINTS (SIDE * SIDE)
#define FADE_M 40e3
#define HILL_M_PER_SLOPE 4500.0 /* for the hills that found_terrain invents */

/* Data wider than this is surveyed in a window, so that the work does not grow with it. */
#define WIDEST_WHOLE_M 768e3
#define WINDOW_CELL_M 3000.0
#define WINDOW_STEP_CELLS 16

/* Data of the whole Earth has no edge to continue, so a small window does. Mountains this much
 * above the low ground are then looked for beyond it. */
#define EARTH_CELL_M 768.0
#define UNSURVEYED_RISE_M 3000.0

/* Of a mountain 1,000 m high, with the sun 1.4 degrees up. */
#define SHADOW_REACH_M 40e3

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

static bool is_large(const wk_world *world)
{
    return enclose(world).cell_m * SIDE > WIDEST_WHOLE_M;
}

static bool covers_earth(const wk_terrain_source *source)
{
    return source->north_deg - source->south_deg > 179.0 &&
           source->east_deg - source->west_deg > 359.0;
}

/* Its points are whole cells from the anchor, so a step leaves the land near the eye as it was. */
static wk_grid window_about(const wk_world *world, double x_m, double y_m)
{
    const double cell_m = covers_earth(world->terrain) ? EARTH_CELL_M : WINDOW_CELL_M;
    const double step_m = WINDOW_STEP_CELLS * cell_m;
    return (wk_grid){.anchor_lat_deg = world->anchor_lat_deg,
                     .anchor_lon_deg = world->anchor_lon_deg,
                     .x_m = round(x_m / step_m) * step_m - 0.5 * SIDE * cell_m,
                     .y_m = round(y_m / step_m) * step_m - 0.5 * SIDE * cell_m,
                     .cell_m = cell_m,
                     .columns = SIDE,
                     .rows = SIDE};
}

wk_grid wk_surround_grid(const wk_world *world, const wk_footprint *view)
{
    return is_large(world) ? window_about(world, view->eye_x_m, view->eye_y_m) : enclose(world);
}

/* Of the nine points around one, number k; -1 outside the grid. */
static int neighbour(int point, int k)
{
    const int column = point % SIDE + k % 3 - 1, row = point / SIDE + k / 3 - 1;
    return column < 0 || column >= SIDE || row < 0 || row >= SIDE ? -1 : row * SIDE + column;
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
    out->has_land = count > 0;
    if (count == 0)
        return;
    out->low_m = wk_select(room, (int)count, (int)(count / 20));
    out->high_m = wk_select(room, (int)count, (int)count - 1);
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

/* Leaves the grid's heights in the first plane. The measures that shape invented land are taken
 * about the anchor, or it would change at each step of a window. */
static wk_status read_heights(const wk_world *world, wk_surround *out, wk_error *err)
{
    const wk_terrain_source *source = world->terrain;
    float *heights_m = out->planes[0];
    const wk_grid home = out->is_window ? window_about(world, 0.0, 0.0) : out->grid;
    WK_TRY(source->read(source->user, &home, heights_m, err));
    measure(heights_m, out->planes[1], out);
    if (home.x_m != out->grid.x_m || home.y_m != out->grid.y_m)
        WK_TRY(source->read(source->user, &out->grid, heights_m, err));
    out->peak_m = fmax(out->high_m, out->low_m + (covers_earth(source) ? UNSURVEYED_RISE_M : 0.0));
    for (int i = 0; i < POINTS && out->is_window; i++) {
        out->peak_m = isfinite(heights_m[i]) ? fmax(out->peak_m, heights_m[i]) : out->peak_m;
        out->has_sea |= heights_m[i] == 0.0f;
    }
    return WK_OK;
}

wk_status wk_surround_survey(wk_device *device, const wk_world *world, const wk_footprint *view,
                             wk_surround *out, wk_error *err)
{
    const double ground_m = world->camera.ground_m;
    out->grid = wk_surround_grid(world, view);
    out->is_window = is_large(world);
    out->low_m = out->high_m = isfinite(ground_m) ? ground_m : 0.0;
    out->has_sea = false;
    WK_TRY(read_heights(world, out, err));
    const float *heights_m = out->planes[0];
    spread *s = wk_device_borrow_zeros(device, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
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
    wk_device_give_back(device, s);
    return WK_OK;
}

/* The south-west and north-east corners of where the data may lie. */
static void bound_data(const wk_surround *surround, double cell_m, wk_offset corners[2])
{
    /* The bounds are from a few points, and cells at the edge reach past them. */
    const wk_grid *grid = &surround->grid;
    const double side_m = SIDE * grid->cell_m;
    const double inset_m = FADE_M - 0.01 * side_m - (VOID_REACH + 2) * cell_m;
    corners[0] = (wk_offset){grid->x_m + inset_m, grid->y_m + inset_m};
    corners[1] = (wk_offset){grid->x_m + side_m - inset_m, grid->y_m + side_m - inset_m};
}

/* Likewise of the ground in sight, and that which may shade it. */
static void bound_view(const wk_footprint *view, double sight_m, wk_offset corners[2])
{
    const double reach_m = view->map_radius_m > 0.0 ? 0.0 : sight_m;
    const double margin_m = 1.5 * view->map_radius_m + SHADOW_REACH_M;
    corners[0] = (wk_offset){view->eye_x_m - view->west * reach_m - margin_m,
                             view->eye_y_m - view->south * reach_m - margin_m};
    corners[1] = (wk_offset){view->eye_x_m + view->east * reach_m + margin_m,
                             view->eye_y_m + view->north * reach_m + margin_m};
}

wk_grid wk_surround_crop(const wk_surround *surround, const wk_footprint *view, double sight_m,
                         wk_grid grid)
{
    wk_offset at[2];
    if (surround->is_window)
        bound_view(view, sight_m, at);
    else
        bound_data(surround, grid.cell_m, at);
    const double left = wk_clamp(floor((at[0].east_m - grid.x_m) / grid.cell_m), 0.0, grid.columns);
    const double right =
        wk_clamp(ceil((at[1].east_m - grid.x_m) / grid.cell_m), left, grid.columns);
    const double bottom = wk_clamp(floor((at[0].north_m - grid.y_m) / grid.cell_m), 0.0, grid.rows);
    const double top = wk_clamp(ceil((at[1].north_m - grid.y_m) / grid.cell_m), bottom, grid.rows);
    grid.anchor_lat_deg = surround->grid.anchor_lat_deg;
    grid.anchor_lon_deg = surround->grid.anchor_lon_deg;
    grid.x_m += left * grid.cell_m;
    grid.y_m += bottom * grid.cell_m;
    grid.columns = (int)(right - left);
    grid.rows = (int)(top - bottom);
    return grid;
}
