/* The parts of every NetCDF file that welkin writes. */
#ifndef WK_IO_NETCDF_WRITE_H
#define WK_IO_NETCDF_WRITE_H

#include <errno.h>
#include <welkin/volume.h>

/* The first failure sticks, and later calls on a bad id only fail again. */
typedef struct wk_netcdf_writer {
    int id, result;
    int system_error; /* errno at that failure */
    int levels, ends; /* the dimension z, and one of length 2 */
} wk_netcdf_writer;

static inline void wk_netcdf_keep(wk_netcdf_writer *w, int result)
{
    if (result && !w->result)
        w->system_error = errno;
    w->result = w->result ? w->result : result;
}

/* If the first is true, the second must follow. */
bool wk_netcdf_create(wk_netcdf_writer *w, const char *path);
void wk_netcdf_finish(wk_netcdf_writer *w);

/* Why it failed, or NULL. */
const char *wk_netcdf_failure(const wk_netcdf_writer *w);

/* Pairs of a name and a text, ending with NULL. */
void wk_netcdf_put_texts(wk_netcdf_writer *w, int variable, const char *const *pairs);

#define WK_PUT_TEXTS(w, variable, ...)                                                             \
    wk_netcdf_put_texts(w, variable, (const char *const[]){__VA_ARGS__, NULL})

/* Writes all but the values of the extinction, and returns that variable. It has times if their
 * dimension is not -1. */
int wk_netcdf_put_grid(wk_netcdf_writer *w, const wk_volume_desc *desc, int times);

#endif
