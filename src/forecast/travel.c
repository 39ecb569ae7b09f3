#include "forecast/travel.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/wind.h"

#include <stdlib.h>

/* The times that share an epoch. All from the epoch on are read. */
#define EPOCH_TIMES 256
#define SLOW_EPOCH_TIMES 4

#define SAMPLE_SPACING_M 40e3
#define ABSENT_WEIGHT 1e-3

int wk_epoch_of(const wk_outlook *outlook, int time)
{
    return time - time % (outlook->is_slow ? SLOW_EPOCH_TIMES : EPOCH_TIMES);
}

typedef struct wind_sum {
    double m_s[2], weight;
} wind_sum;

static void add_wind(wind_sum *sum, double east, double north, double speed_m_s, double weight)
{
    if (isnan(east * speed_m_s))
        return;
    sum->m_s[0] += weight * speed_m_s * east;
    sum->m_s[1] += weight * speed_m_s * north;
    sum->weight += weight;
}

/* A kind that is absent goes with the layers near its usual height, else by the surface's wind. */
static void add_winds(const wk_weather *weather, wind_sum sums[WK_KIND_COUNT])
{
    for (int kind = 0; kind < WK_KIND_COUNT; kind++) {
        const wk_layer model = wk_kind_model((wk_kind)kind);
        const double usual_m = weather->surface_m + 0.6 * model.base_m + 0.4 * model.top_m;
        const wk_wind wind = wk_wind_at(weather, usual_m);
        add_wind(&sums[kind], wind.toward[0], wind.toward[1], wind.speed_m_s, 0.1 * ABSENT_WEIGHT);
        for (int i = 0; i < weather->layer_count; i++) {
            const wk_layer *layer = &weather->layers[i];
            const double apart = (0.6 * layer->base_m + 0.4 * layer->top_m - usual_m) / 2000.0;
            const double from = layer->wind_from_deg * WK_RAD_PER_DEG;
            add_wind(&sums[kind], -sin(from), -cos(from), layer->wind_speed_m_s,
                     (int)wk_track_kind(layer->track) == kind
                         ? layer->cover
                         : ABSENT_WEIGHT * exp(-apart * apart));
        }
    }
}

/* Where none of the samples has data, the camera has. */
static void find_winds(const wk_source *source, int time, wk_leg *leg)
{
    static const int steps[][2] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    wind_sum sums[WK_KIND_COUNT] = {0};
    wk_weather weather;
    for (int i = 0; i < (source->outlook->cell_m > 0.0 ? WK_COUNT(steps) : 1); i++) {
        const wk_offset offset = {steps[i][0] * SAMPLE_SPACING_M, steps[i][1] * SAMPLE_SPACING_M};
        const wk_place place = wk_unproject(source->setting.anchor, offset);
        if (wk_source_read(source, time, place, &weather, NULL, NULL) == WK_OK)
            add_winds(&weather, sums);
    }
    if (sums[0].weight == 0.0 &&
        wk_source_read(source, time, source->setting.place, &weather, NULL, NULL) == WK_OK)
        add_winds(&weather, sums);
    wind_sum all = {0};
    for (int kind = 0; kind < WK_KIND_COUNT; kind++) {
        all.weight += sums[kind].weight;
        for (int a = 0; a < 2; a++) {
            leg->velocity_m_s[kind][a] = sums[kind].m_s[a] / fmax(sums[kind].weight, 1e-30);
            all.m_s[a] += sums[kind].m_s[a];
        }
    }
    for (int a = 0; a < 2; a++)
        leg->steering_m_s[a] = all.m_s[a] / fmax(all.weight, 1e-30);
}

/* The wind changes evenly from that of one leg to that of the next. */
static wk_leg advance(const wk_leg *from, const wk_leg *next, double share, double past_s)
{
    wk_leg leg;
    for (int a = 0; a < 2; a++)
        leg.steering_m_s[a] = wk_mix(from->steering_m_s[a], next->steering_m_s[a], share);
    for (int kind = 0; kind < WK_KIND_COUNT; kind++) {
        for (int a = 0; a < 2; a++) {
            const double before_m_s = from->velocity_m_s[kind][a];
            const double now_m_s = before_m_s + share * (next->velocity_m_s[kind][a] - before_m_s);
            leg.velocity_m_s[kind][a] = now_m_s;
            leg.drift_m[kind][a] = from->drift_m[kind][a] + 0.5 * (before_m_s + now_m_s) * past_s;
        }
    }
    return leg;
}

wk_status wk_travel_to(wk_travel *travel, const wk_source *source, int epoch, wk_when when,
                       wk_leg *now, wk_error *err)
{
    travel->count = travel->epoch == epoch ? travel->count : 0;
    travel->epoch = epoch;
    const int before = when.time - epoch, after = before + (when.share > 0.0);
    if (after >= travel->room) {
        wk_leg *legs = realloc(travel->legs, sizeof *legs * 2 * ((size_t)after + 1));
        if (!legs)
            return WK_FAIL_MEMORY(err);
        travel->legs = legs;
        travel->room = 2 * (after + 1);
    }
    const double *times_s = source->outlook->times_s + epoch;
    for (; travel->count <= after; travel->count++) {
        const int k = travel->count;
        wk_leg leg = {0};
        find_winds(source, epoch + k, &leg);
        travel->legs[k] =
            k > 0 ? advance(&travel->legs[k - 1], &leg, 1.0, times_s[k] - times_s[k - 1]) : leg;
    }
    *now = advance(&travel->legs[before], &travel->legs[after], when.share, when.past_s);
    return WK_OK;
}
