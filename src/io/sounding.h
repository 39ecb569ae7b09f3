/* Radiosonde ascents: the University of Wyoming's text, HTML and CSV, and the SPC's text. */
#ifndef WK_IO_SOUNDING_H
#define WK_IO_SOUNDING_H

#include "io/weather_file.h"

bool wk_is_sounding(const wk_weather_file *file);

wk_status wk_sounding_open(const wk_weather_files *files, wk_outlook *outlook, wk_error *err);

#endif
