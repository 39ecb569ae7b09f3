/* Where balloons are launched, for soundings that give only a station's code. */
#ifndef WK_IO_SOUNDING_SITES_H
#define WK_IO_SOUNDING_SITES_H

#include "base/geodesy.h"

/* By an ICAO code, or the three characters that the SPC uses, in capitals. NaN if it is unknown. */
wk_place wk_launch_site(const char *code);

#endif
