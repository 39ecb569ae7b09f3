/* Open-Meteo's CSV: a table of places, and then one for each section of its JSON. */
#ifndef WK_IO_OPEN_METEO_CSV_H
#define WK_IO_OPEN_METEO_CSV_H

#include "io/weather_file.h"

#include <jansson.h>

bool wk_is_open_meteo_csv(const char *text);

/* Makes the array of locations that the service would have sent as JSON. The caller releases *root,
 * also after a failure. */
wk_status wk_open_meteo_csv_read(const wk_weather_file *file, json_t **root, wk_error *err);

#endif
