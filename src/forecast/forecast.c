#include "forecast/forecast.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "forecast/blend.h"
#include "forecast/cloudscape.h"
#include "forecast/motion.h"
#include "volumes/series.h"
#include "weather/derived.h"
#include "weather/genera.h"
#include "weather/rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_REACH_M 150e3
#define SOAKING_MM_H 1.0
#define MAP_MARGIN_M 30e3 /* from which shadows fall into a map */

/* A live frame keeps the last cloudscape within these shares of the gap between two times, and of
 * the nodes' spacing. */
#define LIVE_TIME_SHARE 0.005
#define LIVE_SPACING_SHARE 0.2

struct wk_forecast {
    wk_source source;
    double start_s;
    wk_travel travel;
    wk_samples samples;
    struct {
        int next_time; /* 0 until one is known */
        wk_offset offset;
    } motions[2];
    wk_cloudscape scape;
    bool is_filled;
    wk_prospect filled; /* what that was made for; its pointers have lapsed */
    int filled_epoch;
};

static double reach_m(const wk_camera *camera)
{
    if (camera->projection == WK_MAP)
        return 0.5 * camera->extent_m * fmax((double)camera->height / camera->width, 1.0) +
               MAP_MARGIN_M;
    return fmax(LEAST_REACH_M, sqrt(2.0 * WK_EARTH_RADIUS_M * fmax(camera->altitude_m, 0.0)));
}

wk_status wk_forecast_create(const wk_outlook *outlook, const wk_weather_setting *setting,
                             const wk_world *start, wk_forecast **out, wk_error *err)
{
    wk_forecast *forecast = calloc(1, sizeof *forecast);
    *out = NULL;
    if (!forecast)
        return WK_FAIL_MEMORY(err);
    forecast->source = (wk_source){outlook, *setting, reach_m(&start->camera)};
    forecast->start_s = start->time_s;
    const wk_status status = wk_samples_create(&forecast->source, &forecast->samples, err);
    if (status != WK_OK) {
        free(forecast);
        return status;
    }
    forecast->source.reach_m = 0.5 * (forecast->samples.side + 1) * forecast->samples.spacing_m;
    *out = forecast;
    return WK_OK;
}

void wk_forecast_destroy(wk_forecast *forecast)
{
    if (!forecast)
        return;
    free(forecast->travel.legs);
    free(forecast->samples.kept);
    wk_cloudscape_release(&forecast->scape);
    free(forecast);
}

/* A model's cell has traces of rain that soak no ground. */
static double wetness_of(const wk_weather *weather)
{
    const double share = *weather->station ? 1.0 : weather->precipitation_mm_h / SOAKING_MM_H;
    return wk_wetness_of(weather) * wk_clamp(share, 0.0, 1.0);
}

/* The legs must reach the next time. */
static wk_offset motion_at(wk_forecast *forecast, wk_when when)
{
    if (when.share == 0.0)
        return (wk_offset){0.0, 0.0};
    const int slot = when.time % 2;
    if (forecast->motions[slot].next_time != when.time + 1) {
        const wk_leg *legs = forecast->travel.legs + (when.time - forecast->travel.epoch);
        double wind_m_s[2];
        for (int a = 0; a < 2; a++)
            wind_m_s[a] = 0.5 * (legs[0].steering_m_s[a] + legs[1].steering_m_s[a]);
        forecast->motions[slot].next_time = when.time + 1;
        forecast->motions[slot].offset = wk_find_motion(&forecast->samples, when.time, wind_m_s);
    }
    return forecast->motions[slot].offset;
}

/* Gives a weather the cloud and the rain that a share of the motion carries to its place. */
static void carry_sky(const wk_source *source, int time, wk_place place, wk_offset motion,
                      double share, wk_weather *weather)
{
    if (motion.east_m == 0.0 && motion.north_m == 0.0)
        return;
    const wk_outlook *outlook = source->outlook;
    const wk_offset here = wk_project(source->setting.anchor, place);
    place =
        wk_unproject(source->setting.anchor, (wk_offset){here.east_m - share * motion.east_m,
                                                         here.north_m - share * motion.north_m});
    double index[2];
    wk_place within;
    if (outlook->grid.locate(outlook->user, time, place, index) &&
        !outlook->grid.place(outlook->user, time, index, &within))
        place = within;
    wk_weather from;
    if (wk_source_read(source, time, place, &from, NULL, NULL) == WK_OK)
        wk_weather_take_sky(weather, &from);
}

/* The ground dries and wets evenly, though a weather says only whether it rains. */
static wk_status blend_at_camera(const wk_source *source, wk_when when, wk_offset motion,
                                 wk_world *world, wk_notes *notes, wk_error *err)
{
    const wk_place place = {world->camera.lat_deg, world->camera.lon_deg};
    const bool is_later = when.share >= 0.5;
    wk_weather before, after;
    WK_TRY(wk_source_read(source, when.time, place, &before, is_later ? NULL : notes, err));
    after = before;
    if (when.share > 0.0) {
        WK_TRY(wk_source_read(source, when.time + 1, place, &after, is_later ? notes : NULL, err));
        wk_note(&notes->assumed, "weather: changes evenly from %s to %s",
                wk_format_timestamp(source->outlook->times_s[when.time]).text,
                wk_format_timestamp(source->outlook->times_s[when.time + 1]).text);
        carry_sky(source, when.time, place, motion, when.share, &before);
        carry_sky(source, when.time + 1, place, motion, when.share - 1.0, &after);
        if (motion.east_m != 0.0 || motion.north_m != 0.0)
            wk_note(&notes->assumed,
                    "clouds and rain: move %.0f km toward %.0f degrees in that time, as the two "
                    "skies match best so",
                    hypot(motion.east_m, motion.north_m) / 1000.0,
                    fmod(360.0 + atan2(motion.east_m, motion.north_m) / WK_RAD_PER_DEG, 360.0));
    } else if (when.past_s != 0.0 && !isnan(source->outlook->times_s[0])) {
        wk_note(&notes->assumed, "weather: as at %s",
                wk_format_timestamp(source->outlook->times_s[when.time]).text);
    }
    wk_weather_blend(&before, &after, when.share, &world->weather);
    world->ground.wetness =
        wk_given_or(world->ground.wetness,
                    (1.0 - when.share) * wetness_of(&before) + when.share * wetness_of(&after));
    return WK_OK;
}

/* As if it were a --cloud file, but on the outlook's clock and with the base that it has now. */
static wk_status add_resolved_cloud(const wk_outlook *outlook, const wk_weather_setting *setting,
                                    double time_s, wk_weather *weather, wk_notes *notes,
                                    wk_error *err)
{
    wk_cloud_spec spec;
    WK_TRY(wk_cloud_spec_parse(WK_GIVEN_VOLUME ":", &spec, err));
    snprintf(spec.volume.name, sizeof spec.volume.name, "%s", outlook->name);
    spec.volume.series = outlook->volumes;
    spec.volume.data = wk_series_first(outlook->volumes);
    spec.volume.age_s = time_s - setting->elapsed_s - outlook->volumes_start_s;
    wk_layer layer;
    WK_TRY(wk_volume_spec_layer(&spec, setting, weather, &layer, notes, err));
    const wk_volume *now = layer.volume.data;
    layer.base_m = wk_volume_face_m(&now->desc, now->first[2]);
    if (now->most_per_m > 0.0)
        wk_add_layer(weather, layer);
    return WK_OK;
}

/* They take the wind and the air of the epoch, since any change in those would make other clouds.
 */
static wk_status add_stated_clouds(const wk_source *source, int epoch, wk_world *world, int *count,
                                   wk_notes *notes, wk_error *err)
{
    wk_weather_setting setting = source->setting;
    setting.elapsed_s = world->elapsed_s;
    setting.is_live = world->quality == WK_QUALITY_LIVE;
    wk_weather stated;
    WK_TRY(wk_source_read(source, epoch, setting.place, &stated, NULL, err));
    stated.layer_count = 0;
    if (source->outlook->volumes)
        WK_TRY(add_resolved_cloud(source->outlook, &setting, world->time_s, &stated, notes, err));
    WK_TRY(wk_add_stated_clouds(&setting, &stated, notes, err));
    wk_complete_layers(&stated);
    *count = stated.layer_count;
    wk_keep_layers(&world->weather, WK_MAX_LAYERS - *count);
    for (int i = 0; i < *count; i++) {
        stated.layers[i].track = WK_TRACKS + i;
        wk_add_layer(&world->weather, stated.layers[i]);
    }
    wk_keep_layers(&world->weather, WK_MAX_LAYERS);
    return WK_OK;
}

static void name_source(const wk_outlook *outlook, wk_weather_source *source)
{
    _Static_assert(sizeof source->name == sizeof outlook->name &&
                       sizeof source->credit == sizeof outlook->credit,
                   "they are copied whole");
    memcpy(source->name, outlook->name, sizeof source->name);
    memcpy(source->credit, outlook->credit, sizeof source->credit);
    source->issued_s = outlook->issued_s;
    source->first_s = outlook->times_s[0];
    source->last_s = outlook->times_s[outlook->time_count - 1];
}

static bool still_serves(const wk_forecast *forecast, const wk_prospect *prospect, int epoch)
{
    const wk_prospect *was = &forecast->filled;
    const double moved_m =
        hypot(prospect->eye.east_m - was->eye.east_m, prospect->eye.north_m - was->eye.north_m);
    return forecast->is_filled && forecast->filled_epoch == epoch &&
           was->when.time == prospect->when.time && was->room == prospect->room &&
           was->breadth_m == prospect->breadth_m &&
           fabs(was->when.share - prospect->when.share) < LIVE_TIME_SHARE &&
           moved_m < LIVE_SPACING_SHARE * forecast->samples.spacing_m;
}

wk_status wk_forecast_apply(wk_forecast *forecast, wk_world *world, wk_notes *notes, wk_error *err)
{
    const wk_source *source = &forecast->source;
    wk_when start, when;
    WK_TRY(wk_find_when(source->outlook, forecast->start_s, &start, err));
    WK_TRY(wk_find_when(source->outlook, world->time_s, &when, err));
    const int epoch = wk_epoch_of(source->outlook, when.time < start.time ? when.time : start.time);
    wk_leg now;
    WK_TRY(wk_travel_to(&forecast->travel, source, epoch, when, &now, err));
    const wk_offset motion = motion_at(forecast, when);
    WK_TRY(blend_at_camera(source, when, motion, world, notes, err));
    int added = 0;
    if (source->setting.cloud_count > 0 || source->outlook->volumes)
        WK_TRY(add_stated_clouds(source, epoch, world, &added, notes, err));

    const wk_camera *camera = &world->camera;
    const wk_prospect prospect = {
        .when = when,
        .motion = motion,
        .eye = wk_project(source->setting.anchor, (wk_place){camera->lat_deg, camera->lon_deg}),
        .breadth_m = camera->projection == WK_MAP ? 0.3 * camera->extent_m : 0.0,
        .weather = &world->weather,
        /* An added cloud may need a companion. */
        .room = (int)fmax(WK_MAX_STRATA - 2 * added, WK_MAX_LAYERS - added),
        .epoch = forecast->travel.legs,
        .now = &now,
    };
    if (world->quality == WK_QUALITY_LIVE && still_serves(forecast, &prospect, epoch)) {
        wk_cloudscape_drift(&forecast->scape, &now);
    } else {
        forecast->is_filled = false;
        WK_TRY(wk_cloudscape_fill(&forecast->scape, &forecast->samples, &prospect, err));
        forecast->is_filled = true;
        forecast->filled = prospect;
        forecast->filled_epoch = epoch;
    }
    name_source(source->outlook, &world->source);
    world->source.cloudscape = &forecast->scape;
    return WK_OK;
}
