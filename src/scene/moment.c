/* The time and the sun of a scene. No default depends on today's date. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "scene/resolve.h"
#include "sky/moon.h"
#include "sky/sun.h"

#define ASSUMED_YEAR 2025
#define AFTERNOON_HOUR 15.0

bool wk_preview_weather(const wk_weather_choice *choice, const wk_stated_fall *fall, wk_place near,
                        wk_weather *weather)
{
    const wk_weather_setting bare = {.place = near,
                                     .station_ground_m = NAN,
                                     .month = 7,
                                     .visibility_m = NAN,
                                     .wind_from_deg = NAN,
                                     .wind_speed_m_s = NAN,
                                     .fall = fall};
    wk_notes unread = {0};
    return wk_weather_build(choice, &bare, weather, &unread, NULL) == WK_OK;
}

static double summer_afternoon_s(wk_place near, wk_note_list *assumed)
{
    if (assumed)
        wk_note(assumed, "time: a midsummer afternoon, %.0f:00 in local mean solar time",
                AFTERNOON_HOUR);
    /* The Earth turns one degree in four minutes. */
    return wk_midnight_s(ASSUMED_YEAR, near.lat_deg < 0.0 ? 12 : 6, 21) + AFTERNOON_HOUR * 3600.0 -
           round(near.lon_deg * 4.0) * 60.0;
}

double wk_choose_time_s(const wk_resolver *resolver, wk_place near, wk_note_list *assumed)
{
    if (!isnan(resolver->settings.time_s))
        return resolver->settings.time_s;
    return resolver->choice.has_time ? resolver->choice.time_s : summer_afternoon_s(near, assumed);
}

wk_sun wk_choose_sun(const wk_settings *settings, double time_s, wk_place place)
{
    wk_sun sun = wk_sun_at(time_s, place);
    if (!isnan(settings->sun_azimuth_deg)) {
        sun.azimuth_deg = wk_compass_deg(settings->sun_azimuth_deg);
        sun.elevation_deg = settings->sun_elevation_deg;
    }
    return sun;
}

void wk_place_sun_and_moon(wk_resolver *resolver)
{
    wk_world *world = resolver->world;
    const wk_place place = wk_camera_place(&world->camera);
    world->sun = wk_choose_sun(&resolver->settings, world->time_s, place);
    world->moon = wk_moon_at(world->time_s, place, world->sun);
}

wk_status wk_advance_clocks(const wk_scene *scene, wk_resolver *resolver, wk_error *err)
{
    wk_world *world = resolver->world;
    const double speed = resolver->settings.speed;
    world->elapsed_s = wk_given_or(scene->elapsed_s, scene->video_s * speed) +
                       wk_given_or(resolver->settings.elapsed_s, 0.0);
    world->video_s = wk_given_or(scene->video_s, speed > 0.0 ? scene->elapsed_s / speed : 0.0);
    world->time_s += world->elapsed_s;
    /* A typed offset may put the start a day outside these years. */
    if (!(world->time_s >= wk_midnight_s(1799, 12, 30) &&
          world->time_s <= wk_midnight_s(2201, 1, 2)))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the time is %.6g s after the scene's start; expected one from 1800 to 2200",
                       world->elapsed_s);
    return WK_OK;
}
