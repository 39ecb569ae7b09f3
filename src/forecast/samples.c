#include "forecast/samples.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/fall_laws.h"

#include <stdlib.h>

#define NODES_PER_CELL 3.5
#define FINEST_M 500.0
#define COARSEST_M 8e3 /* cover is evened out on them, over not much more */
#define HORIZON_M 240e3

/* Smaller cells hold a cloud or none, and those of latitude and longitude meet at the poles. */
#define LEAST_CELL_M 5e3
#define MOST_LAT_DEG 80.0

/* The mean optical depth of heaps, over that through a full-grown one. */
#define HEAP_MEAN_SHARE 0.4

/* Returns the narrower side, or 0 if the outlook has no cells to go by. */
static double measure_cells(const wk_source *source, wk_samples *samples)
{
    const wk_outlook *outlook = source->outlook;
    const wk_place anchor = source->setting.anchor;
    const int time = outlook->usual_time;
    if (!outlook->grid.has_means || fabs(anchor.lat_deg) > MOST_LAT_DEG ||
        !outlook->grid.locate(outlook->user, time, anchor, samples->origin))
        return 0.0;
    double per_m[2][2]; /* by direction, and then by axis */
    for (int k = 0; k < 2; k++) {
        float index[2];
        samples->cell_m[0] = outlook->cell_m;
        wk_samples_locate(samples, time, (wk_offset){k ? 0.0 : 5e3, k ? 5e3 : 0.0}, index);
        for (int a = 0; a < 2; a++)
            per_m[k][a] = (index[a] - samples->origin[a]) / 5e3;
    }
    for (int a = 0; a < 2; a++)
        samples->cell_m[a] = 1.0 / fmax(hypot(per_m[0][a], per_m[1][a]), 1e-7);
    const double narrower_m = fmin(samples->cell_m[0], samples->cell_m[1]);
    return narrower_m >= LEAST_CELL_M ? narrower_m : 0.0;
}

wk_status wk_samples_create(const wk_source *source, wk_samples *samples, wk_error *err)
{
    *samples = (wk_samples){.source = source};
    const double cell_m = source->outlook->cell_m, most = (WK_MOST_NODES_SIDE - 1) / 2.0;
    const double narrower_m = measure_cells(source, samples);
    const double wanted_m = (narrower_m > 0.0 ? narrower_m : cell_m) / NODES_PER_CELL;
    samples->spacing_m = fmax(cell_m > 0.0 ? wk_clamp(wanted_m, FINEST_M, COARSEST_M) : COARSEST_M,
                              source->reach_m / most);
    if (narrower_m < 2.0 * samples->spacing_m)
        samples->cell_m[0] = samples->cell_m[1] = 0.0;
    /* A cell's mean is kept only if all of it, and of its neighbours, has nodes. */
    const double reach_m =
        fmax(source->reach_m, cell_m > 0.0 ? fmax(HORIZON_M, 2.0 * samples->cell_m[1]) : 0.0);
    samples->side = 2 * (int)fmin(ceil(reach_m / samples->spacing_m), most) + 1;
    const size_t kept_side = (size_t)samples->side + 1;
    samples->kept = calloc(WK_KEPT_TIMES * kept_side * kept_side, sizeof *samples->kept);
    return samples->kept ? WK_OK : WK_FAIL_MEMORY(err);
}

void wk_samples_locate(const wk_samples *samples, int time, wk_offset at, float index[2])
{
    const wk_outlook *outlook = samples->source->outlook;
    double found[2] = {at.east_m / samples->spacing_m, at.north_m / samples->spacing_m};
    if (samples->cell_m[0] > 0.0) {
        const wk_place place = wk_unproject(samples->source->setting.anchor, at);
        const bool is_found = outlook->grid.locate(outlook->user, time, place, found);
        for (int a = 0; a < 2; a++) {
            const double apart = is_found ? found[a] - samples->origin[a] : 0.0;
            const int period = a == 0 ? outlook->grid.period : 0;
            found[a] = samples->origin[a] +
                       (period ? remainder(apart, period) : wk_clamp(apart, -1e4, 1e4));
        }
    }
    index[0] = (float)found[0];
    index[1] = (float)found[1];
}

bool wk_is_observed(const wk_source *source, const wk_weather *weather)
{
    return *weather->station || !isnan(source->setting.visibility_m);
}

/* An observed visibility says how much the fall really dims the view. */
static double fall_per_m(const wk_source *source, const wk_weather *weather, int index)
{
    const wk_fall *fall = &weather->fall;
    const double rate_mm_h = weather->layers[index].fall_mm_h;
    if (!(rate_mm_h > 0.0) || (fall->manner == WK_FALL_VIRGA && index == fall->layer))
        return 0.0;
    const double per_m =
        wk_extinction_per_m(fall->kind == WK_DRIZZLE ? WK_DRIZZLE : WK_RAIN, rate_mm_h);
    if (!wk_is_observed(source, weather) || index != fall->layer)
        return per_m;
    const double lawful_per_m = wk_mixed_extinction_per_m(fall, weather->precipitation_mm_h);
    return lawful_per_m > 0.0 ? per_m * fall->extinction_per_m / lawful_per_m : per_m;
}

static void read_sample(const wk_source *source, int time, wk_place place, wk_sample *sample)
{
    wk_weather weather;
    sample->sky.count = 0;
    sample->is_known = wk_source_read(source, time, place, &weather, NULL, NULL) == WK_OK;
    if (!sample->is_known)
        return;
    sample->sky = wk_tiers_of(&weather);
    for (int i = 0; i < weather.layer_count; i++) {
        const wk_layer *layer = &weather.layers[i];
        wk_tier *tier = &sample->sky.tiers[i];
        if (!(layer->cover > 0.0 && layer->optical_depth > 0.0 && layer->top_m > layer->base_m))
            *tier = (wk_tier){.track = layer->track};
        tier->fall = (float)fall_per_m(source, &weather, i);
        if (!layer->has_water && (layer->genus == WK_CUMULUS || layer->genus == WK_CUMULONIMBUS))
            tier->optical_depth *= (float)HEAP_MEAN_SHARE;
    }
}

static int wrapped(int index, int side)
{
    return (index % side + side) % side;
}

static const wk_sample *kept_sample(wk_samples *samples, int time, int column, int row)
{
    const int side = samples->side + 1;
    wk_sample *sample = &samples->kept[(time % WK_KEPT_TIMES * side + wrapped(row, side)) * side +
                                       wrapped(column, side)];
    if (sample->time == time + 1 && sample->column == column && sample->row == row)
        return sample;
    *sample = (wk_sample){.column = column, .row = row, .time = time + 1, .is_own = true};
    const wk_source *source = samples->source;
    wk_place place;
    if (samples->cell_m[0] > 0.0)
        sample->is_own = source->outlook->grid.place(source->outlook->user, time,
                                                     (double[2]){column, row}, &place);
    else
        place = wk_unproject(source->setting.anchor,
                             (wk_offset){column * samples->spacing_m, row * samples->spacing_m});
    read_sample(source, time, place, sample);
    return sample;
}

const wk_sample *wk_sample_at(wk_samples *samples, int time, const int point[2],
                              const int centre[2])
{
    const int east = point[0] - centre[0], north = point[1] - centre[1];
    const int steps = abs(east) > abs(north) ? abs(east) : abs(north);
    for (int step = samples->source->outlook->cell_m > 0.0 ? steps : 0; step > 0; step--) {
        const wk_sample *sample = kept_sample(samples, time, centre[0] + east * step / steps,
                                              centre[1] + north * step / steps);
        if (sample->is_known)
            return sample;
    }
    const wk_sample *sample = kept_sample(samples, time, centre[0], centre[1]);
    if (sample->is_known)
        return sample;
    /* The data is so small, or the camera so near its edge, that the nearest point misses it. */
    wk_sample *at_start = &samples->at_start[time % WK_KEPT_TIMES];
    if (at_start->time != time + 1)
        read_sample(samples->source, time, samples->source->setting.place, at_start);
    at_start->time = time + 1;
    return at_start;
}

/* Its tier, or -1. */
static int fog_in(const wk_tiers *sky)
{
    int index = sky->count - 1;
    while (index >= 0 && wk_track_kind(sky->tiers[index].track) != WK_KIND_FOG)
        index--;
    return index;
}

float wk_samples_mix(wk_samples *samples, int time, const float index[2], const int centre[2],
                     wk_tiers *sky)
{
    const float low[2] = {floorf(index[0]), floorf(index[1])};
    const float u = index[0] - low[0], v = index[1] - low[1];
    wk_mixture mixture;
    wk_mixture_start(&mixture, sky->tiers, WK_MOST_TIERS);
    float own = 0.0f, foggy = 0.0f;
    sky->condensation_m = 0.0f;
    for (int k = 0; k < 4; k++) {
        const float weight = (k % 2 ? u : 1.0f - u) * (k / 2 ? v : 1.0f - v);
        const int point[2] = {(int)low[0] + k % 2, (int)low[1] + k / 2};
        if (weight <= 0.0f)
            continue;
        const wk_sample *sample = wk_sample_at(samples, time, point, centre);
        wk_mixture_add(&mixture, &sample->sky, weight, NAN);
        sky->condensation_m += weight * sample->sky.condensation_m;
        foggy += fog_in(&sample->sky) >= 0 ? weight : 0.0f;
        if (sample->is_own && sample->column == point[0] && sample->row == point[1])
            own += weight;
    }
    sky->count = wk_mixture_finish(&mixture);
    /* Fog is told by the visibility, which is soon good on the way to a point that has none. */
    if (foggy > 0.0f && fog_in(sky) >= 0)
        sky->tiers[fog_in(sky)].cover *= (float)wk_smooth_step(0.7, 1.0, foggy);
    return own;
}
