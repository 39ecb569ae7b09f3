#include "precipitation/medium.h"

#include "base/geodesy.h"
#include "base/numbers.h"
#include "clouds/parts.h"
#include "forecast/cloudscape.h"
#include "weather/fall_laws.h"
#include "weather/wind.h"

#define REACH_M 120e3
#define MOST_SNOW_GAIN 6.0
#define LEAST_DRY_M 2000.0 /* around a station that has showers only in sight */
#define MOST_DRY_M 6000.0
#define VIRGA_DEPTH_M 1100.0
#define VIRGA_PER_M 2.5e-3f /* as snow or as rain */
#define REPORTED_SOURCES 2

/* Of a forecast's rain. */
#define RAIN_SPEED_M_S 5.0
#define FAINTEST_PER_M 2e-6f
#define LEVEL_DEPTH_M 500.0f
#define LONGEST_DRIFT_M 0x1p25 /* that a float holds to a few metres */

/* How the kinds of low layer look. They move at a share of the wind. */
static const struct {
    float size_m, stretch, fill, clear_m, reach_m, pace, albedo[3];
} low_looks[] = {
    [WK_DRIFTING_SNOW] = {1.2f, 7.0f, 0.45f, 0, 1500, 0.6f, {1, 1, 1}},
    [WK_BLOWING_SNOW] = {40, 4.0f, 0.7f, 400, 12000, 0.9f, {1, 1, 1}},
    [WK_DRIFTING_DUST] = {1.2f, 7.0f, 0.4f, 0, 1500, 0.5f, {0.95f, 0.76f, 0.52f}},
    [WK_BLOWING_DUST] = {90, 3.0f, 0.6f, 900, 20000, 0.9f, {0.95f, 0.78f, 0.56f}},
    [WK_SHALLOW_FOG] = {45, 1.5f, 0.55f, 8, 5000, 0.3f, {1, 1, 1}},
    [WK_FOG_PATCHES] = {170, 1.5f, 0.2f, 120, 15000, 0.5f, {1, 1, 1}},
    [WK_FOG_BANK] = {450, 1.5f, 0.4f, 700, 25000, 0.6f, {1, 1, 1}},
};

static void lay_out_low_layer(const wk_world *world, const wk_footprint *view, wk_low_params *low)
{
    const wk_low_layer *layer = &world->weather.low;
    const wk_wind wind = wk_wind_at(&world->weather, world->weather.surface_m);
    const double moved_m = low_looks[layer->kind].pace * wind.speed_m_s * world->elapsed_s;
    *low = (wk_low_params){
        .extinction_per_m = (float)layer->extinction_per_m,
        .depth_m = (float)layer->depth_m,
        .reach_m = low_looks[layer->kind].reach_m,
        .clear_m = layer->is_at_eye ? 0.0f : low_looks[layer->kind].clear_m,
        .size_m = low_looks[layer->kind].size_m,
        .stretch = low_looks[layer->kind].stretch,
        .fill = layer->is_at_eye ? 1.0f : low_looks[layer->kind].fill,
        .pooling_per_m =
            layer->kind >= WK_SHALLOW_FOG ? (float)(0.5 / (20.0 + layer->depth_m)) : 0.0f,
        .wind = {(float)wind.toward[0], (float)wind.toward[1]},
        .moved_m = {(float)(moved_m * wind.toward[0] - view->eye_x_m),
                    (float)(moved_m * wind.toward[1] - view->eye_y_m)},
    };
    for (int c = 0; c < 3; c++)
        low->albedo[c] = low_looks[layer->kind].albedo[c];
}

/* Of the particle that halves the water. */
static double fall_speed_m_s(wk_precipitation kind, double rate_mm_h)
{
    kind = kind == WK_HAIL ? WK_RAIN : kind;
    return fmax(wk_fall_speed_m_s(kind, 3.67 / wk_sizes_of(kind, rate_mm_h).slope_per_mm), 0.3);
}

static void blow(const wk_world *world, const wk_footprint *view, const wk_cloud_layer *cloud,
                 wk_fall_source *source)
{
    const wk_weather *weather = &world->weather;
    const bool is_virga = source->drying_per_m > 0.0f;
    const wk_wind wind = wk_wind_at(weather, source->base_m);
    const double speed_m_s =
        fall_speed_m_s(is_virga ? WK_SNOW : weather->fall.kind, source->near_mm_h);
    const double shear_m_s = wind.speed_m_s - wk_wind_at(weather, weather->surface_m).speed_m_s;
    const double lag = 0.4 * tanh(shear_m_s / speed_m_s);
    const double drift_m = weather->layers[source->layer].wind_speed_m_s * world->elapsed_s;
    const double eye_m[2] = {view->eye_x_m, view->eye_y_m};
    for (int k = 0; k < 2; k++) {
        source->lag[k] = (float)(lag * wind.toward[k]);
        source->moved_m[k] = (float)(drift_m * cloud->wind[k] - eye_m[k]);
    }
    source->moved_m[2] = (float)(-speed_m_s * world->elapsed_s);
    source->bend_per_m = is_virga ? 1.0f / 500.0f : 1.0f / 2500.0f;
}

/* Where it falls beneath its cloud, and in what streaks. */
static wk_fall_source beneath_cloud(const wk_params *params, int index, bool is_closed)
{
    const wk_cloud_layer *cloud = &params->medium.layers[index];
    const bool is_heap = cloud->form == FORM_HEAP;
    return (wk_fall_source){
        .layer = index,
        .is_closed = is_closed,
        .bottom_m = params->terrain.lowest_m - 100.0f,
        .from_m = (is_heap ? 0.25f : 0.05f) * cloud->thickening_m,
        .ramp_per_m = 1.0f / ((is_heap ? 0.4f : 0.8f) * cloud->thickening_m),
        .least_vigour = is_heap ? 0.35f : -1e6f,
        .streak_m = is_closed ? 2200.0f
                    : is_heap ? (float)wk_clamp(0.25 * cloud->thickening_m, 450.0, 1200.0)
                              : 700.0f,
        .contrast = is_closed ? 1.0f : 1.6f,
        .step_m = is_closed ? 700.0f : 170.0f,
    };
}

/* All but its extinction. */
static wk_fall_source shape_source(const wk_weather *weather, const wk_params *params, int index)
{
    const wk_layer *layer = &weather->layers[index];
    const wk_cloud_layer *cloud = &params->medium.layers[index];
    const bool is_heap = cloud->form == FORM_HEAP, is_closed = !is_heap && layer->cover >= 1.0;
    const double depth_m = layer->top_m - layer->base_m;
    const bool is_filled = is_closed && layer->genus == WK_NIMBOSTRATUS;
    wk_fall_source source = beneath_cloud(params, index, is_closed);
    source.base_m = (float)layer->base_m;
    source.ceiling_m =
        (float)(layer->base_m + (is_filled ? 0.3 * depth_m : fmin(0.15 * depth_m, 200)));
    source.near_mm_h = (float)layer->fall_mm_h;
    if (weather->fall.manner == WK_FALL_VIRGA && index == weather->fall.layer) {
        const double reach_m = fmin(VIRGA_DEPTH_M, 0.7 * (layer->base_m - weather->surface_m));
        source.bottom_m = (float)(layer->base_m - reach_m);
        source.drying_per_m = (float)(1.0 / fmax(reach_m, 1.0));
        source.streak_m = is_heap ? 300.0f : 1400.0f;
        source.step_m = 40.0f;
        source.contrast = 3.0f;
        source.from_m = fmaxf(source.from_m, 0.3f * cloud->thickening_m);
    }
    return source;
}

static float snow_gain(double rate_mm_h)
{
    return (float)fmin(wk_extinction_per_m(WK_SNOW, rate_mm_h) /
                           wk_extinction_per_m(WK_RAIN, rate_mm_h),
                       MOST_SNOW_GAIN);
}

/* Returns the extinction at the surface, over that as liquid. */
static double melt(const wk_weather *weather, wk_fall_params *fall)
{
    const wk_fall *seen = &weather->fall;
    /* Drizzle grows from droplets, and was never snow. */
    fall->melted_m =
        seen->kind == WK_DRIZZLE ? 1e6f : (float)(seen->melting_m - WK_MELTING_DEPTH_M);
    fall->melting_per_m = (float)(1.0 / WK_MELTING_DEPTH_M);
    fall->snow_gain =
        seen->manner == WK_FALL_VIRGA ? 1.0f : snow_gain(fmax(weather->precipitation_mm_h, 1.0));
    fall->drop_share = (float)(1.0 - seen->shares[WK_SLEET]);
    const double snow = wk_clamp((weather->surface_m - fall->melted_m) / WK_MELTING_DEPTH_M, 0, 1);
    return 1.0 + snow * (fall->snow_gain - 1.0);
}

/* Showers beyond the station's sight owe nothing to its visibility, and have their lawful
 * extinction. */
static void dim(const wk_weather *weather, double surface_gain, bool is_first,
                wk_fall_source *source)
{
    const double lawful_per_m = wk_mixed_extinction_per_m(&weather->fall, source->near_mm_h);
    const bool is_here = is_first && weather->precipitation != WK_PRECIPITATION_NONE;
    double near_per_m = is_here ? weather->fall.extinction_per_m : lawful_per_m;
    double far_per_m = source->is_closed ? near_per_m : fmax(near_per_m, lawful_per_m);
    if (!is_first && weather->precipitation != WK_PRECIPITATION_NONE)
        near_per_m = 0.0;
    source->near_per_m = (float)(near_per_m / surface_gain);
    source->far_per_m = (float)(far_per_m / surface_gain);
    if (source->drying_per_m > 0.0f)
        source->near_per_m = source->far_per_m = VIRGA_PER_M;
}

/* The source of what falls at the station comes first. */
static int find_sources(const wk_weather *weather, int indices[FALL_SOURCES])
{
    int count = 0;
    for (int turn = 0; turn < 2; turn++)
        for (int i = 0; i < weather->layer_count && count < REPORTED_SOURCES; i++) {
            const wk_layer *layer = &weather->layers[i];
            if (layer->fall_mm_h > 0.0 && !layer->volume.data && (i != weather->fall.layer) == turn)
                indices[count++] = i;
        }
    return count;
}

static void hold_visibility(const wk_weather *weather, const wk_layer *source, wk_fall_params *fall)
{
    const bool is_measured = !isnan(weather->visibility_m) && !weather->visibility_is_lower_bound;
    const double seen_m = WK_VISIBILITY_DEPTH / (WK_VISIBILITY_DEPTH / weather->air_visibility_m +
                                                 weather->fall.extinction_per_m);
    /* Half of the extinction is diffraction through less than a pixel, which leaves the picture
     * whole. But a visibility that was observed is to be seen as it was. */
    fall->seen_share = is_measured ? 1.0f : 0.5f;
    fall->level_depth_m = (float)fmax(source->base_m - weather->surface_m, 25.0);
    fall->station_per_m = (float)weather->fall.extinction_per_m;
    fall->sight_m = (float)(is_measured ? fmax(weather->visibility_m, 50.0) : seen_m);
    if (weather->precipitation != WK_PRECIPITATION_NONE)
        fall->level_m = is_measured ? fall->sight_m : 0.0f;
    else if (weather->fall.manner != WK_FALL_VIRGA)
        fall->dry_m = (float)wk_clamp(is_measured ? fall->sight_m : 0.0, LEAST_DRY_M, MOST_DRY_M);
}

static void bound_sources(const wk_weather *weather, const wk_footprint *view, wk_params *params)
{
    wk_fall_params *fall = &params->fall;
    params->features |= FEATURE_FALL;
    fall->reach_m = (float)fmax(REACH_M, 2.0 * view->map_radius_m);
    fall->step_growth = weather->fall.manner == WK_FALL_VIRGA ? 0.01f : 0.02f;
    fall->least_step_m = INFINITY;
    fall->ceiling_m = -INFINITY;
    for (int i = 0; i < fall->source_count; i++) {
        const wk_fall_source *source = &fall->sources[i];
        fall->least_step_m = fminf(fall->least_step_m, source->step_m);
        fall->ceiling_m = fmaxf(fall->ceiling_m, source->ceiling_m);
        const float gain = source->ceiling_m > fall->melted_m ? fall->snow_gain : 1.0f;
        fall->most_per_m += MOST_STREAK * fall->seen_share * gain * source->far_per_m;
    }
}

static void lay_out_sources(const wk_world *world, const wk_footprint *view, wk_params *params)
{
    const wk_weather *weather = &world->weather;
    wk_fall_params *fall = &params->fall;
    int indices[FALL_SOURCES] = {0};
    fall->source_count = find_sources(weather, indices);
    if (fall->source_count == 0)
        return;
    hold_visibility(weather, &weather->layers[indices[0]], fall);
    const double surface_gain = melt(weather, fall);
    for (int i = 0; i < fall->source_count; i++) {
        wk_fall_source *source = &fall->sources[i];
        *source = shape_source(weather, params, indices[i]);
        blow(world, view, &params->medium.layers[indices[i]], source);
        dim(weather, surface_gain, i == 0, source);
    }
    bound_sources(weather, view, params);
}

/* Nothing of it may follow the weather at the camera, which would make its streaks jump. */
static wk_fall_source varied_source(const wk_world *world, const wk_footprint *view,
                                    const wk_params *params, const wk_stratum *stratum, int index)
{
    const wk_cloud_layer *cloud = &params->medium.layers[index];
    const bool is_heap = cloud->form == FORM_HEAP;
    const double most_per_m = cloud->spread.most_fall_per_m;
    const double fade_m = stratum->layer.genus == WK_NIMBOSTRATUS ? 700.0 : 150.0;
    const double lag = 0.4 * tanh(0.5 * stratum->layer.wind_speed_m_s / RAIN_SPEED_M_S);
    wk_fall_source source = beneath_cloud(params, index, false);
    source.base_m = (float)stratum->highest_base_m;
    source.ceiling_m = (float)(stratum->highest_base_m + fade_m);
    source.bend_per_m = 1.0f / 2500.0f;
    source.near_per_m = source.far_per_m = (float)most_per_m;
    source.near_mm_h = (float)pow(most_per_m / wk_extinction_per_m(WK_RAIN, 1.0), 1.5);
    if (!is_heap) {
        source.from_m = 10.0f;
        source.ramp_per_m = 1.0f / 250.0f;
        source.streak_m = 1800.0f;
        source.contrast = 1.1f;
        source.step_m = 600.0f;
    }
    const double eye_m[2] = {view->eye_x_m, view->eye_y_m};
    for (int k = 0; k < 2; k++) {
        source.lag[k] = (float)(lag * cloud->wind[k]);
        source.moved_m[k] = (float)(remainder(stratum->drift_m[k], LONGEST_DRIFT_M) - eye_m[k]);
    }
    source.moved_m[2] = (float)(-RAIN_SPEED_M_S * world->elapsed_s);
    return source;
}

/* From the strata whose rain is seen most. */
static void lay_out_varied(const wk_world *world, const wk_footprint *view, wk_params *params)
{
    const wk_weather *weather = &world->weather;
    wk_fall_params *fall = &params->fall;
    wk_part parts[CLOUD_LAYERS];
    const int count = wk_parts_of(world, parts);
    for (int i = 0; i < count; i++) {
        if (!parts[i].stratum || params->medium.layers[i].spread.most_fall_per_m < FAINTEST_PER_M)
            continue;
        int wetter = 0;
        for (int j = 0; j < count; j++)
            wetter += parts[j].stratum && parts[j].stratum->wetness > parts[i].stratum->wetness;
        if (wetter < FALL_SOURCES && fall->source_count < FALL_SOURCES)
            fall->sources[fall->source_count++] =
                varied_source(world, view, params, parts[i].stratum, i);
    }
    if (fall->source_count == 0)
        return;
    const bool is_observed = world->source.cloudscape->is_observed;
    fall->seen_share = is_observed ? 1.0f : 0.5f;
    fall->station_per_m = is_observed ? (float)weather->fall.extinction_per_m : 0.0f;
    fall->sight_m = (float)(WK_VISIBILITY_DEPTH / (WK_VISIBILITY_DEPTH / weather->air_visibility_m +
                                                   fall->station_per_m));
    fall->level_m = fall->station_per_m > 0.0f ? fall->sight_m : 0.0f;
    fall->level_depth_m = LEVEL_DEPTH_M;
    melt(weather, fall);
    fall->snow_gain = snow_gain(1.0);
    fall->melted_m = (float)(wk_given_or(weather->fall.melting_m, weather->surface_m + 2000.0) -
                             WK_MELTING_DEPTH_M);
    bound_sources(weather, view, params);
    fall->most_per_m += fall->station_per_m;
}

void wk_fall_lay_out(const wk_world *world, const wk_footprint *view, wk_params *params)
{
    if (world->sky == WK_SKY_NONE)
        return;
    const wk_offset station =
        wk_project((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                   (wk_place){world->weather.centre_lat_deg, world->weather.centre_lon_deg});
    params->fall.station_m[0] = (float)(station.east_m - view->eye_x_m);
    params->fall.station_m[1] = (float)(station.north_m - view->eye_y_m);
    if (world->source.cloudscape)
        lay_out_varied(world, view, params);
    else
        lay_out_sources(world, view, params);
    if (world->weather.low.extinction_per_m > 0.0) {
        params->features |= FEATURE_LOW_LAYER;
        lay_out_low_layer(world, view, &params->fall.low);
        params->fall.most_per_m += MOST_LOW * params->fall.low.extinction_per_m;
    }
}
