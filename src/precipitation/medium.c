#include "precipitation/medium.h"

#include "base/geodesy.h"
#include "base/numbers.h"
#include "precipitation/laws.h"
#include "weather/wind.h"

#define REACH_M 120e3
#define MOST_SNOW_GAIN 6.0
#define LEAST_DRY_M 2000.0 /* around a station that has showers only in sight */
#define MOST_DRY_M 6000.0
#define VIRGA_DEPTH_M 1100.0
#define VIRGA_PER_M 2.5e-3f /* as snow or as rain */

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

/* All but its extinction. */
static wk_fall_source shape_source(const wk_weather *weather, const wk_params *params, int index)
{
    const wk_layer *layer = &weather->layers[index];
    const wk_cloud_layer *cloud = &params->medium.layers[index];
    const bool is_heap = cloud->form == FORM_HEAP, is_closed = !is_heap && layer->cover >= 1.0;
    const double depth_m = layer->top_m - layer->base_m;
    const bool is_filled = is_closed && layer->genus == WK_NIMBOSTRATUS;
    wk_fall_source source = {
        .layer = index,
        .is_closed = is_closed,
        .base_m = (float)layer->base_m,
        .ceiling_m =
            (float)(layer->base_m + (is_filled ? 0.3 * depth_m : fmin(0.15 * depth_m, 200))),
        .bottom_m = params->terrain.lowest_m - 100.0f,
        .from_m = (is_heap ? 0.25f : 0.05f) * cloud->thickening_m,
        .ramp_per_m = 1.0f / ((is_heap ? 0.4f : 0.8f) * cloud->thickening_m),
        .least_vigour = is_heap ? 0.35f : -1e6f,
        .streak_m = is_closed ? 2200.0f
                    : is_heap ? (float)wk_clamp(0.25 * cloud->thickening_m, 450.0, 1200.0)
                              : 700.0f,
        .contrast = is_closed ? 1.0f : 1.6f,
        .step_m = is_closed ? 700.0f : 170.0f,
        .near_mm_h = (float)layer->fall_mm_h,
    };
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

/* Returns the extinction at the surface, over that as liquid. */
static double melt(const wk_weather *weather, wk_fall_params *fall)
{
    const wk_fall *seen = &weather->fall;
    const double rate_mm_h = fmax(weather->precipitation_mm_h, 1.0);
    const double gain =
        wk_extinction_per_m(WK_SNOW, rate_mm_h) / wk_extinction_per_m(WK_RAIN, rate_mm_h);
    /* Drizzle grows from droplets, and was never snow. */
    fall->melted_m =
        seen->kind == WK_DRIZZLE ? 1e6f : (float)(seen->melting_m - WK_MELTING_DEPTH_M);
    fall->melting_per_m = (float)(1.0 / WK_MELTING_DEPTH_M);
    fall->snow_gain = seen->manner == WK_FALL_VIRGA ? 1.0f : (float)fmin(gain, MOST_SNOW_GAIN);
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
        for (int i = 0; i < weather->layer_count && count < FALL_SOURCES; i++) {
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

static void lay_out_sources(const wk_world *world, const wk_footprint *view, wk_params *params)
{
    const wk_weather *weather = &world->weather;
    wk_fall_params *fall = &params->fall;
    int indices[FALL_SOURCES] = {0};
    fall->source_count = find_sources(weather, indices);
    if (fall->source_count == 0)
        return;
    params->features |= FEATURE_FALL;
    hold_visibility(weather, &weather->layers[indices[0]], fall);
    const double surface_gain = melt(weather, fall);
    fall->reach_m = (float)fmax(REACH_M, 2.0 * view->map_radius_m);
    fall->step_growth = weather->fall.manner == WK_FALL_VIRGA ? 0.01f : 0.02f;
    fall->least_step_m = INFINITY;
    fall->ceiling_m = -INFINITY;
    for (int i = 0; i < fall->source_count; i++) {
        wk_fall_source *source = &fall->sources[i];
        *source = shape_source(weather, params, indices[i]);
        blow(world, view, &params->medium.layers[indices[i]], source);
        dim(weather, surface_gain, i == 0, source);
        fall->least_step_m = fminf(fall->least_step_m, source->step_m);
        fall->ceiling_m = fmaxf(fall->ceiling_m, source->ceiling_m);
        const float gain = source->ceiling_m > fall->melted_m ? fall->snow_gain : 1.0f;
        fall->most_per_m += MOST_STREAK * fall->seen_share * gain * source->far_per_m;
    }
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
    lay_out_sources(world, view, params);
    if (world->weather.low.extinction_per_m > 0.0) {
        params->features |= FEATURE_LOW_LAYER;
        lay_out_low_layer(world, view, &params->fall.low);
        params->fall.most_per_m += MOST_LOW * params->fall.low.extinction_per_m;
    }
}
