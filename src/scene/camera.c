/* Where the camera stands and where it looks. */
#include "base/error.h"
#include "base/numbers.h"
#include "scene/resolve.h"
#include "scene/survey.h"

#define SKY_PITCH_DEG 12.0
#define SUN_ASIDE_DEG 100.0

static const wk_height eye_height = {WK_EYE_HEIGHT_M, false};

wk_status wk_ground_or_nan(const wk_resolver *resolver, wk_place place, double *ground_m,
                           wk_error *err)
{
    if (resolver->world->terrain)
        return wk_ground_at(resolver->world->terrain, place, ground_m, err);
    *ground_m = isnan(resolver->choice.elevation_m) ? 0.0 : resolver->choice.elevation_m;
    return WK_OK;
}

wk_status wk_ground_in_passing(wk_resolver *resolver, wk_place place, double *ground_m,
                               wk_error *err)
{
    const wk_world *world = resolver->world;
    return world->terrain && world->quality == WK_QUALITY_LIVE
               ? wk_ground_patch_at(&resolver->patch, world->terrain, place, ground_m, err)
               : wk_ground_or_nan(resolver, place, ground_m, err);
}

static wk_status fail_outside(const wk_terrain_source *terrain, const char *option, wk_place place,
                              const char *advice, wk_error *err)
{
    return WK_FAIL(err, WK_ERR_INPUT,
                   "%s %.7g,%.7g is outside the data of %s, whose extent is latitude %.4f to %.4f, "
                   "longitude %.4f to %.4f%s",
                   option, place.lat_deg, place.lon_deg, terrain->name, terrain->south_deg,
                   terrain->north_deg, terrain->west_deg, remainder(terrain->east_deg, 360.0),
                   advice);
}

wk_status wk_ground_under(const wk_resolver *resolver, const char *option, wk_place place,
                          double *ground_m, wk_error *err)
{
    WK_TRY(wk_ground_or_nan(resolver, place, ground_m, err));
    return isnan(*ground_m) ? fail_outside(resolver->world->terrain, option, place, "", err)
                            : WK_OK;
}

static wk_status stand(wk_resolver *resolver, wk_place place, wk_height height, wk_error *err)
{
    double ground_m;
    const char *option = resolver->settings.route ? "--flight" : "--at";
    WK_TRY(wk_ground_under(resolver, option, place, &ground_m, err));
    const double altitude_m = wk_altitude_of(height, ground_m);
    if (altitude_m < ground_m)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--at: %.6g m above sea level is below the ground, which is at %.1f m there",
                       altitude_m, ground_m);
    if (altitude_m > WK_MAX_ALTITUDE_M)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--at: the camera is %.0f m above sea level; expected at most 100 km",
                       altitude_m);
    resolver->world->camera = (wk_camera){.lat_deg = place.lat_deg,
                                          .lon_deg = place.lon_deg,
                                          .altitude_m = altitude_m,
                                          .ground_m = ground_m};
    return WK_OK;
}

wk_status wk_stand_at_origin(wk_resolver *resolver, wk_error *err)
{
    double ground_m;
    WK_TRY(wk_ground_under(resolver, "--origin", resolver->settings.origin, &ground_m, err));
    return stand(resolver, resolver->settings.origin, eye_height, err);
}

static wk_status stand_by_default(wk_resolver *resolver, const char *where, wk_place place,
                                  wk_height height, wk_error *err)
{
    wk_note(&resolver->notes->assumed, "camera: %s", where);
    return stand(resolver, place, height, err);
}

static wk_status stand_on_file(wk_resolver *resolver, wk_error *err)
{
    const wk_terrain_source *terrain = resolver->world->terrain;
    wk_place place = wk_terrain_centre(terrain);
    if (resolver->settings.projection == WK_MAP) {
        double ground_m;
        WK_TRY(wk_ground_at(terrain, place, &ground_m, err));
        if (!isnan(ground_m))
            return stand_by_default(resolver, "the middle of the terrain", place, eye_height, err);
    }
    const wk_sun sun =
        wk_choose_sun(&resolver->settings, wk_choose_time_s(resolver, place, NULL), place);
    WK_TRY(wk_find_viewpoint(terrain, sun, &place, &resolver->summit, err));
    resolver->has_found_view = true;
    return stand_by_default(resolver, "a raised point with a good view of the terrain", place,
                            (wk_height){wk_viewpoint_height_m(terrain), false}, err);
}

/* Whether the weather hides far peaks, or lies too low to be seen from a height. */
static bool wants_near_view(const wk_resolver *resolver)
{
    wk_weather weather;
    if (!wk_preview_weather(&resolver->choice, &resolver->settings.fall, WK_DEFAULT_PLACE,
                            &weather))
        return false;
    return weather.precipitation != WK_PRECIPITATION_NONE || weather.low.kind != WK_LOW_NONE ||
           weather.visibility_m < 5000.0;
}

wk_status wk_place_camera(wk_resolver *resolver, wk_error *err)
{
    const wk_point *at = &resolver->settings.at;
    if (resolver->settings.flight && !resolver->settings.route)
        return WK_FAIL(err, WK_ERR_INPUT, "flight %s is not read; call wk_scene_load first",
                       resolver->settings.flight);
    if (!isnan(at->place.lat_deg))
        return stand(resolver, at->place, isnan(at->height.m) ? eye_height : at->height, err);

    const bool is_flat = resolver->terrain_kind == WK_TERRAIN_FLAT;
    if (resolver->choice.has_place && (is_flat || !isnan(resolver->station_ground_m)))
        return stand_by_default(resolver,
                                resolver->choice.outlook.cell_m > 0.0 && !*resolver->choice.station
                                    ? "in the middle of the weather's grid"
                                    : "at the station",
                                resolver->choice.place, eye_height, err);
    if (is_flat)
        return stand_by_default(resolver, "at 46 N, 8 E, as no place is known", WK_DEFAULT_PLACE,
                                eye_height, err);
    if (resolver->terrain_kind == WK_TERRAIN_AUTO)
        return fail_outside(resolver->world->terrain, "the station at", resolver->choice.place, "",
                            err);
    if (resolver->terrain_kind == WK_TERRAIN_FILE)
        return stand_on_file(resolver, err);

    wk_note(&resolver->notes->assumed, "camera: a good view of the built-in terrain");
    resolver->world->camera = resolver->builtin_views[wants_near_view(resolver)];
    resolver->has_found_view = true;
    return WK_OK;
}

wk_status wk_fix_target(const wk_resolver *resolver, wk_point *target, wk_error *err)
{
    const wk_height height = isnan(target->height.m) ? (wk_height){0.0, false} : target->height;
    double ground_m = 0.0;
    if (!height.is_above_sea)
        WK_TRY(wk_ground_or_nan(resolver, target->place, &ground_m, err));
    target->height = (wk_height){wk_altitude_of(height, ground_m), true};
    if (isnan(ground_m))
        return fail_outside(resolver->world->terrain, "--look-at", target->place,
                            "; give its height above sea level, like 2500msl", err);
    return WK_OK;
}

wk_direction wk_direction_to(const wk_camera *camera, wk_point target)
{
    const wk_offset to = wk_project(wk_camera_place(camera), target.place);
    return (wk_direction){
        atan2(to.east_m, to.north_m) / WK_RAD_PER_DEG,
        wk_sight_pitch_deg(camera->altitude_m, hypot(to.east_m, to.north_m), target.height.m)};
}

/* Fixes the target in the settings, so that a flight need not do so again. */
static wk_status aim_at_point(wk_resolver *resolver, wk_direction *look, wk_error *err)
{
    const wk_camera *camera = &resolver->world->camera;
    wk_point *target = &resolver->settings.look_at;
    WK_TRY(wk_fix_target(resolver, target, err));
    const double distance_m = wk_distance_m(wk_camera_place(camera), target->place);
    if (hypot(distance_m, target->height.m - camera->altitude_m) < 0.01 &&
        !resolver->settings.route)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--look-at is where the camera is; expected another point");
    *look = wk_direction_to(camera, *target);
    return WK_OK;
}

/* It stands opposite the sun. */
static bool has_storm_in_sight_by_night(const wk_resolver *resolver)
{
    const wk_world *world = resolver->world;
    wk_weather weather;
    return world->sun.elevation_deg < WK_LIGHTNING_NIGHT_DEG &&
           wk_preview_weather(&resolver->choice, NULL, wk_camera_place(&world->camera), &weather) &&
           weather.thunder == WK_NEARBY;
}

static wk_status aim_by_default(const wk_resolver *resolver, wk_direction *look, wk_error *err)
{
    const wk_world *world = resolver->world;
    const wk_camera *camera = &world->camera;
    if (resolver->has_found_view && resolver->terrain_kind == WK_TERRAIN_BUILTIN) {
        *look = (wk_direction){camera->heading_deg, camera->pitch_deg};
        return WK_OK;
    }
    wk_direction summit = resolver->summit;
    if (world->terrain && !resolver->has_found_view)
        WK_TRY(wk_find_summit(world->terrain, world->sun, wk_camera_place(camera),
                              camera->altitude_m, &summit, err));

    /* Pitches follow the height of the frame, so that the summit or the horizon stays in it. */
    const double half_height_deg =
        atan(tan(0.5 * camera->fov_deg * WK_RAD_PER_DEG) * camera->height / camera->width) /
        WK_RAD_PER_DEG;
    if (isnan(summit.heading_deg)) {
        const bool faces_storm = has_storm_in_sight_by_night(resolver);
        wk_note(&resolver->notes->assumed, "direction: %s",
                faces_storm ? "toward the storm" : "with the sun to the side");
        *look =
            (wk_direction){round(world->sun.azimuth_deg + (faces_storm ? 180.0 : SUN_ASIDE_DEG)),
                           fmin(SKY_PITCH_DEG, 0.7 * half_height_deg)};
    } else {
        wk_note(&resolver->notes->assumed, "direction: toward the highest ground in good light");
        *look = (wk_direction){summit.heading_deg,
                               fmin(summit.pitch_deg + 0.1 * half_height_deg, 90.0)};
    }
    return WK_OK;
}

wk_status wk_aim_camera(wk_resolver *resolver, wk_error *err)
{
    const wk_settings *settings = &resolver->settings;
    wk_camera *camera = &resolver->world->camera;
    camera->projection = (wk_projection)settings->projection;
    camera->fov_deg = settings->fov_deg;
    camera->extent_m = settings->extent_m;
    camera->width = (int)settings->width;
    camera->height = (int)settings->height;
    camera->roll_deg = 0.0;

    wk_direction look;
    if (camera->projection == WK_MAP) {
        look = (wk_direction){0.0, -90.0};
    } else if (!isnan(settings->heading_deg)) {
        look = (wk_direction){settings->heading_deg, settings->pitch_deg};
        camera->roll_deg = isnan(settings->roll_deg) ? 0.0 : remainder(settings->roll_deg, 360.0);
    } else if (!isnan(settings->look_at.place.lat_deg)) {
        WK_TRY(aim_at_point(resolver, &look, err));
    } else if (camera->projection == WK_FISHEYE) {
        look = (wk_direction){180.0, 90.0};
    } else if (settings->route) {
        look = (wk_direction){0.0, 0.0};
    } else {
        WK_TRY(aim_by_default(resolver, &look, err));
        if (camera->projection == WK_PANORAMA)
            look.pitch_deg = 0.0;
    }
    camera->heading_deg = wk_compass_deg(look.heading_deg);
    camera->pitch_deg = look.pitch_deg;
    return WK_OK;
}
