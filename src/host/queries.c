/* What a host asks of the sky that it last drew. */
#include "base/error.h"
#include "base/numbers.h"
#include "host/geometry.h"
#include "host/images.h"
#include "particles/light.h"
#include "particles/motion.h"
#include "render/camera.h"
#include "render/frame.h"

#include <string.h>

#define FARTHEST_M 1e6
#define MOST_SHADOW_TEXELS 2048
#define WIDEST_ENVIRONMENT 1024
#define ROUGHEST 1.6f /* coarseness, as in a draft */

/* Each round finds the visibility LEG_COUNT times as finely. */
#define SIGHT_ROUNDS 3

#define TROPOPAUSE_ALTITUDE_M 11e3

typedef struct query {
    wk_params params; /* host.origin_m is the point */
    wk_site site;
    double turn_deg; /* there */
} query;

static wk_status check_frame(const wk_host *host, wk_error *err)
{
    return host->has_frame
               ? WK_OK
               : WK_FAIL(err, WK_ERR_ARGUMENT, "there is no sky to ask; call wk_host_draw first");
}

/* On success the host has been entered. */
static wk_status begin(wk_host *host, const wk_host_point *point, query *q, wk_error *err)
{
    WK_TRY(check_frame(host, err));
    WK_TRY(wk_site_of(point, "point", &q->site, err));
    const wk_world *world = &host->world;
    const double apart_m =
        wk_distance_m((wk_place){world->camera.lat_deg, world->camera.lon_deg}, q->site.place);
    if (apart_m > FARTHEST_M)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the point is %.0f km from the camera; expected at most %.0f", apart_m / 1e3,
                       FARTHEST_M / 1e3);
    const wk_staging staging = wk_renderer_staging(host->renderer);
    const wk_place anchor = {world->anchor_lat_deg, world->anchor_lon_deg};
    const wk_offset at = wk_project(anchor, q->site.place);
    q->turn_deg = wk_plane_turn_deg(anchor, q->site.place);
    q->params = *staging.params;
    q->params.host = (wk_host_params){.origin_m = {(float)(at.east_m - staging.origin_m[0]),
                                                   (float)(at.north_m - staging.origin_m[1]),
                                                   (float)q->site.altitude_m}};
    return wk_host_enter(host, err);
}

static void give_vector(const query *q, const double in_plane[3], double given[3])
{
    float local[3];
    wk_turn_into_plane(in_plane, -q->turn_deg, local);
    wk_site_give_vector(&q->site, (double[3]){local[0], local[1], local[2]}, given);
}

static void ask(wk_host *host, const query *q, wk_kernel kernel, int count, size_t words,
                void *answers)
{
    wk_device_reserve(host->device, WK_BUFFER_hosted, words);
    wk_device_run(host->device, kernel, &q->params, count, 1);
    wk_device_read(host->device, WK_BUFFER_hosted, 0, words, answers);
}

static wk_status sound_point(wk_host *host, const wk_host_point *point, query *q,
                             float spot[SPOT_WORDS], wk_probe *probe, wk_error *err)
{
    WK_TRY(begin(host, point, q, err));
    ask(host, q, WK_KERNEL_sound_point, 1, SPOT_WORDS, spot);
    *probe = (wk_probe){0};
    memcpy(probe->position_m, q->params.host.origin_m, sizeof probe->position_m);
    wk_read_probes(host->device, &q->params, probe, 1);
    return wk_host_leave(host, WK_OK, err);
}

wk_status wk_host_light_at(wk_host *host, const wk_host_point *point, wk_host_light *light,
                           wk_error *err)
{
    query q;
    float spot[SPOT_WORDS];
    wk_probe probe;
    WK_TRY(sound_point(host, point, &q, spot, &probe, err));
    const float *to_sun = spot + SPOT_TO_SUN;
    give_vector(&q, (double[3]){to_sun[0], to_sun[1], to_sun[2]}, light->to_sun);
    for (int c = 0; c < 3; c++) {
        const double unit = q.params.view.unit[c];
        light->sun_lx[c] = unit * spot[SPOT_SUN + c];
        light->sky_lx[c] = unit * WK_PI * fmaxf(probe.above[c], 0.0f);
        light->ambient_cd_m2[c] = unit * fmaxf(probe.mean[c], 0.0f);
    }
    return WK_OK;
}

wk_status wk_host_weather_at(wk_host *host, const wk_host_point *point, wk_host_weather *weather,
                             wk_error *err)
{
    query q;
    float spot[SPOT_WORDS];
    wk_probe probe;
    WK_TRY(sound_point(host, point, &q, spot, &probe, err));
    const wk_weather *all = &host->world.weather;
    const double rise_m = fmin(q.site.altitude_m, TROPOPAUSE_ALTITUDE_M) - all->surface_m;
    *weather = (wk_host_weather){
        .cloud_per_m = spot[SPOT_CLOUD],
        .fall_per_m = spot[SPOT_FALL],
        .air_per_m = spot[SPOT_AIR],
        .visibility_m = WK_VISIBILITY_DEPTH / (spot[SPOT_CLOUD] + spot[SPOT_FALL] + spot[SPOT_AIR]),
        .precipitation_mm_h = probe.rate_mm_h,
        .snow_share = probe.rate_mm_h > 0.0f ? probe.snow_share : 0.0,
        .temperature_c = all->temperature_c - WK_LAPSE_K_PER_M * rise_m};
    give_vector(&q, wk_drift_of(all, q.site.altitude_m, 0.0).velocity_m_s, weather->wind_m_s);
    return WK_OK;
}

typedef float legs[LEG_COUNT][LEG_WORDS];

static void sound_legs(wk_host *host, query *q, double from_m, double length_m, legs found)
{
    q->params.host.from_m = (float)from_m;
    q->params.host.leg_m = (float)(length_m / LEG_COUNT);
    ask(host, q, WK_KERNEL_sound_ray, LEG_COUNT, LEG_COUNT * LEG_WORDS, found);
}

static double depth_of(const float leg[LEG_WORDS], int channel)
{
    return (double)leg[LEG_AIR + channel] + leg[LEG_CLOUD] + leg[LEG_FALL];
}

/* From the legs of a whole ray that is opaque, closes in on the one where it becomes so. */
static double find_visibility_m(wk_host *host, query *q, legs found)
{
    double left = WK_VISIBILITY_DEPTH;
    for (int round = 1;; round++) {
        const double leg_m = q->params.host.leg_m;
        int leg = 0;
        for (; leg < LEG_COUNT - 1 && depth_of(found[leg], 1) < left; leg++)
            left -= depth_of(found[leg], 1);
        const double from_m = q->params.host.from_m + leg * leg_m;
        if (round == SIGHT_ROUNDS || leg_m < 2.0)
            return from_m + leg_m * fmin(left / depth_of(found[leg], 1), 1.0);
        sound_legs(host, q, from_m, leg_m, found);
    }
}

static wk_status sound_ray(wk_host *host, query *q, const double direction[3], double length_m,
                           wk_host_visibility *visibility, wk_error *err)
{
    double local[3];
    WK_TRY(wk_site_take_direction(&q->site, direction, "ray's direction", local, err));
    if (!(length_m >= 0.0 && length_m <= FARTHEST_M))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the ray's length is %g m; expected 0 to %.0f",
                       length_m, FARTHEST_M);
    wk_turn_into_plane(local, q->turn_deg, q->params.host.direction);
    *visibility = (wk_host_visibility){.visibility_m = INFINITY, .ground_m = INFINITY};
    legs found;
    sound_legs(host, q, 0.0, length_m, found);
    if (!(q->params.view.hosting & HOST_GROUND) && found[0][LEG_GROUND] < length_m) {
        visibility->ground_m = found[0][LEG_GROUND];
        sound_legs(host, q, 0.0, visibility->ground_m, found);
    }
    double depths[3] = {0};
    for (int leg = 0; leg < LEG_COUNT; leg++) {
        visibility->cloud_depth += found[leg][LEG_CLOUD];
        for (int c = 0; c < 3; c++)
            depths[c] += depth_of(found[leg], c);
    }
    for (int c = 0; c < 3; c++)
        visibility->transmittance[c] = exp(-depths[c]);
    if (depths[1] > WK_VISIBILITY_DEPTH)
        visibility->visibility_m = find_visibility_m(host, q, found);
    return WK_OK;
}

wk_status wk_host_visibility_along(wk_host *host, const wk_host_point *from,
                                   const double direction[3], double length_m,
                                   wk_host_visibility *visibility, wk_error *err)
{
    query q;
    WK_TRY(begin(host, from, &q, err));
    return wk_host_leave(host, sound_ray(host, &q, direction, length_m, visibility, err), err);
}

static wk_status cast_shadows(wk_host *host, query *q, double side_m, int texels,
                              wk_host_image image, wk_error *err)
{
    if (!(side_m > 0.0 && side_m <= FARTHEST_M) || texels < 1 || texels > MOST_SHADOW_TEXELS)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the shadow map's side is %g m and %d texels; expected up to %.0f m, and 1 "
                       "to %d",
                       side_m, texels, FARTHEST_M, MOST_SHADOW_TEXELS);
    wk_outlet outlet;
    WK_TRY(
        wk_outlet_open(host, image, "shadow map", WK_CONTENT_SHADOW, texels, texels, &outlet, err));
    const double texel_m = side_m / texels, half_m = 0.5 * (side_m - texel_m);
    float corner_m[3], across_m[3];
    wk_turn_into_plane((double[3]){-half_m, half_m, 0.0}, q->turn_deg, corner_m);
    wk_turn_into_plane((double[3]){texel_m, 0.0, 0.0}, q->turn_deg, across_m);
    wk_host_params *map = &q->params.host;
    map->width = map->height = texels;
    for (int a = 0; a < 2; a++) {
        map->origin_m[a] += corner_m[a];
        map->across_m[a] = across_m[a];
    }
    wk_device_reserve(host->device, WK_BUFFER_hosted, 3 * (size_t)texels * texels);
    wk_device_run(host->device, WK_KERNEL_cast_shadows, &q->params, texels, texels);
    wk_outlet_fill(host, &outlet);
    return WK_OK;
}

wk_status wk_host_shadow_map(wk_host *host, const wk_host_point *centre, double side_m, int texels,
                             wk_host_image image, wk_error *err)
{
    query q;
    WK_TRY(begin(host, centre, &q, err));
    return wk_host_leave(host, cast_shadows(host, &q, side_m, texels, image, err), err);
}

static void look_all_round(query *q, int width)
{
    wk_view_params *view = &q->params.view;
    view->projection = VIEW_PANORAMA;
    view->width = q->params.host.width = width;
    view->height = view->band_rows = q->params.host.height = width / 2;
    view->band_top = 0;
    view->scale = view->scale_y = 1.0f / (float)width;
    view->pixel_rad = 2.0f * (float)WK_PI * view->scale;
    view->coarseness = fmaxf(view->coarseness, ROUGHEST);
    view->hosting = HOST_DISCS;
    wk_turn_into_plane((double[3]){1.0, 0.0, 0.0}, q->turn_deg, view->right);
    wk_turn_into_plane((double[3]){0.0, 1.0, 0.0}, q->turn_deg, view->forward);
    wk_turn_into_plane((double[3]){0.0, 0.0, 1.0}, q->turn_deg, view->up);
    /* Particle clouds are marched like the rest. */
    memset(q->params.splats.reach_m, 0, sizeof q->params.splats.reach_m);
}

/* The picture's own kernels draw it, with `hosted` in the place of `picture`. */
static wk_status draw_environment(wk_host *host, query *q, int width, wk_host_image image,
                                  wk_error *err)
{
    if (width < 2 || width > WIDEST_ENVIRONMENT || width % 2)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the environment map's width is %d; expected an even one from 2 to %d",
                       width, WIDEST_ENVIRONMENT);
    const int height = width / 2;
    wk_outlet outlet;
    WK_TRY(wk_outlet_open(host, image, "environment map", WK_CONTENT_RADIANCE, width, height,
                          &outlet, err));
    look_all_round(q, width);
    wk_device *device = host->device;
    wk_device_reserve(device, WK_BUFFER_hosted, PLANE_COUNT * (size_t)width * height);
    wk_device_swap(device, WK_BUFFER_hosted, WK_BUFFER_picture);
    wk_frame_add_sample(device, &q->params, 0);
    wk_device_swap(device, WK_BUFFER_hosted, WK_BUFFER_picture);
    wk_device_run(device, WK_KERNEL_pack_surroundings, &q->params, width, height);
    wk_outlet_fill(host, &outlet);
    return WK_OK;
}

wk_status wk_host_environment_map(wk_host *host, int width, wk_host_image image, wk_error *err)
{
    const wk_camera *camera = &host->world.camera;
    query q;
    WK_TRY(begin(host, &(wk_host_point){.lat_deg = camera->lat_deg, .lon_deg = camera->lon_deg}, &q,
                 err));
    return wk_host_leave(host, draw_environment(host, &q, width, image, err), err);
}
