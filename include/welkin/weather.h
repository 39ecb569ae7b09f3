/* What the sky holds. Every source of weather yields this description. Altitudes are above sea
 * level, and an unknown value is NaN. */
#ifndef WELKIN_WEATHER_H
#define WELKIN_WEATHER_H

#include <stdbool.h>
#include <welkin/status.h>
#include <welkin/volume.h>

#define WK_MAX_LAYERS 8

typedef enum wk_genus {
    WK_CIRRUS,
    WK_CIRROCUMULUS,
    WK_CIRROSTRATUS,
    WK_ALTOCUMULUS,
    WK_ALTOSTRATUS,
    WK_NIMBOSTRATUS,
    WK_STRATOCUMULUS,
    WK_STRATUS,
    WK_CUMULUS,
    WK_CUMULONIMBUS,
    WK_FOG, /* even from the ground up to a level top, in valleys below base_m too */
    WK_GENUS_COUNT,
} wk_genus;

typedef struct wk_layer {
    wk_genus genus;
    double cover;         /* this layer alone: the share of ground beneath a depth over 0.1 */
    double base_m, top_m; /* the top is that of the tallest clouds */
    double optical_depth; /* at 550 nm, from base to top through a typical full-grown cloud */
    double radius_um;     /* the effective radius of its droplets or crystals */
    wk_volume_use volume;
} wk_layer;

typedef enum wk_precipitation {
    WK_PRECIPITATION_NONE,
    WK_DRIZZLE,
    WK_RAIN,
    WK_SNOW,
    WK_SLEET,
    WK_HAIL,
} wk_precipitation;

/* What dims the air between the clouds. */
typedef enum wk_haze {
    WK_HAZE_DRY,
    WK_HAZE_WET, /* mist, or falling rain or snow: white, and absorbs nothing */
    WK_HAZE_SMOKE,
    WK_HAZE_DUST,
} wk_haze;

/* What the user states of the particles in the air. NaN leaves a value to the weather. */
typedef struct wk_aerosol {
    double depth;    /* optical, at 550 nm, above the surface; the stratosphere's apart */
    double angstrom; /* extinction goes as the wavelength to minus this power */
    double g;        /* the asymmetry of their scattering */
    double albedo;
} wk_aerosol;

typedef struct wk_weather {
    char station[8]; /* empty without a report */
    double station_lat_deg, station_lon_deg;
    double surface_m; /* where the surface values hold: the station, else the ground */

    /* Visibility is the distance over which transmittance falls to 5%. */
    double visibility_m; /* as reported or set */
    bool visibility_is_lower_bound;
    double air_visibility_m; /* as drawn at surface_m, fog layers apart; always known */
    wk_haze haze;
    double haze_top_m; /* haze is even up to about here and thins out above; always known */
    wk_aerosol aerosol;

    double temperature_c, dewpoint_c;
    double wind_from_deg, wind_speed_m_s;
    wk_precipitation precipitation;
    double precipitation_mm_h;

    double total_cover; /* of all layers, overlapping at random */
    int layer_count;
    wk_layer layers[WK_MAX_LAYERS]; /* from low to high; every field is known */
} wk_weather;

/* Lower-case names, as options and descriptions spell them. */
WK_API const char *wk_genus_name(wk_genus genus);
WK_API const char *wk_precipitation_name(wk_precipitation precipitation);

#endif
