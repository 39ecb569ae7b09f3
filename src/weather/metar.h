/* What a METAR or SPECI says, with nothing inferred. The code is WMO FM 15 and FM 16, with its
 * national forms. Heights are above the station, and an unknown value is NaN. */
#ifndef WK_WEATHER_METAR_H
#define WK_WEATHER_METAR_H

#include "base/numbers.h"
#include "weather/words.h"

#include <welkin/weather.h>

/* The most that any service reports. It leaves room for fog and for a closing deck. */
#define WK_MAX_REPORTED_LAYERS 6
#define WK_MAX_NAMED_GROUPS 8
#define WK_NO_GENUS WK_GENUS_COUNT
#define WK_M_PER_STATUTE_MILE (5280 * WK_M_PER_FT)

typedef enum wk_amount {
    WK_AMOUNT_UNKNOWN,
    WK_FEW,
    WK_SCATTERED,
    WK_BROKEN,
    WK_OVERCAST,
} wk_amount;

typedef struct wk_cloud_type {
    wk_genus genus;     /* or WK_NO_GENUS */
    wk_species species; /* WK_CONGESTUS for TCU */
} wk_cloud_type;

typedef struct wk_cloud_group {
    wk_word name; /* as written */
    wk_amount amount;
    double oktas;
    double height_m;
    wk_cloud_type type;
} wk_cloud_group;

/* Present weather, as bits. */
enum {
    WK_WX_DRIZZLE = 1 << 0,
    WK_WX_RAIN = 1 << 1,
    WK_WX_SNOW = 1 << 2,
    WK_WX_ICE_PELLETS = 1 << 3,
    WK_WX_HAIL = 1 << 4,
    WK_WX_SMALL_HAIL = 1 << 5,
    WK_WX_UNNAMED_FALL = 1 << 6,
    WK_WX_FOG = 1 << 7,
    WK_WX_SHALLOW_FOG = 1 << 8,
    WK_WX_FOG_PATCHES = 1 << 9,
    WK_WX_FOG_BANK = 1 << 10, /* over part of the field */
    WK_WX_MIST = 1 << 11,
    WK_WX_ICE_IN_AIR = 1 << 12, /* spray or diamond dust */
    WK_WX_HAZE = 1 << 13,
    WK_WX_SMOKE = 1 << 14,
    WK_WX_ASH = 1 << 15,
    WK_WX_DUST = 1 << 16,
    WK_WX_BLOWING_SNOW = 1 << 17,
    WK_WX_DRIFTING_SNOW = 1 << 18,
    WK_WX_BLOWING_DUST = 1 << 19,
    WK_WX_DRIFTING_DUST = 1 << 20,
    WK_WX_SHOWERS = 1 << 21,
    WK_WX_THUNDER = 1 << 22,
    WK_WX_FREEZING = 1 << 23, /* of what falls */
    WK_WX_FALLING = (1 << 7) - 1,
};

typedef struct wk_metar {
    double wind_from_deg, wind_speed_m_s;

    double visibility_m;
    bool visibility_is_lower_bound; /* 9999, CAVOK or P6SM; 10SM depends on the country */
    bool visibility_is_directional;
    bool visibility_in_miles;

    unsigned weather, weather_nearby, weather_recent;
    unsigned prevailing; /* the first of what falls */
    int intensity;       /* of what falls: -1 light, 0 moderate, 1 heavy */

    wk_word no_cloud; /* SKC, CLR, NSC, NCD, CAVOK, or empty */
    bool is_obscured; /* VV */
    double vertical_visibility_m;
    int cloud_count;
    wk_cloud_group clouds[WK_MAX_REPORTED_LAYERS]; /* as written */
    bool has_more_clouds;

    /* From remarks: a heap seen near the station, and the genus at each of three levels. */
    wk_cloud_type remarked_heap;
    wk_cloud_type remarked_levels[3];
    bool has_virga;
    double snow_depth_m;

    double temperature_c, dewpoint_c;

    int known_count, unknown_count; /* of groups before the remarks */
    wk_word unknown[WK_MAX_NAMED_GROUPS];
} wk_metar;

static inline bool wk_metar_gives_sky(const wk_metar *metar)
{
    return metar->cloud_count > 0 || metar->is_obscured || *metar->no_cloud.text;
}

/* Decodes what follows the station and time, on one line. An unknown group costs only itself. */
void wk_metar_decode(const char *body, wk_metar *metar);

/* Whether the decoder knows a word by itself. */
bool wk_metar_is_group(const char *word);

/* Reads a word, but only the first half of two groups that have lost their space (Q1009TEMPO). */
wk_word wk_metar_next_group(const char **text);

/* The parts of the decoder. Each returns false, and changes nothing, for a word of another kind. */
bool wk_metar_read_weather(const char *word, wk_metar *metar);
bool wk_metar_read_sky(const char *word, wk_metar *metar);

/* Takes virga, lying snow and weather in sight from what follows RMK. */
void wk_metar_read_remarked_weather(const char *remarks, wk_metar *metar);

/* Takes the types of cloud from what follows RMK. */
void wk_metar_read_remarks(const char *remarks, wk_metar *metar);

#endif
