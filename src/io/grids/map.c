#include "io/grids/map.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONE_STEP_DEG 0.25 /* of a grid that is one point wide, as a cut-out of ERA5 may be */
#define NUDGE_DEG 1e-3

wk_status wk_grid_map_project(wk_grid_map *map, wk_error *err, const char *format, ...)
{
    char definition[400];
    va_list args;
    va_start(args, format);
    vsnprintf(definition, sizeof definition, format, args);
    va_end(args);
    map->context = proj_context_create();
    if (!map->context)
        return WK_FAIL_MEMORY(err);
    proj_log_level(map->context, PJ_LOG_NONE);
    map->projection = proj_create(map->context, definition);
    map->is_metric = !strstr(definition, "ob_tran");
    return map->projection
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT, "its projection is impossible: %s", definition);
}

bool wk_grid_map_forward(const wk_grid_map *map, wk_place place, double xy[2])
{
    xy[0] = place.lon_deg;
    xy[1] = place.lat_deg;
    if (map->projection) {
        const PJ_COORD to = proj_trans(
            map->projection, PJ_FWD,
            proj_coord(remainder(xy[0], 360) * WK_RAD_PER_DEG, xy[1] * WK_RAD_PER_DEG, 0, 0));
        for (int axis = 0; axis < 2; axis++)
            xy[axis] = to.v[axis] / (map->is_metric ? 1 : WK_RAD_PER_DEG);
    }
    return isfinite(xy[0] + xy[1]);
}

/* The pair of points to interpolate between, or to extrapolate from. */
static int pair_at(const wk_grid_axis *axis, double index)
{
    return (int)wk_clamp(floor(index), 0, axis->count - 2);
}

static double coordinate_at(const wk_grid_axis *axis, double index)
{
    if (!axis->values)
        return axis->first + index * axis->step;
    const int low = pair_at(axis, index);
    return axis->values[low] + (index - low) * (axis->values[low + 1] - axis->values[low]);
}

static double index_at(const wk_grid_axis *axis, double coordinate)
{
    if (!axis->values)
        return (coordinate - axis->first) / axis->step;
    int low = 0;
    for (int high = axis->count - 1; high - low > 1;) {
        const int middle = (low + high) / 2;
        *((coordinate - axis->values[middle]) * axis->step >= 0 ? &low : &high) = middle;
    }
    return low + (coordinate - axis->values[low]) / (axis->values[low + 1] - axis->values[low]);
}

static wk_place mesh_point(const wk_grid_map *map, int i, int j)
{
    const float *point = map->mesh + 2 * ((size_t)j * map->axes[0].count + i);
    return (wk_place){point[0], point[1]};
}

/* A mesh's cell in the plane about a place: at + u along + v across + u v twist. */
typedef struct patch {
    int i, j;
    wk_offset at, along, across, twist;
} patch;

static wk_offset less(wk_offset a, wk_offset b)
{
    return (wk_offset){a.east_m - b.east_m, a.north_m - b.north_m};
}

static wk_offset moved(wk_offset from, wk_offset step, double times)
{
    return (wk_offset){from.east_m + times * step.east_m, from.north_m + times * step.north_m};
}

static patch patch_at(const wk_grid_map *map, int i, int j, wk_place anchor)
{
    wk_offset corners[4];
    for (int k = 0; k < 4; k++)
        corners[k] = wk_project(anchor, mesh_point(map, i + k % 2, j + k / 2));
    const wk_offset along = less(corners[1], corners[0]);
    return (patch){i,
                   j,
                   corners[0],
                   along,
                   less(corners[2], corners[0]),
                   less(less(corners[3], corners[2]), along)};
}

static wk_offset point_of(const patch *p, double u, double v)
{
    return moved(moved(p->at, p->along, u), moved(p->across, p->twist, u), v);
}

/* Newton's method, always from the middle, so that no answer depends on an earlier one. */
static bool search_mesh(const wk_grid_map *map, wk_place place, wk_grid_point *point)
{
    double *index = point->index;
    patch p = {.i = -1};
    for (int axis = 0; axis < 2; axis++)
        index[axis] = (map->axes[axis].count - 1) / 2.0;
    for (int round = 0; round < 30; round++) {
        const int i = pair_at(&map->axes[0], index[0]), j = pair_at(&map->axes[1], index[1]);
        if (i != p.i || j != p.j)
            p = patch_at(map, i, j, place);
        const double u = wk_clamp(index[0] - i, -1, 2), v = wk_clamp(index[1] - j, -1, 2);
        const wk_offset miss = point_of(&p, u, v);
        const wk_offset x = moved(p.along, p.twist, v), y = moved(p.across, p.twist, u);
        const double area_m2 = x.east_m * y.north_m - x.north_m * y.east_m;
        const double next_i = i + u - (miss.east_m * y.north_m - miss.north_m * y.east_m) / area_m2;
        const double next_j = j + v - (x.east_m * miss.north_m - x.north_m * miss.east_m) / area_m2;
        const double change = fabs(next_i - index[0]) + fabs(next_j - index[1]);
        index[0] = next_i;
        index[1] = next_j;
        point->north[0] = x.north_m;
        point->north[1] = x.east_m;
        if (!(change > 1e-3))
            return isfinite(change);
    }
    return false;
}

static bool search_axes(const wk_grid_map *map, wk_place place, wk_grid_point *point)
{
    double xy[2], nudged[2];
    if (!wk_grid_map_forward(map, place, xy))
        return false;
    const double nudge_deg = place.lat_deg > 0 ? -NUDGE_DEG : NUDGE_DEG;
    place.lat_deg += nudge_deg;
    if (map->projection && wk_grid_map_forward(map, place, nudged)) {
        const double east = nudged[0] - xy[0];
        point->north[0] =
            (map->is_metric ? east : remainder(east, 360) * cos(xy[1] * WK_RAD_PER_DEG)) /
            nudge_deg;
        point->north[1] = (nudged[1] - xy[1]) / nudge_deg;
    }
    if (!map->is_metric) {
        const double middle_deg = coordinate_at(&map->axes[0], (map->axes[0].count - 1) / 2.0);
        xy[0] = middle_deg + remainder(xy[0] - middle_deg, 360);
    }
    for (int axis = 0; axis < 2; axis++)
        point->index[axis] = index_at(&map->axes[axis], xy[axis]);
    return true;
}

const wk_grid_point *wk_grid_map_locate(wk_grid_map *map, wk_place place)
{
    wk_grid_point *point = &map->found;
    if (place.lat_deg == map->sought.lat_deg && place.lon_deg == map->sought.lon_deg)
        return point;
    map->sought = place;
    *point = (wk_grid_point){.north = {0, 1}};
    const bool is_found = (map->mesh ? search_mesh : search_axes)(map, place, point);
    point->is_inside = is_found;
    const double length = hypot(point->north[0], point->north[1]);
    /* A Gaussian grid ends three quarters of a cell short of the poles. */
    const double rim = map->period ? 1 : 0.5;
    for (int axis = 0; axis < 2; axis++) {
        const double index = point->index[axis], last = map->axes[axis].count - 1;
        point->north[axis] /= length;
        point->beyond[axis] = is_found ? index : NAN;
        point->is_inside &= index >= -rim && index <= last + rim;
        point->index[axis] = axis == 0 && map->period ? fmod(index + map->period, map->period)
                                                      : wk_clamp(index, 0, last);
    }
    return point;
}

wk_place wk_grid_map_place(const wk_grid_map *map, double i, double j)
{
    if (map->mesh) {
        const int low_i = pair_at(&map->axes[0], i), low_j = pair_at(&map->axes[1], j);
        const wk_place anchor = mesh_point(map, low_i, low_j);
        const patch p = patch_at(map, low_i, low_j, anchor);
        return wk_unproject(anchor, point_of(&p, i - low_i, j - low_j));
    }
    const double x = coordinate_at(&map->axes[0], i), y = coordinate_at(&map->axes[1], j);
    if (!map->projection)
        return (wk_place){y, remainder(x, 360)};
    const double unit = map->is_metric ? 1 : WK_RAD_PER_DEG;
    const PJ_COORD at = proj_trans(map->projection, PJ_INV, proj_coord(x * unit, y * unit, 0, 0));
    return (wk_place){at.lp.phi / WK_RAD_PER_DEG, at.lp.lam / WK_RAD_PER_DEG};
}

double wk_grid_map_step_m(const wk_grid_map *map, int axis, double i, double j)
{
    /* A short step toward the middle stays on the globe. */
    const double step = (axis ? j : i) > map->axes[axis].count / 2.0 ? -0.125 : 0.125;
    const wk_place from = wk_grid_map_place(map, i, j);
    const wk_place to = wk_grid_map_place(map, axis ? i : i + step, axis ? j + step : j);
    return isfinite(from.lat_deg + to.lat_deg) ? wk_distance_m(from, to) / fabs(step) : NAN;
}

wk_status wk_grid_map_finish(wk_grid_map *map, wk_error *err)
{
    wk_grid_axis *x = &map->axes[0], *y = &map->axes[1];

    if (x->count < 1 || y->count < 1 || (double)x->count * y->count > WK_GRID_MOST_POINTS)
        return WK_FAIL(err, WK_ERR_INPUT, "its grid is %d by %d; expected 1 to 100 million points",
                       x->count, y->count);
    for (wk_grid_axis *axis = x; axis <= y; axis++)
        if (axis->count == 1 && !map->is_metric && !(fabs(axis->step) > LONE_STEP_DEG / 1000))
            axis->step = LONE_STEP_DEG;
    const double around = 360 / fabs(x->step);
    if (!map->is_metric && !map->mesh && around >= 2 && around < x->count + 0.1 &&
        fabs(around - round(around)) < 0.1)
        map->period = (int)round(around);
    map->sought = (wk_place){NAN, NAN};
    const double i = (x->count - 1) / 2.0, j = (y->count - 1) / 2.0;
    const double along_m = wk_grid_map_step_m(map, 0, i, j);
    map->cell_m = fmax(along_m, wk_grid_map_step_m(map, 1, i, j));
    if (map->cell_m >= 1 && along_m >= 0 && fabs(wk_grid_map_place(map, i, j).lat_deg) <= 90 &&
        (map->mesh || fabs(x->step * y->step) > 0))
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT,
                   "its grid does not lie on the globe; expected points at least 1 m apart, with "
                   "latitudes and longitudes");
}

void wk_grid_maps_free(wk_grid_map *map)
{
    for (wk_grid_map *next; map; map = next) {
        next = map->next;
        if (map->projection)
            proj_destroy(map->projection);
        if (map->context)
            proj_context_destroy(map->context);
        free(map->axes[0].values);
        free(map->axes[1].values);
        free(map->mesh);
        free(map);
    }
}

void wk_grid_map_describe(const wk_grid_map *map, char *text, size_t size)
{
    const int parts = 16;
    const double last_i = map->axes[0].count - 1, last_j = map->axes[1].count - 1;
    const double middle_deg = wk_grid_map_place(map, last_i / 2, last_j / 2).lon_deg;
    double south = 90, north = -90, west = 180, east = -180;
    for (int row = 0; row <= parts; row++)
        for (int column = 0; column <= parts; column++) {
            const wk_place at =
                wk_grid_map_place(map, last_i * column / parts, last_j * row / parts);
            if (!isfinite(at.lat_deg))
                continue;
            south = fmin(south, at.lat_deg);
            north = fmax(north, at.lat_deg);
            west = fmin(west, remainder(at.lon_deg - middle_deg, 360));
            east = fmax(east, remainder(at.lon_deg - middle_deg, 360));
        }
    char longitudes[64] = "any longitude";
    if (!map->period && east - west < 300)
        snprintf(longitudes, sizeof longitudes, "longitude %.2f to %.2f",
                 remainder(middle_deg + west, 360), remainder(middle_deg + east, 360));
    snprintf(text, size, "%slatitude %.2f to %.2f and %s",
             map->projection || map->mesh ? "a curved area within " : "", south, north, longitudes);
}
