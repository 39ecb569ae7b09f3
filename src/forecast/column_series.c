#include "forecast/column_series.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/room.h"

#include <stddef.h>
#include <string.h>

#define SURFACE_FLOATS ((int)(offsetof(wk_column, level_count) / sizeof(float)))
#define LEVEL_FLOATS ((int)(sizeof(wk_level) / sizeof(float)))
#define MOST_PLACES 1000
#define BLENDED_PLACES 6
#define SAME_PLACE_M 300.0
#define FAR_M 50e3
#define REACH_M 300e3

typedef struct sample {
    int place, level_count;
    bool fractions_are_guesses;
    double time_s;
    size_t first; /* among the floats: the surface's, and then the levels' */
} sample;

typedef struct station {
    wk_place place;
    double direction[3]; /* from the Earth's centre */
    int first, count;    /* of its samples, once they are sorted */
} station;

struct wk_column_series {
    double cell_m;
    wk_room samples, floats;
    int sample_count, place_count;
    size_t float_count;
    double *times_s;
    station places[MOST_PLACES];
};

typedef struct part {
    const sample *sample;
    double weight;
} part;

wk_column_series *wk_column_series_create(double cell_m)
{
    wk_column_series *series = calloc(1, sizeof *series);
    if (series)
        series->cell_m = cell_m;
    return series;
}

void wk_column_series_destroy(wk_column_series *series)
{
    if (!series)
        return;
    free(series->samples.items);
    free(series->floats.items);
    free(series->times_s);
    free(series);
}

static station station_at(wk_place place)
{
    const double lat = place.lat_deg * WK_RAD_PER_DEG, lon = place.lon_deg * WK_RAD_PER_DEG;
    return (station){place, {cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)}, 0, 0};
}

/* Along the chord, which is quick. 0 if either is nowhere. */
static double distance_m(const station *a, const station *b)
{
    double square = 0;
    for (int k = 0; k < 3; k++)
        square += (a->direction[k] - b->direction[k]) * (a->direction[k] - b->direction[k]);
    return wk_given_or(WK_EARTH_RADIUS_M * sqrt(square), 0);
}

wk_status wk_column_series_add(wk_column_series *series, wk_place place, double time_s,
                               const wk_column *column, wk_error *err)
{
    const station here = station_at(place);
    int index = series->place_count - 1;
    while (index >= 0 && distance_m(&series->places[index], &here) > SAME_PLACE_M)
        index--;
    if (index < 0 && series->place_count == MOST_PLACES)
        return WK_FAIL(err, WK_ERR_INPUT, "weather has too many places; expected at most %d",
                       MOST_PLACES);
    if (index < 0)
        series->places[index = series->place_count++] = here;

    const size_t first = series->float_count, levels = (size_t)column->level_count * LEVEL_FLOATS;
    sample *samples = wk_room_for(&series->samples, series->sample_count + 1, sizeof(sample));
    float *floats = wk_room_for(&series->floats, first + SURFACE_FLOATS + levels, sizeof(float));
    if (!samples || !floats)
        return WK_FAIL_MEMORY(err);
    samples[series->sample_count++] =
        (sample){index, column->level_count, column->fractions_are_guesses, time_s, first};
    memcpy(floats + first, column, sizeof(float) * SURFACE_FLOATS);
    memcpy(floats + first + SURFACE_FLOATS, column->levels, sizeof(float) * levels);
    series->float_count += SURFACE_FLOATS + levels;
    return WK_OK;
}

/* A place's samples on either side of a time within its range. */
static void bracket(const wk_column_series *series, const station *place, double time_s,
                    double weight, part parts[2])
{
    const sample *low = (const sample *)series->samples.items + place->first;
    const sample *high = low + place->count - 1;
    while (high - low > 1) {
        const sample *middle = low + (high - low) / 2;
        *(middle->time_s <= time_s ? &low : &high) = middle;
    }
    const double share = high == low ? 0 : (time_s - low->time_s) / (high->time_s - low->time_s);
    parts[0] = (part){low, weight * (1 - share)};
    parts[1] = (part){high, weight * share};
}

typedef struct neighbour {
    const station *place;
    double distance_m;
} neighbour;

/* Of the places that have the time, from near to far. Returns how many. */
static int find_neighbours(const wk_column_series *series, wk_place place, double time_s,
                           neighbour nearest[BLENDED_PLACES + 2])
{
    const sample *samples = series->samples.items;
    const station here = station_at(place);
    int count = 0;
    for (const station *p = series->places; p < series->places + series->place_count; p++) {
        if (time_s < samples[p->first].time_s || time_s > samples[p->first + p->count - 1].time_s)
            continue;
        const neighbour found = {p, fmax(distance_m(p, &here), 1)};
        int i = count;
        for (; i > 0 && nearest[i - 1].distance_m > found.distance_m; i--)
            nearest[i] = nearest[i - 1];
        nearest[i] = found;
        count += count <= BLENDED_PLACES;
    }
    return count;
}

/* The mean of the parts that know each value. Levels and the coded weather are the heaviest's. */
static void blend(const float *floats, const part *parts, int count, wk_column *column)
{
    const part *lead = parts;
    for (int i = 1; i < count; i++)
        lead = parts[i].weight > lead->weight ? &parts[i] : lead;
    const float *leading = floats + lead->sample->first;
    const int length = SURFACE_FLOATS + lead->sample->level_count * LEVEL_FLOATS;
    float values[SURFACE_FLOATS + WK_MAX_LEVELS * LEVEL_FLOATS];
    for (int k = 0; k < length; k++) {
        const int level = k < SURFACE_FLOATS ? -1 : (k - SURFACE_FLOATS) / LEVEL_FLOATS;
        const int pressure = SURFACE_FLOATS + level * LEVEL_FLOATS +
                             (int)(offsetof(wk_level, pressure_pa) / sizeof(float));
        double sum = 0, weight = 0;
        for (const part *p = parts; p < parts + count; p++) {
            const float *own = floats + p->sample->first;
            if (level >= p->sample->level_count ||
                (level >= 0 && own[pressure] != leading[pressure]) || isnan(own[k]))
                continue;
            sum += p->weight * own[k];
            weight += p->weight;
        }
        values[k] = weight > 0 ? (float)(sum / weight) : NAN;
    }
    memcpy(column, values, sizeof(float) * SURFACE_FLOATS);
    column->weather_code = leading[offsetof(wk_column, weather_code) / sizeof(float)];
    column->level_count = lead->sample->level_count;
    column->fractions_are_guesses = lead->sample->fractions_are_guesses;
    memcpy(column->levels, values + SURFACE_FLOATS, sizeof(wk_level) * (size_t)column->level_count);
}

static wk_status read_series(void *user, int time, wk_outlook_site site, wk_weather *weather,
                             wk_notes *notes, wk_error *err)
{
    const wk_column_series *series = user;
    const double time_s = series->times_s[time];
    neighbour nearest[BLENDED_PLACES + 2];
    const int found = find_neighbours(series, site.place, time_s, nearest);
    if (found < 1)
        return WK_FAIL(err, WK_ERR_INPUT, "weather has no place with this time");
    const wk_place place = nearest->place->place;
    if (nearest->distance_m > REACH_M)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the place is %.3f,%.3f; expected one within %.0f km of the weather's, "
                       "%.3f,%.3f",
                       site.place.lat_deg, site.place.lon_deg, REACH_M / 1000, place.lat_deg,
                       place.lon_deg);
    if (notes && nearest->distance_m > FAR_M)
        wk_note(&notes->warnings, "the weather is for a place %.0f km away; here it may differ",
                nearest->distance_m / 1000);

    /* Shepard's weights, which fade to nothing at the first place that is left out. */
    const double fading_per_m = found > BLENDED_PLACES ? 0.999 / nearest[found - 1].distance_m : 0;
    part parts[2 * BLENDED_PLACES] = {0};
    int count = 0;
    for (int i = 0; i < found && i < BLENDED_PLACES; i++, count += 2)
        bracket(series, nearest[i].place, time_s, pow(1 / nearest[i].distance_m - fading_per_m, 2),
                parts + count);
    wk_column column;
    blend(series->floats.items, parts, count, &column);
    wk_column_weather(&column, site, time_s, series->cell_m, weather, notes);
    return WK_OK;
}

static void release_series(void *user)
{
    wk_column_series_destroy(user);
}

static int compare_samples(const void *a, const void *b)
{
    const sample *x = a, *y = b;
    if (x->place != y->place)
        return x->place - y->place;
    if (x->time_s < y->time_s || x->time_s > y->time_s)
        return x->time_s < y->time_s ? -1 : 1;
    return x->first > y->first ? -1 : 1;
}

/* The middle one of the places, and the usual distance from one to the next. */
static void lay_out_places(const wk_column_series *series, wk_outlook *outlook)
{
    const station *middle = series->places, *end = series->places + series->place_count;
    double least_m = INFINITY;
    for (const station *a = series->places; a < end; a++) {
        double sum_m = 0, next_m = INFINITY;
        for (const station *b = series->places; b < end; b++) {
            sum_m += distance_m(a, b);
            next_m = b == a ? next_m : fmin(next_m, distance_m(a, b));
        }
        if (sum_m < least_m) {
            least_m = sum_m;
            middle = a;
            outlook->cell_m = isinf(next_m) ? 0 : fmin(next_m, FAR_M);
        }
    }
    const sample *first = (const sample *)series->samples.items + middle->first;
    while (outlook->times_s[outlook->usual_time] < first->time_s)
        outlook->usual_time++;
    outlook->place = middle->place;
    outlook->has_place = !isnan(middle->place.lat_deg + middle->place.lon_deg);
    outlook->elevation_m = ((const float *)series->floats.items)[first->first];
}

wk_status wk_column_series_outlook(wk_column_series *series, wk_outlook *outlook, wk_error *err)
{
    sample *samples = series->samples.items;
    double *times_s = series->times_s = malloc(sizeof(double) * (size_t)series->sample_count);
    if (!times_s)
        return WK_FAIL_MEMORY(err);
    qsort(samples, series->sample_count, sizeof *samples, compare_samples);
    int count = 0;
    for (int i = 0; i < series->sample_count; i++) {
        station *place = &series->places[samples[i].place];
        if (place->count > 0 && !(samples[i].time_s > samples[count - 1].time_s))
            continue;
        if (place->count++ == 0)
            place->first = count;
        times_s[count] = samples[i].time_s;
        samples[count++] = samples[i];
    }
    qsort(times_s, count, sizeof *times_s, wk_compare_doubles);
    *outlook = (wk_outlook){.read = read_series,
                            .release = release_series,
                            .user = series,
                            .issued_s = NAN,
                            .times_s = times_s};
    for (int i = 0; i < count; i++)
        if (i == 0 || times_s[i] > times_s[outlook->time_count - 1])
            times_s[outlook->time_count++] = times_s[i];
    lay_out_places(series, outlook);
    return WK_OK;
}
