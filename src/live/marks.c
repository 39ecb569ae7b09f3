#include "live/marks.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "forecast/cloudscape.h"
#include "volumes/volume.h"

/* Found by comparing pictures with those of a set-up that was right. */
#define LASTING_S 7.5
#define LASTING_VOLUME_S 1.0e4 /* a volume tells of its own changes */
#define LEAST_EYE_M 350.0
#define LOW_SUN_RAD 0.002
#define HIGH_SUN_RAD 0.008

#define KEYED(key, object) wk_hash_words(key, &(object), sizeof(object) / 4)

static uint64_t ground_key(const wk_setup *setup)
{
    const wk_world *w = setup->world;
    const double numbers[] = {w->anchor_lat_deg, w->anchor_lon_deg, w->labels,
                              setup->params.view.hosting & HOST_STRAIGHT};
    uint64_t key = KEYED(KEYED(WK_HASH_START, numbers), w->seed);
    if (w->terrain) {
        const double bounds[] = {w->terrain->south_deg, w->terrain->north_deg, w->terrain->west_deg,
                                 w->terrain->east_deg, w->terrain->resolution_m};
        key = KEYED(KEYED(KEYED(key, w->terrain->user), w->terrain->read), bounds);
        key = wk_hash(key, w->terrain->name, strnlen(w->terrain->name, sizeof w->terrain->name));
    }
    if (w->imagery)
        key = KEYED(KEYED(KEYED(key, w->imagery->user), w->imagery->read), w->imagery->bounds);
    if (w->features)
        key = KEYED(KEYED(KEYED(key, w->features->user), w->features->read), w->features->bounds);
    return key;
}

static uint64_t sky_key(const wk_world *w)
{
    const wk_weather *weather = &w->weather;
    const double numbers[] = {w->lighting,
                              w->sky,
                              w->phase.is_hg,
                              w->phase.g,
                              w->ground_albedo,
                              w->day_of_year,
                              w->source.issued_s,
                              w->source.first_s,
                              w->source.cloudscape != NULL};
    uint64_t key = KEYED(KEYED(WK_HASH_START, numbers), weather->aerosol);
    key = KEYED(key, w->dome.colours);
    /* A forecast's layers at the camera come and go without a jump in the picture. */
    if (w->source.cloudscape)
        return key;
    const double kinds[] = {weather->haze, weather->fall.manner, weather->fall.kind,
                            weather->low.kind, weather->recent};
    key = KEYED(key, kinds);
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_layer *layer = &weather->layers[i];
        const wk_volume_use *use = &layer->volume;
        const double kind[] = {layer->genus,      layer->species,   layer->overhead,
                               use->data != NULL, use->is_periodic, use->has_detail,
                               use->turn_deg,     use->cell_m[0]};
        key = KEYED(key, kind);
    }
    return key;
}

static double log_mark(double value, double least)
{
    return log(wk_given_or(value, 0.0) + least) / 0.06;
}

static double *mark_layer(const wk_layer *layer, double *mark)
{
    const wk_volume *volume = layer->volume.data;
    const double from_rad = layer->wind_from_deg * WK_RAD_PER_DEG;
    *mark++ = layer->cover / 0.01;
    *mark++ = layer->base_m / 15.0;
    *mark++ = layer->top_m / 30.0;
    *mark++ = log_mark(layer->optical_depth, 0.05);
    *mark++ = log_mark(layer->fall_mm_h, 0.1);
    *mark++ = layer->radius_um / 2.0;
    *mark++ = sin(from_rad) * layer->wind_speed_m_s / 0.5;
    *mark++ = cos(from_rad) * layer->wind_speed_m_s / 0.5;
    if (!volume)
        return mark;
    /* Any change of its cells asks for a new set-up, but for none at once. */
    *mark++ = (double)(wk_volume_fingerprint(volume) % 1009u) / 1009.0 * 2.0;
    *mark++ = log_mark(volume->mean_per_m * layer->volume.density, 1e-6);
    *mark++ = layer->volume.corner_m[0] / 300.0;
    *mark++ = layer->volume.corner_m[1] / 300.0;
    return mark;
}

static void mark_weather(const wk_world *world, wk_marks *marks)
{
    const wk_weather *weather = &world->weather;
    /* What a forecast has at the camera changes with every move, while its clouds stay. */
    const double weight = world->source.cloudscape ? 0.2 : 1.0;
    double *mark = marks->weather;
    *mark++ = log_mark(weather->air_visibility_m, 1.0);
    *mark++ = weather->haze_top_m / 100.0;
    *mark++ = weight * log_mark(weather->precipitation_mm_h, 0.2);
    *mark++ = weight * log_mark(weather->low.extinction_per_m, 1e-4);
    *mark++ = weight * log_mark(weather->snow_depth_m, 0.01);
    *mark++ = weight * wk_given_or(weather->wind_speed_m_s, 0.0) / 2.0;
    *mark++ = weight * wk_given_or(weather->temperature_c, 0.0) / 2.0;
    *mark++ = weight * weather->total_cover / 0.02;
    *mark++ = wk_given_or(world->ground.wetness, -1.0) / 0.05;
    *mark++ =
        isnan(world->ground.snow_depth_m) ? -200.0 : log_mark(world->ground.snow_depth_m, 0.01);
    *mark++ = wk_given_or(world->ground.snow_line_m, -1e4) / 50.0;
    marks->lasting_s = world->source.cloudscape ? LASTING_S : LASTING_VOLUME_S;
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_layer *layer = &weather->layers[i];
        if (!world->source.cloudscape || layer->volume.data)
            mark = mark_layer(layer, mark);
        if (!layer->volume.data)
            marks->lasting_s = LASTING_S;
    }
}

wk_marks wk_marks_of(const wk_setup *setup)
{
    const wk_world *world = setup->world;
    const double azimuth = world->sun.azimuth_deg * WK_RAD_PER_DEG;
    const double elevation = world->sun.elevation_deg * WK_RAD_PER_DEG;
    wk_marks marks = {
        .ground = ground_key(setup),
        .sky = sky_key(world),
        .eye_m = {setup->footprint.eye_x_m, setup->footprint.eye_y_m, world->camera.altitude_m},
        .height_m = fmax(world->camera.altitude_m - world->camera.ground_m, 0.0),
        .time_s = world->time_s,
        .sun = {sin(azimuth) * cos(elevation), cos(azimuth) * cos(elevation), sin(elevation)},
    };
    mark_weather(world, &marks);
    return marks;
}

double wk_marks_eye_gap(const wk_marks *a, const wk_marks *b)
{
    const double height_m = fmin(a->height_m, b->height_m);
    return fmax(hypot(a->eye_m[0] - b->eye_m[0], a->eye_m[1] - b->eye_m[1]) /
                    (LEAST_EYE_M + 0.5 * height_m),
                fabs(a->eye_m[2] - b->eye_m[2]) / (150.0 + 0.4 * height_m));
}

double wk_marks_gap(const wk_marks *a, const wk_marks *b)
{
    if (a->ground != b->ground || a->sky != b->sky)
        return INFINITY;
    double gap = fmax(wk_marks_eye_gap(a, b), fabs(a->time_s - b->time_s) / a->lasting_s);
    const double sun_rad = wk_mix(LOW_SUN_RAD, HIGH_SUN_RAD, wk_smooth_step(0.1, 0.5, a->sun[2]));
    for (int i = 0; i < 3; i++)
        gap = fmax(gap, fabs(a->sun[i] - b->sun[i]) / sun_rad);
    for (int i = 0; i < WK_WEATHER_MARKS; i++)
        gap = fmax(gap, fabs(a->weather[i] - b->weather[i]));
    return gap;
}

wk_marks wk_marks_ahead(const wk_marks *before, const wk_marks *now, double frames)
{
    wk_marks ahead = *now;
    ahead.time_s += frames * (now->time_s - before->time_s);
    for (int i = 0; i < 3; i++) {
        ahead.eye_m[i] += frames * (now->eye_m[i] - before->eye_m[i]);
        ahead.sun[i] += frames * (now->sun[i] - before->sun[i]);
    }
    /* No dive goes on for long. */
    ahead.eye_m[2] = fmax(ahead.eye_m[2], now->eye_m[2] - 0.5 * now->height_m);
    ahead.height_m += ahead.eye_m[2] - now->eye_m[2];
    return ahead;
}
