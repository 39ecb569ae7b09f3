/* The decoded columns of the Iowa Environmental Mesonet, for a download without the raw METAR. */
#ifndef WK_IO_IOWA_ROW_H
#define WK_IO_IOWA_ROW_H

#include "weather/weather.h"

/* Writes a row as a METAR, or else nothing. Both lists end with NULL. Its time is taken as UTC. */
void wk_iowa_report(char **header, char **row, char report[WK_MAX_REPORT]);

#endif
