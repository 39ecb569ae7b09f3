#include "terrain/terrain.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "device/nest.h"
#include "terrain/climate.h"
#include "terrain/lakes.h"
#include "terrain/scroll.h"
#include "terrain/surround.h"

#include <stdlib.h>

#define SMALLEST_SIZE 128
#define LARGEST_SIZE 1536
#define SURROUND_WORDS ((size_t)2 * SURROUND_SIDE * SURROUND_SIDE)

typedef struct {
    wk_device *device;
    const wk_terrain_source *source;
    const wk_footprint *view;
    wk_params *params;
    wk_surround surround;
    float *heights_m; /* these three have room for a level each */
    float *read_m;
    int32_t *is_lake;
} builder;

static size_t level_points(const wk_nest *nest)
{
    return (size_t)nest->size * nest->size;
}

static int blocks_of(const wk_nest *nest)
{
    return nest->size / TERRAIN_BLOCK + 1;
}

static size_t extra_words(const wk_nest *nest)
{
    return nest->levels * (level_points(nest) + 2 * (size_t)blocks_of(nest) * blocks_of(nest));
}

/* Beyond this, all ground is beneath the horizon. */
static double sight_m(const wk_footprint *view, const wk_surround *surround)
{
    const double low_m = surround->has_sea ? 0.0 : surround->low_m;
    return wk_horizon_m(view->altitude_m - low_m) + wk_horizon_m(surround->peak_m - low_m) + 30e3;
}

/* Cells span one to three pixels, down to a size below which shading alone carries the relief. */
static wk_nest lay_out(const wk_world *world, const wk_footprint *view, const wk_surround *surround,
                       double coarseness)
{
    const double height_m = fmax(view->altitude_m - world->camera.ground_m, 0.0);
    const double breadth = fmax(fmax(view->east + view->west, view->north + view->south), 1.2);
    double cell_m = 2.0 * coarseness * (view->pixel_m + view->pixel_rad * height_m);
    double size;
    if (view->map_radius_m > 0.0) {
        /* A map fits in the body of the finest level. */
        cell_m = exp2(floor(log2(fmin(cell_m, view->map_radius_m / 100.0))));
        size = 2.8 * view->map_radius_m / cell_m + 32.0;
    } else {
        size = 0.77 * breadth / (view->pixel_rad * coarseness);
        const double nearest_m = wk_clamp(30.0 * height_m, 600.0, 1100.0);
        cell_m = fmax(cell_m, nearest_m / wk_clamp(size, 512.0, 1024.0));
    }
    for (int side = (int)wk_clamp(size, SMALLEST_SIZE, LARGEST_SIZE) / 16 * 16;; side -= 16) {
        wk_nest nest = wk_nest_fit(view, side, cell_m, sight_m(view, surround));
        nest.levels = (int)fmax(nest.levels, 1.0 + log2(WK_TOP_CELL_M / nest.cell_m));
        if (extra_words(&nest) <= WK_BUFFER_MAX_WORDS)
            return nest;
    }
}

static void run(builder *b, wk_kernel kernel, int level, int width, int height)
{
    b->params->job.level = level;
    wk_device_run(b->device, kernel, b->params, width, height);
}

static void write_plane(builder *b, int plane, const void *words)
{
    const size_t points = level_points(&b->params->terrain.nest);
    wk_device_write(b->device, WK_BUFFER_scratch, SURROUND_WORDS + plane * points, points, words);
    b->params->job.step = plane;
}

static wk_status read_data(builder *b, const wk_grid *crop, bool *has_data, wk_error *err)
{
    const wk_terrain_source *source = b->source;
    WK_TRY((source->read_level ? source->read_level : source->read)(source->user, crop, b->read_m,
                                                                    err));
    for (int i = 0; i < crop->columns * crop->rows && !*has_data; i++)
        *has_data = !isnan(b->read_m[i]);
    return WK_OK;
}

/* Replaces the guess at a level with the data that was read, in the part of it that `crop` is. */
static void merge_data(builder *b, int level, const wk_grid *crop)
{
    wk_terrain_params *terrain = &b->params->terrain;
    const wk_grid whole = wk_nest_grid(&terrain->nest, level);
    const int size = terrain->nest.size;
    terrain->first_column = (int)lround((crop->x_m - whole.x_m) / whole.cell_m);
    terrain->first_row = (int)lround((crop->y_m - whole.y_m) / whole.cell_m);
    const float *read_m = b->read_m;
    for (size_t i = 0; i < level_points(&terrain->nest); i++)
        b->heights_m[i] = VOID_M;
    for (int row = 0; row < crop->rows; row++) {
        float *to_m =
            b->heights_m + (size_t)(terrain->first_row + row) * size + terrain->first_column;
        for (int column = 0; column < crop->columns; column++, read_m++)
            to_m[column] = fabsf(*read_m) < -VOID_M ? *read_m : VOID_M;
    }
    write_plane(b, SCRATCH_DATA, b->heights_m);
    if (!b->surround.is_mostly_level &&
        wk_find_lakes(b->heights_m, size, crop->cell_m, b->is_lake, (void *)b->read_m) > 0)
        write_plane(b, SCRATCH_LAKES, b->is_lake);
    run(b, WK_KERNEL_merge_terrain, level, crop->columns, crop->rows);
}

static wk_status build_level(builder *b, int level, wk_error *err)
{
    const wk_nest *nest = &b->params->terrain.nest;
    const wk_grid crop = wk_surround_crop(&b->surround, b->view, sight_m(b->view, &b->surround),
                                          wk_nest_grid(nest, level));
    const bool is_coarse = ldexp(nest->cell_m, level) >= WK_TOP_CELL_M;
    bool has_data = false;
    if (crop.columns > 0 && crop.rows > 0 &&
        (is_coarse || crop.cell_m >= WK_FINEST_READ * b->source->resolution_m))
        WK_TRY(read_data(b, &crop, &has_data, err));
    b->params->job.step = has_data ? SCRATCH_DATA : SCRATCH_GUESS;
    if (level < nest->levels - 1)
        run(b, WK_KERNEL_refine_terrain, level, nest->size / 2 + 1, nest->size / 2 + 1);
    if (is_coarse)
        run(b, WK_KERNEL_found_terrain, level, nest->size, nest->size);
    if (has_data)
        merge_data(b, level, &crop);
    run(b, WK_KERNEL_describe_terrain, level, nest->size, nest->size);
    return WK_OK;
}

static void build_blocks(builder *b)
{
    wk_terrain_params *terrain = &b->params->terrain;
    const int levels = terrain->nest.levels, blocks = terrain->blocks;
    for (int level = 0; level < levels; level++)
        run(b, WK_KERNEL_bound_terrain, level, blocks, blocks);
    const size_t words = 2 * (size_t)blocks * blocks;
    wk_device_read(b->device, WK_BUFFER_scratch, (levels - 1) * words, words, b->heights_m);
    terrain->highest_m = b->heights_m[0];
    terrain->lowest_m = b->heights_m[1];
    for (size_t i = 0; i < words; i += 2) {
        terrain->highest_m = fmaxf(terrain->highest_m, b->heights_m[i]);
        terrain->lowest_m = fminf(terrain->lowest_m, b->heights_m[i + 1]);
    }
    run(b, WK_KERNEL_overlook_terrain, 0, blocks, levels * blocks);
}

/* The highest corner of the finest cell that holds the eye. */
static float ground_under_eye_m(wk_device *device, const wk_params *params)
{
    const wk_nest *nest = &params->terrain.nest;
    double column, row;
    int level = -1;
    do {
        const wk_grid grid = wk_nest_grid(nest, ++level);
        column = ((double)nest->eye_x_m + params->view.eye_m[0] - grid.x_m) / grid.cell_m;
        row = ((double)nest->eye_y_m + params->view.eye_m[1] - grid.y_m) / grid.cell_m;
    } while ((fmin(column, row) < 2.0 || fmax(column, row) > nest->size - 3.0) &&
             level < nest->levels - 1);
    const size_t first = level * level_points(nest) +
                         (size_t)wk_clamp(row, 0.0, nest->size - 2.0) * nest->size +
                         (size_t)wk_clamp(column, 0.0, nest->size - 2.0);
    float corners_m[2][2];
    for (size_t k = 0; k < 2; k++)
        wk_device_read_news(device, k ? WK_NEWS_GROUND_NORTH : WK_NEWS_GROUND_SOUTH,
                            WK_BUFFER_terrain_heights, first + k * nest->size, 2, corners_m[k]);
    return fmaxf(fmaxf(corners_m[0][0], corners_m[0][1]), fmaxf(corners_m[1][0], corners_m[1][1]));
}

void wk_terrain_stand_eye(wk_device *device, const wk_camera *camera, wk_params *params)
{
    float *eye_m = &params->view.eye_altitude_m;
    const int hosting = params->view.hosting;
    if (camera->projection == WK_MAP) {
        *eye_m = fmaxf(*eye_m, params->terrain.highest_m + 100.0f);
        return;
    }
    /* A low eye keeps its height over the ground as drawn; a high one, or a host's, its altitude.
     */
    const double height_m = camera->altitude_m - camera->ground_m;
    if (hosting & HOST_GROUND || height_m >= (hosting ? 50.0 : 500.0))
        return;
    const float ground_m = ground_under_eye_m(device, params);
    if (!hosting)
        *eye_m += (float)((ground_m - camera->ground_m) * wk_smooth_step(500.0, 100.0, height_m));
    *eye_m = fmaxf(*eye_m, ground_m + 0.05f);
}

static wk_status build_grids(builder *b, const wk_world *world, const wk_footprint *view,
                             wk_error *err)
{
    wk_terrain_params *terrain = &b->params->terrain;
    const wk_surround *surround = &b->surround;
    const wk_grid surveyed = wk_surround_grid(world, view);
    const uint64_t key = WK_HASH(WK_HASH_START, surveyed);
    if (!wk_device_recall(b->device, WK_BUFFER_terrain_extra, key, &b->surround, sizeof *surround))
        WK_TRY(wk_surround_survey(b->device, world, view, &b->surround, err));
    terrain->nest = lay_out(world, view, surround, b->params->view.coarseness);
    terrain->blocks = blocks_of(&terrain->nest);
    terrain->surround = (wk_surround_params){.x_m = (float)(surround->grid.x_m - view->eye_x_m),
                                             .y_m = (float)(surround->grid.y_m - view->eye_y_m),
                                             .cells_per_m = (float)(1.0 / surround->grid.cell_m),
                                             .sea_m = surround->has_sea ? 0.0f : VOID_M};

    const wk_nest *nest = &terrain->nest;

    /* The last word of the heights takes the writes that fall outside a level. */
    wk_device_reserve(b->device, WK_BUFFER_terrain_heights, nest->levels * level_points(nest) + 1);
    wk_device_reserve(b->device, WK_BUFFER_terrain_extra, extra_words(nest));
    wk_device_reserve(b->device, WK_BUFFER_scratch, SURROUND_WORDS + 3 * level_points(nest));
    if (surround->has_land)
        wk_device_remember(b->device, WK_BUFFER_terrain_extra, key, surround, sizeof *surround);
    wk_device_write(b->device, WK_BUFFER_scratch, 0, SURROUND_WORDS, surround->planes);
    for (int level = nest->levels - 1; level >= 0; level--)
        WK_TRY(build_level(b, level, err));
    return WK_OK;
}

/* Only the blocks follow the sun, and of the climate only the tree line shapes the ground. */
static wk_status build_or_recall(builder *b, const wk_world *world, const wk_footprint *view,
                                 wk_error *err)
{
    wk_terrain_params *terrain = &b->params->terrain;
    const wk_climate_params climate = terrain->climate;
    terrain->climate = (wk_climate_params){.tree_line_m = climate.tree_line_m};
    const double rest[] = {world->anchor_lat_deg, world->anchor_lon_deg, world->camera.ground_m,
                           b->params->view.coarseness};
    const uint64_t key = WK_HASH(WK_HASH(WK_HASH(WK_HASH_START, *terrain), *view), rest);
    if (!wk_device_recall(b->device, WK_BUFFER_terrain_heights, key, terrain, sizeof *terrain)) {
        WK_TRY(build_grids(b, world, view, err));
        wk_device_remember(b->device, WK_BUFFER_terrain_heights, key, terrain, sizeof *terrain);
    }
    terrain->climate = climate;
    build_blocks(b);
    wk_terrain_stand_eye(b->device, &world->camera, b->params);
    return WK_OK;
}

static void set_waves(const wk_weather *weather, double turn_deg, wk_terrain_params *terrain)
{
    const double speed_m_s = isnan(weather->wind_speed_m_s) ? 4.0 : weather->wind_speed_m_s;
    const double from_deg = isnan(weather->wind_from_deg) ? 270.0 : weather->wind_from_deg;
    terrain->wave_variance = (float)(0.003 + 0.00512 * speed_m_s); /* Cox and Munk (1954) */
    terrain->wind[0] = (float)sin((from_deg + turn_deg) * WK_RAD_PER_DEG);
    terrain->wind[1] = (float)cos((from_deg + turn_deg) * WK_RAD_PER_DEG);
}

static wk_status build_relief(wk_device *device, const wk_world *world, const wk_footprint *view,
                              wk_params *params, wk_error *err)
{
    const size_t most_points = (size_t)LARGEST_SIZE * LARGEST_SIZE;
    builder *b = wk_device_borrow(device, sizeof *b + 3 * sizeof(float) * most_points);
    if (!b)
        return WK_FAIL_MEMORY(err);
    b->device = device;
    b->source = world->terrain;
    b->view = view;
    b->params = params;
    b->heights_m = (float *)(b + 1);
    b->read_m = b->heights_m + most_points;
    b->is_lake = (void *)(b->read_m + most_points);
    const wk_status status = build_or_recall(b, world, view, err);
    wk_device_give_back(device, b);
    WK_TRY(status);
    return wk_device_finish(device, err);
}

wk_status wk_terrain_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                           wk_params *params, wk_error *err)
{
    params->terrain = (wk_terrain_params){
        .lowest_m = (float)world->camera.ground_m,
        .highest_m = (float)world->camera.ground_m,
        .nest = {.eye_x_m = (float)view->eye_x_m, .eye_y_m = (float)view->eye_y_m},
        /* Room is left below and above for salts and octaves. */
        .seed = (int)(world->seed % 1000003u) * 2048,
        .climate = wk_climate_of(world),
    };
    if (params->terrain.climate.wetness > 0.0f)
        params->features |= FEATURE_WET_GROUND;
    if (world->terrain)
        WK_TRY(build_relief(device, world, view, params, err));
    set_waves(&world->weather, view->turn_deg, &params->terrain);
    return WK_OK;
}
