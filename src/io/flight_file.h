#ifndef WK_IO_FLIGHT_FILE_H
#define WK_IO_FLIGHT_FILE_H

#include "scene/route.h"

/* Reads keyframes, GPX or GeoJSON, told by their content. The caller frees *out with free. */
wk_status wk_route_read(const char *path, wk_route **out, wk_error *err);

#endif
