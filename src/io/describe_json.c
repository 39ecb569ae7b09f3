/* The JSON of describe --json. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/json_text.h"
#include "scene/options.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/io.h>

static json_t *appended(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

/* In pixels from the top left corner of the picture, so the first pixel's centre is at 0.5. */
static json_t *intrinsics_json(const wk_camera *camera)
{
    const double width = camera->width, height = camera->height;
    double fx = NAN, fy = NAN, pixel_m = NAN;
    switch (camera->projection) {
    case WK_PERSPECTIVE:
        fx = fy = 0.5 * width / tan(0.5 * camera->fov_deg * WK_RAD_PER_DEG);
        break;
    case WK_PANORAMA:
        fx = width / (2.0 * WK_PI);
        fy = height / WK_PI;
        break;
    case WK_FISHEYE:
        fx = fy = fmin(width, height) / WK_PI;
        break;
    case WK_MAP:
        pixel_m = camera->extent_m / width;
        break;
    }
    return json_pack("{so so sf sf so}", "fx", wk_json_number(fx), "fy", wk_json_number(fy), "cx",
                     0.5 * width, "cy", 0.5 * height, "pixel_m", wk_json_number(pixel_m));
}

/* Columns are the camera's right, down and forward; rows are east, north and up. */
static json_t *rotation_json(const wk_camera *camera)
{
    const double heading = camera->heading_deg * WK_RAD_PER_DEG;
    const double pitch = camera->pitch_deg * WK_RAD_PER_DEG;
    const double roll = camera->roll_deg * WK_RAD_PER_DEG;
    const double forward[] = {sin(heading) * cos(pitch), cos(heading) * cos(pitch), sin(pitch)};
    const double right[] = {cos(heading), -sin(heading), 0.0};
    const double down[] = {sin(heading) * sin(pitch), cos(heading) * sin(pitch), -cos(pitch)};
    json_t *rows = json_array();
    for (int i = 0; i < 3; i++)
        rows = appended(rows, json_pack("[fff]", right[i] * cos(roll) + down[i] * sin(roll),
                                        down[i] * cos(roll) - right[i] * sin(roll), forward[i]));
    return rows;
}

/* clang-format off */
static json_t *camera_json(const wk_camera *camera)
{
    return json_pack("{so so so so so so so so ss so so si si so}",
        "lat", wk_json_number(camera->lat_deg),
        "lon", wk_json_number(camera->lon_deg),
        "altitude_m", wk_json_number(camera->altitude_m),
        "ground_m", wk_json_number(camera->ground_m),
        "heading_deg", wk_json_number(camera->heading_deg),
        "pitch_deg", wk_json_number(camera->pitch_deg),
        "roll_deg", wk_json_number(camera->roll_deg),
        "camera_to_enu", rotation_json(camera),
        "projection", wk_option_word("projection", (int)camera->projection),
        "fov_deg", wk_json_number(camera->projection == WK_PERSPECTIVE ? camera->fov_deg : NAN),
        "extent_m", wk_json_number(camera->projection == WK_MAP ? camera->extent_m : NAN),
        "width", camera->width,
        "height", camera->height,
        "intrinsics", intrinsics_json(camera));
}

static json_t *volume_json(const wk_volume_use *use)
{
    if (!use->data)
        return json_null();
    const int *size = wk_volume_contents(use->data)->size;
    return json_pack("{s[iii] s[ooo] s[ooo] so so so sb sb}",
        "size", size[0], size[1], size[2],
        "cell_m", wk_json_number(use->cell_m[0]), wk_json_number(use->cell_m[1]),
            wk_json_number(use->cell_m[2]),
        "corner_m", wk_json_number(use->corner_m[0]), wk_json_number(use->corner_m[1]),
            wk_json_number(use->corner_m[2]),
        "lat", wk_json_number(use->lat_deg),
        "lon", wk_json_number(use->lon_deg),
        "turn_deg", wk_json_number(use->turn_deg),
        "periodic", use->is_periodic,
        "detail", use->has_detail);
}

static json_t *layer_json(const wk_weather *weather, int index)
{
    const wk_layer *layer = &weather->layers[index];
    return json_pack("{ss ss? ss? so so so so so so so so so si so}",
        "genus", wk_genus_name(layer->genus),
        "species", layer->species ? wk_species_name(layer->species) : NULL,
        "model", layer->volume.model,
        "cover", wk_json_number(layer->cover),
        "base_m", wk_json_number(layer->base_m),
        "base_agl_m", wk_json_number(layer->base_m - weather->surface_m),
        "top_m", wk_json_number(layer->top_m),
        "optical_depth", wk_json_number(layer->optical_depth),
        "radius_um", wk_json_number(layer->radius_um),
        "precipitation_mm_h", wk_json_number(layer->fall_mm_h),
        "wind_from_deg", wk_json_number(layer->wind_from_deg),
        "wind_speed_m_s", wk_json_number(layer->wind_speed_m_s),
        "class", WK_CLASS_CLOUD + index,
        "volume", volume_json(&layer->volume));
}

static json_t *precipitation_json(const wk_weather *weather)
{
    const wk_fall *fall = &weather->fall;
    return json_pack("{ss so ss ss s{so so so so so} sb so so ss}",
        "type", wk_precipitation_name(weather->precipitation),
        "rate_mm_h", wk_json_number(weather->precipitation_mm_h),
        "manner", wk_fall_manner_name(fall->manner),
        "type_in_sight", wk_precipitation_name(fall->kind),
        "shares",
            "drizzle", wk_json_number(fall->shares[WK_DRIZZLE]),
            "rain", wk_json_number(fall->shares[WK_RAIN]),
            "snow", wk_json_number(fall->shares[WK_SNOW]),
            "pellets", wk_json_number(fall->shares[WK_SLEET]),
            "hail", wk_json_number(fall->shares[WK_HAIL]),
        "freezing", fall->is_freezing,
        "melting_level_m", wk_json_number(fall->melting_m),
        "extinction_per_m", wk_json_number(fall->extinction_per_m),
        "recent", wk_precipitation_name(weather->recent));
}

static json_t *low_layer_json(const wk_low_layer *low)
{
    if (low->kind == WK_LOW_NONE)
        return json_null();
    return json_pack("{ss so so}",
        "kind", wk_low_kind_name(low->kind),
        "depth_m", wk_json_number(low->depth_m),
        "extinction_per_m", wk_json_number(low->extinction_per_m));
}

static json_t *weather_json(const wk_weather *weather)
{
    json_t *layers = json_array();
    for (int i = 0; i < weather->layer_count; i++)
        layers = appended(layers, layer_json(weather, i));
    return json_pack("{so so so so so sb so so so so s{so so} so ss so ss so so}",
        "station", wk_json_string(weather->station),
        "station_lat", wk_json_number(weather->station_lat_deg),
        "station_lon", wk_json_number(weather->station_lon_deg),
        "surface_m", wk_json_number(weather->surface_m),
        "visibility_m", wk_json_number(weather->visibility_m),
        "visibility_is_lower_bound", weather->visibility_is_lower_bound,
        "air_visibility_m", wk_json_number(weather->air_visibility_m),
        "total_cover", wk_json_number(weather->total_cover),
        "temperature_c", wk_json_number(weather->temperature_c),
        "dewpoint_c", wk_json_number(weather->dewpoint_c),
        "wind",
            "from_deg", wk_json_number(weather->wind_from_deg),
            "speed_m_s", wk_json_number(weather->wind_speed_m_s),
        "precipitation", precipitation_json(weather),
        "thunder", (const char *[]){"none", "nearby", "here"}[weather->thunder],
        "snow_depth_m", wk_json_number(weather->snow_depth_m),
        "haze", wk_haze_name(weather->haze),
        "low_layer", low_layer_json(&weather->low),
        "layers", layers);
}

static json_t *time_json(double time_s)
{
    return isnan(time_s) ? json_null() : wk_json_string(wk_format_timestamp(time_s).text);
}

static json_t *source_json(const wk_weather_source *source)
{
    if (!source->cloudscape)
        return json_null();
    return json_pack("{so so so so so}",
        "name", wk_json_string(source->name),
        "credit", wk_json_string(source->credit),
        "issued", time_json(source->issued_s),
        "first_time", time_json(source->first_s),
        "last_time", time_json(source->last_s));
}

static json_t *terrain_json(const wk_terrain_source *terrain)
{
    if (!terrain)
        return json_null();
    return json_pack("{so so so so so so}",
        "name", wk_json_string(terrain->name),
        "south", wk_json_number(terrain->south_deg),
        "north", wk_json_number(terrain->north_deg),
        "west", wk_json_number(terrain->west_deg),
        "east", wk_json_number(terrain->east_deg),
        "resolution_m", wk_json_number(terrain->resolution_m));
}

static json_t *notes_json(const wk_scene *scene, const char *(*line_at)(const wk_scene *, int))
{
    json_t *lines = json_array();
    for (int i = 0; line_at(scene, i); i++)
        lines = appended(lines, wk_json_string(line_at(scene, i)));
    return lines;
}

static json_t *moon_json(const wk_moon *moon)
{
    return json_pack("{so so so so so so}",
        "azimuth_deg", wk_json_number(moon->azimuth_deg),
        "elevation_deg", wk_json_number(moon->elevation_deg),
        "distance_m", wk_json_number(moon->distance_m),
        "phase_angle_deg", wk_json_number(moon->phase_angle_deg),
        "lit_fraction", wk_json_number(moon->lit_fraction),
        "illuminance_lx", wk_json_number(moon->illuminance_lx));
}

wk_status wk_scene_describe_json(wk_scene *scene, char **text, wk_error *err)
{
    *text = NULL;
    const wk_world *world;
    WK_TRY(wk_scene_resolve(scene, &world, err));
    const wk_timestamp time = wk_format_timestamp(world->time_s);
    return wk_json_dump(json_pack("{ss so s{so so so} so so so s{so ss} so s{so so}"
                                  " sI ss ss so so so so}",
        "time", time.text,
        "camera", camera_json(&world->camera),
        "sun",
            "azimuth_deg", wk_json_number(world->sun.azimuth_deg),
            "elevation_deg", wk_json_number(world->sun.elevation_deg),
            "distance_au", wk_json_number(world->sun.distance_au),
        "moon", moon_json(&world->moon),
        "weather", weather_json(&world->weather),
        "source", source_json(&world->source),
        "lightning",
            "flashes_per_min", wk_json_number(world->lightning.flashes_per_min),
            "strike", (const char *[]){"none", "ground", "sheet"}[world->lightning.strike],
        "terrain", terrain_json(world->terrain),
        "anchor",
            "lat", wk_json_number(world->anchor_lat_deg),
            "lon", wk_json_number(world->anchor_lon_deg),
        "seed", (json_int_t)world->seed,
        "quality", wk_option_word("quality", (int)world->quality),
        "lighting", wk_option_word("lighting", (int)world->lighting),
        "exposure_ev", wk_json_number(world->exposure_ev),
        "credits", notes_json(scene, wk_scene_credit),
        "assumed", notes_json(scene, wk_scene_assumption),
        "warnings", notes_json(scene, wk_scene_warning)), text, err);
}
/* clang-format on */
