/* The table of a sounding: its heading, its rows, and the column of air that they make. */
#ifndef WK_IO_SOUNDING_TABLE_H
#define WK_IO_SOUNDING_TABLE_H

#include "forecast/column.h"

typedef enum wk_sonde_field {
    WK_SONDE_PRESSURE_HPA,
    WK_SONDE_ALTITUDE_M,
    WK_SONDE_TEMPERATURE_C,
    WK_SONDE_DEWPOINT_C,
    WK_SONDE_HUMIDITY_PERCENT,
    WK_SONDE_WIND_FROM_DEG,
    WK_SONDE_WIND_KT,
    WK_SONDE_WIND_M_S,
    WK_SONDE_LAT_DEG,
    WK_SONDE_LON_DEG,
    WK_SONDE_TIME_S,
    WK_SONDE_FIELDS,
} wk_sonde_field;

#define WK_SONDE_COLUMNS 32

typedef struct wk_sonde_heading {
    int count;                               /* 0 before there is one */
    wk_sonde_field fields[WK_SONDE_COLUMNS]; /* WK_SONDE_FIELDS for one of no use */
    int ends[WK_SONDE_COLUMNS];              /* of the names, under which numbers end */
} wk_sonde_heading;

typedef struct wk_sonde_row {
    double values[WK_SONDE_FIELDS]; /* NaN where blank */
    bool is_short;                  /* has fewer separators than the heading */
} wk_sonde_row;

/* False, and changes nothing, unless the line names at least a pressure and a temperature. */
bool wk_sonde_read_heading(const char *line, wk_sonde_heading *heading);

/* A line that is no row leaves the pressure NaN. `where` starts a message. */
wk_status wk_sonde_read_row(const char *where, const char *line, const wk_sonde_heading *heading,
                            wk_sonde_row *row, wk_error *err);

/* From rows with a pressure and a temperature, of which there is at least one. Reorders them. */
void wk_sonde_column(wk_sonde_row *rows, int count, wk_column *column);

#endif
