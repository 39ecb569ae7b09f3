/* The air above one place at one time, as a model, a sounding or a satellite knows it. SI units;
 * altitudes are above sea level, winds are toward true east and north, and NaN is unknown. */
#ifndef WK_FORECAST_COLUMN_H
#define WK_FORECAST_COLUMN_H

#include "forecast/outlook.h"

#define WK_MAX_LEVELS 160

/* The effective radii that turn a model's water and ice into extinction. */
#define WK_MODEL_DROPLET_UM 10.0
#define WK_MODEL_CRYSTAL_UM 35.0

typedef struct wk_level {
    float altitude_m, pressure_pa; /* at least one is known */
    float temperature_k;
    float humidity;                /* relative, from 0 to 1, over ice where it is cold */
    float cloud_fraction;          /* from 0 to 1 */
    float liquid_kg_kg, ice_kg_kg; /* means over the cell, clear air included */
    float wind_east_m_s, wind_north_m_s;
} wk_level;

typedef struct wk_column {
    float ground_m, pressure_pa; /* the model's own surface */
    float temperature_k, dewpoint_k, wind_east_m_s, wind_north_m_s, visibility_m;
    float fall_mm_h, convective_mm_h, snow_mm_h; /* as water; the last two are parts of the first */
    float snow_depth_m, cape_j_kg, boundary_layer_m;
    float low_cover, middle_cover, high_cover, total_cover, convective_cover; /* from 0 to 1 */
    float brightness_k;                                                       /* in the infrared */
    float clear_sky_k; /* the brightness of the ground nearby, where no cloud hides it */
    float
        reflectivity_dbz; /* observed, and overrules the rates; NaN only out of the radar's sight */
    float freezing_m;
    float weather_code;         /* present weather: WMO code table 4677 */
    int level_count;            /* only floats come before it */
    bool fractions_are_guesses; /* those of the levels, so that the covers above overrule them */
    wk_level levels[WK_MAX_LEVELS]; /* from low to high; some may lie under the ground */
} wk_column;

/* Makes everything unknown, with no levels. */
void wk_column_clear(wk_column *column);

/* The humidity of a level: over water above 0 C, over ice below -23 C, and mixed between. */
double wk_humidity_of_dewpoint(double temperature_k, double dewpoint_k);
double wk_humidity_of_vapour(double temperature_k, double vapour_pa);

/* From a humidity over water, as stations and sondes give it. */
double wk_dewpoint_over_water_k(double temperature_k, double humidity);

/* Finds the layers, their genera and what falls from them, from the best that the column has.
 * cell_m is the width that its values are means over, or 0 for a point. The surface is the lower of
 * the model's ground and the site's. precipitation_mm_h is the cell's mean. notes may be NULL. */
void wk_column_weather(const wk_column *column, wk_outlook_site site, double time_s, double cell_m,
                       wk_weather *weather, wk_notes *notes);

#endif
