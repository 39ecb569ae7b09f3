/* Cloud from what a model or a sounding has at each level. */
#include "forecast/slabs.h"

#define MOST_HALF_DEPTH_M 1000.0 /* that a level speaks for, on either side */
#define THERMALS_COVER 0.2
#define THERMALS_DEPTH_M 900.0
#define RESOLVED_KG_KG 1e-5 /* the usual edge of cloud in models that resolve it */

static bool has_condensate(const wk_level *level)
{
    return !isnan(level->liquid_kg_kg) || !isnan(level->ice_kg_kg);
}

/* Xu and Randall (1996). A small cell is cloudy all over or not at
 * all. */
static double fraction_of_condensate(const wk_level *level, double water_kg_kg, double cell_m)
{
    const double humidity = wk_clamp(wk_given_or(level->humidity, 0.9), 0.1, 0.999);
    const double deficit_kg_kg =
        (1 - humidity) * wk_saturation_kg_kg(level->temperature_k, level->pressure_pa);
    const double partial =
        sqrt(sqrt(humidity)) * (1 - exp(-100 * water_kg_kg / pow(deficit_kg_kg, 0.49)));
    const double edge_kg_kg = RESOLVED_KG_KG * wk_mix(1, 0.1, wk_ice_share(level->temperature_k));
    return wk_mix(wk_smooth_step(0, 2 * edge_kg_kg, water_kg_kg), partial,
                  wk_smooth_step(2e3, 8e3, cell_m));
}

/* Sundqvist et al. (1989). The wider the cell, the drier it can be while part of it is saturated,
 * except in the mixed air near the ground. A trace is left in drier air, so that a stated cover
 * finds the dampest levels. */
static double fraction_of_humidity(const wk_profile *profile, const wk_level *level, double cell_m)
{
    const double wide = wk_smooth_step(0, 25e3, cell_m), aloft = wk_mix(0.87, 0.78, wide);
    /* A sonde's sensor reads a few percent short of saturation in cloud. */
    const double saturated = wk_mix(0.97, 1, wk_smooth_step(0, 1e3, cell_m));
    const double height_m = level->altitude_m - profile->ground_m;
    const double critical = wk_mix(0.93, aloft + 0.06 * wk_ice_share(level->temperature_k),
                                   wk_smooth_step(0, 1500, height_m));
    const double excess = (fmin(level->humidity, saturated) - critical) / (saturated - critical);
    if (excess > 0)
        return 1 - 0.997 * sqrt(1 - excess);
    return 0.003 * exp((level->humidity - critical) / 0.03);
}

typedef enum source {
    NOTHING,
    HUMIDITY,
    CONDENSATE,
    FRACTION,
} source;

static bool tells(const wk_level *level, source best)
{
    if (best == HUMIDITY)
        return !isnan(level->humidity);
    return has_condensate(level) || !isnan(level->cloud_fraction);
}

static source best_source(const wk_profile *profile, bool *has_water)
{
    source best = NOTHING;
    for (const wk_level *level = profile->levels + 1; level < profile->levels + profile->count;
         level++) {
        const source own = !isnan(level->cloud_fraction) ? FRACTION
                           : has_condensate(level)       ? CONDENSATE
                           : !isnan(level->humidity)     ? HUMIDITY
                                                         : NOTHING;
        best = own > best ? own : best;
        *has_water |= has_condensate(level);
    }
    return best;
}

/* A model with no field of ice counts it among its cloud water. */
static void fill(const wk_profile *profile, const wk_level *level, double cell_m, wk_slab *slab)
{
    double liquid = fmax(wk_given_or(level->liquid_kg_kg, 0), 0);
    const double water = liquid + fmax(wk_given_or(level->ice_kg_kg, 0), 0);
    if (isnan(level->ice_kg_kg))
        liquid *= 1 - wk_ice_share(level->temperature_k);
    double fraction = level->cloud_fraction;
    if (isnan(fraction) && has_condensate(level))
        fraction = water > 0 ? fraction_of_condensate(level, water, cell_m) : 0;
    else if (isnan(fraction))
        fraction = fraction_of_humidity(profile, level, cell_m);
    slab->amount = fraction > 0 ? wk_amount_of_cover(fraction) : 0;

    const double air_kg_m2 = level->pressure_pa / (WK_DRY_AIR_J_KG_K * level->temperature_k) *
                             (slab->top_m - slab->base_m);
    slab->liquid_kg_m2 = liquid * air_kg_m2;
    slab->ice_kg_m2 = (water - liquid) * air_kg_m2;
}

/* Thermals saturate in air that does not. Where they are still buoyant at their condensation level,
 * there is cumulus above it. */
static void add_thermals(const wk_profile *profile, wk_slabs *slabs, wk_note_list *assumed)
{
    const double base_m = profile->condensation_m, height_m = base_m - profile->ground_m;
    if (!profile->is_measured || !(height_m > 200))
        return;
    const double cover = THERMALS_COVER * wk_smooth_step(-1, 2, wk_profile_excess_k(profile)) *
                         wk_smooth_step(200, 500, height_m) * wk_smooth_step(3500, 2000, height_m);
    for (wk_slab *slab = slabs->slabs; slab < slabs->slabs + slabs->count; slab++) {
        const double within_m =
            fmin(slab->top_m, base_m + THERMALS_DEPTH_M) - fmax(slab->base_m, base_m);
        const double share = within_m / fmin(slab->top_m - slab->base_m, THERMALS_DEPTH_M / 2);
        slab->amount = fmax(slab->amount, wk_amount_of_cover(cover * fmin(share, 1)));
    }
    if (cover > 0.01)
        wk_note(assumed, "cumulus: where air from the surface rises to saturation");
}

bool wk_slabs_of_levels(const wk_profile *profile, double cell_m, wk_slabs *slabs,
                        wk_note_list *assumed)
{
    const source best = best_source(profile, &slabs->has_water);
    if (best == NOTHING)
        return false;
    const wk_level *levels[WK_MAX_LEVELS];
    int count = 0;
    for (int i = 1; i < profile->count; i++)
        /* A sensor's humidity means little in the stratosphere. */
        if (tells(&profile->levels[i], best) &&
            (best != HUMIDITY || profile->levels[i].altitude_m < profile->tropopause_m + 1500))
            levels[count++] = &profile->levels[i];

    /* Each level reaches halfway to the next. The lowest reaches the ground, if that is near. */
    for (int i = 0; i < count; i++) {
        const double altitude_m = levels[i]->altitude_m;
        const double down_m = i > 0 ? (altitude_m - levels[i - 1]->altitude_m) / 2 : NAN;
        const double up_m =
            i + 1 < count ? (levels[i + 1]->altitude_m - altitude_m) / 2 : wk_given_or(down_m, 250);
        const double reach_m = wk_given_or(down_m, up_m);
        const double most_m = best == HUMIDITY ? MOST_HALF_DEPTH_M : 3 * MOST_HALF_DEPTH_M;
        wk_slab *slab = &slabs->slabs[slabs->count++];
        slab->base_m = fmax(altitude_m - fmin(reach_m, most_m), profile->ground_m);
        slab->top_m = altitude_m + fmin(up_m, most_m);
        fill(profile, levels[i], cell_m, slab);
    }
    slabs->is_known = slabs->has_heights = count > 0;
    static const char *const sources[] = {
        [HUMIDITY] = "cloud: where the air is nearly saturated, since the data have none by level",
        [CONDENSATE] = "cloud cover: from the cloud water at each level",
        [FRACTION] = "cloud cover: levels that touch overlap fully, and others at random"};
    wk_note(assumed, "%s", sources[best]);
    if (best == HUMIDITY)
        add_thermals(profile, slabs, assumed);
    return best != FRACTION || profile->column->fractions_are_guesses;
}
