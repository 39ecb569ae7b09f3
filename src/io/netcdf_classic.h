/* The header of NetCDF's classic formats, which netCDF-C trusts. */
#ifndef WK_IO_NETCDF_CLASSIC_H
#define WK_IO_NETCDF_CLASSIC_H

#include <stdio.h>
#include <welkin/status.h>

/* WK_ERR_INPUT if the file is of a classic format, and its header is unsound or promises more than
 * its size holds. Reads from the start of the stream. */
wk_status wk_netcdf_classic_check(FILE *stream, size_t size);

#endif
