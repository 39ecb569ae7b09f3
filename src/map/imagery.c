#include "map/imagery.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "device/screen.h"

#include <string.h>

/* A longer lens gets no finer imagery, which bounds the tables. */
#define FINEST_RAD 1e-4
#define FINEST_CELL_M 0.03125
#define WIDEST_BOUNDS_DEG 20.0

/* Trees just out of view ask about the ground too. */
#define SIDE_MARGIN_M 100.0

typedef struct {
    const wk_params *params;
    double box_m[2][2]; /* of the imagery within reach, from the eye: by axis, low and high */
    double sides[4][3];
    int side_count;
    double least_drop_m; /* from the eye to any ground */
} lookout;

static double eye_m(const wk_params *params, int axis)
{
    return axis ? params->terrain.nest.eye_y_m : params->terrain.nest.eye_x_m;
}

static double reach_m(const wk_footprint *view, const wk_params *params)
{
    if (view->map_radius_m > 0.0) {
        const double turn = view->turn_deg * WK_RAD_PER_DEG;
        return view->map_radius_m * (fabs(cos(turn)) + fabs(sin(turn))) + 2.0 * view->pixel_m;
    }
    const wk_terrain_params *terrain = &params->terrain;
    return wk_horizon_m(params->view.eye_altitude_m - terrain->lowest_m) +
           wk_horizon_m(terrain->highest_m - terrain->lowest_m) + 10e3;
}

static lookout look_out(const wk_world *world, const wk_footprint *view, const wk_params *params)
{
    lookout l = {params, .box_m = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}},
                 .least_drop_m =
                     fmax(params->view.eye_altitude_m - params->terrain.highest_m - 40.0, 0.0)};
    l.side_count = wk_screen_sides(&params->view, l.sides);
    const wk_geo_box b = world->imagery->bounds;
    const double tall_deg = b.north_deg - b.south_deg, wide_deg = b.east_deg - b.west_deg;
    for (int row = 0; row <= 2; row++) {
        for (int column = 0; column <= 2; column++) {
            const wk_offset at =
                wk_project((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                           (wk_place){b.south_deg + 0.5 * row * tall_deg,
                                      b.west_deg + 0.5 * column * wide_deg});
            const double at_m[2] = {at.east_m - view->eye_x_m, at.north_m - view->eye_y_m};
            for (int k = 0; k < 2; k++) {
                l.box_m[k][0] = fmin(l.box_m[k][0], at_m[k]);
                l.box_m[k][1] = fmax(l.box_m[k][1], at_m[k]);
            }
        }
    }
    const double most_m = reach_m(view, params);
    for (int k = 0; k < 2; k++) {
        const double margin_m = fmax(tall_deg, wide_deg) < WIDEST_BOUNDS_DEG
                                    ? 0.02 * (l.box_m[k][1] - l.box_m[k][0])
                                    : INFINITY;
        l.box_m[k][0] = fmax(l.box_m[k][0] - margin_m, -most_m);
        l.box_m[k][1] = fmin(l.box_m[k][1] + margin_m, most_m);
    }
    return l;
}

/* Of a square with this centre, from the eye. */
static bool is_in_view(const lookout *l, double x_m, double y_m, double half_m)
{
    const wk_params *p = l->params;
    const double far_m = hypot(x_m, y_m) + 2.0 * half_m;
    const double low_m =
        p->terrain.lowest_m - p->view.eye_altitude_m - p->view.half_curvature_per_m * far_m * far_m;
    const double high_m = p->terrain.highest_m - p->view.eye_altitude_m;
    for (int i = 0; i < l->side_count; i++) {
        const double *inward = l->sides[i];
        if (inward[0] * x_m + inward[1] * y_m + (fabs(inward[0]) + fabs(inward[1])) * half_m +
                inward[2] * (inward[2] > 0.0 ? high_m : low_m) <
            -SIDE_MARGIN_M - 3.0 * p->view.pixel_rad * far_m)
            return false;
    }
    return true;
}

static size_t table_words(const wk_map_params *map)
{
    const size_t side = 2 * (size_t)map->table_reach + 1;
    return map->levels * side * side;
}

/* A level serves until pixels are twice as wide as its cells. Counts its tiles, and with a table
 * marks them there. */
static int choose_level(const lookout *l, int level, int32_t *table)
{
    const wk_map_params *map = &l->params->map;
    const double cell_m = ldexp(1.0 / map->cells_per_m, level), tile_m = cell_m * TILE_CELLS;
    const int reach = map->table_reach, side = 2 * reach + 1;
    double within[2]; /* the eye's place in its tile */
    int range[2][2];
    for (int k = 0; k < 2; k++) {
        within[k] = eye_m(l->params, k) / tile_m - floor(eye_m(l->params, k) / tile_m);
        range[k][0] = (int)wk_clamp(floor(l->box_m[k][0] / tile_m + within[k]), 1 - reach, reach);
        range[k][1] = (int)wk_clamp(floor(l->box_m[k][1] / tile_m + within[k]), -reach, reach - 1);
    }
    int count = 0;
    for (int row = range[1][0]; row <= range[1][1]; row++) {
        for (int column = range[0][0]; column <= range[0][1]; column++) {
            const double x_m = (column + 0.5 - within[0]) * tile_m;
            const double y_m = (row + 0.5 - within[1]) * tile_m;
            const double gap_m =
                hypot(fmax(fabs(x_m) - 0.5 * tile_m, 0.0), fmax(fabs(y_m) - 0.5 * tile_m, 0.0));
            if (map->texel_m + map->texel_rad * hypot(gap_m, l->least_drop_m) > 2.01 * cell_m ||
                !is_in_view(l, x_m, y_m, 0.5 * tile_m))
                continue;
            count++;
            if (table)
                table[(level * side + row + reach) * side + column + reach] = -1;
        }
    }
    return count;
}

static int choose_tiles(const lookout *l, int32_t *table)
{
    int count = 0;
    for (int level = 0; level < l->params->map.levels; level++)
        count += choose_level(l, level, table);
    return count;
}

static void set_levels(const lookout *l, const wk_footprint *view, double blur, wk_map_params *map)
{
    const bool is_map = view->map_radius_m > 0.0;
    double far_m[2];
    for (int k = 0; k < 2; k++)
        far_m[k] = fmax(fabs(l->box_m[k][0]), fabs(l->box_m[k][1]));
    const double drop_m = l->params->view.eye_altitude_m - l->params->terrain.lowest_m;
    map->texel_m = (float)(blur * view->pixel_m);
    map->texel_rad = is_map ? 0.0f : (float)(blur * fmax(view->pixel_rad, FINEST_RAD));
    const double finest_m = fmax(0.7 * map->resolution_m, map->texel_m);
    const double cell_m = exp2(floor(log2(fmax(finest_m, FINEST_CELL_M))));
    /* On slanting ground, kernels ask for cells up to half as large again. */
    const double coarsest_m =
        1.5 * (map->texel_m + map->texel_rad * hypot(hypot(far_m[0], far_m[1]), drop_m));
    map->cells_per_m = (float)(1.0 / cell_m);
    map->levels = 1 + (int)wk_clamp(ceil(log2(coarsest_m / cell_m)), 0.0, 30.0);
    const double reach_cells = is_map ? fmax(far_m[0], far_m[1]) / cell_m : 2.01 / map->texel_rad;
    map->table_reach = 3 + (int)(reach_cells / TILE_CELLS);
}

size_t wk_imagery_lay_out(const wk_world *world, const wk_footprint *view, wk_params *params)
{
    if (!world->imagery)
        return 0;
    const lookout l = look_out(world, view, params);
    if (!(l.box_m[0][0] < l.box_m[0][1] && l.box_m[1][0] < l.box_m[1][1]))
        return 0;
    wk_map_params *map = &params->map;
    map->resolution_m = (float)world->imagery->resolution_m;
    map->table_first = (WK_MOST_TILES + 1) * TILE_WORDS;
    double blur = fmax(params->view.coarseness, 0.8);
    do {
        set_levels(&l, view, blur, map);
        blur *= 1.15;
    } while (choose_tiles(&l, NULL) > WK_MOST_TILES);
    return map->table_first + table_words(map);
}

/* The tile of a word of the table. */
static wk_imagery_tile tile_at(const wk_params *params, size_t index)
{
    const wk_map_params *map = &params->map;
    const int side = 2 * map->table_reach + 1;
    const int column = (int)index % side, row = (int)index / side % side;
    const double cell_m = ldexp(1.0 / map->cells_per_m, (int)index / side / side);
    return (wk_imagery_tile){
        cell_m, floor(eye_m(params, 0) / (cell_m * TILE_CELLS)) + column - map->table_reach,
        floor(eye_m(params, 1) / (cell_m * TILE_CELLS)) + row - map->table_reach};
}

static int find_slot(const wk_imagery_tiles *tiles, wk_imagery_tile tile)
{
    for (int slot = 0; slot < WK_MOST_TILES; slot++) {
        const wk_imagery_tile *held = &tiles->held[slot];
        if (held->column == tile.column && held->row == tile.row && held->cell_m == tile.cell_m)
            return slot;
    }
    return -1;
}

static wk_status read_tile(wk_device *device, const wk_world *world, wk_imagery_tile tile,
                           int32_t first, uint8_t *colours, wk_error *err)
{
    const double tile_m = tile.cell_m * TILE_CELLS;
    const wk_grid grid = {world->anchor_lat_deg,
                          world->anchor_lon_deg,
                          tile.column * tile_m,
                          tile.row * tile_m,
                          tile.cell_m,
                          TILE_SIDE,
                          TILE_SIDE};
    WK_TRY(world->imagery->read(world->imagery->user, &grid, colours, err));
    wk_device_write(device, WK_BUFFER_map, (size_t)first, TILE_WORDS, colours);
    return WK_OK;
}

wk_status wk_imagery_load(wk_imagery_tiles *tiles, wk_device *device, const wk_world *world,
                          const wk_footprint *view, const wk_params *params, wk_error *err)
{
    const size_t words = table_words(&params->map);
    if (words == 0)
        return WK_OK;
    int32_t *table = wk_room_for(&tiles->table, words + TILE_WORDS, sizeof *table);
    if (!table)
        return WK_FAIL_MEMORY(err);
    memset(table, 0, sizeof *table * (words + TILE_WORDS));
    uint8_t *colours = (uint8_t *)(table + words);
    wk_device_write(device, WK_BUFFER_map, 0, TILE_WORDS, colours);
    const lookout l = look_out(world, view, params);
    choose_tiles(&l, table);

    bool is_taken[WK_MOST_TILES] = {0};
    for (size_t i = 0; i < words; i++) {
        const int slot = table[i] ? find_slot(tiles, tile_at(params, i)) : -1;
        if (slot >= 0) {
            is_taken[slot] = true;
            table[i] = (slot + 1) * TILE_WORDS;
        }
    }
    int slot = 0;
    for (size_t i = 0; i < words; i++) {
        if (table[i] >= 0)
            continue;
        while (is_taken[slot])
            slot++;
        table[i] = (slot + 1) * TILE_WORDS;
        tiles->held[slot] = (wk_imagery_tile){0};
        WK_TRY(read_tile(device, world, tile_at(params, i), table[i], colours, err));
        tiles->held[slot++] = tile_at(params, i);
    }
    wk_device_write(device, WK_BUFFER_map, (size_t)params->map.table_first, words, table);
    return WK_OK;
}
