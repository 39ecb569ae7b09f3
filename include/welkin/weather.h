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

typedef enum wk_species {
    WK_NO_SPECIES,
    WK_HUMILIS,
    WK_MEDIOCRIS,
    WK_CONGESTUS,
    WK_FRACTUS,
    WK_FIBRATUS,
    WK_UNCINUS,
    WK_UNDULATUS, /* to the WMO, a variety */
    WK_LENTICULARIS,
    WK_VALLEY, /* of fog */
    WK_SPECIES_COUNT,
} wk_species;

typedef struct wk_layer {
    wk_genus genus;
    double cover;         /* this layer alone: the share of ground beneath a depth over 0.1 */
    double base_m, top_m; /* the top is that of the tallest clouds */
    double optical_depth; /* at 550 nm, from base to top through a typical full-grown cloud */
    double radius_um;     /* the effective radius of its droplets or crystals */
    wk_volume_use volume;
    int overhead; /* a large cloud at the start: 1 over the camera, -1 only in view, 0 by chance */
    double fall_mm_h; /* the precipitation beneath its full-grown clouds; 0 for none */
    wk_species species;
    double height_m; /* of the base, as it sets the wind and the size of elements */
    double wind_from_deg, wind_speed_m_s; /* with which it drifts */
    bool has_water; /* optical_depth is the mean over its cover, as a model's water gives it */
    int track;      /* names it from one time of a forecast to the next; 0 without one */
} wk_layer;

typedef enum wk_precipitation {
    WK_PRECIPITATION_NONE,
    WK_DRIZZLE,
    WK_RAIN,
    WK_SNOW,
    WK_SLEET,
    WK_HAIL,
} wk_precipitation;

#define WK_PRECIPITATION_KINDS 6

typedef enum wk_nearness {
    WK_ABSENT,
    WK_NEARBY, /* in sight, but not at the station */
    WK_HERE,
} wk_nearness;

typedef enum wk_fall_manner {
    WK_FALL_NONE,
    WK_FALL_STEADY,
    WK_FALL_SHOWERS, /* one of them at the station */
    WK_FALL_NEARBY,  /* showers in sight, but none at the station */
    WK_FALL_VIRGA,   /* evaporates before it lands */
} wk_fall_manner;

/* What falls, at the station or in sight of it. Each layer says how much falls from it. */
typedef struct wk_fall {
    wk_fall_manner manner;
    wk_precipitation kind;
    /* Of the water at the surface, by kind; their sum is 1. Here WK_SLEET is pellets of ice. */
    double shares[WK_PRECIPITATION_KINDS];
    bool is_freezing;        /* it is liquid, and glazes what it lands on */
    double melting_m;        /* snow starts to melt beneath this altitude */
    int layer;               /* that it falls from, or -1; a storm in sight may be a second */
    double extinction_per_m; /* at the station: its part of the visibility */
} wk_fall;

typedef enum wk_low_kind {
    WK_LOW_NONE,
    WK_DRIFTING_SNOW, /* below the eye */
    WK_BLOWING_SNOW,
    WK_DRIFTING_DUST, /* or sand */
    WK_BLOWING_DUST,
    WK_SHALLOW_FOG,
    WK_FOG_PATCHES,
    WK_FOG_BANK, /* over part of the field, or nearby */
} wk_low_kind;

/* What lies or streams along the ground. */
typedef struct wk_low_layer {
    wk_low_kind kind;
    double depth_m;
    double extinction_per_m; /* within it */
    bool is_at_eye;          /* the station is within it, so that it is part of the visibility */
} wk_low_layer;

/* What dims the air between the clouds. */
typedef enum wk_haze {
    WK_HAZE_DRY,
    WK_HAZE_WET, /* mist, or falling rain or snow: white, and absorbs nothing */
    WK_HAZE_SMOKE,
    WK_HAZE_DUST,
    WK_HAZE_ASH,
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
    double air_visibility_m; /* at surface_m, without fog, `fall` and `low`; always known */
    wk_haze haze, other_haze;
    double other_haze_share; /* up to a half, while a forecast changes from one kind to another */
    double haze_top_m;       /* haze is even up to about here and thins out above; always known */
    wk_aerosol aerosol;

    double temperature_c, dewpoint_c;
    double wind_from_deg, wind_speed_m_s;
    wk_precipitation precipitation; /* at the station; rain with snow is WK_SLEET */
    double precipitation_mm_h;
    wk_fall fall;
    wk_low_layer low;
    wk_nearness thunder;
    wk_precipitation recent; /* what has fallen within the hour, and stopped */
    double snow_depth_m;     /* lying at the station */

    /* Where `overhead` holds, and the sun's azimuth there, at the scene's start. */
    double centre_lat_deg, centre_lon_deg, centre_sun_deg;

    double total_cover; /* of all layers, overlapping at random */
    int layer_count;
    wk_layer layers[WK_MAX_LAYERS]; /* from low to high; every field is known */
} wk_weather;

/* Lower-case names, as options and descriptions spell them. */
WK_API const char *wk_genus_name(wk_genus genus);
WK_API const char *wk_species_name(wk_species species);
WK_API const char *wk_precipitation_name(wk_precipitation precipitation);
WK_API const char *wk_fall_manner_name(wk_fall_manner manner);
WK_API const char *wk_low_kind_name(wk_low_kind kind);
WK_API const char *wk_haze_name(wk_haze haze);

#endif
