#include "forecast/profile.h"

#include "base/numbers.h"
#include "base/timestamp.h"

#include <stddef.h>

#define SEA_LEVEL_PA 101325.0
#define LATENT_J_KG 2.501e6
#define HEAT_J_KG_K 1005.7
#define VAPOUR_RATIO 0.622 /* of the molar masses of water and air */
#define CIRRUS_K 248.0

/* Magnus's formula. */
static double over_water_pa(double temperature_k)
{
    const double c = temperature_k - WK_FREEZING_K;
    return 610.94 * exp(17.625 * c / (c + 243.04));
}

/* As ECMWF's model blends saturation over water and ice. */
double wk_ice_share(double temperature_k)
{
    const double liquid = wk_clamp((temperature_k - WK_FREEZING_K + 23) / 23, 0, 1);
    return 1 - liquid * liquid;
}

static double saturation_pa(double temperature_k)
{
    const double c = temperature_k - WK_FREEZING_K;
    return wk_mix(over_water_pa(temperature_k), 611.21 * exp(22.587 * c / (c + 273.86)),
                  wk_ice_share(temperature_k));
}

double wk_saturation_kg_kg(double temperature_k, double pressure_pa)
{
    return VAPOUR_RATIO * saturation_pa(temperature_k) / pressure_pa;
}

double wk_humidity_of_vapour(double temperature_k, double vapour_pa)
{
    return vapour_pa / saturation_pa(temperature_k);
}

double wk_humidity_of_dewpoint(double temperature_k, double dewpoint_k)
{
    return wk_humidity_of_vapour(temperature_k, over_water_pa(dewpoint_k));
}

static double dewpoint_k(double saturated_pa, double humidity)
{
    const double x = log((humidity < 0.001 ? 0.001 : humidity) * saturated_pa / 610.94);
    return WK_FREEZING_K + 243.04 * x / (17.625 - x);
}

double wk_dewpoint_over_water_k(double temperature_k, double humidity)
{
    return dewpoint_k(over_water_pa(temperature_k), humidity);
}

static double scale_height_m(double temperature_k)
{
    return WK_DRY_AIR_J_KG_K / WK_GRAVITY_M_S2 * temperature_k;
}

/* The ICAO standard atmosphere's troposphere. */
static double standard_altitude_m(double pressure_pa)
{
    return 44330.8 * (1 - pow(pressure_pa / SEA_LEVEL_PA, 0.190263));
}

/* Round figures for the means around each circle of latitude. Returns that at sea level. */
static double set_climate(wk_profile *profile, wk_place place, double time_s)
{
    /* Data with no time are taken for a noon in spring. */
    const double days = wk_given_or(time_s / WK_S_PER_DAY, 110.5 - place.lon_deg / 360),
                 year = 2 * WK_PI * days / 365.2422;
    const double north = sin(place.lat_deg * WK_RAD_PER_DEG), away = fabs(north);
    const double declination = -0.409 * cos(year + 0.17);
    const double hour = 2 * WK_PI * (days + place.lon_deg / 360);
    profile->sunshine =
        north * sin(declination) - sqrt(1 - north * north) * cos(declination) * cos(hour);
    profile->tropopause_m = wk_mix(16500, 9500, wk_smooth_step(15, 65, fabs(place.lat_deg)));
    return 300 - 45 * away * away * away - 16 * north * away * cos(year - 0.4);
}

static double ground_m(const wk_column *column, wk_outlook_site site, wk_note_list *assumed)
{
    if (!isnan(column->ground_m))
        return column->ground_m;
    const bool has_pressure = column->pressure_pa > 0;
    const double guess_m = has_pressure ? fmax(standard_altitude_m(column->pressure_pa), 0)
                                        : wk_given_or(site.ground_m, 0);
    wk_note(assumed, "the data's ground: %.0f m, %s", guess_m,
            has_pressure ? "from its surface pressure" : "since it gives none");
    return guess_m;
}

/* Completes a level from the one beneath it, by the hypsometric equation. */
static wk_level stack(const wk_profile *profile, wk_level level, const wk_level *below)
{
    const double height_m = scale_height_m(
        (below->temperature_k + wk_given_or(level.temperature_k, below->temperature_k)) / 2);
    if (isnan(level.altitude_m))
        level.altitude_m =
            (float)(below->altitude_m + height_m * logf(below->pressure_pa / level.pressure_pa));
    if (isnan(level.pressure_pa))
        level.pressure_pa =
            (float)(below->pressure_pa * exp((below->altitude_m - level.altitude_m) / height_m));
    if (isnan(level.temperature_k)) {
        const double rise_m = fmin(level.altitude_m, profile->tropopause_m) - below->altitude_m;
        level.temperature_k = (float)(below->temperature_k - WK_LAPSE_K_PER_M * fmax(rise_m, 0));
    }
    return level;
}

/* What the surface lacks comes from the lowest level above it that has a temperature. */
static wk_level surface_of(wk_profile *profile, double climate_k, wk_note_list *assumed)
{
    const wk_column *column = profile->column;
    const double standard_pa = SEA_LEVEL_PA * pow(1 - profile->ground_m / 44330.8, 5.25588);
    wk_level surface = {
        (float)profile->ground_m, column->pressure_pa,   column->temperature_k, NAN, NAN, NAN, NAN,
        column->wind_east_m_s,    column->wind_north_m_s};
    profile->dewpoint_k = column->dewpoint_k;
    for (const wk_level *level = column->levels; level < column->levels + column->level_count;
         level++) {
        const double altitude_m =
            isnan(level->altitude_m) ? standard_altitude_m(level->pressure_pa) : level->altitude_m;
        const double height_m = altitude_m - profile->ground_m;
        if (!(height_m >= 0) || isnan(level->temperature_k))
            continue;
        if (height_m > 1500)
            break;
        if (isnan(surface.pressure_pa) && !isnan(level->altitude_m))
            surface.pressure_pa =
                (float)(level->pressure_pa * exp(height_m / scale_height_m(level->temperature_k)));
        if (isnan(surface.temperature_k)) {
            surface.temperature_k = (float)(level->temperature_k + WK_LAPSE_K_PER_M * height_m);
            wk_note(assumed, "surface temperature: from the lowest level");
        }
        /* Where the ground is a guess, the level may lie far beneath the real one. Models continue
         * the relative humidity down there, in air that they make warmer. */
        const bool may_be_buried = isnan(column->ground_m) && !(column->pressure_pa > 0);
        const float air_k = may_be_buried ? fminf(level->temperature_k, surface.temperature_k)
                                          : level->temperature_k;
        if (isnan(profile->dewpoint_k) && !isnan(level->humidity))
            profile->dewpoint_k =
                dewpoint_k(saturation_pa(air_k), level->humidity) + 0.002 * height_m;
        break;
    }
    profile->has_temperature = !isnan(surface.temperature_k);
    if (!profile->has_temperature)
        surface.temperature_k = (float)(climate_k - WK_LAPSE_K_PER_M * profile->ground_m);
    if (!(surface.pressure_pa > 0))
        surface.pressure_pa = (float)standard_pa;
    if (profile->dewpoint_k > surface.temperature_k)
        profile->dewpoint_k = surface.temperature_k;
    return surface;
}

void wk_profile_of(const wk_column *column, wk_outlook_site site, double time_s,
                   wk_profile *profile, wk_note_list *assumed)
{
    profile->column = column;
    profile->ground_m = ground_m(column, site, assumed);
    profile->levels[0] = surface_of(profile, set_climate(profile, site.place, time_s), assumed);
    profile->count = 1;
    int measured = 0;
    for (int i = 0; i < column->level_count; i++) {
        const wk_level *below = &profile->levels[profile->count - 1];
        const wk_level level = stack(profile, column->levels[i], below);
        if (!(level.altitude_m > below->altitude_m && level.pressure_pa > 0) ||
            level.altitude_m > 22000)
            continue;
        profile->levels[profile->count++] = level;
        measured += !isnan(column->levels[i].temperature_k);
    }
    profile->is_measured = profile->has_temperature && measured >= 3;
    /* Espy's rule */
    profile->condensation_m =
        profile->ground_m + 125 * (profile->levels[0].temperature_k - profile->dewpoint_k);
    const double least_m = fmax(4500, profile->ground_m + 3000);
    profile->ice_m = fmin(wk_profile_altitude_m(profile, CIRRUS_K, least_m), fmax(8000, least_m));
}

double wk_profile_temperature_k(const wk_profile *profile, double altitude_m)
{
    const wk_level *below = profile->levels, *last = below + profile->count - 1;
    while (below < last && below[1].altitude_m < altitude_m)
        below++;
    if (below == last || altitude_m < below->altitude_m)
        return below->temperature_k - WK_LAPSE_K_PER_M * (altitude_m - below->altitude_m);
    return wk_mix(below->temperature_k, below[1].temperature_k,
                  (altitude_m - below->altitude_m) / (below[1].altitude_m - below->altitude_m));
}

double wk_profile_altitude_m(const wk_profile *profile, double temperature_k, double from_m)
{
    double below_k = wk_profile_temperature_k(profile, from_m);
    for (int i = 0; i < profile->count && below_k > temperature_k; i++) {
        const wk_level *level = &profile->levels[i];
        if (level->altitude_m <= from_m || level->altitude_m > profile->tropopause_m + 1500)
            continue;
        if (level->temperature_k <= temperature_k)
            return wk_mix(from_m, level->altitude_m,
                          (below_k - temperature_k) / (below_k - level->temperature_k));
        from_m = level->altitude_m;
        below_k = level->temperature_k;
    }
    return fmax(from_m,
                fmin(from_m + (below_k - temperature_k) / WK_LAPSE_K_PER_M, profile->tropopause_m));
}

bool wk_profile_wind(const wk_profile *profile, double altitude_m, double wind_m_s[2])
{
    const wk_level *below = NULL, *above = NULL;
    for (const wk_level *level = profile->levels;
         level < profile->levels + profile->count && !above; level++)
        if (!isnan(level->wind_east_m_s + level->wind_north_m_s))
            *(level->altitude_m < altitude_m ? &below : &above) = level;
    /* The last level serves for a little way, unless it is the surface. */
    if (!above && below && below > profile->levels && altitude_m < below->altitude_m + 3000)
        above = below;
    if (!below && above && above->altitude_m < altitude_m + 3000)
        below = above;
    if (!below || !above)
        return false;
    const double share =
        above == below ? 0
                       : (altitude_m - below->altitude_m) / (above->altitude_m - below->altitude_m);
    wind_m_s[0] = wk_mix(below->wind_east_m_s, above->wind_east_m_s, share);
    wind_m_s[1] = wk_mix(below->wind_north_m_s, above->wind_north_m_s, share);
    return true;
}

/* The saturated adiabatic lapse rate. */
static double moist_lapse_k_per_m(double temperature_k, double pressure_pa)
{
    const double vapour_pa = fmin(over_water_pa(temperature_k), pressure_pa / 2);
    const double latent = LATENT_J_KG * VAPOUR_RATIO * vapour_pa / (pressure_pa - vapour_pa) /
                          (WK_DRY_AIR_J_KG_K * temperature_k);
    return WK_GRAVITY_M_S2 * (1 + latent) /
           (HEAT_J_KG_K + latent * LATENT_J_KG * VAPOUR_RATIO / temperature_k);
}

double wk_profile_excess_k(const wk_profile *profile)
{
    const double height_m = profile->condensation_m - profile->ground_m;
    return profile->levels[0].temperature_k - WK_GRAVITY_M_S2 / HEAT_J_KG_K * height_m -
           wk_profile_temperature_k(profile, profile->condensation_m);
}

double wk_profile_equilibrium_m(const wk_profile *profile, double *cape_j_kg)
{
    *cape_j_kg = NAN;
    if (!profile->is_measured || isnan(profile->condensation_m))
        return NAN;
    double altitude_m = profile->condensation_m, top_m = altitude_m;
    double excess_k = wk_profile_excess_k(profile);
    double parcel_k = wk_profile_temperature_k(profile, altitude_m) + excess_k;
    *cape_j_kg = 0;
    for (int i = 1; i < profile->count && excess_k > -6; i++) {
        const wk_level *level = &profile->levels[i];
        const double rise_m = level->altitude_m - altitude_m;
        if (rise_m <= 0)
            continue;
        const double middle_pa = level->pressure_pa * (1 + rise_m / 16e3);
        parcel_k -= rise_m * moist_lapse_k_per_m(parcel_k - 0.003 * rise_m, middle_pa);
        const double next_k = parcel_k - level->temperature_k;
        *cape_j_kg +=
            WK_GRAVITY_M_S2 * rise_m * (fmax(excess_k, 0) + fmax(next_k, 0)) / 2 / parcel_k;
        if (next_k > 0 || excess_k > 0)
            top_m = altitude_m + rise_m * (next_k > 0 ? 1 : excess_k / (excess_k - next_k));
        altitude_m = level->altitude_m;
        excess_k = next_k;
    }
    return top_m;
}
