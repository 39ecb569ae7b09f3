#include "map/map.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "map/footing.h"

#include <string.h>

/* Features are read again when the eye moves to another square of this side. */
#define STEP_M 2000.0

#define LEAST_PIXELS 0.4 /* across an area or a building that is drawn */
#define MOST_WORDS 15000000
#define MOST_LABELS 500000

/* A map also needs the buildings whose shadows reach into it. */
#define MAP_MARGIN_M 1000.0

typedef struct {
    wk_map *map;
    const wk_world *world;
    const wk_footprint *view;
    double centre_m[2], reach_m;
} gatherer;

/* The ground beyond the data is invented, and a name there would be false. */
static bool is_on_real_ground(const wk_world *world, const double point_m[2])
{
    const wk_terrain_source *terrain = world->terrain;
    if (!terrain)
        return true;
    const wk_place place = wk_unproject((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                                        (wk_offset){point_m[0], point_m[1]});
    return place.lat_deg >= terrain->south_deg && place.lat_deg <= terrain->north_deg &&
           fmod(place.lon_deg - terrain->west_deg + 720.0, 360.0) <=
               terrain->east_deg - terrain->west_deg;
}

static wk_status keep_feature(const gatherer *g, const wk_feature *feature, double size_m,
                              double pixel_m, wk_error *err)
{
    const wk_feature_look *look = &feature->look;
    const wk_world *world = g->world;
    switch (look->kind) {
    case WK_FEATURE_LABEL:
        return world->labels != WK_LABELS_NONE && world->features->draw_label &&
                       pixel_m < wk_label_pixel_m(look, &world->camera) &&
                       is_on_real_ground(world, feature->points_m)
                   ? wk_labels_add(&g->map->labels, feature, err)
                   : WK_OK;
    case WK_FEATURE_BUILDING:
        return fmax(size_m, look->height_m) > LEAST_PIXELS * pixel_m
                   ? wk_shapes_add(&g->map->buildings, feature, err)
                   : WK_OK;
    case WK_FEATURE_LINE:
        size_m = 8.0 * MOST_WIDENING * look->width_m;
        break;
    case WK_FEATURE_AREA:
        break;
    }
    return size_m > LEAST_PIXELS * pixel_m ? wk_shapes_add(&g->map->drapes, feature, err) : WK_OK;
}

static wk_status gather_feature(void *context, const wk_feature *feature, wk_error *err)
{
    const gatherer *g = context;
    if (feature->part_count < 1 || feature->part_ends[0] < 1)
        return WK_OK;
    double box_m[4], gap_m = 0.0, size_m = 0.0;
    wk_feature_box_m(feature, box_m);
    for (int k = 0; k < 2; k++) {
        const double low_m = box_m[BOX_WEST + k], high_m = box_m[BOX_EAST + k];
        gap_m = fmax(gap_m, fmax(low_m - g->centre_m[k], g->centre_m[k] - high_m));
        size_m = fmax(size_m, high_m - low_m);
    }
    if (gap_m > g->reach_m)
        return WK_OK;
    const double pixel_m = g->view->pixel_m + g->view->pixel_rad * fmax(gap_m - 0.5 * STEP_M, 0.0);
    WK_TRY(keep_feature(g, feature, size_m, pixel_m, err));
    const wk_map *map = g->map;
    const size_t shapes = map->drapes.shape_count + map->buildings.shape_count;
    if (map->drapes.word_count + map->buildings.word_count + GROUP_WORDS * shapes > MOST_WORDS ||
        map->labels.count > MOST_LABELS)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--features has over %zu shapes and %zu names in sight, which fill its 60 "
                       "MB; expected fewer or simpler ones, as ogr2ogr -spat or -simplify leaves",
                       shapes, map->labels.count);
    return WK_OK;
}

static void release_features(wk_map *map)
{
    wk_shapes_release(&map->drapes);
    wk_shapes_release(&map->buildings);
    wk_labels_release(&map->labels);
    map->region_key = 0;
}

static wk_status gather(wk_map *map, const wk_world *world, const wk_footprint *view, wk_error *err)
{
    gatherer g = {map, world, view,
                  .centre_m = {STEP_M * round(view->eye_x_m / STEP_M),
                               STEP_M * round(view->eye_y_m / STEP_M)},
                  .reach_m = view->map_radius_m > 0.0
                                 ? 1.1 * view->map_radius_m + 0.5 * STEP_M + MAP_MARGIN_M
                                 : WK_FEATURE_REACH_M};
    const double region[] = {g.centre_m[0],   g.centre_m[1], g.reach_m,
                             view->pixel_rad, view->pixel_m, world->labels};
    const uint64_t key = wk_hash_words(WK_HASH_START, region, 2 * (size_t)WK_COUNT(region));
    if (!world->features || key == map->region_key)
        return WK_OK;
    release_features(map);
    const wk_grid grid = {world->anchor_lat_deg,
                          world->anchor_lon_deg,
                          g.centre_m[0] - g.reach_m,
                          g.centre_m[1] - g.reach_m,
                          2.0 * g.reach_m,
                          2,
                          2};
    WK_TRY(world->features->read(world->features->user, &grid, gather_feature, &g, err));
    WK_TRY(wk_shapes_sort(&map->drapes, err));
    WK_TRY(wk_shapes_sort(&map->buildings, err));
    map->region_key = key;
    return WK_OK;
}

/* Gives the word that follows them. */
static int write_shapes(wk_device *device, const wk_shapes *shapes, int first)
{
    if (shapes->word_count > 0)
        wk_device_write(device, WK_BUFFER_map, (size_t)first, shapes->word_count,
                        shapes->words.items);
    return first + (int)shapes->word_count;
}

static wk_status raise_buildings(wk_map *map, wk_device *device, wk_params *params, wk_error *err)
{
    if (map->buildings.shape_count == 0)
        return WK_OK;
    WK_TRY(wk_seat_buildings(&map->buildings, device, params, err));
    const wk_word *all = map->buildings.words.items;
    if (params->view.projection == VIEW_MAP)
        params->view.eye_altitude_m =
            fmaxf(params->view.eye_altitude_m, all[BOX_TOP].number + 10.0f);
    return WK_OK;
}

wk_status wk_map_build(wk_map *map, wk_device *device, const wk_world *world,
                       const wk_footprint *view, wk_params *params, wk_error *err)
{
    const double anchor[] = {world->anchor_lat_deg, world->anchor_lon_deg};
    const uint64_t key = wk_hash_words(WK_HASH_START, anchor, 2 * (size_t)WK_COUNT(anchor));
    if (!wk_device_recall(device, WK_BUFFER_map, key, NULL, 0))
        wk_map_release(map);
    if (!world->imagery && !world->features)
        return WK_OK;
    WK_TRY(gather(map, world, view, err));
    WK_TRY(raise_buildings(map, device, params, err));

    wk_map_params *layout = &params->map;
    layout->drapes_first = (int)wk_imagery_lay_out(world, view, params);
    const size_t words = layout->drapes_first + map->drapes.word_count + map->buildings.word_count;
    /* Kernels may read a word or two past the last. With room to spare, tiles outlast the frame. */
    if (words + 2 > device->words[WK_BUFFER_map]) {
        memset(map->tiles.held, 0, sizeof map->tiles.held);
        wk_device_reserve(device, WK_BUFFER_map,
                          words + 2 + (words < WK_BUFFER_MAX_WORDS - (1 << 19) ? 1 << 18 : 0));
    }
    layout->drapes_end = layout->buildings_first =
        write_shapes(device, &map->drapes, layout->drapes_first);
    layout->buildings_end = write_shapes(device, &map->buildings, layout->buildings_first);
    WK_TRY(wk_imagery_load(&map->tiles, device, world, view, params, err));
    params->features |= words > 0 ? FEATURE_MAP : 0;
    wk_device_remember(device, WK_BUFFER_map, key, NULL, 0);
    return wk_device_finish(device, err);
}

void wk_map_release(wk_map *map)
{
    release_features(map);
    free(map->tiles.table.items);
    memset(map, 0, sizeof *map);
}
