/* Candidates are fixed to the ground, and each has its own luck for a flash. So the choice holds
 * from frame to frame, while the camera moves and the clouds drift. */
#include "lightning/site.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "particles/chance.h"

#include <stdlib.h>

_Static_assert(sizeof(wk_sight_point) == sizeof(float) * SIGHT_WORDS, "kernels step by that");

#define SIDE 64
#define CANDIDATES (SIDE * SIDE)
#define SPACING_M 1250.0
#define REACH_M (0.5 * (SIDE - 2) * SPACING_M)

#define NEAREST_M 500.0
#define FARTHEST_M 80e3

/* A cell is thick in the lowest part of its layer, as an anvil is not. */
#define LOWER_PART_M 5000.0
#define LEAST_DEPTH 8.0

/* A channel has this much room beneath its cloud, even on a summit within it. */
#define LEAST_GAP_M 300.0

typedef struct {
    wk_sight_point points[CANDIDATES];
    double merits[CANDIDATES]; /* apart from the cell */
    double lucks[CANDIDATES];  /* between 0 and 1 */
    int count;
} candidates;

static void nominate(candidates *c, double x_m, double y_m, double merit, uint64_t chance)
{
    c->points[c->count] = (wk_sight_point){.position_m = {(float)x_m, (float)y_m}};
    c->merits[c->count] = merit;
    c->lucks[c->count++] = wk_chance_part(chance, 2);
}

static void nominate_all_round(candidates *c, const wk_footprint *view, uint64_t key)
{
    const int64_t west = llround(view->eye_x_m / SPACING_M) - SIDE / 2;
    const int64_t south = llround(view->eye_y_m / SPACING_M) - SIDE / 2;
    for (int64_t row = south; row < south + SIDE; row++) {
        for (int64_t column = west; column < west + SIDE; column++) {
            const uint64_t chance = wk_chance(wk_chance(key, row), column);
            const double x_m =
                ((double)column + wk_chance_part(chance, 0)) * SPACING_M - view->eye_x_m;
            const double y_m =
                ((double)row + wk_chance_part(chance, 1)) * SPACING_M - view->eye_y_m;
            /* It is the near cells that an observer reports. */
            const double nearness = 1.0 / (1.0 + pow(hypot(x_m, y_m) / 10e3, 2.0));
            nominate(c, x_m, y_m,
                     nearness * wk_smooth_step(REACH_M, 0.7 * REACH_M, hypot(x_m, y_m)), chance);
        }
    }
}

static wk_offset from_eye(const wk_world *world, const wk_footprint *view, wk_place place)
{
    const wk_offset at =
        wk_project((wk_place){world->anchor_lat_deg, world->anchor_lon_deg}, place);
    return (wk_offset){at.east_m - view->eye_x_m, at.north_m - view->eye_y_m};
}

/* Half of the view's width and height. */
static void measure_view(const wk_camera *camera, double *across_rad, double *up_rad)
{
    const bool is_narrow = camera->projection == WK_PERSPECTIVE;
    *across_rad = is_narrow ? 0.5 * camera->fov_deg * WK_RAD_PER_DEG : WK_PI;
    *up_rad = is_narrow ? atan(tan(*across_rad) * camera->height / camera->width) : 0.6;
}

/* A fan over the view at the start, with the middle favoured. */
static void nominate_in_view(candidates *c, const wk_world *world, const wk_footprint *view,
                             uint64_t key)
{
    const wk_camera *camera = &world->lightning.view;
    const double farthest_m = camera->projection == WK_MAP ? 0.3 * camera->extent_m : FARTHEST_M;
    const double nearest_m = fmin(NEAREST_M, 0.1 * farthest_m);
    double across_rad, up_rad;
    measure_view(camera, &across_rad, &up_rad);
    for (int i = 0; i < CANDIDATES; i++) {
        const uint64_t chance = wk_chance(key, i);
        const double aside = 2.0 * wk_chance_part(chance, 0) - 1.0;
        const double bearing = camera->heading_deg * WK_RAD_PER_DEG + 0.9 * aside * across_rad;
        const double away_m = nearest_m * pow(farthest_m / nearest_m, (i + 0.5) / CANDIDATES);
        const wk_offset at =
            from_eye(world, view,
                     wk_unproject((wk_place){camera->lat_deg, camera->lon_deg},
                                  (wk_offset){away_m * sin(bearing), away_m * cos(bearing)}));
        nominate(c, at.east_m, at.north_m, exp(-6.0 * pow(aside, 4.0)), chance);
    }
}

/* A strike that is asked for is to be seen: not too small, nor too large, nor hidden. */
static void weigh_views(wk_device *device, const wk_world *world, const wk_params *params,
                        candidates *c)
{
    const wk_camera *camera = &world->lightning.view;
    const double base_m = params->flash.base_m;
    if (camera->projection == WK_MAP)
        return;
    for (int i = 0; i < c->count; i++) {
        const double ground_m = c->points[i].ground_m;
        c->points[i].position_m[2] = (float)(ground_m + 0.4 * fmax(base_m - ground_m, LEAST_GAP_M));
    }
    wk_ask_about_points(device, WK_KERNEL_sight_points, params, c->points, c->count);
    double across_rad, up_rad;
    measure_view(camera, &across_rad, &up_rad);
    for (int i = 0; i < c->count; i++) {
        const wk_sight_point *p = &c->points[i];
        const double away_m = hypotf(p->position_m[0], p->position_m[1]);
        const double size = log(atan(fmax(base_m - p->ground_m, LEAST_GAP_M) / away_m) / up_rad);
        const double pitch_rad = atan((p->position_m[2] - camera->altitude_m) / away_m);
        const double off = (pitch_rad - camera->pitch_deg * WK_RAD_PER_DEG) / up_rad;
        const double seen =
            p->is_clear *
            (camera->projection == WK_PERSPECTIVE && fabs(off) > 1.0 ? 0.0 : p->sharp[1]);
        c->merits[i] *= (1e-4 + seen) * exp(-(size > 0.0 ? 5.0 : 1.0) * fabs(size));
    }
}

/* Draws one in proportion to its weight (Efraimidis and Spirakis); -1 if none is in a cell. With a
 * sharpness over 1, the weightiest nearly always wins. */
static int draw_lots(const candidates *c, double sharpness)
{
    /* In floats: GCC 12 for aarch64 crashes as it vectorises a maximum that widens. */
    float deepest = 0.0f;
    for (int i = 0; i < c->count; i++)
        deepest = fmaxf(deepest, c->points[i].column_depth);
    double best = INFINITY;
    int winner = -1;
    for (int i = 0; i < c->count; i++) {
        const double depth = c->points[i].column_depth;
        const double weight = c->merits[i] * wk_smooth_step(0.3 * deepest, 0.9 * deepest, depth);
        if (depth < LEAST_DEPTH || weight <= 0.0)
            continue;
        const double lot = log(-log(c->lucks[i])) - sharpness * log(weight);
        winner = lot < best ? i : winner;
        best = fmin(lot, best);
    }
    return winner;
}

static int choose(wk_device *device, const wk_world *world, const wk_footprint *view,
                  const wk_params *params, const wk_flash *flash, candidates *c)
{
    const wk_lightning *lightning = &world->lightning;
    if (flash->is_asked && !isnan(lightning->lat_deg)) {
        const wk_offset at =
            from_eye(world, view, (wk_place){lightning->lat_deg, lightning->lon_deg});
        nominate(c, at.east_m, at.north_m, 1.0, 0);
        wk_ask_about_points(device, WK_KERNEL_sound_storm, params, c->points, c->count);
        return 0;
    }
    if (flash->is_asked) {
        nominate_in_view(c, world, view, flash->key);
        wk_ask_about_points(device, WK_KERNEL_sound_storm, params, c->points, c->count);
        weigh_views(device, world, params, c);
        const int winner = draw_lots(c, 5.0);
        if (winner >= 0)
            return winner;
        c->count = 0;
    }
    nominate_all_round(c, view, flash->key);
    wk_ask_about_points(device, WK_KERNEL_sound_storm, params, c->points, c->count);
    return draw_lots(c, 1.0);
}

wk_status wk_site_find(wk_device *device, const wk_world *world, const wk_footprint *view,
                       wk_params *params, const wk_flash *flash, wk_site *site, wk_error *err)
{
    const wk_layer *layer = &world->weather.layers[world->lightning.layer];
    params->flash.base_m = (float)layer->base_m;
    params->flash.depth_m = (float)fmin(0.6 * (layer->top_m - layer->base_m), LOWER_PART_M);
    candidates *c = wk_device_borrow_zeros(device, sizeof *c);
    if (!c)
        return WK_FAIL_MEMORY(err);
    const int winner = choose(device, world, view, params, flash, c);
    const wk_sight_point *p = &c->points[winner < 0 ? 0 : winner];
    const double base_m = fmax(layer->base_m, p->ground_m + LEAST_GAP_M);
    *site = (wk_site){winner >= 0, p->position_m[0], p->position_m[1],
                      p->ground_m, base_m,           fmax(layer->top_m, base_m + LEAST_GAP_M)};
    wk_device_give_back(device, c);
    return wk_device_finish(device, err);
}
