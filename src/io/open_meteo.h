/* Replies of Open-Meteo's forecast and archive services, as JSON. */
#ifndef WK_IO_OPEN_METEO_H
#define WK_IO_OPEN_METEO_H

#include "io/weather_file.h"

bool wk_is_open_meteo(const wk_weather_file *file);

/* Uses only the files' names and bytes, and the notes. */
wk_status wk_open_meteo_open(const wk_weather_files *files, wk_outlook *outlook, wk_error *err);

#endif
