/* From a volume and the keys of its --cloud option to a layer. */
#include "base/error.h"
#include "base/numbers.h"
#include "volumes/series.h"
#include "weather/genera.h"
#include "weather/rules.h"
#include "weather/wind.h"

#define FAR_VOLUME_M 300e3
/* About the updraught in a small cumulus. It keeps even a static cloud boiling. */
#define LOBES_RISE_M_S 0.5

/* High cloud of larger particles is ice. */
#define LARGEST_HIGH_DROPLET_UM 18.0

static wk_genus likely_genus(const wk_layer *layer, double surface_m)
{
    const bool is_deck = layer->cover > 0.7;
    const double radius_um = layer->volume.data->desc.radius_um;
    if (layer->base_m - surface_m > 6000 && (radius_um == 0 || radius_um > LARGEST_HIGH_DROPLET_UM))
        return is_deck ? WK_CIRROSTRATUS : WK_CIRRUS;
    if (layer->base_m - surface_m > 2500)
        return is_deck ? WK_ALTOSTRATUS : WK_ALTOCUMULUS;
    return is_deck ? WK_STRATOCUMULUS : WK_CUMULUS;
}

/* Base and top are those of the cells with cloud. One of them moves the volume; both stretch it. */
static void place(const wk_cloud_spec *spec, wk_layer *layer)
{
    const wk_volume *data = spec->volume.data;
    const wk_volume_desc *desc = &data->desc;
    const double scale = wk_given_or(spec->volume.scale, 1.0);
    const double base_m = wk_volume_face_m(desc, data->first[2]);
    const double depth_m = wk_volume_face_m(desc, data->last[2] + 1) - base_m;
    const double stretch = wk_given_or((spec->top_m - spec->base_m) / depth_m, scale);
    layer->base_m = wk_given_or(spec->base_m, wk_given_or(spec->top_m - stretch * depth_m, base_m));
    layer->top_m = layer->base_m + stretch * depth_m;

    wk_volume_use *use = &layer->volume;
    use->turn_deg = desc->turn_deg + wk_given_or(spec->volume.turn_deg, 0.0);
    const double turn = use->turn_deg * WK_RAD_PER_DEG;
    const double east_m = wk_given_or(spec->volume.east_m, 0.0);
    const double north_m = wk_given_or(spec->volume.north_m, 0.0);
    use->corner_m[0] = scale * desc->corner_m[0] + east_m * cos(turn) - north_m * sin(turn);
    use->corner_m[1] = scale * desc->corner_m[1] + east_m * sin(turn) + north_m * cos(turn);
    use->corner_m[2] = layer->base_m - stretch * (base_m - desc->corner_m[2]);
    for (int axis = 0; axis < 3; axis++)
        use->cell_m[axis] = desc->cell_m[axis] * (axis < 2 ? scale : stretch);
}

static double stretch_of(const wk_volume_use *use)
{
    return use->cell_m[2] / use->data->desc.cell_m[2];
}

/* Only the scene that owns the volume uses it. */
static wk_volume_memo *memo_of(const wk_volume *volume)
{
    return &((wk_volume *)volume)->memo;
}

static double factor_for_depth(const wk_volume *volume, double optical_depth)
{
    wk_volume_memo *memo = memo_of(volume);
    if (memo->factor == 0.0 || memo->wanted_depth != optical_depth)
        memo->factor = wk_volume_factor_for_depth(volume, optical_depth);
    memo->wanted_depth = optical_depth;
    return memo->factor;
}

static void measure(wk_layer *layer)
{
    const wk_volume_use *use = &layer->volume;
    const double factor = use->density * stretch_of(use);
    wk_volume_memo *memo = memo_of(use->data);
    if (memo->covered_depth != WK_COVERED_DEPTH / factor) {
        memo->covered_depth = WK_COVERED_DEPTH / factor;
        memo->cover = wk_volume_cover(use->data, memo->covered_depth, &memo->mean_depth);
    }
    layer->cover = memo->cover;
    layer->optical_depth = factor * memo->mean_depth;
}

/* A lone volume drifts with the wind if it repeats, and a series does what it holds. Its place,
 * density and base stay those of its first still, so that nothing flickers. */
static wk_status move_on(const wk_cloud_spec *spec, const wk_weather_setting *setting,
                         const wk_weather *weather, wk_layer *layer, wk_note_list *warnings,
                         wk_error *err)
{
    const wk_volume_spec *given = &spec->volume;
    wk_volume_use *use = &layer->volume;
    const double time_s = wk_given_or(given->age_s, 0.0) + setting->elapsed_s;
    wk_series_moment now = {.volume = use->data};
    double scale = 1.0;
    if (given->series) {
        WK_TRY(setting->is_live ? wk_series_near(given->series, time_s, use->is_periodic, &now, err)
                                : wk_series_at(given->series, time_s, &now, err));
        scale = wk_given_or(given->scale, 1.0);
        if (!spec->model && time_s > wk_series_span_s(given->series))
            wk_note(warnings, "%.150s ends after %g s; its last cloud no longer changes",
                    given->name, wk_series_span_s(given->series));
    } else if (wk_given_or(given->drift, use->is_periodic) == 1) {
        wk_wind_along_grid(weather, 0.5 * (layer->base_m + layer->top_m), use->turn_deg,
                           now.offset_m);
        for (int a = 0; a < 2; a++)
            now.travelled_m[a] = now.offset_m[a] *= time_s;
    }
    for (int a = 0; a < 2; a++) {
        use->corner_m[a] += scale * now.offset_m[a];
        use->drift_m[a] = scale * now.travelled_m[a];
    }
    use->drift_m[2] = LOBES_RISE_M_S * time_s;
    if (now.volume != use->data) {
        use->data = now.volume;
        const double top_m = wk_volume_face_m(&use->data->desc, use->data->last[2] + 1);
        if (use->data->most_per_m > 0.0)
            layer->top_m = fmax(wk_volume_placed_m(use, top_m), layer->base_m + use->cell_m[2]);
        measure(layer);
    }
    return WK_OK;
}

static void warn_if_unseen(const wk_layer *layer, const char *name,
                           const wk_weather_setting *setting, wk_note_list *warnings)
{
    const wk_volume_use *use = &layer->volume;
    double gaps_m[2];
    for (int a = 0; a < 2; a++)
        gaps_m[a] = fmax(fmax(use->corner_m[a], 0.0),
                         -use->corner_m[a] - use->data->desc.size[a] * use->cell_m[a]);
    const double distance_m = hypot(gaps_m[0], gaps_m[1]) +
                              wk_distance_m(setting->place, (wk_place){use->lat_deg, use->lon_deg});
    if (distance_m > FAR_VOLUME_M && !use->is_periodic)
        wk_note(warnings, "%.150s lies %.0f km from the camera", name, distance_m / 1000);
    if (layer->top_m < setting->ground_m)
        wk_note(warnings, "%.150s lies below the ground, which is at %.0f m; base= moves it", name,
                setting->ground_m);
}

wk_status wk_volume_spec_layer(const wk_cloud_spec *spec, const wk_weather_setting *setting,
                               const wk_weather *weather, wk_layer *layer, wk_notes *notes,
                               wk_error *err)
{
    const wk_volume_spec *given = &spec->volume;
    const wk_volume_desc *desc = &given->data->desc;
    const wk_place origin =
        desc->has_place ? (wk_place){desc->lat_deg, desc->lon_deg} : setting->place;
    *layer = (wk_layer){
        .radius_um = wk_given_or(spec->radius_um, desc->radius_um),
        .volume = {.data = given->data,
                   .lat_deg = wk_given_or(given->lat_deg, origin.lat_deg),
                   .lon_deg = wk_given_or(given->lon_deg, origin.lon_deg),
                   .density = wk_given_or(given->density, 1.0),
                   .is_periodic = given->periodic == 1,
                   .has_detail = given->detail == 1,
                   .draws_particles = given->draws_particles == 1},
    };
    place(spec, layer);
    wk_volume_use *use = &layer->volume;
    if (!isnan(spec->optical_depth))
        use->density = factor_for_depth(use->data, spec->optical_depth) / stretch_of(use);
    measure(layer);
    const double most_per_m = use->density * given->data->most_per_m;
    const double least_m = fmin(fmin(use->cell_m[0], use->cell_m[1]), use->cell_m[2]);
    if (layer->top_m > WK_VOLUME_HIGHEST_M || layer->base_m < WK_VOLUME_LOWEST_M ||
        most_per_m > WK_VOLUME_MAX_PER_M || least_m < WK_VOLUME_MIN_CELL_M)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud %.200s would reach from %.0f to %.0f m, with cells of %g m and up to "
                       "%g per metre; expected %g to %g m, at least %g m and at most %g",
                       given->name, layer->base_m, layer->top_m, least_m, most_per_m,
                       WK_VOLUME_LOWEST_M, WK_VOLUME_HIGHEST_M, WK_VOLUME_MIN_CELL_M,
                       WK_VOLUME_MAX_PER_M);
    layer->genus = (wk_genus)wk_given_or(given->genus, likely_genus(layer, setting->ground_m));
    if (isnan(given->genus)) {
        wk_note(&notes->assumed, "genus of %.150s: %s, from its height and cover", given->name,
                wk_genus_name(layer->genus));
    }
    WK_TRY(move_on(spec, setting, weather, layer, &notes->warnings, err));
    warn_if_unseen(layer, given->name, setting, &notes->warnings);
    return WK_OK;
}
