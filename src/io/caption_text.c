/* Numbers are written from integers, so that no locale changes them. */
#include "io/caption_text.h"

#include "base/numbers.h"
#include "base/timestamp.h"
#include "forecast/source.h"
#include "scene/resolve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WRITE(array, ...) snprintf(array, sizeof(array), __VA_ARGS__)

#define AT_STATION_M 10e3
#define POOR_VISIBILITY_M 9500.0
#define CALM_M_S 0.25
#define LEAST_FALL_MM_H 0.05
#define SCATTERED_COVER 0.6
#define ISOLATED_COVER 0.15

typedef struct phrase {
    char text[48];
} phrase;

/* Seconds ahead of UTC, as the option "time" is typed. */
static double zone_s(const wk_scene *scene)
{
    const char *typed = wk_scene_get(scene, "time", 0);
    const char *sign = typed && strlen(typed) > 10 ? strpbrk(typed + 10, "+-") : NULL;
    if (!sign)
        return 0;
    char unzoned[64];
    WRITE(unzoned, "%.*sZ", (int)(sign - typed), typed);
    double local_s = 0, time_s = 0;
    wk_parse_timestamp("", unzoned, &local_s, NULL);
    wk_parse_timestamp("", typed, &time_s, NULL);
    return local_s - time_s;
}

/* "Tue 4 Aug 2020, 14:00 UTC+2", or in short "4 Aug 12:00 UTC". */
static phrase time_phrase(double time_s, double ahead_s, bool is_short)
{
    const double local_s = floor(time_s + ahead_s + 1e-3);
    const wk_date date = wk_date_at(local_s);
    const size_t weekday = (size_t)(((long)floor(local_s / WK_S_PER_DAY) % 7 + 7) % 7);
    const char *day = &"ThuFriSatSunMonTueWed"[3 * weekday];
    const char *month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * (size_t)(date.month - 1)];
    const int minute = (int)(date.second_of_day / 60), ahead_min = (int)(fabs(ahead_s) / 60);
    char zone[16] = "", dated[32];
    if (ahead_min != 0)
        WRITE(zone, ahead_min % 60 ? "%s%d:%02d" : "%s%d", ahead_s > 0 ? "+" : "−",
              ahead_min / 60 % 24, ahead_min % 60);
    if (is_short)
        WRITE(dated, "%d %.3s", date.day, month);
    else
        WRITE(dated, "%.3s %d %.3s %d,", day, date.day, month, date.year);
    phrase written;
    WRITE(written.text, "%.20s %02d:%02d UTC%.9s", dated, minute / 60 % 24, minute % 60, zone);
    return written;
}

static void write_place(const wk_scene *scene, wk_caption_text *text)
{
    const wk_camera *camera = &scene->world.camera;
    const wk_weather_choice *choice = wk_scene_weather_choice(scene);
    const bool is_at_station = *choice->station && choice->has_place &&
                               wk_distance_m(choice->place, wk_camera_place(camera)) < AT_STATION_M;
    const double lon_deg = remainder(camera->lon_deg, 360.0);
    const long lat = lround(100 * fabs(camera->lat_deg)), lon = lround(100 * fabs(lon_deg));
    if (wk_scene_get(scene, "title", 0))
        WRITE(text->place, "%s", wk_scene_get(scene, "title", 0));
    else if (scene->world.terrain == &scene->builtin)
        WRITE(text->place, "Imaginary mountains");
    else
        WRITE(text->place, "%s%s%ld.%02ld°%c %ld.%02ld°%c", is_at_station ? choice->station : "",
              is_at_station ? " · " : "", lat / 100, lat % 100, camera->lat_deg < 0 ? 'S' : 'N',
              lon / 100, lon % 100, lon_deg < 0 ? 'W' : 'E');
}

/* The classes of rain part at 2.5 and 7.6 mm/h, and those of snow at 1 and 2.5 mm/h of water. */
static phrase fall_phrase(const wk_weather *weather)
{
    const wk_precipitation kind = weather->precipitation;
    const double scale = kind == WK_SNOW ? 2.75 : kind == WK_DRIZZLE ? 10 : 1;
    const double as_rain_mm_h = scale * weather->precipitation_mm_h;
    const char *strength = as_rain_mm_h < 2.5 ? "light " : as_rain_mm_h > 7.6 ? "heavy " : "";
    phrase written;
    if (weather->thunder == WK_HERE)
        WRITE(written.text, "thunderstorm, %s", wk_precipitation_name(kind));
    else
        WRITE(written.text, "%s%s%s%s", strength, weather->fall.is_freezing ? "freezing " : "",
              wk_precipitation_name(kind),
              weather->fall.manner == WK_FALL_SHOWERS ? " showers" : "");
    return written;
}

/* By oktas. Cirrus alone does not make a day cloudy. */
static const char *sky_words(const wk_weather *weather)
{
    double open_below = 1, open = 1;
    for (const wk_layer *l = weather->layers; l < weather->layers + weather->layer_count; l++) {
        open *= 1 - l->cover;
        open_below *= l->genus <= WK_CIRROSTRATUS ? 1 : 1 - l->cover;
    }
    const double oktas = 8 * (1 - open_below);
    if (oktas < 2.5 && open < 0.5 * open_below)
        return "high cloud";
    if (oktas < 0.5)
        return open < 0.9                    ? "high cloud"
               : isnan(weather->total_cover) ? "sky not reported"
                                             : "clear";
    return oktas < 2.5   ? "a few clouds"
           : oktas < 4.5 ? "partly cloudy"
           : oktas < 7.5 ? "mostly cloudy"
                         : "overcast";
}

/* What matters most, other than what falls here; or NULL. */
static const char *air_words(const wk_weather *weather)
{
    static const char *const hazes[] = {[WK_HAZE_DRY] = "haze",
                                        [WK_HAZE_WET] = "mist",
                                        [WK_HAZE_SMOKE] = "smoke",
                                        [WK_HAZE_DUST] = "dust",
                                        [WK_HAZE_ASH] = "ash"};
    if (weather->thunder != WK_ABSENT)
        return "thunder nearby";
    if (weather->low.kind == WK_BLOWING_SNOW)
        return "blowing snow";
    if (weather->visibility_m < 1000 && weather->haze == WK_HAZE_WET)
        return "fog";
    if (weather->air_visibility_m <= 5000)
        return hazes[weather->haze];
    if (weather->low.kind >= WK_SHALLOW_FOG)
        return "fog patches";
    return weather->fall.manner == WK_FALL_NEARBY ? "showers nearby" : NULL;
}

/* A model's rain is a mean over its cell, of which little may be wet at any moment. */
static bool is_scattered(const wk_weather *weather)
{
    return weather->fall.layer >= 0 && weather->layers[weather->fall.layer].cover < SCATTERED_COVER;
}

static phrase scattered_phrase(const wk_weather *weather)
{
    const wk_layer *source = &weather->layers[weather->fall.layer];
    const bool is_shower = source->genus == WK_CUMULUS || source->genus == WK_CUMULONIMBUS;
    const char *spread = source->cover < ISOLATED_COVER ? "isolated" : "scattered";
    const char *kind = wk_precipitation_name(weather->precipitation);
    phrase written;
    if (weather->thunder != WK_ABSENT)
        WRITE(written.text, "%s thunderstorms", spread);
    else if (is_shower && weather->precipitation == WK_RAIN)
        WRITE(written.text, "%s showers", spread);
    else if (is_shower)
        WRITE(written.text, "%s %s showers", spread, kind);
    else
        WRITE(written.text, "%s%s in places", weather->fall.is_freezing ? "freezing " : "", kind);
    return written;
}

static void write_conditions(const wk_weather *weather, bool is_mean, wk_caption_text *text)
{
    const char *air = air_words(weather);
    const bool falls = weather->precipitation && weather->precipitation_mm_h >= LEAST_FALL_MM_H;
    if (falls && is_mean && is_scattered(weather))
        WRITE(text->conditions, "%s, %.40s", sky_words(weather), scattered_phrase(weather).text);
    else if (falls)
        WRITE(text->conditions, "%s", fall_phrase(weather).text);
    else if (air && strcmp(air, "fog") != 0)
        WRITE(text->conditions, "%s, %s", sky_words(weather), air);
    else
        WRITE(text->conditions, "%s", air ? air : sky_words(weather));
    *text->conditions = (char)(*text->conditions - 'a' + 'A');
    if (!isnan(weather->temperature_c)) {
        const long whole_c = lround(weather->temperature_c);
        WRITE(text->temperature, "%s%d°C", whole_c < 0 ? "−" : "", (int)(labs(whole_c) % 1000));
    }
}

/* Knots for an aerodrome's reports, as their readers expect. */
static void write_wind(const wk_weather *weather, bool is_in_knots, wk_caption_text *text)
{
    static const char points[][4] = {"N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE",
                                     "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"};
    phrase wind = {""}, sight = {""};
    if (weather->wind_speed_m_s < CALM_M_S)
        WRITE(wind.text, "Calm");
    else if (!isnan(weather->wind_speed_m_s))
        WRITE(wind.text, "Wind %s %ld %s",
              isnan(weather->wind_from_deg)
                  ? "variable"
                  : points[lround(wk_compass_deg(weather->wind_from_deg) / 22.5) % 16],
              lround(weather->wind_speed_m_s * (is_in_knots ? 1 / WK_M_S_PER_KT : 3.6)),
              is_in_knots ? "kt" : "km/h");
    const double visibility_m = weather->visibility_m;
    if (visibility_m < 975)
        WRITE(sight.text, "Visibility %ld m", 50 * lround(fmax(visibility_m / 50, 1)));
    else if (visibility_m < POOR_VISIBILITY_M && !weather->visibility_is_lower_bound)
        WRITE(sight.text, "Visibility %ld km", lround(visibility_m / 1000));
    WRITE(text->wind, "%.40s%s%.40s", wind.text, *wind.text && *sight.text ? " · " : "",
          sight.text);
}

/* That is the credit itself. The rest is terms, for the user and not for the viewer. */
static int first_sentence_length(const char *credit)
{
    const char *end = strstr(credit, ". ");
    while (end && !(end[2] >= 'A' && end[2] <= 'Z'))
        end = strstr(end + 1, ". ");
    return (int)(end ? (size_t)(end - credit) : strlen(credit));
}

static double last_report_s(const wk_outlook *outlook, double time_s)
{
    wk_when when = {0};
    wk_find_when(outlook, time_s, &when, NULL);
    return outlook->times_s[when.time];
}

static void write_source(const wk_scene *scene, wk_caption_text *text)
{
    const wk_weather_source *source = &scene->world.source;
    const wk_weather_choice *choice = wk_scene_weather_choice(scene);
    if (strncmp(source->name, "METAR", 5) == 0 && isnan(source->issued_s))
        WRITE(text->source, "%s, observed %s", source->name,
              time_phrase(last_report_s(&choice->outlook, scene->world.time_s), 0, true).text);
    else if (*source->name && isnan(source->issued_s))
        WRITE(text->source, "%s", source->name);
    else if (*source->name)
        WRITE(text->source, "%s, issued %s", source->name,
              time_phrase(source->issued_s, 0, true).text);
    else if (choice->has_time)
        WRITE(text->source, "METAR %s, observed %s", choice->station,
              time_phrase(choice->time_s, 0, true).text);
    else
        WRITE(text->source, "%s", *choice->report ? "A report without a time" : "Not a forecast");
    const char *credit;
    for (int i = 0; (credit = wk_scene_credit(scene, i)); i++) {
        const size_t length = strlen(text->credit);
        snprintf(text->credit + length, sizeof text->credit - length, "%s%.*s", i ? " · " : "",
                 first_sentence_length(credit), credit);
    }
}

wk_caption_text wk_caption_text_of(const wk_scene *scene)
{
    const wk_world *world = &scene->world;
    wk_caption_text text = {.temperature = ""};
    write_place(scene, &text);
    WRITE(text.time, "%s", time_phrase(world->time_s, zone_s(scene), false).text);
    write_conditions(&world->weather, world->source.cloudscape && !*world->weather.station, &text);
    write_wind(&world->weather, *wk_scene_weather_choice(scene)->report, &text);
    write_source(scene, &text);
    return text;
}
