/* One section of an Open-Meteo reply, such as "hourly": its variables by meaning, in SI units. */
#ifndef WK_IO_OPEN_METEO_TABLE_H
#define WK_IO_OPEN_METEO_TABLE_H

#include <jansson.h>
#include <stdbool.h>
#include <welkin/status.h>

typedef enum wk_meteo_variable {
    /* These tell of the sky. */
    WK_METEO_COVER,
    WK_METEO_LOW,
    WK_METEO_MIDDLE,
    WK_METEO_HIGH,
    WK_METEO_CODE,
    /* These too, at a pressure level. */
    WK_METEO_HUMIDITY,
    WK_METEO_DEWPOINT,

    WK_METEO_TEMPERATURE,
    WK_METEO_WIND_SPEED,
    WK_METEO_WIND_FROM,
    WK_METEO_ALTITUDE,
    WK_METEO_PRESSURE,
    WK_METEO_VISIBILITY,
    WK_METEO_FALL, /* this and the next three are metres, over the step before their time */
    WK_METEO_RAIN,
    WK_METEO_SHOWERS,
    WK_METEO_SNOWFALL,
    WK_METEO_SNOW_DEPTH,
    WK_METEO_CAPE,
    WK_METEO_FREEZING,
    WK_METEO_BOUNDARY_LAYER,
    WK_METEO_VARIABLES,
} wk_meteo_variable;

#define WK_METEO_LEVELS 64

typedef struct wk_meteo_values {
    const json_t *values; /* an array, or one value; NULL if there are none */
    double scale, offset;
} wk_meteo_values;

/* Points into the reply. */
typedef struct wk_meteo_table {
    char model[64];  /* that was chosen among several; else empty */
    int level_count; /* the first is the surface, and the others rise */
    double pressures_pa[WK_METEO_LEVELS];
    wk_meteo_values variables[WK_METEO_LEVELS][WK_METEO_VARIABLES];
} wk_meteo_table;

/* Takes the model that says most of the sky. level_count is 0 if none says anything. */
wk_status wk_meteo_table_of(const char *name, json_t *section, const json_t *unit_names,
                            size_t rows, wk_meteo_table *table, wk_error *err);

/* NaN for a null, and for a variable that is not there. */
double wk_meteo_value(const wk_meteo_table *table, int level, wk_meteo_variable variable,
                      size_t row);

bool wk_meteo_tells_sky(const wk_meteo_table *table, size_t row);

#endif
