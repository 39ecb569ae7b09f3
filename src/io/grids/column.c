#include "io/grids/column.h"

#include "base/numbers.h"
#include "forecast/profile.h"

#define SNOW_KG_M3 250.0 /* once it has settled */
#define SEA_LEVEL_PA 101325.0
#define SCALE_HEIGHT_M 8000.0

static float share_of(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static float not_negative(float value)
{
    return value < 0 ? 0 : value;
}

static double vapour_pa(double specific_humidity, double pressure_pa)
{
    return specific_humidity * pressure_pa / (0.622 + 0.378 * specific_humidity);
}

/* The inverse of Marshall and Palmer's Z = 200 R^1.6. */
static float echo_dbz(float rate_mm_h)
{
    return rate_mm_h <= 0 ? 0 : 23.01f + 16 * log10f(rate_mm_h);
}

static void set_surface(const float *own, wk_column *column)
{
    column->ground_m = own[WK_GRID_ALTITUDE];
    column->pressure_pa =
        (float)wk_given_or(own[WK_GRID_PRESSURE], expf(own[WK_GRID_LOG_PRESSURE]));
    column->temperature_k =
        (float)wk_given_or(own[WK_GRID_TEMPERATURE], own[WK_GRID_SKIN_TEMPERATURE]);
    column->dewpoint_k = own[WK_GRID_DEWPOINT];
    if (isnan(column->dewpoint_k)) {
        const double air_k = column->temperature_k;
        const double humidity =
            wk_given_or(own[WK_GRID_HUMIDITY],
                        wk_humidity_of_vapour(
                            air_k, vapour_pa(own[WK_GRID_VAPOUR],
                                             wk_given_or(column->pressure_pa, SEA_LEVEL_PA))) /
                            wk_humidity_of_dewpoint(air_k, air_k));
        column->dewpoint_k =
            isnan(humidity) ? NAN : (float)wk_dewpoint_over_water_k(air_k, humidity);
    }
    column->wind_east_m_s = own[WK_GRID_WIND_X];
    column->wind_north_m_s = own[WK_GRID_WIND_Y];
    column->visibility_m = own[WK_GRID_VISIBILITY];
    column->snow_depth_m = not_negative(
        (float)wk_given_or(own[WK_GRID_SNOW_DEPTH], own[WK_GRID_SNOW_MASS] / SNOW_KG_M3));
    column->cape_j_kg = not_negative(own[WK_GRID_CAPE]);
    column->boundary_layer_m = own[WK_GRID_BOUNDARY_LAYER];
    column->total_cover = share_of(own[WK_GRID_COVER]);
    column->low_cover = share_of(own[WK_GRID_LOW_COVER]);
    column->middle_cover = share_of(own[WK_GRID_MIDDLE_COVER]);
    column->high_cover = share_of(own[WK_GRID_HIGH_COVER]);
    column->convective_cover = share_of(own[WK_GRID_CONVECTIVE_COVER]);
    column->brightness_k = own[WK_GRID_BRIGHTNESS];
    column->clear_sky_k = own[WK_GRID_CLEAR_SKY];

    column->convective_mm_h = 3600 * not_negative(own[WK_GRID_CONVECTIVE_FALL]);
    column->fall_mm_h = (float)wk_given_or(3600 * not_negative(own[WK_GRID_FALL]),
                                           3600 * not_negative(own[WK_GRID_STEADY_FALL]) +
                                               wk_given_or(column->convective_mm_h, 0));
    column->snow_mm_h = (float)wk_given_or(3600 * not_negative(own[WK_GRID_SNOW_FALL]),
                                           column->fall_mm_h * share_of(own[WK_GRID_SNOW_SHARE]));
    column->reflectivity_dbz = (float)wk_given_or(
        own[WK_GRID_ECHO], wk_given_or(echo_dbz(own[WK_GRID_RADAR_FALL]), own[WK_GRID_MODEL_ECHO]));
}

/* With no pressure at the ground, that of an ordinary day. */
static double surface_pa(const wk_column *column)
{
    return wk_given_or(column->pressure_pa,
                       SEA_LEVEL_PA * exp(-wk_given_or(column->ground_m, 0) / SCALE_HEIGHT_M));
}

static double pressure_of(const wk_level *level)
{
    return isnan(level->pressure_pa) ? SEA_LEVEL_PA * exp(-level->altitude_m / SCALE_HEIGHT_M)
                                     : level->pressure_pa;
}

static wk_level level_at(const wk_grid_timeline *timeline, const wk_grid_values *values, int k,
                         const wk_column *column)
{
    const float *own = values->levels[k];
    const wk_grid_level *stated = &timeline->levels[k];
    wk_level level = {.altitude_m = own[WK_GRID_ALTITUDE],
                      .pressure_pa = own[WK_GRID_PRESSURE],
                      .temperature_k = own[WK_GRID_TEMPERATURE],
                      .humidity = not_negative(own[WK_GRID_HUMIDITY]),
                      .cloud_fraction = share_of(own[WK_GRID_COVER]),
                      .liquid_kg_kg = not_negative(own[WK_GRID_LIQUID]),
                      .ice_kg_kg = not_negative(own[WK_GRID_ICE]),
                      .wind_east_m_s = own[WK_GRID_WIND_X],
                      .wind_north_m_s = own[WK_GRID_WIND_Y]};
    if (timeline->vertical == WK_GRID_PRESSURE_LEVELS)
        level.pressure_pa = (float)stated->level;
    else if (timeline->vertical == WK_GRID_ALTITUDE_LEVELS)
        level.altitude_m = (float)stated->level;
    else if (timeline->vertical == WK_GRID_HEIGHT_LEVELS)
        level.altitude_m = (float)(stated->level + wk_given_or(column->ground_m, 0));
    else if (isnan(level.pressure_pa) && stated->hybrid_pa + stated->hybrid_share > 0)
        level.pressure_pa = (float)(stated->hybrid_pa + stated->hybrid_share * surface_pa(column));
    if (isnan(level.altitude_m) && k + 1 < timeline->level_count &&
        stated[1].level == stated->level + 1)
        level.altitude_m = (own[WK_GRID_FACE] + values->levels[k + 1][WK_GRID_FACE]) / 2;

    if (isnan(level.humidity) && !isnan(own[WK_GRID_VAPOUR]))
        level.humidity = (float)wk_humidity_of_vapour(
            level.temperature_k, vapour_pa(not_negative(own[WK_GRID_VAPOUR]), pressure_of(&level)));
    else if (isnan(level.humidity) && !isnan(own[WK_GRID_DEWPOINT]))
        level.humidity = (float)wk_humidity_of_dewpoint(level.temperature_k, own[WK_GRID_DEWPOINT]);
    return level;
}

/* From the lowest level above the ground. Rain holds 0.089 R^0.84 g/m3 (Marshall and Palmer 1948),
 * and snow falls at about 1 m/s. */
static void set_fall(const float *own, const wk_level *level, wk_column *column, wk_notes *notes)
{
    if (!isnan(column->fall_mm_h) || level->altitude_m < column->ground_m ||
        level->pressure_pa > column->pressure_pa ||
        (isnan(own[WK_GRID_RAIN_WATER]) && isnan(own[WK_GRID_SNOW_WATER])))
        return;
    const double air_kg_m3 =
        pressure_of(level) / (WK_DRY_AIR_J_KG_K * wk_given_or(level->temperature_k, 280));
    const double snow_mm_h = 3600 * air_kg_m3 * fmax(own[WK_GRID_SNOW_WATER], 0);
    column->fall_mm_h =
        (float)(pow(1000 * air_kg_m3 * fmax(own[WK_GRID_RAIN_WATER], 0) / 0.089, 1 / 0.84) +
                snow_mm_h);
    if (notes)
        wk_grid_note(&notes->assumed,
                     "precipitation rate: from the rain and snow in the lowest level");
}

/* Whether the levels' numbers rise with height. */
static bool rises(const wk_level *levels, int count)
{
    const wk_level *first = NULL, *last = NULL;
    for (const wk_level *level = levels; level < levels + count; level++)
        if (pressure_of(level) > 0)
            *(first ? &last : &first) = level;
    return !last || pressure_of(first) > pressure_of(last);
}

bool wk_grid_make_column(const wk_grid_timeline *timeline, const wk_grid_values *values,
                         wk_column *column, wk_notes *notes)
{
    wk_column_clear(column);
    set_surface(values->surface, column);
    const int count = timeline->level_count;
    wk_level levels[WK_MAX_LEVELS];
    for (int k = 0; k < count; k++)
        levels[k] = level_at(timeline, values, k, column);
    const bool is_upward = rises(levels, count);
    bool is_known = false;
    for (int i = 0; i < count; i++) {
        const int k = is_upward ? i : count - 1 - i;
        const wk_level *level = &levels[k];
        if (isnan(level->altitude_m) && !(level->pressure_pa > 0))
            continue;
        column->levels[column->level_count++] = *level;
        set_fall(values->levels[k], level, column, notes);
        is_known = is_known || !isnan(level->cloud_fraction) || !isnan(level->liquid_kg_kg) ||
                   !isnan(level->ice_kg_kg) || !isnan(level->humidity);
    }
    const float flat[] = {column->total_cover,  column->low_cover,       column->middle_cover,
                          column->high_cover,   column->fall_mm_h,       column->convective_mm_h,
                          column->brightness_k, column->reflectivity_dbz};
    for (int i = 0; i < WK_COUNT(flat); i++)
        is_known |= !isnan(flat[i]);
    return is_known;
}
