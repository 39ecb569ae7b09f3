/* Variables of a NetCDF file as the CF conventions mean them: unpacked, masked and in our units. */
#ifndef WK_IO_NETCDF_FILE_H
#define WK_IO_NETCDF_FILE_H

#include "base/text.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <welkin/status.h>

typedef struct wk_netcdf {
    int id;
    struct ut_system *units;
    wk_error *err;
    bool *lacked_memory; /* may be NULL; set where that would pass for a missing variable */
} wk_netcdf;

/* A name, or an attribute's text without blanks around it; empty if there is none. */
typedef struct wk_netcdf_text {
    char text[260];
} wk_netcdf_text;

/* How stored numbers become values. */
typedef struct wk_netcdf_coding {
    double fill, missing, lowest, highest; /* as stored */
    double wrap;                           /* added to negative numbers of an unsigned type */
    double scale, offset;
} wk_netcdf_coding;

bool wk_is_netcdf(const char *bytes, size_t size);

/* The path is from realpath, so it is never taken for a URL. Close the file even after a failure.
 */
wk_status wk_netcdf_open(const char *path, size_t size, wk_netcdf *file, wk_error *err);
void wk_netcdf_close(wk_netcdf *file);

/* netCDF-C reads a header in whole blocks, even past the end of a file in memory. */
#define WK_NETCDF_SLACK_BYTES 8192

/* The two halves of opening. With no path, the file is in bytes, and the slack follows them. */
wk_status wk_netcdf_open_data(const char *path, char *bytes, size_t size, wk_netcdf *file,
                              wk_error *err);
wk_status wk_netcdf_load_units(wk_netcdf *file);

/* Turns a result of netCDF-C about a variable into a status. */
wk_status wk_netcdf_check(const wk_netcdf *file, int variable, int result);

wk_netcdf_text wk_netcdf_name(const wk_netcdf *file, int variable);
wk_netcdf_text wk_netcdf_attribute(const wk_netcdf *file, int variable, const char *name);
double wk_netcdf_number(const wk_netcdf *file, int variable, const char *name, double otherwise);

/* The first variable whose name or standard name is listed, or -1. */
int wk_netcdf_find(const wk_netcdf *file, const char *names);

/* What turns one unit into another. False if UDUNITS lacks one, or they differ in kind. */
bool wk_netcdf_convert(const wk_netcdf *file, const char *stated, const char *unit, double *scale,
                       double *offset);

/* What turns the variable's unit into one that UDUNITS knows; 1 if it states none, NaN if it is of
 * another kind. The epoch of a time is left out. */
double wk_netcdf_factor(const wk_netcdf *file, int variable, const char *unit);

wk_netcdf_coding wk_netcdf_coding_of(const wk_netcdf *file, int variable, double factor);

/* NaN for a missing value. */
static inline double wk_netcdf_decode(const wk_netcdf_coding *coding, double stored)
{
    if (stored == coding->fill || stored == coding->missing)
        return NAN;
    stored += stored < 0.0 ? coding->wrap : 0.0;
    if (stored < coding->lowest || stored > coding->highest)
        return NAN;
    return stored * coding->scale + coding->offset;
}

#endif
