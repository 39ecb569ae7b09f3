/* The steps from options to a world. */
#ifndef WK_SCENE_RESOLVE_H
#define WK_SCENE_RESOLVE_H

#include "scene/ground_patch.h"
#include "scene/scene.h"
#include "scene/viewpoint.h"

#include <math.h>

#define WK_EYE_HEIGHT_M 2.0

typedef struct wk_flight wk_flight;

/* What the steps share. Each fills in more of it, and of the world. */
typedef struct wk_resolver {
    wk_settings settings;
    wk_weather_choice choice;
    wk_terrain_kind terrain_kind;
    const wk_camera *builtin_views;
    double station_ground_m; /* NaN unless the station stands on the terrain */

    /* The direction that came with a viewpoint. That of the built-in view is used as it is. */
    bool has_found_view;
    wk_direction summit;

    wk_ground_patch patch;

    wk_world *world;
    wk_notes *notes;
} wk_resolver;

/* What the options ask of the weather, without its texts. */
wk_weather_query wk_scene_weather_query(const wk_scene *scene);

/* Sets the resolver's choice: the first step. */
wk_status wk_choose_weather(const wk_scene *scene, wk_resolver *resolver, wk_error *err);

/* Needs the terrain's kind. */
void wk_warn_of_unused_options(const wk_scene *scene, const wk_resolver *resolver);

/* Of a scene that is resolved. */
const wk_weather_choice *wk_scene_weather_choice(const wk_scene *scene);

/* The weather as far as it can be known before the camera and the month are. False if it fails. */
bool wk_preview_weather(const wk_weather_choice *choice, const wk_stated_fall *fall, wk_place near,
                        wk_weather *weather);

/* The option, else the time of the weather's report or outlook, else a summer
 * afternoon near a place. Adds what it assumes to the list, unless that is NULL. */
double wk_choose_time_s(const wk_resolver *resolver, wk_place near, wk_note_list *assumed);

/* Imagery or features give a place to a scene that has none. */
void wk_stand_on_map(const wk_scene *scene, wk_resolver *resolver);

/* Hands them to the world, once it has its camera. */
wk_status wk_choose_map(const wk_scene *scene, wk_resolver *resolver, wk_error *err);

/* The option, else the true sun. */
wk_sun wk_choose_sun(const wk_settings *settings, double time_s, wk_place place);

/* Moves the world's clocks on from the scene's start, to where the scene was sought. */
wk_status wk_advance_clocks(const wk_scene *scene, wk_resolver *resolver, wk_error *err);

/* Sets the sun and the moon for the world's time and the camera's place. */
void wk_place_sun_and_moon(wk_resolver *resolver);

/* Stands the camera at the option "origin". Needs the terrain. */
wk_status wk_stand_at_origin(wk_resolver *resolver, wk_error *err);

/* Sets the camera's position. Needs the terrain. */
wk_status wk_place_camera(wk_resolver *resolver, wk_error *err);

/* Sets the rest of the camera. Needs its position and the sun. */
wk_status wk_aim_camera(wk_resolver *resolver, wk_error *err);

/* NaN outside the terrain. */
wk_status wk_ground_or_nan(const wk_resolver *resolver, wk_place place, double *ground_m,
                           wk_error *err);

/* The same for a moving camera: in a live frame it is interpolated. */
wk_status wk_ground_in_passing(wk_resolver *resolver, wk_place place, double *ground_m,
                               wk_error *err);

/* Fails outside the terrain, in the option's name. */
wk_status wk_ground_under(const wk_resolver *resolver, const char *option, wk_place place,
                          double *ground_m, wk_error *err);

/* Makes the height of a point to look at, which may be missing, one above sea level. */
wk_status wk_fix_target(const wk_resolver *resolver, wk_point *target, wk_error *err);

/* To such a point. */
wk_direction wk_direction_to(const wk_camera *camera, wk_point target);

static inline double wk_altitude_of(wk_height height, double ground_m)
{
    return height.is_above_sea ? height.m : ground_m + height.m;
}

/* The same bearing, from 0 up to 360. */
static inline double wk_compass_deg(double bearing_deg)
{
    const double turned_deg = fmod(bearing_deg, 360.0);
    return turned_deg > 0.0 ? turned_deg : fmod(turned_deg + 360.0, 360.0);
}

static inline wk_place wk_camera_place(const wk_camera *camera)
{
    return (wk_place){camera->lat_deg, camera->lon_deg};
}

#endif
