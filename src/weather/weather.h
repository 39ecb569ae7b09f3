/* From reports, presets and options to a wk_weather. There are two steps, because the station may
 * decide where the camera is, and only then are the ground and the month known. */
#ifndef WK_WEATHER_WEATHER_H
#define WK_WEATHER_WEATHER_H

#include "base/geodesy.h"
#include "base/notes.h"
#include "forecast/outlook.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <welkin/weather.h>

#define WK_MAX_REPORT 1024 /* bytes in one report, with its terminator */

/* One --weather value: a preset's name, a typed report, or the whole content of a file. */
typedef struct wk_weather_text {
    const char *text; /* ends at a zero byte */
    const char *name; /* the file's, for messages; NULL if typed */
} wk_weather_text;

typedef struct wk_weather_query {
    const wk_weather_text *texts;
    int text_count;      /* may be 0 */
    const char *station; /* NULL: the nearest */
    bool has_place;
    wk_place place;
    bool has_time; /* without one, a station's latest report is taken, or for a film its first */
    double time_unix_s;
    bool is_film;
    bool is_worst; /* a TAF's TEMPO and PROB groups are drawn */
} wk_weather_query;

/* Holds no pointer into the query. */
typedef struct wk_weather_choice {
    const char *preset;         /* a static name, or NULL */
    char report[WK_MAX_REPORT]; /* on one line; empty without a report */
    char station[8];            /* empty without a report */
    bool has_place;             /* whether the station is in the table */
    wk_place place;
    double elevation_m; /* NaN if unknown */
    bool has_time;
    double time_s;      /* of the report, in a month that may be assumed */
    char credit[256];   /* of the service that it came from; may be empty */
    wk_outlook outlook; /* in place of one report, unless read is NULL; the caller releases it */
} wk_weather_choice;

/* What a value of --cloud says in place of a file's name, for a volume from the API. */
#define WK_GIVEN_VOLUME "volume"

/* What only a volume has. A key that is left out is NaN. */
typedef struct wk_volume_spec {
    char name[96];            /* without its folder; empty for a genus */
    const wk_volume *data;    /* NULL until it is loaded */
    const wk_notes *notes;    /* from loading it; may be NULL */
    struct wk_series *series; /* if it changes with time; data is then its first still */
    double genus, time, age_s;
    double extent_m; /* of a model */
    double lat_deg, lon_deg;
    double east_m, north_m, turn_deg, scale, density;
    double periodic, detail, drift, draws_particles; /* 0 or 1 */
    /* For OpenVDB: */
    char grid[64]; /* empty if it is left out */
    double unit_m, is_y_up;
} wk_volume_spec;

/* One --cloud value. NaN leaves a value to the genus. */
typedef struct wk_cloud_spec {
    wk_genus genus;
    double base_m, top_m; /* above sea level */
    double cover, optical_depth, radius_um, water_g_m3;
    double species; /* a wk_species */
    wk_volume_spec volume;
    const struct wk_model *model; /* NULL for a genus or a volume */
    struct wk_model_run *run;     /* of that model, which the scene keeps */
} wk_cloud_spec;

/* --rain and --snow. One that is not given is NaN. */
typedef struct wk_stated_fall {
    double rain_mm_h, snow_mm_h;
} wk_stated_fall;

typedef struct wk_weather_setting {
    bool has_place; /* false for terrain that is nowhere on Earth */
    wk_place place; /* of the camera; its latitude is used even without has_place */
    double ground_m;
    double station_ground_m; /* the terrain's height at the station; NaN if it is not known */
    double valley_floor_m, valley_top_m; /* for valley fog */
    double sun_azimuth_deg;              /* at the start */
    int month;                           /* 1 to 12 */
    const wk_cloud_spec *clouds;
    int cloud_count;
    /* For clouds from models and files: */
    wk_place anchor;
    double heading_deg, elapsed_s;
    uint64_t seed;
    int threads;
    bool leaves_models_out;
    bool is_live; /* volumes may then change in steps */
    bool has_cover;
    double cover;                         /* of all the weather's own clouds, if it is stated */
    double visibility_m;                  /* NaN: not overridden */
    double wind_from_deg, wind_speed_m_s; /* NaN: not overridden */
    const wk_aerosol *aerosol;            /* NULL: nothing stated */
    const wk_stated_fall *fall;           /* likewise */
} wk_weather_setting;

/* Whether a typed value is a preset or looks like a report or forecast, rather than a file name. */
bool wk_weather_is_text(const char *typed);

bool wk_weather_is_live(const char *typed);

/* The names of the presets, as "clear, fair, ...". */
const char *wk_preset_names(void);

/* How much of a --cloud value is a file's name; 0 if it names none. */
size_t wk_cloud_file_length(const char *text);

wk_status wk_cloud_spec_parse(const char *text, wk_cloud_spec *spec, wk_error *err);

/* The model that a --cloud value names, itself or by a file's suffix, or NULL. */
const struct wk_model *wk_cloud_model(const char *text);

/* For such a value, also gives the record of the model's own keys, from malloc. */
wk_status wk_model_spec_parse(const char *text, wk_cloud_spec *spec, void **params, wk_error *err);

wk_status wk_aerosol_parse(const char *text, wk_aerosol *aerosol, wk_error *err);

/* Picks one preset or report, or neither if there are no texts. If the weather varies, that is the
 * report nearest to the time, and there is an outlook too. Adds to notes. */
wk_status wk_weather_choose(const wk_weather_query *query, wk_weather_choice *choice,
                            wk_notes *notes, wk_error *err);

/* Adds to notes, and warns of a distant station. */
wk_status wk_weather_build(const wk_weather_choice *choice, const wk_weather_setting *setting,
                           wk_weather *weather, wk_notes *notes, wk_error *err);

/* Lays the setting over weather from elsewhere, but for its clouds. */
wk_status wk_weather_restate(const wk_weather_setting *setting, wk_weather *weather,
                             wk_note_list *assumed, wk_error *err);

#endif
