#include "stage.h"

#define EYE_HEIGHT_M 2.0
#define FARTHEST_M 1500e3 /* from the origin; a scene allows a little more */
#define EARTH_RADIUS_M 6371e3
#define HOUR_S 3600.0

/* That which "time" is typed in, else the nearest whole hour to the sun's. */
static double zone_of(const wk_scene *given, double lon_deg)
{
    const char *typed = wk_scene_get(given, "time", 0);
    const char *sign = typed && strlen(typed) > 10 ? strpbrk(typed + 10, "+-") : NULL;
    if (!sign)
        return HOUR_S * round(lon_deg / 15.0);
    char *rest;
    const long number = strtol(sign + 1, &rest, 10);
    const long minutes = rest - sign > 3 ? number / 100 * 60 + number % 100
                                         : number * 60 + strtol(rest + (*rest == ':'), NULL, 10);
    return (*sign == '-' ? -60.0 : 60.0) * (double)minutes;
}

static wk_status read_scene(const stage *s, wk_scene **scene, wk_error *err)
{
    TRY(wk_scene_create(scene, err));
    return s->source.read(s->source.context, *scene, err);
}

/* Lighting and the clocks are the stage's from here on, and the scene stays where it was put. */
static wk_status take_over(stage *s, const wk_world *start, wk_error *err)
{
    const wk_film film = wk_scene_film(s->scene);
    s->now = (moment){start->camera, start->elapsed_s, 0.0};
    s->home = start->camera;
    s->follows_flight = wk_scene_get(s->scene, "flight", 0) != NULL;
    s->flight_s = film.duration_s;
    s->given_speed = film.speed;
    s->given_lighting = start->lighting;
    s->zone_s = zone_of(s->given, start->camera.lon_deg);
    s->has_given_times = start->source.cloudscape && !isnan(start->source.first_s);
    s->origin_lat_deg = start->weather.centre_lat_deg;
    s->origin_lon_deg = start->weather.centre_lon_deg;
    for (int d = 0; d < DIAL_COUNT; d++)
        s->edits[d] = NAN;

    TRY(wk_scene_pin(s->scene, err));
    static const char *const pinned[] = {"time", "origin"};
    for (int i = 0; i < COUNT(pinned); i++)
        TRY(wk_scene_set(s->given, pinned[i], wk_scene_get(s->scene, pinned[i], 0), err));
    static const char *const unset[] = {"elapsed", "lighting", "pass"};
    for (int i = 0; i < COUNT(unset); i++)
        TRY(wk_scene_set(s->scene, unset[i], NULL, err));
    return wk_scene_set(s->scene, "quality", "live", err);
}

static wk_status load(stage *s, wk_error *err)
{
    const wk_world *start;
    TRY(read_scene(s, &s->given, err));
    TRY(read_scene(s, &s->scene, err));
    TRY(wk_scene_load(s->scene, err));

    /* These are for refining, and no cause for a warning under another lighting. */
    static const char *const for_paths[] = {"samples", "orders"};
    for (int i = 0; i < COUNT(for_paths); i++)
        TRY(wk_scene_set(s->scene, for_paths[i], NULL, err));
    TRY(wk_scene_resolve(s->scene, &start, err));
    print_warnings(s->scene);
    TRY(take_over(s, start, err));
    for (int i = 0; i < COUNT(for_paths); i++)
        TRY(wk_scene_set(s->scene, for_paths[i], wk_scene_get(s->given, for_paths[i], 0), err));
    return stage_resolve(s, err);
}

wk_status stage_open(stage *s, scene_source source, wk_error *err)
{
    *s = (stage){.source = source};
    const wk_status status = load(s, err);
    if (status != WK_OK)
        stage_close(s);
    return status;
}

void stage_close(stage *s)
{
    wk_scene_destroy(s->scene);
    wk_scene_destroy(s->given);
    s->scene = s->given = NULL;
}

wk_status stage_resolve(stage *s, wk_error *err)
{
    const wk_world *world;
    wk_scene_seek_clocks(s->scene, s->now.elapsed_s, s->now.video_s);
    TRY(wk_scene_move_camera(s->scene, s->follows_flight ? NULL : &s->now.camera, err));
    TRY(wk_scene_resolve(s->scene, &world, err));
    s->world = *world;
    const double lighting = s->edits[DIAL_LIGHTING];
    s->world.lighting = isnan(lighting) ? s->given_lighting : (wk_lighting)lighting;
    if (s->world.lighting == WK_LIGHTING_PATH)
        s->world.lighting = WK_LIGHTING_MULTIPLE;
    if (s->follows_flight)
        s->now.camera = world->camera;
    s->now.camera.ground_m = world->camera.ground_m;
    return WK_OK;
}

static double apart_m(double lat_deg, double lon_deg, const wk_camera *camera)
{
    const double a = lat_deg * RAD_PER_DEG, b = camera->lat_deg * RAD_PER_DEG;
    const double across = cos((camera->lon_deg - lon_deg) * RAD_PER_DEG);
    return EARTH_RADIUS_M * acos(clamp(sin(a) * sin(b) + cos(a) * cos(b) * across, -1.0, 1.0));
}

double stage_from_origin_m(const stage *s)
{
    return apart_m(s->origin_lat_deg, s->origin_lon_deg, &s->now.camera);
}

/* Lifts the camera off the ground. Fails where `welkin render` would refuse it. */
static wk_status stand(const stage *s, wk_camera *camera, wk_error *err)
{
    TRY(wk_scene_ground_at(s->scene, camera->lat_deg, camera->lon_deg, &camera->ground_m, err));
    if (isnan(camera->ground_m))
        return FAIL(err, WK_ERR_INPUT, "The terrain ends here");
    if (apart_m(s->origin_lat_deg, s->origin_lon_deg, camera) > FARTHEST_M)
        return FAIL(err, WK_ERR_INPUT, "The scene ends here, %.0f km from its origin",
                    FARTHEST_M / 1e3);
    camera->altitude_m = fmax(camera->altitude_m, camera->ground_m + EYE_HEIGHT_M);
    return WK_OK;
}

/* Keeps the old moment if the new one cannot be drawn. */
static wk_status try_moment(stage *s, moment next, wk_error *err)
{
    const moment was = s->now;
    s->now = next;
    const wk_status status = stage_resolve(s, err);
    if (status != WK_OK) {
        s->now = was;
        stage_resolve(s, NULL);
    }
    return status;
}

static wk_status fly(stage *s, const steering *steered, double frame_s, wk_camera *camera,
                     wk_error *err)
{
    s->follows_flight &= !is_steered(steered) && s->now.video_s <= s->flight_s;
    *camera = steer(&s->now.camera, steered, frame_s);
    if (!is_steered(steered))
        return WK_OK;
    const wk_status status = stand(s, camera, err);
    if (status != WK_OK) {
        camera->lat_deg = s->now.camera.lat_deg;
        camera->lon_deg = s->now.camera.lon_deg;
        stand(s, camera, &(wk_error){""});
    }
    return status;
}

wk_status stage_advance(stage *s, const steering *steered, double frame_s, double video_step_s,
                        wk_error *err)
{
    moment next = s->now;
    const wk_status hindrance = fly(s, steered, frame_s, &next.camera, err);
    double first_s, last_s, step_s = video_step_s * stage_speed(s);
    if (stage_time_range(s, &first_s, &last_s))
        step_s = clamp(last_s - s->world.time_s, 0.0, step_s);
    next.video_s += video_step_s;
    next.elapsed_s += step_s;
    const wk_status status = try_moment(s, next, err);
    if (status == WK_OK)
        return hindrance;

    /* If it is the time that cannot go on, it is held. */
    next.elapsed_s = s->now.elapsed_s;
    if (step_s > 0.0 && try_moment(s, next, NULL) == WK_OK)
        s->edits[DIAL_SPEED] = 0.0;
    return status;
}

wk_status stage_go_home(stage *s, wk_error *err)
{
    s->follows_flight = wk_scene_get(s->scene, "flight", 0) != NULL;
    moment next = {s->home, s->now.elapsed_s, s->follows_flight ? 0.0 : s->now.video_s};
    if (!s->world.terrain)
        next.camera.altitude_m += s->now.camera.ground_m - s->home.ground_m;
    return try_moment(s, next, err);
}

static bool has_same_view(const wk_scene *a, const wk_scene *b)
{
    static const char *const names[] = {"at", "look", "look-at", "projection", "fov", "extent"};
    for (int i = 0; i < COUNT(names); i++) {
        const char *one = wk_scene_get(a, names[i], 0), *other = wk_scene_get(b, names[i], 0);
        if (strcmp(one ? one : "", other ? other : "") != 0)
            return false;
    }
    return true;
}

wk_status stage_reload(stage *s, wk_error *err)
{
    stage next;
    TRY(stage_open(&next, s->source, err));
    moment kept = {s->now.camera, next.now.elapsed_s, s->now.video_s};
    const bool is_near = apart_m(next.home.lat_deg, next.home.lon_deg, &s->home) < 50e3;
    if (!next.follows_flight && is_near && has_same_view(s->given, next.given) &&
        stand(&next, &kept.camera, &(wk_error){""}) == WK_OK)
        try_moment(&next, kept, NULL);
    stage_close(s);
    *s = next;
    return WK_OK;
}

double stage_speed(const stage *s)
{
    return isnan(s->edits[DIAL_SPEED]) ? s->given_speed : s->edits[DIAL_SPEED];
}

/* The library lets one time's reports hold for an hour, and a model's for three. */
bool stage_time_range(const stage *s, double *first_s, double *last_s)
{
    const wk_weather_source *source = &s->world.source;
    const double hold_s =
        source->last_s > source->first_s ? 0.0 : (*s->world.weather.station ? 1 : 3) * HOUR_S;
    *first_s = source->first_s - hold_s;
    *last_s = source->last_s + hold_s;
    return source->cloudscape && !isnan(source->first_s);
}

const char *stage_still_quality(const stage *s)
{
    const char *quality = wk_scene_get(s->given, "quality", 0);
    return quality && strcasecmp(quality, "live") != 0 ? quality : NULL;
}
