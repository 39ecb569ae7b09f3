/* A camera and clocks that are set for each frame, past the options. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "scene/start.h"

#include <stdio.h>
#include <welkin/motion.h>

/* A camera must satisfy what its options would. */
static wk_status check_camera(const wk_camera *c, wk_error *err)
{
    const double *v = c->velocity_m_s;
    const struct {
        const char *name;
        double value, low, high;
    } parts[] = {
        {"latitude", c->lat_deg, -90.0, 90.0},
        {"longitude", c->lon_deg, -360.0, 360.0},
        {"altitude", c->altitude_m, -12e3, WK_MAX_ALTITUDE_M},
        {"heading", c->heading_deg, -1e9, 1e9},
        {"pitch", c->pitch_deg, -90.0, 90.0},
        {"roll", c->roll_deg, -1e9, 1e9},
        {"projection", c->projection, WK_PERSPECTIVE, WK_MAP},
        {"field of view", c->projection == WK_PERSPECTIVE ? c->fov_deg : 60.0, 0.1, 170.0},
        {"extent", c->projection == WK_MAP ? c->extent_m : 10.0, 10.0, 1000e3},
        {"width", c->width, 1.0, WK_MAX_SIDE},
        {"height", c->height, 1.0, WK_MAX_SIDE},
        {"number of pixels", (double)c->width * c->height, 1.0, WK_MAX_PIXELS},
        {"speed", sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]), 0.0, 1e9},
    };
    for (int i = 0; i < WK_COUNT(parts); i++)
        if (!(parts[i].value >= parts[i].low && parts[i].value <= parts[i].high))
            return WK_FAIL(err, WK_ERR_ARGUMENT, "the camera's %s is %.9g; expected %.9g to %.9g",
                           parts[i].name, parts[i].value, parts[i].low, parts[i].high);
    return WK_OK;
}

wk_status wk_scene_move_camera(wk_scene *scene, const wk_camera *camera, wk_error *err)
{
    if (camera) {
        WK_TRY(check_camera(camera, err));
        scene->moved = *camera;
    }
    scene->is_moved = camera != NULL;
    scene->was_sought = true;
    return WK_OK;
}

wk_status wk_take_moved_camera(wk_scene *scene, wk_error *err)
{
    wk_camera *camera = &scene->world.camera;
    *camera = scene->moved;
    camera->lon_deg = remainder(camera->lon_deg, 360.0);
    camera->heading_deg = wk_compass_deg(camera->heading_deg);
    camera->roll_deg = remainder(camera->roll_deg, 360.0);
    double ground_m;
    WK_TRY(wk_ground_in_passing(&scene->start->resolver, wk_camera_place(camera), &ground_m, err));
    camera->ground_m =
        wk_given_or(ground_m, fmin(scene->start->origin.ground_m, camera->altitude_m));
    camera->altitude_m = fmax(camera->altitude_m, camera->ground_m);
    return WK_OK;
}

void wk_scene_seek_clocks(wk_scene *scene, double elapsed_s, double video_s)
{
    scene->elapsed_s = elapsed_s;
    scene->video_s = video_s;
    scene->was_sought = true;
}

wk_status wk_scene_ground_at(const wk_scene *scene, double lat_deg, double lon_deg,
                             double *ground_m, wk_error *err)
{
    *ground_m = NAN;
    if (!scene->start)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the scene has changed; call wk_scene_resolve first");
    if (!(fabs(lat_deg) <= 90.0 && fabs(lon_deg) <= 360.0))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the place is %g,%g; expected degrees on WGS 84",
                       lat_deg, lon_deg);
    return wk_ground_or_nan(&scene->start->resolver, (wk_place){lat_deg, lon_deg}, ground_m, err);
}

wk_status wk_scene_pin(wk_scene *scene, wk_error *err)
{
    WK_TRY(wk_scene_find_start(scene, err));
    const wk_start *start = scene->start;
    const wk_settings given = wk_scene_settings(scene);
    const wk_terrain_kind kind = start->resolver.terrain_kind;
    char origin[160], centre[100];
    snprintf(origin, sizeof origin, "%s,%s,%s", wk_format_decimal(start->origin.lat_deg, 9).text,
             wk_format_decimal(start->origin.lon_deg, 9).text,
             wk_format_decimal(start->origin.heading_deg, 3).text);
    const wk_place middle = wk_height_map_centre(&given);
    snprintf(centre, sizeof centre, "%s,%s", wk_format_decimal(middle.lat_deg, 12).text,
             wk_format_decimal(middle.lon_deg, 12).text);
    const wk_timestamp time = wk_format_timestamp(start->world.time_s);

    const char *const pins[][2] = {
        {"origin", origin},
        {"time", time.text},
        {"terrain", kind <= WK_TERRAIN_BUILTIN ? wk_option_word("terrain", (int)kind) : NULL},
        {"terrain-centre", isnan(given.terrain.size_m[0]) ? NULL : centre},
    };
    for (int i = 0; i < WK_COUNT(pins); i++)
        if (pins[i][1] && !wk_scene_get(scene, pins[i][0], 0))
            WK_TRY(wk_scene_set(scene, pins[i][0], pins[i][1], err));
    return WK_OK;
}
