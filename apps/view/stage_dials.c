/* From the dials to the scene's options, and from its world back to the dials. */
#include "stage.h"

#define DAY_S 86400.0
#define NEAR_ORIGIN_M 5e3
#define GROWING_SPEED 30.0 /* at which a model's clouds are seen to grow */

static double given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static bool is_edited(const stage *s, dial d)
{
    return !isnan(s->edits[d]);
}

/* Sets an option to `first`, and then the given values from an index on; -1 for none of those.
 * What is already so is left alone, as it would have to be loaded or run again. */
static wk_status restate(stage *s, const char *name, const char *first, int from, wk_error *err)
{
    for (int is_setting = 0; is_setting < 2; is_setting++) {
        for (int i = 0;; i++) {
            const char *wanted = first && i == 0 ? first
                                 : from < 0      ? NULL
                                                 : wk_scene_get(s->given, name, from + i - !!first);
            const char *has = wk_scene_get(s->scene, name, i);
            if (!wanted && !has)
                return WK_OK;
            if (is_setting) {
                TRY(wk_scene_set(s->scene, name, wanted, err));
            } else if (!wanted || !has || strcmp(wanted, has) != 0) {
                TRY(wk_scene_set(s->scene, name, NULL, err));
                break;
            }
        }
    }
    return WK_OK;
}

/* A value of "cloud" with another cover. The caller frees it. */
static char *with_cover(const char *cloud, double cover)
{
    const char *keys = strchr(cloud, ':'), *old = keys ? strcasestr(keys, "cover=") : NULL;
    const char *joint = old ? "" : !keys ? ":" : keys[1] ? "," : "";
    const int before = (int)(old ? (size_t)(old - cloud) : strlen(cloud));
    char *text;
    return asprintf(&text, "%.*s%scover=%g%s", before, cloud, joint, cover,
                    old ? old + strcspn(old, ",") : "") < 0
               ? NULL
               : text;
}

/* The cover is a chosen model's, or that of the first "cloud" if there is no other weather. */
static wk_status restate_clouds(stage *s, int from, wk_error *err)
{
    const char *cloud = NULL;
    if (is_edited(s, DIAL_MODEL))
        cloud = cloud_model_at((int)s->edits[DIAL_MODEL])->cloud;
    else if (from == 0 && !wk_scene_get(s->given, "weather", 0))
        cloud = wk_scene_get(s->given, "cloud", 0);
    char *covered = cloud && is_edited(s, DIAL_COVER) ? with_cover(cloud, s->edits[DIAL_COVER]) : 0;
    const int rest = is_edited(s, DIAL_MODEL) ? -1 : from + !!cloud;
    const wk_status status = restate(s, "cloud", covered ? covered : cloud, rest, err);
    free(covered);
    TRY(status);

    char cover[32];
    WRITE(cover, "%g", cloud ? 0.0 : s->edits[DIAL_COVER]);
    const bool is_stated = is_edited(s, DIAL_MODEL) || (is_edited(s, DIAL_COVER) && !cloud);
    return restate(s, "cover", is_stated ? cover : NULL, is_stated ? -1 : from, err);
}

/* A preset replaces all that the scene says of the weather. */
static wk_status restate_weather(stage *s, wk_error *err)
{
    const bool is_preset = is_edited(s, DIAL_WEATHER), rains = is_edited(s, DIAL_RAIN);
    const bool blows = is_edited(s, DIAL_WIND_SPEED);
    const int from = is_preset ? -1 : 0;
    char wind[64], rain[32];
    WRITE(wind, "%.4g,%.4g", s->edits[DIAL_WIND_FROM], s->edits[DIAL_WIND_SPEED]);
    WRITE(rain, "%g", s->edits[DIAL_RAIN]);
    const char *preset = is_preset ? wk_preset_name((int)s->edits[DIAL_WEATHER] - 1) : NULL;
    /* The default weather keeps its wind and its air under a model. */
    if (!preset && is_edited(s, DIAL_MODEL) && !wk_scene_get(s->given, "weather", 0) &&
        !wk_scene_get(s->given, "cloud", 0))
        preset = "fair";
    TRY(restate(s, "weather", preset, from, err));
    TRY(restate(s, "station", NULL, from, err));
    TRY(restate(s, "visibility", NULL, from, err));
    TRY(restate(s, "wind", blows ? wind : NULL, blows ? -1 : from, err));
    TRY(restate(s, "rain", rains ? rain : NULL, rains ? -1 : from, err));
    TRY(restate(s, "snow", NULL, rains ? -1 : from, err));
    return restate_clouds(s, from, err);
}

/* Makes this the scene's start. */
static wk_status set_time(stage *s, double time_s, wk_error *err)
{
    const time_t local = (time_t)round(time_s + s->zone_s);
    const int ahead_min = (int)(fabs(s->zone_s) / 60.0);
    struct tm date;
    char clock[32], text[64];
    strftime(clock, sizeof clock, "%Y-%m-%dT%H:%M:%S", gmtime_r(&local, &date));
    WRITE(text, "%s%c%02d:%02d", clock, s->zone_s < 0.0 ? '-' : '+', ahead_min / 60,
          ahead_min % 60);
    return wk_scene_set(s->scene, "time", text, err);
}

/* New weather begins now, and about the camera: a model then has nothing to catch up on, and a
 * shower is overhead. */
static wk_status begin_anew(stage *s, dial d, wk_error *err)
{
    bool has_model = false;
    for (int i = 0; i < s->world.weather.layer_count; i++)
        has_model |= s->world.weather.layers[i].volume.model != NULL;
    const bool is_new_sky = d == DIAL_WEATHER || d == DIAL_MODEL;
    if (!is_new_sky && !has_model && (d != DIAL_RAIN || s->world.source.cloudscape))
        return WK_OK;
    TRY(set_time(s, s->world.time_s, err));
    s->now.elapsed_s = 0.0;
    if (!is_new_sky && d != DIAL_RAIN)
        return WK_OK;
    if (stage_from_origin_m(s) > NEAR_ORIGIN_M) {
        s->origin_lat_deg = s->now.camera.lat_deg;
        s->origin_lon_deg = s->now.camera.lon_deg;
    }
    char origin[96];
    WRITE(origin, "%.11g,%.12g,%.0f", s->origin_lat_deg, s->origin_lon_deg,
          s->now.camera.heading_deg);
    return wk_scene_set(s->scene, "origin", origin, err);
}

/* Files are loaded only if they are missed. Flat ground follows the weather's station. */
static wk_status settle(stage *s, wk_error *err)
{
    const double height_m = s->now.camera.altitude_m - s->now.camera.ground_m;
    if (stage_resolve(s, err) != WK_OK) {
        TRY(wk_scene_load(s->scene, err));
        TRY(stage_resolve(s, err));
    }
    if (s->world.terrain)
        return WK_OK;
    s->now.camera.altitude_m = s->now.camera.ground_m + height_m;
    return stage_resolve(s, err);
}

static wk_status give_time_back(stage *s, wk_error *err)
{
    s->now.elapsed_s = 0.0;
    s->edits[DIAL_TIME] = NAN;
    TRY(restate(s, "sun", NULL, 0, err));
    return restate(s, "time", NULL, 0, err);
}

/* A forecast is sought. Other weather starts at the new time, so models and showers stay as they
 * are. */
static wk_status turn_time(stage *s, double time_s, wk_error *err)
{
    double first_s, last_s;
    if (time_s == AS_GIVEN)
        return give_time_back(s, err);
    s->edits[DIAL_TIME] = time_s;
    TRY(restate(s, "sun", NULL, -1, err));
    if (!stage_time_range(s, &first_s, &last_s))
        return set_time(s, time_s - s->now.elapsed_s, err);
    s->now.elapsed_s += clamp(time_s, first_s, last_s) - s->world.time_s;
    return WK_OK;
}

static void note_edit(stage *s, dial d, double value)
{
    const readings was = stage_readings(s);
    const bool is_given =
        value == AS_GIVEN || (value == 0 && (d == DIAL_WEATHER || d == DIAL_MODEL));
    for (int other = DIAL_COVER; other <= DIAL_MODEL; other++)
        if (d == DIAL_WEATHER || (d == DIAL_MODEL && (other == DIAL_COVER || other == DIAL_RAIN)))
            s->edits[other] = NAN;
    /* The wind is one option. */
    for (int part = DIAL_WIND_SPEED; part <= DIAL_WIND_FROM; part++)
        if (d == DIAL_WIND_SPEED || d == DIAL_WIND_FROM)
            s->edits[part] = is_given ? NAN : was.values[part];
    s->edits[d] = is_given ? NAN : value;
    if (d == DIAL_MODEL && !is_given && cloud_model_at((int)value)->grows &&
        stage_speed(s) == s->given_speed && s->given_speed == 1.0)
        s->edits[DIAL_SPEED] = GROWING_SPEED;
}

static wk_status turn(stage *s, dial d, double value, wk_error *err)
{
    if (d == DIAL_TIME)
        return turn_time(s, value, err);
    const bool was_preset = is_edited(s, DIAL_WEATHER);
    note_edit(s, d, value);
    if (d == DIAL_SPEED || d == DIAL_LIGHTING)
        return WK_OK;
    TRY(begin_anew(s, d, err));
    if (was_preset && !is_edited(s, DIAL_WEATHER) && s->has_given_times)
        TRY(give_time_back(s, err));
    return restate_weather(s, err);
}

wk_status stage_turn_dial(stage *s, dial d, double value, wk_error *err)
{
    static const char *const names[] = {"time", "sun", "origin"};
    char values[COUNT(names)][200];
    for (int i = 0; i < COUNT(names); i++) {
        const char *text = wk_scene_get(s->scene, names[i], 0);
        WRITE(values[i], "%s", text ? text : "");
    }
    const stage was = *s;
    wk_status status = turn(s, d, value, err);
    if (status == WK_OK)
        status = settle(s, err);
    if (status == WK_OK)
        return WK_OK;

    wk_error unread;
    *s = was;
    for (int i = 0; i < COUNT(names); i++)
        restate(s, names[i], *values[i] ? values[i] : NULL, -1, &unread);
    restate_weather(s, &unread);
    settle(s, &unread);
    return status;
}

readings stage_readings(const stage *s)
{
    const wk_weather *weather = &s->world.weather;
    double open_sky = 1.0;
    for (int i = 0; i < weather->layer_count; i++)
        open_sky *= weather->layers[i].genus == WK_FOG ? 1.0 : 1.0 - weather->layers[i].cover;
    const bool is_snow = weather->precipitation == WK_SNOW;
    readings r = {.values = {[DIAL_SPEED] = s->given_speed,
                             [DIAL_COVER] = 1.0 - open_sky,
                             [DIAL_WIND_SPEED] = given_or(weather->wind_speed_m_s, 0.0),
                             [DIAL_WIND_FROM] = given_or(weather->wind_from_deg, 270.0),
                             [DIAL_RAIN] = is_snow ? 0.0 : given_or(weather->precipitation_mm_h, 0),
                             [DIAL_LIGHTING] = s->world.lighting},
                  .zone_s = s->zone_s};
    for (int d = 0; d < DIAL_COUNT; d++) {
        r.values[d] = given_or(s->edits[d], r.values[d]);
        r.is_edited[d] = is_edited(s, (dial)d);
    }
    r.values[DIAL_TIME] = s->world.time_s;
    r.is_forecast = stage_time_range(s, &r.first_s, &r.last_s);
    if (!r.is_forecast) {
        r.first_s = DAY_S * floor((s->world.time_s + s->zone_s + 1e-3) / DAY_S) - s->zone_s;
        r.last_s = r.first_s + DAY_S - 60.0;
    }
    r.has_given_clouds = !is_edited(s, DIAL_WEATHER) && wk_scene_get(s->given, "cloud", 0);
    return r;
}
