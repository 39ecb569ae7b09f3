/* METARs and TAFs as aviationweather.gov (JSON, GeoJSON, XML, CSV) and the Iowa Environmental
 * Mesonet (CSV) save them. */
#ifndef WK_IO_REPORT_TABLE_H
#define WK_IO_REPORT_TABLE_H

#include "io/weather_file.h"

bool wk_is_report_table(const wk_weather_file *file);

/* Writes its reports as text, each with the label of weather/reports.h. The caller frees *text,
 * which is NULL after a failure. */
wk_status wk_report_table_text(const wk_weather_file *file, char **text, wk_error *err);

#endif
