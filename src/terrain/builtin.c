/* A range in balance with its rivers: each point stands above the one it drains to by a slope that
 * falls with the area it drains (Flint's law). Growing the land upward from a valley, and then
 * again with the areas that this gives, soon settles into branching ridges. */
#include "terrain/builtin.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 320
#define POINTS (SIDE * SIDE)
#define CELL_M 90.0
#define HALF_M (0.5 * (SIDE - 1) * CELL_M)
#define FLOOR_M 250.0f
#define ROUNDS 4

/* The land grows by layers this thick: too thin for the order within one to matter. */
#define LAYER_M 0.25f
#define LAYERS 24000

/* The land is laid out with its valley along y, and then turned to this bearing: across the
 * sun of a summer afternoon. */
#define VALLEY_DEG 328.0
#define EYE_NORTH_M (-11.2e3)
#define EYE_HEIGHT_M 60.0
#define KNOLL_M 520.0

/* Far enough north for snow to lie on peaks that fair-weather clouds do not hide. */
static const wk_place centre = {58.0, 8.0};

typedef struct {
    float steepest[POINTS]; /* the slope of a hillside that no stream cuts */
    float slope[POINTS];
    float area[POINTS]; /* drained, in cells */
    bool is_outlet[POINTS];
    int drain[POINTS]; /* the point that each drains to; -1 until it is reached */
    int order[POINTS]; /* from low to high */
    int next[POINTS];  /* in the same layer */
    int first[LAYERS];
} growth;

/* From -1 to 1. */
static double random_at(int column, int row)
{
    uint32_t h = (uint32_t)column * 0x9e3779b1u + (uint32_t)row * 0x85ebca77u + 7919u;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 13) * 0x297a2d39u;
    return h / 2147483648.0 - 1.0;
}

/* The weight of a point this many cells away in a Catmull-Rom spline. */
static double spline_weight(double cells)
{
    const double x = fabs(cells);
    return x < 1.0 ? 1.0 + x * x * (1.5 * x - 2.5) : 0.5 * (2.0 - x) * (2.0 - x) * (1.0 - x);
}

static double waviness(double x, double y)
{
    const double left = floor(x), bottom = floor(y);
    double sum = 0.0;
    for (int k = 0; k < 4; k++)
        sum += random_at((int)left + k % 2, (int)bottom + k / 2) * fabs(1 - k % 2 - (x - left)) *
               fabs((k < 2) - (y - bottom));
    return sum;
}

static double bump(double x_m, double y_m, double radius_m)
{
    return exp(-(x_m * x_m + y_m * y_m) / (radius_m * radius_m));
}

/* A lake winds north from the eye toward a massif. */
static void lay_out(growth *g)
{
    for (int row = 0; row < SIDE; row++) {
        const double y_m = row * CELL_M - HALF_M;
        const double river_m = 550.0 * sin(y_m / 1300.0 + 4.0);
        const double half_width_m =
            fmin(fmin(0.2 * (-2200.0 - y_m), 700.0), y_m - EYE_NORTH_M + 1000.0);
        for (int column = 0; column < SIDE; column++) {
            const double x_m = column * CELL_M - HALF_M;
            const double large = waviness(x_m / 2600.0, y_m / 2600.0);
            const double small = waviness(x_m / 520.0 + 99.0, y_m / 520.0);
            const double massif = fmax(bump(x_m - 1300.0, y_m - 2500.0, 4200.0),
                                       0.75 * bump(x_m + 4500.0, y_m - 1000.0, 3000.0));
            const int i = row * SIDE + column;
            g->steepest[i] = (float)((0.52 + 0.8 * massif) * (1.0 + 0.3 * large + 0.3 * small) *
                                     (1.0 + 0.3 * random_at(column + 999, row)));
            g->is_outlet[i] =
                fabs(x_m - river_m) < half_width_m * (1.0 + 0.5 * small) ||
                (fmax(fabs(x_m), fabs(y_m)) > HALF_M - 3e3 * large - CELL_M && large > 0.2);
            g->slope[i] = g->steepest[i];
        }
    }
}

static void enqueue(growth *g, int point, float height_m)
{
    const int layer = (int)fminf((height_m - FLOOR_M) / LAYER_M, LAYERS - 1);
    g->next[point] = g->first[layer];
    g->first[layer] = point;
}

/* Each point drains to the first of its neighbours that the rising land reaches. */
static void grow(growth *g, float *heights_m)
{
    memset(g->first, -1, sizeof g->first);
    for (int i = 0; i < POINTS; i++) {
        g->drain[i] = g->is_outlet[i] ? i : -1;
        heights_m[i] = FLOOR_M;
        if (g->is_outlet[i])
            enqueue(g, i, FLOOR_M);
    }
    int count = 0;
    for (int layer = 0; layer < LAYERS; layer++) {
        while (g->first[layer] >= 0) {
            const int point = g->order[count++] = g->first[layer];
            g->first[layer] = g->next[point];
            for (int k = 0; k < 9; k++) {
                const int other = point + (k / 3 - 1) * SIDE + k % 3 - 1;
                if (other < 0 || other >= POINTS || abs(other % SIDE - point % SIDE) > 1 ||
                    g->drain[other] >= 0)
                    continue;
                g->drain[other] = point;
                heights_m[other] =
                    heights_m[point] + g->slope[other] * (float)CELL_M * (k & 1 ? 1.0f : 1.414f);
                enqueue(g, other, heights_m[other]);
            }
        }
    }
}

static void cut_streams(growth *g)
{
    for (int i = 0; i < POINTS; i++)
        g->area[i] = 1.0f;
    for (int n = POINTS - 1; n >= 0; n--) {
        const int i = g->order[n];
        g->area[g->drain[i]] += g->area[i];
        g->slope[i] = g->steepest[i] / sqrtf(1.0f + g->area[i] * (1.0f / 22.0f));
    }
}

/* The eye stands on a knoll in the valley, since clouds are reckoned from the ground beneath it. */
static void raise_knoll(float *heights_m)
{
    for (int row = 0; row < SIDE / 3; row++)
        for (int column = 0; column < SIDE; column++)
            heights_m[row * SIDE + column] +=
                (float)(KNOLL_M *
                        bump(column * CELL_M - HALF_M, row * CELL_M - HALF_M - EYE_NORTH_M, 500.0));
}

static float height_at(const float *heights_m, wk_offset at)
{
    const double x = (at.east_m + HALF_M) / CELL_M, y = (at.north_m + HALF_M) / CELL_M;
    if (!(x >= 1.0 && x < SIDE - 2 && y >= 1.0 && y < SIDE - 2))
        return NAN;
    const int left = (int)x - 1, bottom = (int)y - 1;
    double across[4], sum_m = 0.0;
    for (int i = 0; i < 4; i++)
        across[i] = spline_weight(x - (left + i));
    for (int j = 0; j < 4; j++) {
        const float *row_m = heights_m + (bottom + j) * SIDE + left;
        sum_m += spline_weight(y - (bottom + j)) * (across[0] * row_m[0] + across[1] * row_m[1] +
                                                    across[2] * row_m[2] + across[3] * row_m[3]);
    }
    return fmaxf((float)sum_m, FLOOR_M);
}

/* Over so small a land, the grid's plane and its own differ by a shift and a turn. */
static wk_status read_grid(void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    (void)err;
    const wk_place anchor = {grid->anchor_lat_deg, grid->anchor_lon_deg};
    const wk_offset middle = wk_project(anchor, centre);
    const double turn = (wk_plane_turn_deg(anchor, centre) + VALLEY_DEG) * WK_RAD_PER_DEG;
    const double c = cos(turn), s = sin(turn);
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const double x_m = grid->x_m + column * grid->cell_m - middle.east_m;
            const double y_m = grid->y_m + row * grid->cell_m - middle.north_m;
            *heights_m++ = height_at(user, (wk_offset){c * x_m - s * y_m, s * x_m + c * y_m});
        }
    }
    return WK_OK;
}

/* The offset is across and along the valley. */
static wk_camera view_from(const float *heights_m, wk_offset at, double height_m,
                           double heading_deg)
{
    const double c = cos(VALLEY_DEG * WK_RAD_PER_DEG), s = sin(VALLEY_DEG * WK_RAD_PER_DEG);
    const wk_place place = wk_unproject(
        centre, (wk_offset){c * at.east_m + s * at.north_m, c * at.north_m - s * at.east_m});
    const double ground_m = height_at(heights_m, at);
    return (wk_camera){.lat_deg = place.lat_deg,
                       .lon_deg = place.lon_deg,
                       .altitude_m = ground_m + height_m,
                       .ground_m = ground_m,
                       .heading_deg = heading_deg,
                       .pitch_deg = 6.0};
}

wk_status wk_builtin_terrain(wk_terrain_source *out, wk_camera views[2], wk_error *err)
{
    float *heights_m = malloc(sizeof(float) * POINTS);
    growth *g = malloc(sizeof *g);
    if (!heights_m || !g) {
        free(heights_m);
        free(g);
        return WK_FAIL_MEMORY(err);
    }
    lay_out(g);
    for (int round = 0; round < ROUNDS; round++) {
        grow(g, heights_m);
        cut_streams(g);
    }
    free(g);
    raise_knoll(heights_m);

    const wk_place south_west = wk_unproject(centre, (wk_offset){-1.4 * HALF_M, -1.4 * HALF_M});
    const wk_place north_east = wk_unproject(centre, (wk_offset){1.4 * HALF_M, 1.4 * HALF_M});
    *out = (wk_terrain_source){.read = read_grid,
                               .release = free,
                               .user = heights_m,
                               .name = "the built-in terrain",
                               .south_deg = south_west.lat_deg,
                               .north_deg = north_east.lat_deg,
                               .west_deg = south_west.lon_deg,
                               .east_deg = north_east.lon_deg,
                               .resolution_m = CELL_M};

    views[0] = view_from(heights_m, (wk_offset){0.0, EYE_NORTH_M}, EYE_HEIGHT_M, VALLEY_DEG);
    views[1] = view_from(heights_m, (wk_offset){100.0, -8000.0}, 6.0, VALLEY_DEG + 7.0);
    return WK_OK;
}
